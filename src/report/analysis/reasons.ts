import type { Analysis } from "../../domain/analysis.js";
import { areaOf } from "../../domain/facts.js";
import type { Claim } from "../../domain/reports.js";
import { reportAs } from "../../domain/turns.js";
import { findingsFor } from "../../nodes/debate.js";
import { flagClaims } from "../../nodes/say.js";
import type { Text } from "../document.js";
import type { Said } from "./said.js";
import { cited } from "./wording.js";

/** What each side has in all, unless red flags, barriers and the manager's own reasons are more. */
const POINTS_SHOWN = 3;

/** The reasons after the first, by the side that they are on. `also` are those of the manager's that no side gave. */
type Sides = Record<"for" | "against" | "also", Text[]>;

/** The score, the date of the results, volatility and the price bands have places of their own, and are on neither side. */
const SHOWN_APART = ["fundamentals.score", "news.nextResults", "news.daysToResults", "market.volatility"];
const takesSides = ({ evidence }: Claim): boolean =>
  !evidence.length || evidence.some((id) => !SHOWN_APART.includes(id) && areaOf(id) !== "forecast");

function flagged({ validation }: Analysis, claim: Claim): Text {
  const flag = validation.flags.find(({ detail }) => detail === claim.text);
  if (!flag) return cited(claim);
  const critical = flag.severity === "critical";
  return [{ text: critical ? "Red flag: " : "Warning: ", tone: critical ? "bad" : "warn" }, cited(claim)];
}

/** The one reason that decided the verdict. */
export function reasonOf(analysis: Analysis, said: Said): Text {
  const [reason] = said.claims(analysis.decision.rationale, 1);
  return reason ? flagged(analysis, reason) : "";
}

/** Whatever forbids a purchase apart from the thesis and the flags, which have their own places. */
export function barriersOf({ decision, thesis, validation }: Analysis): Claim[] {
  // Room to buy has no bearing on a sale.
  if (decision.action === "SELL") return [];
  return decision.blockedBy
    .filter(({ id }) => ![...thesis.criteria, ...validation.flags].some((one) => one.id === id))
    .map(({ id, reason }) => ({ text: reason, evidence: id === "aboveValue" ? ["valuation.high"] : [] }));
}

export function sidesOf(analysis: Analysis, said: Said, most = POINTS_SHOWN): Sides {
  const { turns, decision } = analysis;
  const [bull, bear] = [reportAs(turns, "bull"), reportAs(turns, "bear")];
  const manager = reportAs(turns, "portfolioManager");
  const pros = [...(bull?.case ?? []), ...findingsFor("bullish", turns), ...(bull?.advantages ?? [])];
  const cons = [
    // The main risk in any other verdict may be that the shares do well.
    ...(manager?.action === "BUY" ? [manager.mainRisk] : []),
    ...(bear?.risks ?? []),
    ...findingsFor("bearish", turns),
    ...(bear?.threats ?? []),
  ];
  // A manager may add a sentence to a claim that it takes up.
  const isAmong = (side: readonly Claim[]) => (claim: Claim) =>
    side.some(({ text }) => claim.text.startsWith(text));
  const critical = flagClaims(analysis, "critical");
  // A deciding reason with one figure says all that a warning on that figure would.
  const told = [
    ...critical,
    ...decision.rationale.slice(0, 1).filter(({ evidence }) => evidence.length === 1),
  ];
  const isNew = ({ evidence }: Claim) =>
    !told.some((flag) => evidence.length && evidence.every((id) => flag.evidence.includes(id)));
  const barriers = barriersOf(analysis);
  // A seat's sentence on the range says what the barrier would, and why.
  const onRange = cons.find(
    ({ evidence }) => evidence.includes("valuation.high") && analysis.usage.calls === 0,
  );
  const musts = [
    ...said.claims(critical),
    ...said.points(
      barriers.map((one) => (onRange && one.evidence.includes("valuation.high") ? onRange : one)),
    ),
    ...said.claims(flagClaims(analysis, "warning").filter(isNew)),
  ];
  const [forIt, againstIt, also] = [isAmong(pros), isAmong(cons), () => true].map((belongs) =>
    said.points(decision.rationale.slice(1).filter(takesSides).filter(belongs)),
  );
  const side = (given: readonly Claim[] = [], claims: readonly Claim[] = []): Text[] =>
    [...given, ...said.points(claims.filter(takesSides), most - given.length)].map((claim) =>
      flagged(analysis, claim),
    );
  return { against: side([...musts, ...(againstIt ?? [])], cons), for: side(forIt, pros), also: side(also) };
}
