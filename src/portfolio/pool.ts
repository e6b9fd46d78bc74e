import { setMaxListeners } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import PQueue from "p-queue";
import { z } from "zod";
import { asError, CouncilError, hasCode, parseInput, refuseOption } from "../domain/errors.js";
import { isOutOfMoney } from "../models/budget.js";

/** A ticker that could not be judged. */
export interface Failure {
  ticker: string;
  error: Error;
}

export interface PoolOptions {
  /** Tickers at once; 4 by default. */
  concurrency?: number;
  signal?: AbortSignal;
  /** Called as soon as a ticker is finished with, well or badly, and so not in the list's order. */
  onDone?(ticker: string): void;
}

export const concurrencySchema = z.int().min(1).max(500).default(4);

const LEAST_LOOKAHEAD = 32;

/** Faults that the next ticker would meet as well. */
const FATAL = [
  "BAD_KEY",
  "UNKNOWN_MODEL",
  "QUOTA_SPENT",
  "BUDGET_SPENT",
  "BAD_OPTION",
  "MISSING_PACKAGE",
  "ABORTED",
] as const;

/** A string is iterable too, and would be read as a ticker for each letter. */
export function asList(tickers: Iterable<string>): Iterable<string> {
  const isList = typeof tickers === "object" && Symbol.iterator in Object(tickers);
  return isList ? tickers : refuseOption('Expected a list of tickers, such as ["AAPL", "HSBA.L"].');
}

type Work<Result> = (ticker: string, signal: AbortSignal) => Promise<Result>;

/** Runs work on tickers, a few at a time, and stops it all at the first fault that is not one ticker's own. */
export class Pool {
  readonly concurrency: number;
  /** Fires when the pool stops. */
  readonly signal: AbortSignal;
  private readonly stopping = new AbortController();
  private lastStart = Promise.resolve();
  private fatal?: CouncilError;

  constructor(private readonly options: PoolOptions) {
    this.concurrency = parseInput(concurrencySchema, options.concurrency, "concurrency");
    this.signal = AbortSignal.any([this.stopping.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, this.signal);
  }

  /** True once no more work will begin. */
  get stopped(): boolean {
    return this.fatal !== undefined || this.signal.aborted;
  }

  /**
   * Work begins, and its outcomes come, in the tickers' order. It runs a bounded way ahead of the reader, so that a
   * slow ticker stalls no other and a long list takes no more memory than a short one.
   */
  async *map<Result>(tickers: Iterable<string>, work: Work<Result>): AsyncGenerator<Result | Failure> {
    const queue = new PQueue({ concurrency: this.concurrency });
    const waiting = asList(tickers)[Symbol.iterator]();
    const ahead: Promise<Result | Failure | undefined>[] = [];
    const lookahead = Math.max(LEAST_LOOKAHEAD, this.concurrency * 4);
    try {
      for (;;) {
        while (ahead.length < lookahead && !this.stopped) {
          const next = waiting.next();
          if (next.done) break;
          ahead.push(queue.add(() => this.run(next.value, work)));
        }
        if (!ahead.length) break;
        const outcome = await ahead.shift();
        if (outcome) yield outcome;
      }
      if (this.fatal) throw this.fatal;
      if (this.signal.aborted) throw new CouncilError("ABORTED", "The run was stopped.");
    } finally {
      // A reader who stops early must not go on paying for the rest.
      this.stopping.abort();
      await queue.onIdle();
    }
  }

  /** Undefined when the pool stopped first. */
  private async run<Result>(ticker: string, work: Work<Result>): Promise<Result | Failure | undefined> {
    if (this.stopped) return undefined;
    // Runs that start together stay in step: all want the processor at once, and then all wait for a model. So each
    // starts in its own turn of the event loop, which also lets in Ctrl-C and timers, as cached data never would.
    this.lastStart = this.lastStart.then(() => nextTurn());
    await this.lastStart;
    if (this.stopped) return undefined;
    try {
      return await work(ticker, this.signal);
    } catch (error) {
      if (this.signal.aborted) return undefined;
      if (!hasCode(error, ...FATAL)) return { ticker, error: asError(error) };
      this.fatal ??= error;
      // Calls in flight are paid for. With the money gone, each run ends by itself at its next call.
      if (!isOutOfMoney(error)) this.stopping.abort();
      return undefined;
    } finally {
      if (!this.stopped) this.options.onDone?.(ticker);
    }
  }
}
