import type { Thesis } from "./checks.js";
import { assessCompany } from "./company/assess.js";
import type { Dossier } from "./dossier.js";
import { areaOf, type Facts, mergeFindings } from "./facts.js";
import { explainLacks, type Lack, spoilsFigures } from "./lacks.js";
import { exchangeOf } from "./listing/exchanges.js";
import type { Mandate } from "./mandate.js";
import { marketFacts } from "./market/facts.js";
import { forecastFacts } from "./market/forecast.js";
import { priceLacks, withoutSpoiled } from "./market/soundness.js";
import { positionFacts } from "./position/facts.js";
import { pressFacts } from "./press/facts.js";
import { readingFacts } from "./reading/facts.js";
import type { Snapshot } from "./snapshot/snapshot.js";
import { cannotBuy } from "./trading/blocks.js";
import { tradingFacts } from "./trading/facts.js";

/** The areas that a price-only run does not look at, and so does not miss. */
const UNREAD_ON_PRICE_ALONE = new Set(["news", "sentiment", "fundamentals", "company"]);

/** Posts are needed only when the test of hype, which they alone can fail, is the last bar to a purchase. */
function untestedHype({ posts, outages = [] }: Snapshot, { passed, criteria }: Thesis): Lack[] {
  if (posts || !passed || !criteria.some(({ id }) => id === "undiscovered")) return [];
  return outages
    .filter(({ part }) => part === "posts")
    .map(({ source, cause }) => ({ kind: "outage", need: "posts", source, cause }));
}

/** Peers are needed only when the limit against their P/E is the last bar to a purchase, or a criterion reads them. */
function untestedPeers({ peerLacks = [] }: Snapshot, dossier: Dossier, mandate: Mandate): Lack[] {
  if (!peerLacks.length) return [];
  const isRead = mandate.policy.thesis.criteria.some(({ fact }) => areaOf(fact) === "peers");
  return isRead || !cannotBuy(dossier, mandate) ? peerLacks : [];
}

/** The facts stand, but no flag or criterion does: with part of the data, a bank can look like a debtor. */
function unchecked(dossier: Dossier, lacks: Lack[]): Dossier {
  const { name, criteria } = dossier.thesis;
  const unknown = { status: "unknown" as const, detail: "It could not be checked.", checks: [] };
  return {
    ...dossier,
    ...(lacks.some(spoilsFigures) && { ...withoutSpoiled(dossier), score: { value: null, items: [] } }),
    lacks,
    validation: { route: "debate", flags: [], checks: [] },
    thesis: { name, passed: false, criteria: criteria.map((criterion) => ({ ...criterion, ...unknown })) },
  };
}

/** Every fact, flag and criterion that follows from a snapshot and the investor's terms. A criterion can also read `ofAnalysts`. */
export function deriveDossier(snapshot: Snapshot, mandate: Mandate, ofAnalysts: Facts = {}): Dossier {
  const { symbol, profile, prices } = snapshot;
  const ofPrices = priceLacks(snapshot);
  const priceGaps = explainLacks(ofPrices).map(({ id, reason }) => ({
    topic: id === "event" ? "market.event" : "market",
    reason,
    serious: true,
  }));
  const known = mergeFindings(
    { facts: {}, gaps: [...priceGaps, ...snapshot.gaps] },
    marketFacts(snapshot),
    forecastFacts(snapshot),
    pressFacts(snapshot),
    readingFacts(snapshot),
  );
  const company = assessCompany(snapshot, mandate, { ...ofAnalysts, ...known.facts });
  const trading = tradingFacts(snapshot, mandate, known.facts);
  const found = mergeFindings(known, company, trading);
  // With part of the data a figure can mislead, so it breaks no condition.
  const { position, ...held } = positionFacts(
    snapshot,
    mandate,
    snapshot.lacks?.length || ofPrices.length ? {} : found.facts,
  );
  const { facts, gaps } = mergeFindings(found, held);
  const flags = company.flagChecks.filter((check) => check.status === "fail");
  const barred = flags.some((flag) => flag.severity === "critical");
  const dossier: Dossier = {
    asOf: snapshot.asOf,
    origin: snapshot.origin,
    instrument: {
      symbol,
      name: profile?.name ?? prices.name ?? symbol,
      currency: prices.currency,
      quotedIn: prices.quotedIn,
      exchange: exchangeOf(symbol)?.name ?? "an unknown exchange",
      country: profile?.country ?? null,
      sector: profile?.sector ?? null,
      industry: profile?.industry ?? null,
      benchmark: snapshot.index?.symbol ?? null,
      boardLot: trading.boardLot,
    },
    account: trading.account,
    ...(position && { position }),
    facts,
    gaps: mandate.priceOnly ? gaps.filter((gap) => !UNREAD_ON_PRICE_ALONE.has(areaOf(gap.topic))) : gaps,
    score: company.score,
    // A held company is debated even so, because whether to sell it is still an open question.
    validation: {
      route: barred && !trading.account.heldShares ? "reject" : "debate",
      flags,
      checks: company.flagChecks,
    },
    thesis: company.thesis,
  };
  const lacks = [
    ...(snapshot.lacks ?? []),
    ...ofPrices,
    ...untestedHype(snapshot, company.thesis),
    ...untestedPeers(snapshot, dossier, mandate),
  ];
  return lacks.length ? unchecked(dossier, lacks) : dossier;
}
