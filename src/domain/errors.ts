import type { z } from "zod";

/** Codes for a mistake in what the caller passed. The CLI exits with 2 on these. */
const INPUT_CODES = [
  "BAD_TICKER",
  "AMBIGUOUS_TICKER",
  "UNKNOWN_SYMBOL",
  "NOT_A_SHARE",
  "BAD_OPTION",
  "BAD_FILE",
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

export function isInputError(error: unknown): boolean {
  return error instanceof CouncilError && INPUT_CODES.some((code) => code === error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Parses what a caller passed, or throws a `CouncilError` that names the first wrong field. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  what: string,
  code: ErrorCode = "BAD_OPTION",
): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const issue = result.error.issues[0];
  const field = issue?.path.length ? ` "${issue.path.join(".")}"` : "";
  throw new CouncilError(code, `Bad ${what}${field}: ${issue?.message ?? "not valid"}.`);
}
