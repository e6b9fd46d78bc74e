import type { Dossier } from "../domain/dossier.js";
import { areaOf, type Facts } from "../domain/facts.js";
import { formatPercent } from "../domain/format.js";
import type { Action, Claim } from "../domain/reports.js";
import { priceBlock } from "../domain/trading/price-block.js";
import { valueRangeOf } from "../domain/trading/range.js";
import { reportAs, signalsOf } from "../domain/turns.js";
import { findingsFor } from "./debate.js";
import { qualityOf, SALE_ABOVE } from "./fundamentals.js";
import { isUndervalued } from "./price-points.js";
import { reportOf } from "./report-of.js";
import { distinct, flagClaims, noView, unmetCriteria, voice } from "./say.js";
import type { SeatInput } from "./seat.js";

export function scoreClaim(facts: Facts): Claim | undefined {
  return voice(facts).say(
    "It scores {fundamentals.score} out of 10 on value, quality, growth and balance sheet.",
  );
}

/** A fact, and then what follows from it. */
function so(claim: Claim | undefined, consequence: string): Claim | undefined {
  return claim && { ...claim, text: `${claim.text} ${consequence}` };
}

/** Why a company that the research would buy is not bought. */
function barrierOf({ dossier, mandate }: SeatInput): Claim | undefined {
  const [unmet] = unmetCriteria(dossier);
  if (unmet) return so(unmet, "That puts it outside the thesis, though it is worth owning on its merits.");
  const price = priceBlock(dossier, mandate);
  return price && { text: price.reason, evidence: price.evidence.filter((id) => dossier.facts[id]) };
}

function unknownAccounts({ dossier }: SeatInput): Claim {
  const gaps = dossier.gaps.filter(({ topic }) => areaOf(topic) === "fundamentals");
  const cause =
    gaps.find(({ serious }) => serious) ?? gaps.find(({ topic }) => topic === "fundamentals.score");
  const what = dossier.facts["valuation.value"] ? "the business" : "the price";
  return noView(`${cause?.reason ?? ""} Too little is known of its accounts to judge ${what}.`.trim());
}

/** The rule that spares a company above our range from a sale. */
function whyUnsold(facts: Facts): string {
  const quality = qualityOf(facts);
  return quality === "strong"
    ? `That rules out a purchase. We sell so profitable a business on price alone only at ${SALE_ABOVE.strong} times our bull case.`
    : `That rules out a purchase, but is within the ${formatPercent(SALE_ABOVE[quality] - 1)} that we allow for error before selling on price alone.`;
}

/** A weakness, with why it makes a HOLD where the price alone would suggest a sale or a purchase. */
function asReasonToHold(weakness: Claim | undefined, { facts, thesis }: Dossier): Claim | undefined {
  if (weakness?.evidence.includes("valuation.high")) return so(weakness, whyUnsold(facts));
  const besides = thesis.passed ? "" : ", and the thesis rules one out";
  return isUndervalued(facts)
    ? so(weakness, `That holds back a purchase that the price would favour${besides}.`)
    : weakness;
}

/** A price that is not far enough above our range to be a sale by itself, with what makes it one. */
function asReasonToSell(weakness: Claim | undefined, { facts, validation }: Dossier): Claim | undefined {
  const range = valueRangeOf(facts);
  if (!range || !weakness?.evidence.includes("valuation.high")) return weakness;
  const limit = SALE_ABOVE[qualityOf(facts)];
  if (range.close > Math.max(limit, SALE_ABOVE.ordinary) * range.high) return weakness;
  if (range.close > limit * range.high)
    return so(
      weakness,
      `With its low return or falling profit, we allow only ${formatPercent(limit - 1)} for error before selling.`,
    );
  const warned = validation.flags.length > 1 ? "warnings" : "warning";
  const besides = validation.flags.length ? `its score and the ${warned} on its accounts` : "its low score";
  return so(weakness, `With ${besides}, that makes it a sale.`);
}

/** The manager's twin's reasons. The first is the fact that decided the action, and none is given twice. */
export function rationaleOf(action: Action, input: SeatInput): Claim[] {
  const { dossier, mandate, turns } = input;
  const [pros, cons] = [findingsFor("bullish", turns), findingsFor("bearish", turns)];
  const trend = reportOf(turns, "market")?.findings[0];
  const score = scoreClaim(dossier.facts);
  if (action === "BUY") return distinct(3, pros);
  if (action === "SELL")
    return distinct(
      3,
      flagClaims(dossier, "critical"),
      asReasonToSell(cons[0], dossier),
      cons.length ? cons : score,
    );
  if (reportAs(turns, "researchManager")?.recommendation === "BUY")
    return distinct(3, barrierOf(input), pros);
  if (mandate.priceOnly) return distinct(3, trend, cons[0], pros[0]);
  if (dossier.score.value === null) return distinct(3, unknownAccounts(input), cons[0], pros[0], trend);

  // The accounts lean one way, and the other analysts held the verdict back.
  const others = turns.filter(({ seat }) => seat !== "fundamentals");
  const { fundamentals, market } = signalsOf(turns);
  if (fundamentals === "bullish") {
    const [against] = findingsFor("bearish", others);
    return distinct(3, so(against, "That holds back a purchase that the accounts would favour."), pros);
  }
  if (fundamentals === "bearish") {
    const [despite] = findingsFor("bullish", others);
    if (market === "bullish")
      return distinct(3, so(cons[0] ?? score, "Only the rising trend keeps it from a sale."), trend, cons);
    return distinct(3, cons[0] ?? score, so(despite, "That keeps the verdict from being SELL."), cons);
  }
  const [weakness = score] = reportOf(turns, "fundamentals")?.weaknesses ?? [];
  const price = priceBlock(dossier, mandate);
  if (price?.id === "reward" && price.evidence.includes("valuation.high"))
    return distinct(3, distinct(2, { text: price.reason, evidence: price.evidence }, weakness), pros, cons);
  return distinct(3, distinct(2, asReasonToHold(weakness, dossier), pros), cons, pros);
}
