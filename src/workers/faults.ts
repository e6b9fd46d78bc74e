import { CouncilError, type ErrorCode, isInputError, messageOf } from "../domain/errors.js";

/** No job would succeed on this worker, though it may on another. */
const WORKERS_OWN: readonly ErrorCode[] = [
  "BAD_KEY",
  "UNKNOWN_MODEL",
  "QUOTA_SPENT",
  "BUDGET_SPENT",
  "MISSING_PACKAGE",
  "STORE_TOO_NEW",
];

/** Whose fault an error is: the worker's, which stops; the job's, which fails at once; or neither's, so it is retried. */
export function blameFor(error: unknown): "worker" | "job" | "chance" {
  if (!(error instanceof CouncilError)) return "chance";
  if (WORKERS_OWN.includes(error.code)) return "worker";
  return isInputError(error) || error.code === "NO_PRICES" ? "job" : "chance";
}

/** An error as the one string that the queue keeps of it. */
export function writeFault(error: unknown): string {
  return error instanceof CouncilError ? `${error.code}: ${error.message}` : messageOf(error);
}

export function readFault(text: string): Error {
  if (text.startsWith("job stalled"))
    return new Error("Every worker that took this job died or lost the database. Enqueue it again.");
  const [, code, message = ""] = /^([A-Z]+(?:_[A-Z]+)+): (.*)$/s.exec(text) ?? [];
  return code ? new CouncilError(code as ErrorCode, message) : new Error(text);
}
