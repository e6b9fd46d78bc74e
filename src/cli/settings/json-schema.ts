import { z } from "zod";
import { settingsSchema } from "./schema.js";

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
  const schema = z.toJSONSchema(settingsSchema, { io: "input", target: "draft-7" });
  return { $schema: schema.$schema, $comment: SCHEMA_COMMENT, title: "stock-council settings", ...schema };
}
