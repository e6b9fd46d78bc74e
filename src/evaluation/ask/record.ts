import type { Analysis } from "../../domain/analysis.js";
import type { Fact, Facts } from "../../domain/facts.js";
import { hasNoVerdict, whyUnchecked } from "../../domain/lacks.js";
import type { Answer } from "../../domain/record/answer.js";
import type { Claim } from "../../domain/reports.js";
import { spaced } from "../../domain/spelling.js";
import { claimsOf, type Turn } from "../../domain/turns.js";

/** A sentence of the record. Its `topic` says where it stands, such as `bear.risks` or `decision.rationale`. */
export type RecordClaim = Answer["claims"][number] & { topic: string };

/** A reader would make a verdict of the views of a run that gave none. */
export const turnsOf = (analysis: Analysis): Turn[] => (hasNoVerdict(analysis) ? [] : analysis.turns);

/** The record's facts, and its decision as facts that can be cited. Amounts are in the account's area, which no model sees. */
export function recordFactsOf(analysis: Analysis): Facts {
  const { decision, instrument, account, asOf } = analysis;
  const { action, intent, conviction, order, plan, blockedBy } = decision;
  const levels = order ?? plan;
  const ofPlan = plan && !order ? ", as planned; there is no order" : "";
  const verdict = hasNoVerdict(analysis) ? "none" : `${action} (${intent}), with ${conviction} conviction`;
  const blocks = blockedBy.map(({ id }) => spaced(id)).join(", ");
  // Where a day's turnover sets the size, the capital follows from the two.
  const sizeArea = order?.limitedBy === "turnover" ? "portfolio" : "decision";
  const rows: [id: string, label: string, value: Fact["value"] | null | undefined, unit: string][] = [
    ["decision.verdict", "Verdict", verdict, "text"],
    ["decision.horizon", "Horizon", decision.horizonDays, "days"],
    ["decision.blockedBy", "A purchase is blocked by", blocks, "text"],
    ["decision.entry", `Entry${ofPlan}`, levels?.entry, instrument.currency],
    ["decision.stop", `Stop${ofPlan}`, levels?.stop ?? "none was set", instrument.currency],
    ["decision.target", `Target${ofPlan}`, levels?.target ?? "none was set", instrument.currency],
    [`${sizeArea}.orderSize`, "The order, of capital", order?.allocation ?? "there is no order", "fraction"],
    ["decision.limitedBy", "Size limited by", order && spaced(order.limitedBy), "text"],
    ["portfolio.orderShares", `Shares to ${order?.side}`, order?.shares, "count"],
    ["portfolio.lossAtStop", "Loss at the stop", order?.lossAtStop, account.currency],
  ];
  const decided = rows.flatMap(([id, label, value, unit]) =>
    value
      ? [[id, { label, value, unit: typeof value === "string" ? "text" : unit, asOf, source: "council" }]]
      : [],
  );
  return { ...Object.fromEntries(decided), ...analysis.facts };
}

/** What code and the seats said, the decision's own sentences first. */
export function recordClaimsOf(analysis: Analysis): RecordClaim[] {
  const { decision, validation, thesis, lacks = [] } = analysis;
  const said = (topic: string, from: string, claims: readonly Claim[]): RecordClaim[] =>
    claims.map((claim) => ({ ...claim, topic, from }));
  const bare = (text: string): Claim => ({ text, evidence: [] });
  if (hasNoVerdict(analysis)) return said("decision.rationale", "no verdict", [bare(whyUnchecked(lacks))]);
  const flags = validation.flags.map(({ detail, evidence }) => ({ text: detail, evidence }));
  const blocks = decision.blockedBy.map(({ reason }) => bare(reason));
  const criteria = thesis.criteria.flatMap(({ label, status, detail, checks }) =>
    said("thesis", `${label}, ${status}`, [
      { text: detail, evidence: checks.flatMap((one) => one.evidence) },
    ]),
  );
  return [
    ...said("decision.rationale", "reason", decision.rationale),
    ...said("decision.blockedBy", "blocks a purchase", blocks),
    ...said("decision.wouldChange", "would change it", decision.wouldChange),
    ...said("flags", "red flags", flags.length ? flags : [bare("None was raised.")]),
    ...criteria,
    ...turnsOf(analysis).flatMap((turn) =>
      claimsOf(turn).flatMap(({ field, text, evidence }) =>
        said(`${turn.seat}.${field}`, `${spaced(turn.seat)} seat`, [{ text, evidence }]),
      ),
    ),
  ];
}
