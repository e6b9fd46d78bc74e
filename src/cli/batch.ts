import type { Council } from "../council.js";
import { CouncilError, isInputError } from "../domain/errors.js";
import { type Analysed, analyzeMany, type BatchOptions } from "../portfolio/batch.js";
import { type Unjudged, unjudged, type Verdict, verdictOf } from "../portfolio/verdict.js";
import { reasonFor } from "../report/portfolio/cells.js";
import { createTally } from "../report/portfolio/tally.js";
import { failLater, notify } from "./output.js";
import { tellOfProblem } from "./session.js";

type Hooks = Required<Pick<BatchOptions, "onEvent" | "onDone">>;

/** Runs `work` under a line of progress, which `clear` takes away so that something else can be printed. */
export async function withTally<Result>(
  total: number,
  work: (hooks: Hooks, clear: () => void) => Promise<Result>,
): Promise<Result> {
  const tally = createTally(process.stderr, total);
  const onEvent: Hooks["onEvent"] = (ticker, event) => {
    tally.event(event);
    tellOfProblem(event, (problem) => {
      tally.clear();
      notify(`${ticker}: ${problem}`);
    });
  };
  try {
    return await work({ onEvent, onDone: tally.done }, tally.clear);
  } finally {
    tally.stop();
  }
}

/** True when the fault is in what the user gave. */
export function isMistake({ code, reason }: Unjudged): boolean {
  return code !== null && isInputError(new CouncilError(code, reason));
}

/** Sets the exit code that this failure would have had alone. */
export function countFailure(failure: Unjudged): void {
  failLater(isMistake(failure) ? 2 : 1);
}

export function reportFailure(failure: Unjudged): void {
  notify(reasonFor(failure));
  countFailure(failure);
}

interface Batch extends BatchOptions {
  each?(result: Analysed): Promise<void>;
  finish(results: (Verdict | Unjudged)[]): Promise<void> | void;
}

/**
 * Analyses a batch with progress, naming each failure as it comes. `finish` is given what there is at the end,
 * even when the batch was stopped.
 */
export async function runBatch(
  council: Council,
  tickers: readonly string[],
  { each, finish, ...options }: Batch,
): Promise<void> {
  const results: (Verdict | Unjudged)[] = [];
  try {
    await withTally(tickers.length, async (hooks, clear) => {
      for await (const result of analyzeMany(council, tickers, { ...options, ...hooks })) {
        clear();
        results.push("error" in result ? unjudged(result) : verdictOf(result.analysis));
        if ("error" in result) reportFailure(unjudged(result));
        else await each?.(result);
      }
    });
  } finally {
    await finish(results);
  }
}
