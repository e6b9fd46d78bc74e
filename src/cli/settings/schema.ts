import { z } from "zod";
import { memberId, schoolId } from "../../domain/panel/member.js";
import type { PolicyInput } from "../../domain/policy/policy.js";
import { capitalised } from "../../domain/text.js";
import { SEAT_NAMES } from "../../graph/agenda.js";
import { ADDED_ANALYSTS, choiceOf } from "../../nodes/analysts/index.js";
import { panelIds } from "../../nodes/schools/roster.js";
import { OPTIONS } from "../../options/command.js";
import { type NightlySettings, nightlySchema } from "../../options/nightly.js";
import { type FileParts, helpOf } from "../../options/option.js";
import { PARTS } from "../../options/schemas.js";
import type { Flags } from "../flags.js";

const SECTIONS: Readonly<Record<string, string>> = {
  account: "The account that orders are sized for.",
  models: "Which models sit, and the limits on them. Their keys belong in the environment or in .env.",
  memory: "How past analyses are recalled.",
};

const SEATS = [...SEAT_NAMES, ...ADDED_ANALYSTS.map(({ name }) => name), ...panelIds()];

/** The keys of one section, or with "" those that are in none. */
function keysOf(section: string, parts: FileParts): Record<string, z.ZodType> {
  const entries = Object.values(OPTIONS).flatMap((option) => {
    const [key, within = ""] = option.setting?.split(".").reverse() ?? [];
    if (!key || within !== section) return [];
    const schema = (option.inFile ?? option.value.schema)(parts);
    return [[key, schema.describe(`${capitalised(helpOf(option))}.`)]];
  });
  return Object.fromEntries(entries);
}

/** The schema of a settings file with these `personas`, whose members and schools are seats too. Every key is optional. */
export function settingsSchemaFor(personas?: unknown): z.ZodType {
  const own = z.array(z.object({ name: z.string(), school: z.string() })).safeParse(personas).data ?? [];
  const seats = [...SEATS, ...own.flatMap(({ name, school }) => [memberId(name), schoolId(school)])];
  const parts = { ...PARTS, seats, analysts: ADDED_ANALYSTS.map(choiceOf) };
  const sections = Object.entries(SECTIONS).map(([name, about]) => [
    name,
    z.strictObject(keysOf(name, parts)).partial().describe(about),
  ]);
  const $schema = z.string().describe("The JSON Schema from which an editor completes and checks this file.");
  const shape = { $schema, ...keysOf("", parts), ...Object.fromEntries(sections), nightly: nightlySchema };
  return z.strictObject(shape).partial();
}

/** Checked settings, as far as code reads them by their place in the file. `chosen` gives any by its option's name. */
export interface Settings extends Pick<Flags, "risk"> {
  personas?: unknown;
  account?: Pick<Flags, "capital" | "currency" | "portfolio">;
  models?: Pick<Flags, "budgetUsd" | "prices">;
  prompts?: Record<string, string>;
  nightly?: NightlySettings;
  /** Only the fields that were written, so that it can be laid over a profile. */
  policy?: PolicyInput;
}

type JsonSchema = z.core.JSONSchema.JSONSchema;

export const SCHEMA_COMMENT = "Written by stock-council init, which replaces it when it is run again.";

/** Every field under `schema` by its dotted path, with `*` for an item of a list or table. */
export function fieldsOf(schema: JsonSchema, prefix = ""): [path: string, field: JsonSchema][] {
  const children = { ...schema.properties, "*": schema.items ?? schema.additionalProperties };
  return Object.entries(children).flatMap(([key, child]): [string, JsonSchema][] =>
    typeof child === "object" && !Array.isArray(child)
      ? [[prefix + key, child], ...fieldsOf(child, `${prefix}${key}.`)]
      : [],
  );
}

/** The settings file's JSON Schema, in the draft that editors know best. */
export function settingsJsonSchema(): JsonSchema {
  const schema = z.toJSONSchema(settingsSchemaFor(), { io: "input", target: "draft-7" });
  return { $schema: schema.$schema, $comment: SCHEMA_COMMENT, title: "stock-council settings", ...schema };
}
