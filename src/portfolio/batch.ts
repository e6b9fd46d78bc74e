import { type Council, engineOf } from "../council.js";
import { commitmentOf } from "../domain/account/commitments.js";
import type { Analysis } from "../domain/analysis.js";
import { CouncilError, hasCode, parseInput, refuseOption } from "../domain/errors.js";
import type { CouncilEvent } from "../domain/events.js";
import { boardLotOf, exchangeOf } from "../domain/listing/exchanges.js";
import { validTicker } from "../domain/listing/symbols.js";
import { mandateSchema } from "../domain/mandate.js";
import { mergePolicies } from "../domain/policy/policy.js";
import { plainText } from "../domain/text.js";
import type { Engine } from "../engine.js";
import type { AnalyzeOptions } from "../graph/run.js";
import { isOutOfMoney } from "../models/budget.js";
import { refuseReading } from "../options/reading.js";
import { Drafts } from "./drafts.js";
import { Funding, mayPass } from "./funding.js";
import { asList, type Failure, type PoolOptions } from "./pool.js";
import { Spool } from "./spool.js";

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

/** What is true of one listing would be a guess for the rest. Only single shares suit a list, where odd lots trade. */
export function checkListingTerms(tickers: readonly string[], options: BatchOptions): void {
  const { boardLot, foreignRevenue } = options;
  if (tickers.length > 1) refuseReading(options);
  const inSingleShares = (ticker: string): boolean => {
    const symbol = validTicker(ticker);
    return !symbol || boardLotOf(symbol) === 1 || Boolean(exchangeOf(symbol)?.oddLots);
  };
  const lotFits = boardLot === undefined || (boardLot === 1 && tickers.every(inSingleShares));
  if (tickers.length < 2 || (lotFits && foreignRevenue === undefined)) return;
  const term = lotFits ? "share of foreign revenue" : "board lot";
  refuseOption(`A ${term} belongs to one listing. Give it with one ticker, or leave it out.`);
}

/**
 * Analyses several tickers at once, and yields their results in the order given. Their purchases pass the cash
 * and the caps together, the best ranked first, so results from the first purchase on come when all are in. A
 * ticker that fails yields its error. A wrong key, unknown model, spent quota or budget, bad option or abort is
 * thrown, after the results that had finished.
 *
 * @example
 * for await (const result of analyzeMany(council, ["HSBA.L", "7203.T"], { capital: 50_000 }))
 *   console.log(result.ticker, "error" in result ? result.error.message : result.analysis.decision.action);
 */
export async function* analyzeMany(
  council: Council,
  tickers: Iterable<string>,
  options: BatchOptions = {},
): AsyncIterable<BatchResult> {
  yield* analyzeTogether(engineOf(council), tickers, options);
}

/** As `analyzeMany`, with room also kept back for `unchecked` listings, which might have been on the list. */
export async function* analyzeTogether(
  engine: Engine,
  tickers: Iterable<string>,
  options: BatchOptions,
  unchecked: readonly string[] = [],
): AsyncGenerator<BatchResult> {
  const unfinished = [...asList(tickers)];
  checkListingTerms(unfinished, options);
  const drafts = new Drafts(engine, options);
  const spool = new Spool();
  // An error would lose its class in a copy.
  const packed = (result: BatchResult) => ("error" in result ? () => result : spool.put(result));
  const waiting: (() => BatchResult)[] = [];
  const policy = mergePolicies(engine.policy, options.policy);
  const funding = new Funding<number>(parseInput(mandateSchema, { policy }, "option").policy);
  let stop: { error: unknown } | undefined;

  try {
    for await (const result of drafts.analyze([...unfinished])) {
      unfinished.splice(unfinished.indexOf(result.ticker), 1);
      if ("analysis" in result) funding.add(waiting.length, result.analysis);
      else if (mayPass(result)) funding.miss(result.ticker);
      if (!waiting.length && !("analysis" in result && commitmentOf(result.analysis))) yield result;
      else waiting.push(packed(result));
    }
  } catch (error) {
    stop = { error };
  }
  // A budget is the user's own word on where the list ends. Any other stop leaves the rest in doubt.
  const overBudget = hasCode(stop?.error, "BUDGET_SPENT");
  for (const ticker of [...(overBudget ? [] : unfinished), ...unchecked]) funding.miss(ticker);

  await funding.share(async (at, others) => {
    const draft = (waiting[at] as () => Analysed)();
    const result = await drafts.settle(draft, others);
    waiting[at] = packed(result);
    return ("error" in result ? draft : result).analysis;
  });
  for (const result of waiting) yield result();
  if (stop) throw withUnfinished(stop.error, unfinished);
}

/** The error that stopped a list, which says what is left to do when money ran out. */
export function withUnfinished(error: unknown, tickers: readonly string[]): unknown {
  if (!isOutOfMoney(error) || !tickers.length) return error;
  const more = tickers.length > 1 ? ` and ${tickers.length - 1} more` : "";
  return new CouncilError(
    error.code,
    `${error.message} Not finished: ${plainText(String(tickers[0]), 40)}${more}. With a store, the same command again pays only for those.`,
  );
}
