import { commitmentOf } from "../../domain/account/commitments.js";
import type { Analysis } from "../../domain/analysis.js";
import type { Mandate } from "../../domain/mandate.js";
import { decide } from "../../domain/trading/decide.js";
import type { Turn } from "../../domain/turns.js";
import { conclude } from "../../graph/conclude.js";
import { splitConfig } from "../../graph/config.js";
import type { RunContext } from "../../graph/context.js";
import { gather, type RunInput } from "../../graph/gather.js";
import { askGuards } from "../../graph/guards.js";
import { twinTurnsOf } from "../../graph/run-agenda.js";
import type { BatchOptions } from "../../portfolio/batch.js";
import type { Drafts } from "../../portfolio/drafts.js";
import { Pool } from "../../portfolio/pool.js";

/** Judges one day's listings each as if it were the only one, and then settles the purchases beside each other. */
export type Adviser = (options: BatchOptions) => Pick<Drafts, "analyze" | "settle">;

/** Takes the turns from `turnsOf`, the twins' by default, without the graph and with no record to seal or save. */
export function unrecorded(
  context: RunContext,
  turnsOf: (subject: RunInput, signal: AbortSignal) => Promise<Turn[]> = (subject) =>
    twinTurnsOf(context, subject),
): Adviser {
  return ({ concurrency, onDone: _onDone, onEvent: _onEvent, ...options }) => {
    const mandates = new Map<string, Mandate>();
    const guarded = async (analysis: Analysis, mandate: Mandate): Promise<Analysis> => ({
      ...analysis,
      decision: await askGuards(context, analysis.decision, { dossier: analysis, mandate }, options.signal),
    });
    return {
      async *analyze(tickers, accountFor) {
        const pool = new Pool({ concurrency, signal: options.signal });
        yield* pool.map(tickers, async (ticker, signal) => {
          const { terms, ...own } = accountFor?.(ticker) ?? {};
          const subject = await gather(
            context,
            ticker,
            splitConfig({ ...options, ...own }).options,
            { signal },
            terms,
          );
          const stamp = { id: "", createdAt: "", ms: 0 };
          const draft = await conclude(context, subject, await turnsOf(subject, signal), stamp);
          mandates.set(ticker, subject.mandate);
          return {
            ticker,
            analysis: commitmentOf(draft) ? draft : await guarded(draft, subject.mandate),
            reused: false,
          };
        });
      },
      async settle({ ticker, analysis }, otherOrders) {
        const mandate = { ...(mandates.get(ticker) as Mandate), otherOrders };
        const decision = decide(analysis, mandate, analysis.turns, context.lineUp.weights);
        return { ticker, analysis: await guarded({ ...analysis, decision }, mandate), reused: false };
      },
    };
  };
}
