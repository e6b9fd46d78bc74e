import { setImmediate as nextTurn } from "node:timers/promises";
import { commitmentOf } from "../domain/account/commitments.js";
import { CouncilError } from "../domain/errors.js";
import type { CouncilEvent } from "../domain/events.js";
import type { OtherOrders } from "../domain/mandate.js";
import type { AnalysisRecord } from "../domain/record/record.js";
import type { Engine } from "../engine.js";
import { splitConfig } from "../graph/config.js";
import { gather } from "../graph/gather.js";
import { packBars, unpackBars } from "../graph/pack-bars.js";
import type { RunRequest } from "../graph/run.js";
import { finalOf, keep } from "../graph/save.js";
import { RunBudget } from "../models/budget.js";
import type { Analysed, BatchOptions, BatchResult } from "./batch.js";
import { Pool } from "./pool.js";
import { ReadAhead } from "./read-ahead.js";
import { Spool } from "./spool.js";

/** The analyses of one command. A purchase is sized as if it were the only one, and is not stored until it is settled. */
export class Drafts {
  private readonly records = new Map<string, () => AnalysisRecord>();
  private readonly spool = new Spool();
  private readonly budget?: RunBudget;

  constructor(
    private readonly engine: Engine,
    private readonly options: BatchOptions,
  ) {
    if (options.budgetUsd) this.budget = new RunBudget(options.budgetUsd);
  }

  /** Yields in the order given. `accountFor` gives a ticker its own part of a portfolio that is already valued. */
  async *analyze(
    tickers: readonly string[],
    accountFor?: (ticker: string) => Pick<BatchOptions, "portfolio"> & Pick<RunRequest, "terms">,
  ): AsyncGenerator<BatchResult> {
    // One id in a trace cannot serve every run.
    const { concurrency, onDone, onEvent, runId: _runId, ...options } = this.options;
    const pool = new Pool({ concurrency, onDone, signal: options.signal });
    const askedAt = performance.now();
    const requestFor = (ticker: string) => {
      const { terms, ...own } = accountFor?.(ticker) ?? {};
      return { ticker, terms, options: { ...options, ...own } };
    };
    const ahead = new ReadAhead([...tickers], pool, async (ticker) => {
      const { terms, options: given } = requestFor(ticker);
      return gather(this.engine, ticker, splitConfig(given).options, { signal: pool.signal }, terms);
    });
    yield* pool.map(tickers, async (ticker, stop) => {
      const { take, leave } = ahead.enter();
      try {
        const result = await this.engine.run({
          ...requestFor(ticker),
          gathered: take,
          stop,
          askedAt,
          budget: this.budget,
          holdPurchase: (record) => this.hold(record),
          onEvent(event) {
            if (event.type === "facts") leave();
            if (event.type !== "analysis" || !commitmentOf(event.analysis)) onEvent?.(ticker, event);
          },
        });
        return { ticker, ...result };
      } finally {
        leave();
      }
    });
  }

  /** A record's index is not copied, since the listings of one market share it. */
  private hold({ snapshot: { index, ...snapshot }, ...record }: AnalysisRecord): void {
    const kept = this.spool.put({ ...record, snapshot: packBars(snapshot) });
    this.records.set(record.analysis.id, () => {
      const own = kept();
      return { ...own, snapshot: { ...unpackBars(own.snapshot), index } };
    });
  }

  /** Cuts a purchase to the room that the others leave, puts it to the guards, and stores it. */
  async settle({ ticker, analysis, reused }: Analysed, others: OtherOrders): Promise<BatchResult> {
    const { engine, records, options } = this;
    const emit = (event: CouncilEvent): void => options.onEvent?.(ticker, event);
    // What SQLite held for the last save is freed only between turns of the event loop.
    await nextTurn();
    try {
      const record = await (reused
        ? engine.within(options.scope).store?.get(analysis.id)
        : records.get(analysis.id)?.());
      if (!record)
        throw new CouncilError("STORE_FAILED", `The stored analysis of ${ticker} is gone. Try again.`);
      records.delete(analysis.id);
      const draft = { record, reused, fresh: options.fresh };
      const settled = await keep(engine, await finalOf(engine, draft, others, options.signal), emit);
      emit({ type: "analysis", ...settled });
      return { ticker, ...settled };
    } catch (error) {
      if (!(error instanceof CouncilError) || error.code === "ABORTED") throw error;
      return { ticker, error };
    }
  }
}
