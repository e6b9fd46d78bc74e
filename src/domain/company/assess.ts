import { FUNDAMENTALS } from "../catalogue/company.js";
import type { Flag, Score, Thesis } from "../checks.js";
import { FactSheet, type Facts, type Findings, mergeFindings } from "../facts.js";
import type { Mandate } from "../mandate.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { type Financials, financialsOf } from "./financials.js";
import { flagChecksOf } from "./flags.js";
import { fundamentalFacts, readFundamentals } from "./fundamentals.js";
import { peerFacts } from "./peers.js";
import { scoreOf } from "./score.js";
import type { CompanyData } from "./subject.js";
import { liquidityThesis, thesisOf } from "./thesis.js";
import { valuationFacts } from "./valuation/valuation.js";
import { yearFacts } from "./years.js";

/** What code concludes about the company, as against its share price. */
interface Assessment extends Findings {
  score: Score;
  /** Every red-flag test that applies, raised (`fail`) or not. */
  flagChecks: Flag[];
  thesis: Thesis;
}

export function subjectOf({
  symbol,
  asOf,
  prices,
  profile,
  statements,
  metrics,
  rates,
}: Snapshot): CompanyData {
  const { currency, quotedIn, bars } = prices;
  const close = bars.at(-1)?.close ?? Number.NaN;
  return {
    symbol,
    asOf,
    currency,
    close,
    firstSession: prices.firstSession,
    minorUnits: quotedIn !== currency,
    profile,
    statements,
    // A period that has not ended would pass for the newest, and push the real accounts out as too old.
    metrics: metrics.filter(({ periodEnd = asOf }) => periodEnd <= asOf),
    rates,
  };
}

function scoreFact({ current: [newest], subject }: Financials, score: Score, needed: number): Findings {
  if (!newest) return { facts: {}, gaps: [] };
  const sheet = new FactSheet(FUNDAMENTALS, { ...subject, source: `${newest.source}, policy` });
  sheet.add("fundamentals.score", score.value ?? undefined);
  if (score.value === null) {
    const known = score.items.filter((item) => item.status !== "unknown").length;
    const least = Math.min(needed, score.items.length);
    const cause =
      known < least
        ? `${known} of its ${score.items.length} items are known, and it needs ${least}`
        : "it needs a price to earnings";
    sheet.gap("fundamentals.score", `There is no score: ${cause}.`);
  }
  return sheet;
}

/** The fundamentals, peers, valuation, score, red flags and thesis. `known` has the market and press facts. */
export function assessCompany(snapshot: Snapshot, mandate: Mandate, known: Facts): Assessment {
  const { policy } = mandate;
  if (mandate.priceOnly) {
    const thesis = liquidityThesis(known, policy.thesis);
    return { facts: {}, gaps: [], score: { value: null, items: [] }, flagChecks: [], thesis };
  }
  const financials = financialsOf(subjectOf(snapshot), policy.statements);
  const { measures, gaps, disputed, leapt } = readFundamentals(financials);
  const own = mergeFindings(fundamentalFacts(snapshot, financials, measures), { facts: {}, gaps });
  const peers = peerFacts(snapshot, { financials, measures, leapt, facts: own.facts }, policy.statements);
  const company = { financials, measures, leapt, facts: { ...known, ...own.facts, ...peers.facts } };
  const score = scoreOf(company, policy.score);
  const flagChecks = flagChecksOf(company, policy.flags);
  const findings = mergeFindings(
    own,
    scoreFact(financials, score, policy.score.minKnownItems),
    yearFacts(financials, disputed),
    peers,
    valuationFacts(company, policy.valuation),
  );
  const thesis = thesisOf({ ...company, facts: { ...known, ...findings.facts } }, flagChecks, mandate);
  return { ...findings, score, flagChecks, thesis };
}
