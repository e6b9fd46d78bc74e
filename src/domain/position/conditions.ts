import type { FactId } from "../catalogue/ids.js";
import type { Condition } from "../decision.js";
import type { Dossier } from "../dossier.js";
import { type Facts, numberOf } from "../facts.js";
import type { Policy } from "../policy/policy.js";
import type { Position } from "../position.js";

const MOST = 3;

/**
 * What a thesis can rest on, the weightiest first: which way it must not go, and the least change that is more than
 * noise. A company has only the facts that suit its kind. `trend` is a rate that may have either sign.
 */
const MEASURES: readonly { fact: FactId; bound: "min" | "max"; noise: number; trend?: true }[] = [
  { fact: "fundamentals.roe", bound: "min", noise: 0.03 },
  { fact: "fundamentals.operatingMargin", bound: "min", noise: 0.02 },
  { fact: "fundamentals.netDebtToAssets", bound: "max", noise: 0.1 },
  { fact: "fundamentals.netDebtToEbitda", bound: "max", noise: 1 },
  { fact: "fundamentals.revenueGrowth", bound: "min", noise: 0.1, trend: true },
  { fact: "fundamentals.equityToAssets", bound: "min", noise: 0.01 },
  { fact: "fundamentals.roa", bound: "min", noise: 0.002 },
  { fact: "fundamentals.grossMargin", bound: "min", noise: 0.03 },
  { fact: "fundamentals.debtToEquity", bound: "max", noise: 0.5 },
  { fact: "fundamentals.interestCover", bound: "min", noise: 2 },
  { fact: "fundamentals.bookGrowth", bound: "min", noise: 0.1, trend: true },
  { fact: "market.vsSma200", bound: "min", noise: 0.15, trend: true },
  { fact: "levels.atrShare", bound: "max", noise: 0.03 },
];

const holds = ({ min, max }: Condition, value: number): boolean =>
  value >= (min ?? value) && value <= (max ?? value);

/** The conditions that are true today with room to spare. A seat chooses among them, and code sets the bounds. */
export function offeredConditions({ facts, validation }: Dossier, policy: Policy): Condition[] {
  // A purchase rests on the growth that its value assumes, and not on one year's spurt.
  const growth = numberOf(facts, "valuation.growth") ?? policy.valuation.maxGrowth;
  return MEASURES.flatMap(({ fact, bound, noise, trend }): Condition[] => {
    const value = numberOf(facts, fact);
    if (value === undefined) return [];
    const from = trend && fact.startsWith("fundamentals.") ? Math.min(value, growth) : value;
    const slack = Math.max(noise, Math.abs(from) * policy.thesis.conditionSlack);
    const [level, round, tighter] =
      bound === "min"
        ? [from - slack, Math.floor, Math.max]
        : [Math.max(0, from) + slack, Math.ceil, Math.min];
    // A return or a margin that may fall to nothing supports no purchase.
    if (level <= 0 && !trend) return [];
    const step = 10 ** Math.floor(Math.log10(noise / 2));
    // No condition still holds where a critical flag is raised.
    const flagged = validation.checks.flatMap(({ severity, status, evidence, threshold }) =>
      severity === "critical" && status === "pass" && evidence[0] === fact ? (threshold ?? []) : [],
    );
    return [{ fact, [bound]: tighter(Number((round(level / step + 1e-9) * step).toFixed(4)), ...flagged) }];
  });
}

/** The `chosen` facts' conditions. One that is not on offer is dropped, and with none left they are the twin's. */
export function conditionsFor(dossier: Dossier, policy: Policy, chosen: readonly string[] = []): Condition[] {
  const offered = offeredConditions(dossier, policy);
  const kept = offered.filter(({ fact }) => chosen.includes(fact));
  const ofBusiness = offered.filter(({ fact }) => fact.startsWith("fundamentals."));
  return (kept.length ? kept : ofBusiness.length ? ofBusiness : offered.slice(0, 1)).slice(0, MOST);
}

/** How each condition stands today. */
export function checkConditions(conditions: readonly Condition[], facts: Facts): Position["conditions"] {
  return conditions.map((condition) => {
    const value = numberOf(facts, condition.fact);
    return value === undefined
      ? { ...condition, broken: false }
      : { ...condition, value, broken: !holds(condition, value) };
  });
}
