import { CouncilError, type ErrorCode, isInputError, messageOf } from "../domain/errors.js";
import type { Attempt } from "../memory/sql/database.js";
import { RunBudgetError } from "../models/budget.js";

const REPEAT_MS = 30_000;
/** BullMQ's renewal of locks and its search for stalled jobs can deadlock. Postgres ends one, which soon runs again. */
const DEADLOCK = "40P01";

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
  if (error instanceof RunBudgetError) return "job";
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

/** Passes BullMQ's errors on as sentences. An outage is reported by each connection, but told only once in a while. */
export function queueWarnings(
  attempt: Attempt,
  tell?: (message: string) => void,
): (error: unknown) => Promise<void> {
  let [last, toldAt] = ["", 0];
  return async (error) => {
    if (Object(error).code === DEADLOCK) return;
    const message = /\block\b.*\bjob\b/i.test(messageOf(error))
      ? "This worker was held up, and another may take over one of its jobs. Only one analysis is saved."
      : await attempt("read", () => Promise.reject(error)).catch(messageOf);
    if (message === last && Date.now() - toldAt < REPEAT_MS) return;
    [last, toldAt] = [message, Date.now()];
    tell?.(message);
  };
}
