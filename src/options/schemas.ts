import { z } from "zod";
import { parseInput, refuseOption } from "../domain/errors.js";
import { portfolioSchema } from "../domain/mandate.js";
import { memberSchema } from "../domain/panel/member.js";
import { policySchema } from "../domain/policy/policy.js";
import { scopeSchema } from "../domain/scope.js";
import { currencySchema, daySchema } from "../domain/snapshot/prices.js";
import { COUNCIL_OPTIONS, type CouncilOptions } from "./council.js";
import type { Declaration, Declarations, OptionsOf, SchemaParts } from "./option.js";
import { RUN_OPTIONS } from "./run.js";

export const PARTS: SchemaParts = {
  z,
  day: daySchema,
  currency: currencySchema,
  policy: policySchema,
  portfolio: portfolioSchema,
  scope: scopeSchema,
  member: memberSchema,
};

type Input<Table extends Declarations, Name extends keyof Table> = z.ZodType<
  OptionsOf<Table>[Name] & {},
  OptionsOf<Table>[Name] & {}
>;
type Shape<Table extends Declarations> = {
  [Name in keyof Table]: Table[Name] extends { default: unknown }
    ? z.ZodDefault<Input<Table, Name>>
    : z.ZodOptional<Input<Table, Name>>;
};

function shapeOf<Table extends Declarations>(table: Table): Shape<Table> {
  const entries = Object.entries<Declaration>(table).map(([name, { value, default: usual }]) => {
    const schema = value.schema(PARTS);
    return [name, usual === undefined ? schema.optional() : schema.default(usual)];
  });
  return Object.fromEntries(entries);
}

type McpShape<Table extends Declarations> = {
  [Name in keyof Table as Table[Name] extends { mcp: true } ? Name : never]: z.ZodOptional<
    Input<Table, Name>
  >;
};

/** The options that a model may set in a call, described for it. They have no defaults, which are their owner's. */
export function openToMcp<Table extends Declarations>(table: Table): McpShape<Table> {
  const entries = Object.entries<Declaration>(table)
    .filter(([, option]) => option.mcp)
    .map(([name, { value, help = "" }]) => [name, value.schema(PARTS).optional().describe(help)]);
  return Object.fromEntries(entries);
}

export const runOptionsSchema = z.strictObject(shapeOf(RUN_OPTIONS));
const councilOptionsSchema = z.strictObject(shapeOf(COUNCIL_OPTIONS));

/** Throws `BAD_OPTION` for an option that is unknown or out of range. */
export function checkCouncilOptions(options: CouncilOptions): void {
  const misplaced = Object.keys(options ?? {}).find(
    (key) => Object.hasOwn(RUN_OPTIONS, key) && !Object.hasOwn(COUNCIL_OPTIONS, key),
  );
  if (misplaced)
    refuseOption(`Bad option: "${misplaced}" belongs to one run. Pass it to analyze(ticker, options).`);
  parseInput(councilOptionsSchema, options, "option");
}
