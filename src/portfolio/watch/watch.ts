import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { type Council, workingsOf } from "../../council.js";
import { CouncilError, parseInput } from "../../domain/errors.js";
import { mergePolicies, policySchema } from "../../domain/policy/policy.js";
import { wordsOf } from "../../domain/press/names.js";
import { runOptionsSchema } from "../../graph/request.js";
import type { AnalyzeOptions } from "../../graph/run.js";
import { type Failure, Pool } from "../pool.js";
import { distinctTickers } from "../read-tickers.js";
import { type Visit, visit } from "./visit.js";
import { checkWebhook } from "./webhook.js";

export interface WatchOptions extends Omit<AnalyzeOptions, "asOf"> {
  /** Words or phrases: a new headline with any of them is an event. With none, no headline is. */
  match?: readonly string[];
  /** Where a changed decision is posted, as JSON. */
  webhook?: string;
  /** From the start of one pass to the next, up to a week. With none, there is one pass. */
  everySeconds?: number;
  /** Tickers at once; 4 by default. */
  concurrency?: number;
  /** Told of a post that failed. */
  onWarning?(message: string): void;
}

export type WatchResult = Visit | Failure;

const phrase = z
  .string()
  .max(100)
  .refine((text) => wordsOf(text).length > 0, "expected a word or phrase");

const optionsSchema = runOptionsSchema.omit({ asOf: true }).extend({
  match: z.array(phrase).max(100),
  everySeconds: z.number().min(1).max(604_800).optional(),
});

/**
 * Analyses each ticker that is new, or to which something has happened since its last analysis, and yields what
 * it found for each. An event fires once for a store, and stays due until its analysis is saved. A ticker that
 * fails yields its error; a wrong key, a spent quota or budget, or an abort during a pass is thrown.
 *
 * @example
 * for await (const result of watch(council, ["HSBA.L"], { match: ["takeover"], everySeconds: 3600 }))
 *   if ("analysis" in result) console.log(result.triggers, result.analysis?.decision.action);
 */
export async function* watch(
  council: Council,
  tickers: Iterable<string>,
  { match = [], webhook, everySeconds, concurrency, onWarning, ...run }: WatchOptions = {},
): AsyncGenerator<WatchResult> {
  const { chamber, options } = workingsOf(council);
  const { store } = chamber;
  if (!store)
    throw new CouncilError(
      "BAD_OPTION",
      "Watching needs a store to remember what it has seen: give the council one.",
    );
  if (typeof tickers === "string" || !Object(tickers)[Symbol.iterator])
    throw new CouncilError("BAD_OPTION", 'Expected a list of tickers, such as ["AAPL", "HSBA.L"].');
  const { signal, callbacks: _callbacks, tags: _tags, metadata: _metadata, ...terms } = run;
  parseInput(optionsSchema, { ...terms, match, everySeconds }, "option");
  parseInput(policySchema, mergePolicies(chamber.policy, terms.policy), "policy");
  if (webhook !== undefined) checkWebhook(webhook);
  const listed = distinctTickers(tickers);
  const round = { chamber: { ...chamber, store }, match, webhook, onWarning, send: options.fetch ?? fetch };

  do {
    const startedAt = performance.now();
    const pool = new Pool<Visit>({ concurrency, signal });
    yield* pool.inOrder(listed, (ticker) =>
      pool.run(ticker, (stop) => visit({ ...round, run: { ...run, signal: stop } }, ticker)),
    );
    if (!everySeconds) return;
    const rest = startedAt + everySeconds * 1000 - performance.now();
    await sleep(Math.max(rest, 0), undefined, { signal }).catch(() => {});
  } while (!signal?.aborted);
}
