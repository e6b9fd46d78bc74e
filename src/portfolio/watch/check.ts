import type { AnalysisSummary, Store } from "../../domain/contracts/store.js";
import type { Lack } from "../../domain/lacks.js";
import { positionFacts } from "../../domain/position/facts.js";
import type { Snapshot } from "../../domain/snapshot/snapshot.js";
import { distinctTriggers, type Precedent, triggersOf } from "../../domain/watch/triggers.js";
import type { RunContext } from "../../graph/context.js";
import { gather } from "../../graph/gather.js";
import type { AnalyzeOptions } from "../../graph/run.js";
import { unlessDamaged } from "../../memory/integrity.js";
import { ordersFor } from "../../memory/past-orders.js";
import { distinctTickers } from "../read-tickers.js";
import type { Entries, WatchNote } from "./note.js";

/** How many analyses are searched for a purchase that was ordered between two passes. */
const RECENT = 50;

export interface WatchTerms {
  engine: RunContext & { store: Store };
  run: AnalyzeOptions;
  match: readonly string[];
}

interface CheckedListing {
  /** What an analysis would need, and cannot have. */
  lacks: Lack[];
  /** The press that is watched and could not be read. An analysis can do without it. */
  unread: Lack[];
}

/** The baseline of a listing that has none yet: its last verdict in the store. */
function adopt(history: readonly AnalysisSummary[], { fired, owed }: Entries): Entries["told"] {
  const verdicts = history.filter(({ id, status }) => status === "complete" && id !== owed?.id);
  // 0.1.0 did not note which analysis it had delivered, but ended the id of each of its own in "a".
  const own = fired.length ? verdicts.find(({ id }) => id.endsWith("a")) : undefined;
  const last = own ?? verdicts[0];
  return last ? { id: last.id, action: last.action, intent: last.intent } : null;
}

async function precedentOf(store: Store, id: string | undefined): Promise<Precedent | undefined> {
  const record = id === undefined ? undefined : await unlessDamaged(store, store.get(id));
  if (!record) return undefined;
  const { horizonDays, order, conditions } = record.analysis.decision;
  return { id: record.analysis.id, snapshot: record.snapshot, horizonDays, order, conditions };
}

/** The newest purchase in a history. Advice to close it ends it only once the listing is no longer held. */
function lastPurchase(history: readonly AnalysisSummary[], isHeld: boolean): string | undefined {
  const last = history.find(({ action, intent }) => action === "BUY" || (intent === "close" && !isHeld));
  return last?.action === "BUY" ? last.id : undefined;
}

function unreadIn(snapshot: Snapshot, match: readonly string[]): Lack[] {
  const watched = match.length ? (["filings", "headlines"] as const) : (["filings"] as const);
  return (snapshot.outages ?? []).flatMap(({ source, part, cause }): Lack[] =>
    watched.some((one) => one === part && !snapshot[one])
      ? [{ kind: "outage", need: part, source, cause }]
      : [],
  );
}

/** Writes down in its note what has happened to a listing. No model is called. */
export async function check(
  { engine, run, match }: WatchTerms,
  ticker: string,
  note: WatchNote,
): Promise<CheckedListing> {
  const { store } = engine;
  const { signal, fresh, peers, policy, currency, portfolio } = run;
  const terms = { fresh, peers, policy, currency };
  const { snapshot, dossier } = await gather({ ...engine, added: [] }, ticker, terms, { signal });
  const { entries } = note;
  const { fired, unreadSince } = entries;
  const isNew = entries.told === undefined;
  const filter = { symbol: snapshot.symbol, origins: [snapshot.origin] };
  const history = await store.history(isNew ? filter : { ...filter, limit: RECENT });
  const told = isNew ? adopt(history, entries) : entries.told;

  const isHeld = distinctTickers(portfolio?.holdings?.map((lot) => lot.ticker) ?? []).includes(ticker);
  // The user may have bought on another command's word, so its levels are watched beside those told here.
  const newest = lastPurchase(history, isHeld);
  const toldAt = history.findIndex(({ id }) => id === told?.id);
  const untilTold = history.slice(Math.max(0, toldAt));
  const kept = isNew ? lastPurchase(untilTold, isHeld) : entries.purchase;
  const purchase = (told?.intent === "close" && !isHeld ? undefined : kept) ?? newest;
  const last = await precedentOf(store, told?.id);
  const ids = [...new Set([purchase, newest])];
  const found = await Promise.all(ids.map((id) => (id === last?.id ? last : precedentOf(store, id))));
  const purchases = found.flatMap((one) => one ?? []);

  const lacks = dossier.lacks ?? [];
  const unread = unreadIn(snapshot, match);
  const facts = lacks.length ? {} : dossier.facts;
  const held = { portfolio: portfolio && { holdings: portfolio.holdings ?? [] } };
  const orders = await ordersFor(store, snapshot, held);
  const { position } = positionFacts(snapshot, { ...held, ...orders }, facts);
  const watched = { last, purchases, position, facts, unreadSince, fired, match };
  // Earlier events are kept as they were written: their headlines may have left the feed.
  const earlier = entries.due.filter(({ kind }) => kind !== "first" || !last);
  await note.write({
    told,
    purchase,
    due: distinctTriggers([...earlier, ...triggersOf(snapshot, watched)]),
    unreadSince: unread.length || lacks.length ? (unreadSince ?? last?.snapshot.asOf) : undefined,
    owed: undefined,
  });
  return { lacks, unread };
}
