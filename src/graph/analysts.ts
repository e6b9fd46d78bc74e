import { z } from "zod";
import type { Analyst, AnalystFindings } from "../domain/contracts/analyst.js";
import type { Extra } from "../domain/contracts/market-data.js";
import { parseInput, refuseOption } from "../domain/errors.js";
import { listOf } from "../domain/text.js";
import { ADDED_ANALYSTS, choiceOf } from "../nodes/analysts/index.js";
import { FIRST_ANALYSTS, SEAT_NAMES } from "./agenda.js";

const FACT_AREAS = [
  "company",
  "peers",
  "valuation",
  "forecast",
  "levels",
  "costs",
  "portfolio",
  "position",
  "memory",
];
const TAKEN = new Set([...SEAT_NAMES, ...FACT_AREAS, "all"]);
const EXTRAS = ["macro", "options", "insiderTrades", "shortInterest", "reports"] satisfies Extra[];

export const aFunction = z.custom((value) => typeof value === "function", "expected a function");
export const seatNameSchema = z
  .string()
  .regex(/^[a-z][a-zA-Z0-9]{0,39}$/, 'expected one camelCase word of up to 40 letters, such as "supplyChain"')
  .refine((name) => !TAKEN.has(name) && !(name in Object.prototype), {
    error: (issue) => `"${issue.input}" already names a seat or an area of facts, so choose another`,
  });
const analystSchema = z.object({
  name: seatNameSchema,
  version: z.string().min(1).optional(),
  prompt: z.string().trim().min(1).optional(),
  needs: z.array(z.enum(EXTRAS)).optional(),
  facts: aFunction,
  rules: aFunction.optional(),
});

/**
 * Defines an analyst that sits beside the first four. Its name is its seat and the area of its facts.
 * Throws a `CouncilError` when the name is not one camelCase word, or is already in use.
 *
 * @example
 * const esg = defineAnalyst({
 *   name: "esg",
 *   prompt: "You judge environmental risk. Weigh measured emissions above pledges.",
 *   facts: ({ snapshot }) => ({
 *     facts: {
 *       "esg.emissions": { label: "Tonnes of CO2", value: 41_000, unit: "count", asOf: snapshot.asOf, source: "desk" },
 *     },
 *   }),
 * });
 * const council = createCouncil({ analysts: [esg] });
 */
export function defineAnalyst<Name extends string, Found extends AnalystFindings>(
  analyst: Analyst<Name, Found>,
): Analyst<Name, Found> {
  parseInput(analystSchema, analyst, "analyst");
  return analyst;
}

/** The analysts to seat beside the first four, who always sit. */
export function addedAnalysts(choice: "all" | readonly (string | Analyst)[] = []): Analyst[] {
  const added = (choice === "all" ? ["all"] : choice).flatMap((entry) => {
    if (typeof entry !== "string") return ADDED_ANALYSTS.includes(entry) ? entry : defineAnalyst(entry);
    if (entry === "all") return ADDED_ANALYSTS;
    if (FIRST_ANALYSTS.some(({ name }) => name === entry)) return [];
    const builtIn = ADDED_ANALYSTS.find((analyst) => choiceOf(analyst) === entry);
    if (builtIn) return builtIn;
    const names = listOf([...ADDED_ANALYSTS.map(choiceOf), "all"], "or");
    return refuseOption(`There is no analyst "${entry}". Choose from ${names}.`);
  });
  const distinct = [...new Set(added)];
  const twice = distinct.find(
    ({ name }, index) => distinct.findIndex((other) => other.name === name) < index,
  );
  if (twice) refuseOption(`Two analysts are named "${twice.name}". Rename one.`);
  return distinct;
}
