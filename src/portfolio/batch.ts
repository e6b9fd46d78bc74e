import type { Council } from "../council.js";
import type { Analysis } from "../domain/analysis.js";
import type { CouncilEvent } from "../domain/events.js";
import { exact } from "../domain/trading/ticks.js";
import type { AnalyzeOptions } from "../graph/run.js";
import { type Failure, Pool, type PoolOptions } from "./pool.js";

export interface BatchOptions extends AnalyzeOptions, PoolOptions {
  onEvent?(ticker: string, event: CouncilEvent): void;
}

/** `reused` when the store already had the analysis. */
export interface Analysed {
  ticker: string;
  analysis: Analysis;
  reused: boolean;
}

export type BatchResult = Analysed | Failure;

/** An analysis, with the cash that it was told is promised to other orders. */
interface Attempt extends Analysed {
  promised: number;
}

async function analyse(
  council: Council,
  ticker: string,
  { concurrency: _concurrency, onDone: _onDone, onEvent, ...options }: BatchOptions,
): Promise<Analysed> {
  let result: Analysed | undefined;
  for await (const event of council.stream(ticker, options)) {
    onEvent?.(ticker, event);
    if (event.type === "analysis") result = { ticker, analysis: event.analysis, reused: event.reused };
  }
  if (!result) throw new Error(`The run of ${ticker} ended without an analysis.`);
  return result;
}

/** As `analyzeMany`, but each order is sized as if it were the only one. */
export async function* analyzeEach(
  council: Council,
  tickers: Iterable<string>,
  options: BatchOptions = {},
): AsyncGenerator<BatchResult> {
  const pool = new Pool<Analysed>(options);
  yield* pool.inOrder(tickers, (ticker) =>
    pool.run(ticker, (signal) => analyse(council, ticker, { ...options, signal })),
  );
}

/** What a purchase takes from the account, costs included. */
function outlayOf({ decision: { order }, account }: Analysis): number {
  return order?.side === "buy" ? order.shares * order.entry * (account.fxRate ?? 0) + order.costs : 0;
}

function overspends(outcome: Attempt | Failure | undefined, promised: number): boolean {
  if (!outcome || "error" in outcome || promised <= outcome.promised) return false;
  const outlay = outlayOf(outcome.analysis);
  return outlay > 0 && outlay > outcome.analysis.account.cash - (promised - outcome.promised);
}

/**
 * Runs go ahead together as if the cash were theirs, and are settled in order: only a purchase that no longer
 * fits is put to the council again. What a run is told depends on the list and never on timing, so a second
 * batch asks the same questions and finds their answers in the store.
 */
async function* sharingCash(
  council: Council,
  tickers: Iterable<string>,
  options: BatchOptions,
): AsyncGenerator<BatchResult> {
  const pool = new Pool<Attempt>(options);
  const attempt = (ticker: string, promised: number, priority?: number) =>
    pool.run(
      ticker,
      async (signal) => {
        const terms = { ...options, signal, ...(promised > 0 && { committedCash: promised }) };
        return { ...(await analyse(council, ticker, terms)), promised };
      },
      priority,
    );
  let promised = options.committedCash ?? 0;
  let announced = promised;

  for await (const first of pool.inOrder(tickers, (ticker) => attempt(ticker, announced))) {
    const short = overspends(first, promised);
    const outcome = short ? await attempt(first.ticker, promised, 1) : first;
    if (outcome && "analysis" in outcome) promised = exact(promised + outlayOf(outcome.analysis));
    if (short && promised > announced) {
      // The cash has run short. Later runs are told so, and those already made are put right side by side.
      const known = promised;
      announced = known;
      for (const slot of pool.ahead)
        slot.outcome = slot.outcome.then((made) =>
          overspends(made, known) ? attempt(slot.ticker, known, 1) : made,
        );
    }
    if (!outcome) continue;
    yield "error" in outcome
      ? outcome
      : { ticker: outcome.ticker, analysis: outcome.analysis, reused: outcome.reused };
  }
}

/**
 * Analyses several tickers at once, and yields their results in the order given. A ticker that fails yields its
 * error. A wrong key, unknown model, spent quota or budget, bad option or abort is thrown, after the results that
 * had finished. With a `portfolio` or a `capital`, the purchases together spend no more than the cash.
 *
 * @example
 * for await (const result of analyzeMany(council, ["HSBA.L", "7203.T"], { capital: 50_000 }))
 *   console.log(result.ticker, "error" in result ? result.error.message : result.analysis.decision.action);
 */
export function analyzeMany(
  council: Council,
  tickers: Iterable<string>,
  options: BatchOptions = {},
): AsyncIterable<BatchResult> {
  const oneAccount = options.portfolio !== undefined || options.capital !== undefined;
  return (oneAccount ? sharingCash : analyzeEach)(council, tickers, options);
}
