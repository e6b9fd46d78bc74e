import { type Council, engineOf } from "../../council.js";
import type { Analysis } from "../../domain/analysis.js";
import { asError, messageOf } from "../../domain/errors.js";
import { parseTicker } from "../../domain/listing/symbols.js";
import { analyzeTogether } from "../batch.js";
import { mayPass } from "../funding.js";
import { Pool } from "../pool.js";
import { check, type WatchTerms } from "./check.js";
import { WatchNote } from "./note.js";
import { asOfToday } from "./notice.js";
import { entriesAfter, errorOf, outageBehind, resultOf, type WatchResult } from "./result.js";
import { postNotice } from "./webhook.js";

interface PassOptions extends WatchTerms {
  council: Council;
  concurrency?: number;
  webhook?: string;

  onWarning?(message: string): void;
  /** The listings whose notices the webhook has refused. They are tried again even once they leave the list. */
  unposted: Set<string>;
}

/** A listing after its check. */
interface Checked {
  ticker: string;
  note?: WatchNote;
  isDue?: boolean;
  analysis?: Analysis;
  error?: Error;
}

/**
 * One pass over a list: checks every listing, analyses those that are due as one batch, and delivers the results.
 * A note changes only after its result was taken, so a pass that ends early is simply made again, and finds
 * what it had paid for in the store.
 */
export class Pass {
  private readonly open = new Set<WatchNote>();
  private isWebhookDown = false;

  constructor(private readonly options: PassOptions) {}

  /** With an `obstacle`, listings are checked and none is analysed. */
  async *over(tickers: readonly string[], obstacle?: Error): AsyncGenerator<WatchResult> {
    const { council, engine, run, concurrency, unposted } = this.options;
    const pool = new Pool({ concurrency, signal: run.signal });
    const waiting: Checked[] = [];
    try {
      const checks = pool.map(tickers, (ticker, signal) => this.check(ticker, signal, obstacle));
      for await (const listing of checks) waiting.push(listing);
      const due = new Map(waiting.filter(({ isDue }) => isDue).map((one) => [one.ticker, one]));
      const unchecked = waiting.flatMap(({ ticker, error }) =>
        error && mayPass({ ticker, error }) ? [ticker] : [],
      );
      while (waiting[0] && !waiting[0].isDue) yield* this.deliver(waiting.shift() as Checked);
      try {
        const batch = analyzeTogether(engineOf(council), [...due.keys()], { ...run, concurrency }, unchecked);
        for await (const result of batch) {
          const error =
            "analysis" in result && (await outageBehind(engine.store, result.analysis).catch(asError));
          Object.assign(due.get(result.ticker) as Checked, error ? { error } : result, { isDue: false });
          while (waiting[0] && !waiting[0].isDue) yield* this.deliver(waiting.shift() as Checked);
        }
      } catch (error) {
        // A wrong key or a spent budget ends the watch, but not before the alerts are out.
        for (const listing of run.signal?.aborted ? [] : waiting) {
          const { isDue, note } = listing;
          if (!isDue) yield* this.deliver(listing);
          else if (note?.entries.told || note?.alerts.length)
            yield* this.deliver({ ...listing, error: asError(error) });
        }
        throw error;
      }
      for (const ticker of [...unposted].filter((one) => !tickers.includes(one))) await this.retry(ticker);
    } finally {
      for (const note of this.open) await note.close();
    }
  }

  private async openNote(ticker: string): Promise<WatchNote | undefined> {
    const note = await WatchNote.open(this.options.engine.store, ticker);
    if (note) this.open.add(note);
    return note;
  }

  private async close(note: WatchNote): Promise<void> {
    if (this.open.delete(note)) await note.close();
  }

  private async check(typed: string, signal: AbortSignal, obstacle?: Error): Promise<Checked> {
    const ticker = parseTicker(typed);
    const note = await this.openNote(ticker);
    if (!note) return { ticker };
    try {
      const terms = { ...this.options, run: { ...this.options.run, signal } };
      const { lacks, unread } = await check(terms, ticker, note);
      const { due, unsent, failing } = note.entries;
      if (lacks.length) return { ticker, note, error: errorOf(lacks) };
      if (due.length) return { ticker, note, error: obstacle, isDue: !obstacle };
      if (unread.length) return { ticker, note, error: errorOf(unread) };
      if (!unsent.length && !failing) await this.close(note);
      return { ticker, note };
    } catch (error) {
      // An earlier alert or notice does not wait on today's data.
      return { ticker, note, error: asError(error) };
    }
  }

  private async *deliver({ ticker, note, ...outcome }: Checked): AsyncGenerator<WatchResult> {
    const result = resultOf(ticker, note, outcome);
    const hasWebhook = this.options.webhook !== undefined;
    // Worked out first, since the reader may change what it is given.
    const changes = note && structuredClone(entriesAfter(result, note.entries, hasWebhook));
    yield result;
    if (!changes || !this.open.has(note)) return;
    await note
      .write(changes)
      .then(() => this.post(ticker, note))
      .catch((error: unknown) => this.warnOfStore(ticker, error));
    await this.close(note);
  }

  private async retry(ticker: string): Promise<void> {
    await this.openNote(ticker)
      .then((note) => note && this.post(ticker, note))
      .catch((error: unknown) => this.warnOfStore(ticker, error));
  }

  private warnOfStore(ticker: string, error: unknown): void {
    this.options.onWarning?.(
      `What was told of ${ticker} could not be noted, and may be told again. ${messageOf(error)}`,
    );
  }

  private async post(ticker: string, note: WatchNote): Promise<void> {
    const { council, webhook, run, onWarning, unposted } = this.options;
    if (webhook === undefined) return;
    unposted.add(ticker);
    const sending = { fetch: engineOf(council).options.fetch ?? fetch, signal: run.signal };
    for (const notice of note.entries.unsent) {
      const refusal = this.isWebhookDown
        ? { cause: "it is not answering", answered: false }
        : await postNotice(webhook, asOfToday(notice), sending);
      if (refusal) {
        this.isWebhookDown = !refusal.answered;
        if (run.signal?.aborted) return;
        return onWarning?.(
          `The webhook was not told of ${ticker}: ${refusal.cause}. The next pass tries again.`,
        );
      }
      await note.write({ unsent: note.entries.unsent.slice(1) });
    }
    unposted.delete(ticker);
  }
}
