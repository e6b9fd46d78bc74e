import { setMaxListeners } from "node:events";
import type { DataOptions } from "../../domain/contracts/market-data.js";
import { dayOf } from "../../domain/dates.js";
import { CouncilError } from "../../domain/errors.js";
import { daySchema } from "../../domain/snapshot/prices.js";
import { plainText } from "../../domain/text.js";
import type { SourceSet } from "./source-set.js";

/** One reading of the sources, with its day settled. */
export interface Run {
  sources: SourceSet;
  asOf: string;
  /** False for a past day, when replies are also kept for the other days that a backtest will ask about. */
  live: boolean;
  fresh: boolean;
  signal: AbortSignal;
}

/** Does `work` for a run, and if it fails stops whatever it left in flight. */
export async function withRun<Value>(
  sources: SourceSet,
  options: DataOptions | undefined,
  work: (run: Run) => Promise<Value>,
): Promise<Value> {
  const today = dayOf(Date.now());
  const { asOf = today, fresh = false, signal } = options ?? {};
  if (!daySchema.safeParse(asOf).success) {
    const message = `The as-of day "${plainText(String(asOf), 40)}" is not a date. Write it like 2024-05-10.`;
    throw new CouncilError("BAD_OPTION", message);
  }
  if (asOf > today) {
    const message = `The as-of day ${asOf} is in the future. Give ${today} (today, in UTC) or earlier.`;
    throw new CouncilError("BAD_OPTION", message);
  }
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const abort = (): void => controller.abort();
  signal?.addEventListener("abort", abort);
  try {
    signal?.throwIfAborted();
    return await work({ sources, asOf, live: asOf === today, fresh, signal: controller.signal });
  } catch (error) {
    abort();
    throw signal?.aborted ? new CouncilError("ABORTED", "The run was stopped while it fetched data.") : error;
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}
