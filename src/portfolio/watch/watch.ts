import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { type Council, engineOf } from "../../council.js";
import { asError, parseInput, refuseOption } from "../../domain/errors.js";
import { type Portfolio, portfolioSchema } from "../../domain/mandate.js";
import { mergePolicies, policySchema } from "../../domain/policy/policy.js";
import { nameTokensOf } from "../../domain/press/names.js";
import type { AnalyzeOptions } from "../../graph/run.js";
import { runOptionsSchema } from "../../options/schemas.js";
import { checkListingTerms } from "../batch.js";
import { distinctTickers } from "../read-tickers.js";
import { Pass } from "./pass.js";
import type { WatchResult } from "./result.js";
import { checkWebhook } from "./webhook.js";

interface WatchOptions extends Omit<AnalyzeOptions, "asOf" | "portfolio"> {
  /** A function is asked before each pass. If it fails, that pass gives alerts and no analysis. */
  portfolio?: Portfolio | (() => Portfolio | Promise<Portfolio>);
  /** Words or phrases: a new headline with any of them is an event. With none, no headline is. */
  match?: readonly string[];
  /** Where a changed verdict, a reached level or a lasting failure is posted, as JSON. */
  webhook?: string;
  /** From the start of one pass to the next, up to a week. With none, there is one pass. */
  everySeconds?: number;
  /** Tickers at once; 4 by default. */
  concurrency?: number;
  /** Told of a post that failed, or a delivery that could not be noted. */
  onWarning?(message: string): void;
  /** Called at the end of each pass. */
  onPass?(): void;
}

/** A function is asked before each pass, and is given that pass's portfolio. */
type WatchList = Iterable<string> | ((portfolio?: Portfolio) => Iterable<string> | Promise<Iterable<string>>);

const phrase = z
  .string()
  .max(100)
  .refine((text) => nameTokensOf(text).length > 0, "expected a word or phrase");

const optionsSchema = runOptionsSchema.omit({ asOf: true }).extend({
  match: z.array(phrase).max(100),
  everySeconds: z.number().min(1).max(604_800).optional(),
});

/**
 * Analyses each ticker that is new, or to which something has happened since its last verdict, and yields what it
 * found for each. A result counts as delivered when the loop asks for the next, and until then it stays due. A
 * ticker that cannot be checked yields its error; a wrong key, a spent quota or budget, or an abort during a pass
 * is thrown.
 *
 * @example
 * for await (const result of watch(council, ["HSBA.L"], { match: ["takeover"], everySeconds: 3600 }))
 *   if ("analysis" in result) console.log(result.triggers, result.analysis?.decision.action);
 */
export async function* watch(
  council: Council,
  tickers: WatchList,
  options: WatchOptions = {},
): AsyncGenerator<WatchResult> {
  const { match = [], webhook, everySeconds, concurrency, onWarning, onPass, ...given } = options;
  const { portfolio: account, ...run } = given;
  const engine = engineOf(council);

  const { store } = engine.within(run.scope);
  if (!store) refuseOption("Watching needs a store to remember what it has seen: give the council one.");
  let listed = typeof tickers === "function" ? [] : distinctTickers(tickers);
  let portfolio = typeof account === "function" ? undefined : account;
  const { signal, callbacks: _callbacks, tags: _tags, metadata: _metadata, ...terms } = run;
  parseInput(optionsSchema, { ...terms, portfolio, match, everySeconds }, "option");
  parseInput(policySchema, mergePolicies(engine.policy, terms.policy), "policy");
  if (webhook !== undefined) checkWebhook(webhook);
  const unposted = new Set<string>();
  const fixed = { council, engine: { ...engine, store }, match, concurrency, webhook, onWarning, unposted };

  /** Reads the portfolio and the list again. What cannot be read stays as it was, and is good for checks alone. */
  async function reread(): Promise<void> {
    if (typeof account === "function") portfolio = parseInput(portfolioSchema, await account(), "portfolio");
    if (typeof tickers === "function") listed = distinctTickers(await tickers(portfolio));
  }

  do {
    const startedAt = performance.now();
    const error = await reread().then(() => undefined, asError);
    checkListingTerms(listed, run);
    if (error) yield { ticker: "", status: "unchecked", triggers: [], error };
    yield* new Pass({ ...fixed, run: { ...run, ...(portfolio && { portfolio }) } }).over(listed, error);
    onPass?.();
    if (!everySeconds) return;
    const rest = startedAt + everySeconds * 1000 - performance.now();
    await sleep(Math.max(rest, 0), undefined, { signal }).catch(() => {});
  } while (!signal?.aborted);
}
