import { z } from "zod";
import { flagsPolicy, scorePolicy, statementsPolicy, thesisPolicy } from "./company.js";
import { schoolsPolicy } from "./schools.js";
import { referencePolicy, swingPolicy } from "./strategies.js";
import { brakesPolicy, costsPolicy, sizingPolicy, stopsPolicy, twinsPolicy } from "./trading.js";
import { valuationPolicy } from "./valuation.js";

/** Every threshold and limit. No model reply can move a decision past it. */
export const policySchema = z.strictObject({
  flags: flagsPolicy,
  score: scorePolicy,
  thesis: thesisPolicy,
  statements: statementsPolicy,
  valuation: valuationPolicy,
  schools: schoolsPolicy,
  sizing: sizingPolicy,
  stops: stopsPolicy,
  twins: twinsPolicy,
  costs: costsPolicy,
  brakes: brakesPolicy,
  reference: referencePolicy,
  swing: swingPolicy,
});
export type Policy = z.output<typeof policySchema>;

/** A policy as a caller gives it: whatever is left out keeps its default. */
export type PolicyInput = z.input<typeof policySchema>;

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Two tables key by key, with `choose` for a value that both have. By default that is the top one. */
export function overlay(
  base: unknown,
  top: unknown,
  choose = (_path: string, _base: unknown, value: unknown): unknown => value,
  path: readonly string[] = [],
): unknown {
  if (base === undefined || top === undefined) return top === undefined ? base : top;
  if (!isTable(base) || !isTable(top)) return choose(path.join("."), base, top);
  const keys = Object.keys({ ...base, ...top });
  return Object.fromEntries(keys.map((key) => [key, overlay(base[key], top[key], choose, [...path, key])]));
}

/** Both lists of criteria, each criterion once. */
export function allCriteria(...lists: unknown[]): unknown[] {
  const keyOf = (one: unknown): string => JSON.stringify(one, Object.keys(Object(one)).sort());
  return [...new Map(lists.flat().map((one) => [keyOf(one), one])).values()];
}

/** Lays each policy over those before it, field by field. Criteria add up, so that no layer drops another's. */
export function mergePolicies(...layers: readonly (PolicyInput | undefined)[]): PolicyInput {
  const choose = (path: string, base: unknown, top: unknown): unknown =>
    path === "thesis.criteria" && Array.isArray(base) && Array.isArray(top) ? allCriteria(base, top) : top;
  return layers.reduce<unknown>((base, top) => overlay(base, top, choose), {}) as PolicyInput;
}
