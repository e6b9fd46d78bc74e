import type { Analysis } from "../../domain/analysis.js";
import type { Store } from "../../domain/contracts/store.js";
import { CouncilError } from "../../domain/errors.js";
import { mergePolicies, policySchema } from "../../domain/policy/policy.js";
import { parseTicker } from "../../domain/symbols.js";
import { distinctTriggers, type Trigger, triggersOf } from "../../domain/triggers.js";
import type { Chamber } from "../../graph/chamber.js";
import type { AnalyzeOptions } from "../../graph/run.js";
import { analyzeOnce, reserveId } from "../../workers/analyze-once.js";
import { withLease } from "./lease.js";
import { type Ledger, ledgerKey, type Owed, precedentsOf, readLedger } from "./ledger.js";
import { noticeOf, post, type Stance } from "./webhook.js";

/** What one look at a listing found. */
export interface Visit {
  ticker: string;
  /** `busy` when another watcher has the listing in hand. */
  status: "quiet" | "analysed" | "busy";
  triggers: Trigger[];
  analysis?: Analysis;
  /** The decision before this one, when its action or intent was another. */
  changedFrom?: Stance;
}

export interface Round {
  chamber: Chamber & { store: Store };
  run: AnalyzeOptions & { signal: AbortSignal };
  match: readonly string[];
  webhook?: string;
  send: typeof fetch;
  onWarning?(message: string): void;
}

/** The analysis that is owed for a listing, if any. No model is called. */
async function check(
  { chamber, run, match }: Round,
  ticker: string,
  ledger: Ledger,
): Promise<Owed | undefined> {
  const { data, store, policy } = chamber;
  const { owed, fired } = ledger;
  if (owed && (await store.get(owed.id))) return owed;
  const { reportingLag } = policySchema.parse(mergePolicies(policy, run.policy)).statements;
  const { fresh, peers, signal } = run;
  const now = await data.snapshot(ticker, { currencies: [], reportingLag, fresh, peers, signal });
  const { previous, ...precedents } = await precedentsOf(store, now);
  // Earlier triggers are kept as they were written: their headlines may have left the feed.
  const earlier = (owed?.triggers ?? []).filter(({ kind }) => kind !== "first" || !previous);
  const triggers = distinctTriggers([...earlier, ...triggersOf(now, { ...precedents, fired, match })]);
  if (!triggers.length) return undefined;
  return { id: owed?.id ?? reserveId(), triggers, previous: owed?.previous ?? previous };
}

async function attend(round: Round, ticker: string, keep: () => Promise<boolean>): Promise<Visit> {
  const { chamber, run, webhook, send } = round;
  let ledger = await readLedger(chamber.store, ticker);

  async function write(changes: Partial<Ledger>): Promise<void> {
    if (!(await keep()))
      throw new CouncilError(
        "STORE_FAILED",
        `Another watcher took over ${ticker} while this one was held up.`,
      );
    ledger = { ...ledger, ...changes };
    await chamber.store.notes.set(ledgerKey(ticker), JSON.stringify(ledger));
  }

  async function deliver(url: string): Promise<void> {
    for (const notice of ledger.unsent) {
      const problem = await post(url, notice, { send, signal: run.signal });
      if (problem) {
        if (run.signal.aborted) return;
        round.onWarning?.(`The webhook was not told of ${ticker}: ${problem}. The next pass tries again.`);
        return;
      }
      await write({ unsent: ledger.unsent.slice(1) });
    }
  }

  try {
    const owed = await check(round, ticker, ledger);
    if (!owed) return { ticker, status: "quiet", triggers: [] };
    await write({ owed });
    const analysis = await analyzeOnce(chamber, owed.id, ticker, run);
    const { triggers, previous } = owed;
    const { action, intent } = analysis.decision;
    const changedFrom = previous?.action === action && previous.intent === intent ? undefined : previous;
    await write({
      owed: undefined,
      fired: [...ledger.fired, ...triggers.map(({ id }) => id)],
      unsent: [
        ...ledger.unsent,
        ...(webhook && changedFrom ? [noticeOf(analysis, changedFrom, triggers)] : []),
      ],
    });
    return { ticker, status: "analysed", triggers, analysis, ...(changedFrom && { changedFrom }) };
  } finally {
    // Also when the check failed: an earlier notice does not wait on today's data.
    if (webhook && (await keep())) await deliver(webhook);
  }
}

/** Checks one listing, analyses it if something has happened, and posts what has not been posted. */
export async function visit(round: Round, typed: string): Promise<Visit> {
  const ticker = parseTicker(typed);
  const { notes } = round.chamber.store;
  const made = await withLease(notes, `${ledgerKey(ticker)} lease`, (keep) => attend(round, ticker, keep));
  return made ?? { ticker, status: "busy", triggers: [] };
}
