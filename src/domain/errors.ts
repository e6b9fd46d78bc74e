import type { z } from "zod";
import { nameMeant } from "./spelling.js";
import { listOf, plainText } from "./text.js";

/** Codes for a mistake in what the caller passed. The CLI exits with 2 on these. */
const INPUT_CODES = [
  "BAD_TICKER",
  "AMBIGUOUS_TICKER",
  "UNKNOWN_SYMBOL",
  "NOT_A_SHARE",
  "BAD_OPTION",
  "BAD_FILE",
  "BAD_REPLY",
  "NOT_FOUND",
] as const;

/** Why a run could not go on. Codes are stable; later releases may add more. */
export type ErrorCode =
  | (typeof INPUT_CODES)[number]
  | "NO_PRICES"
  | "SOURCE_UNAVAILABLE"
  | "BAD_KEY"
  | "UNKNOWN_MODEL"
  | "QUOTA_SPENT"
  | "BUDGET_SPENT"
  | "SEAT_FAILED"
  | "EXPIRED"
  | "BUSY"
  | "STORE_FAILED"
  | "STORE_TOO_NEW"
  | "MISSING_PACKAGE"
  | "ABORTED";

/** An expected failure: a stable `code`, and one line that names the cause and says what to do. */
export class CouncilError extends Error {
  override readonly name = "CouncilError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Whether it is a `CouncilError` with one of these codes. */
export function hasCode<Code extends ErrorCode>(
  error: unknown,
  ...codes: readonly Code[]
): error is CouncilError & { code: Code } {
  return error instanceof CouncilError && codes.some((code) => code === error.code);
}

export const isInputError = (error: unknown): boolean => hasCode(error, ...INPUT_CODES);

/** Throws `BAD_OPTION`. */
export function refuseOption(message: string): never {
  throw new CouncilError("BAD_OPTION", message);
}

/** Whatever was thrown, as an `Error`. */
export const asError = (error: unknown): Error => (error instanceof Error ? error : new Error(String(error)));

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The keys of the object that a schema expects at `path`. It reads zod's definitions, so as not to load zod. */
function keysAt(schema: z.core.$ZodType | undefined, path: readonly PropertyKey[]): string[] {
  const def = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  if (!def) return [];
  if ("innerType" in def) return keysAt(def.innerType, path);
  if (def.type === "pipe") return keysAt(def.in, path);
  if (def.type === "union") return [...new Set(def.options.flatMap((option) => keysAt(option, path)))];
  const [step, ...rest] = path;
  if (def.type === "array") return keysAt(def.element, rest);
  if (def.type === "record") return keysAt(def.valueType, rest);
  if (def.type !== "object") return [];
  return step === undefined ? Object.keys(def.shape) : keysAt(def.shape[String(step)], rest);
}

function unknownKey(schema: z.ZodType, path: readonly PropertyKey[], key: string): string {
  const known = keysAt(schema, path);
  const meant = nameMeant(key, known);
  const named = (name: string): string => `"${plainText([...path, name].join("."), 120)}"`;
  const choices = known.length ? `Use only ${listOf(known)}.` : "Leave it out.";
  return `${named(key)} is not known. ${meant ? `Did you mean ${named(meant)}?` : choices}`;
}

/** Parses what a caller passed, or throws a `CouncilError` that names the first wrong field. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  what: string,
  code: ErrorCode = "BAD_OPTION",
): z.output<Schema> {
  // An option is parsed about once, which does not repay compiling its schema.
  const result = schema.safeParse(input, { jitless: true });
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt key often causes the other issues.
  const stray = issues.find((issue) => issue.code === "unrecognized_keys");
  if (stray)
    throw new CouncilError(code, `Bad ${what}: ${unknownKey(schema, stray.path, stray.keys[0] ?? "")}`);
  const [issue] = issues;
  const field = issue?.path.length ? ` "${issue.path.join(".")}"` : "";
  const cause = issue?.message ?? "not valid";
  throw new CouncilError(code, `Bad ${what}${field}: ${cause}.`);
}
