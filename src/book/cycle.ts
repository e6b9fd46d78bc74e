import type { SizedOrder } from "../domain/account/ledger.js";
import type { Approval, ApprovalContext, Approver } from "../domain/book/approver.js";
import { dayOf } from "../domain/dates.js";
import { hashOf } from "../domain/hash.js";
import { lastOpeningDay } from "../domain/outcomes/closing.js";
import type { Engine } from "../engine.js";
import type { Book, NewEvent } from "./book.js";
import { approvalOf, countermanded, dispatch, lookUp, refusal, standingOf } from "./dispatch.js";
import type { CycleSealed } from "./events.js";
import { type Market, readMarket } from "./market.js";
import { type Occasion, planCycle } from "./plan.js";
import { marksInUse, marksOf, settlementOf, symbolsIn, symbolsInUse } from "./settlement.js";
import { type BookState, type CycleRecord, sealOf } from "./state.js";
import { STRATEGIES } from "./strategies/index.js";
import { type Setting, type Strategy, symbolsOf } from "./strategy.js";

interface SealTerms extends Pick<Occasion, "date" | "market" | "policy" | "broker" | "lastOpened"> {
  sellAll?: boolean;
  /** The strategy is not asked. */
  exitsOnly?: boolean;
  /** For how long the seal holds. */
  seconds: number;
}

/** Plans a settled book's cycle and those of its controls, and seals the book's own orders. */
export async function sealCycle(
  state: BookState,
  strategy: Strategy,
  terms: SealTerms,
): Promise<CycleSealed> {
  const { market, date, policy, broker, lastOpened, sellAll, exitsOnly, seconds } = terms;
  const { opened, sellOnly, skipNext: skipped } = state;
  const cycle = state.cycles.length + 1;
  const occasion = { market, date, policy, lastOpened, sellOnly };
  const instead = sellAll ? "sellAll" : skipped || exitsOnly ? "exits" : undefined;
  // With the order in it, a store that was restored from a backup cannot give an old id to another order.
  const idOf: Occasion["idOf"] = (order, at) =>
    `${opened.id}-${cycle}-${at + 1}-${hashOf([date, order]).slice(0, 6)}`;
  const { choices, ...own } = await planCycle(strategy, state.own.ledger, {
    ...occasion,
    broker,
    instead,
    idOf,
  });

  const controls: CycleSealed["controls"] = {};
  for (const control of instead || state.own.ledger.halted ? [] : (strategy.controls ?? [])) {
    const planned = await planCycle(control, state.ledgerFor(control.id), {
      ...occasion,
      lead: { orders: own.orders, choices },
      idOf: (_, at) => `${cycle}-${at + 1}`,
    });
    const { renewals, halt, pause } = planned;
    const orders = planned.orders.map((order) => ({ ...order, reason: "" }));
    controls[control.id] = { label: control.label, orders, state: planned.state, renewals, halt, pause };
  }
  const inUse = new Set(symbolsInUse(state));
  const ordered = [own, ...Object.values(controls)].flatMap(({ orders }) => orders);
  const entering = ordered.flatMap(({ symbol }) => (inUse.has(symbol) ? [] : symbol));
  const marks = marksOf(market, entering, date);
  const expiresAt = new Date(Date.now() + seconds * 1000).toISOString();
  const hash = sealOf(opened.id, cycle, own.orders, expiresAt);
  return { type: "sealed", date, hash, expiresAt, own, controls, marks, skipped, sellAll, exitsOnly };
}

/** One cycle of a book, with all that it reaches outside the journal. */
export interface Cycle extends Omit<SealTerms, "market" | "lastOpened"> {
  book: Book;
  engine: Engine;
  tickers: readonly string[];
  options: Setting["options"];
  approver?: Approver;
  /** Why the approver cannot be asked. */
  unreachable?: string;
  context: ApprovalContext;
  /** How many cycles the book had when this one was first tried. A later one is this one, cut short. */
  begunAfter?: number;
}

function strategyOf({ book: { state }, engine, tickers: named, options }: Cycle): Strategy {
  const tickers = [...new Set([...named, ...symbolsIn(state.own.ledger)])].sort();
  return STRATEGIES[state.opened.strategy]({
    ...{ engine, tickers, book: state.name, seed: 1, options, state: state.own.ledger.state },
    ...(named.length > 0 && { named: named.toSorted() }),
  });
}

function marketOf(cycle: Cycle, more: readonly string[] = []): Promise<Market> {
  const { book, engine, tickers, date, policy, options } = cycle;
  const { currency, signal, fresh } = options;
  const seen = marksInUse(book.state);
  const lastDays = [book.state.own.ledger.value, ...Object.values(seen)].map((last) => last.date || date);
  const [from = date] = lastDays.sort();
  const symbols = [...tickers, ...symbolsInUse(book.state), ...symbolsOf(strategyOf(cycle)), ...more];
  return readMarket(engine.data, { symbols, currency, policy, from, dates: [date], seen, signal, fresh });
}

/** What a killed process sealed of this cycle, unless it must be planned again. */
function cutShort({ book: { state }, begunAfter = Infinity }: Cycle): CycleRecord | undefined {
  const last = state.cycles.slice(begunAfter).at(-1);
  if (!last || last.sealed.exitsOnly) return undefined;
  return last.approval || Date.now() < Date.parse(last.sealed.expiresAt) ? last : undefined;
}

/** Looks up what an earlier process may have sent, and journals all that has happened since. */
async function settleBook(cycle: Cycle): Promise<{ market: Market; notes: string[] }> {
  const { book, broker, date, options } = cycle;
  const { state } = book;
  if (broker) await lookUp(book, broker, options.signal);
  let market = await marketOf(cycle);
  const reported = await broker?.reconcile(standingOf(state, market), options.signal);
  const { movements = [], notes = [] } = reported ?? {};
  const unread = movements.flatMap((one) =>
    "symbol" in one && !market.listings.has(one.symbol) ? one.symbol : [],
  );
  if (unread.length) market = await marketOf(cycle, unread);
  await book.write(() => [settlementOf(state, market, date, reported)]);
  return { market, notes };
}

/** Journals the seal and the ruling on it. The local broker is the journal, so its orders are placed in the same write. */
async function rule(cycle: Cycle, sealed: CycleSealed): Promise<void> {
  const { book, broker, approver, unreachable, context, begunAfter } = cycle;
  const unwritten = (): CycleSealed[] =>
    book.state.cycles.at(-1)?.sealed.hash === sealed.hash ? [] : [sealed];
  const { hash, expiresAt, own, sellAll } = sealed;
  const { orders } = own;
  const asked = orders.length ? approver : undefined;
  let approval: Approval = unreachable ? refusal(unreachable) : { approved: true, hash, by: "none" };
  if (asked) {
    if (unwritten().length) await book.write(unwritten);
    approval = await approvalOf({ hash, expiresAt, orders }, asked, context);
    // Ctrl-C is no answer, and a cycle that will be tried again asks then.
    if (begunAfter !== undefined) context.signal?.throwIfAborted();
  }
  const local = approval.approved && !broker ? orders : [];
  const sent = (order: SizedOrder): NewEvent => ({
    type: "sent",
    order: order.id,
    refused: countermanded(book.state, order, sellAll),
  });
  await book.write(() => [...unwritten(), { type: "ruled", approval }, ...local.map(sent)]);
}

async function order(cycle: Cycle, market: Market, exitsOnly = cycle.exitsOnly): Promise<void> {
  const { book, broker, date, options } = cycle;
  // An analysis can take minutes, so the clock is read once the orders are known.
  const lastOpened = (symbol: string): string => lastOpeningDay(symbol, new Date().toISOString());
  const isLive = !options.asOf || date === dayOf(Date.now());
  const terms = { ...cycle, market, exitsOnly, lastOpened: isLive ? lastOpened : undefined };
  const sealed = await sealCycle(book.state, strategyOf(cycle), terms).catch(async (error: unknown) => {
    // A spent budget or a wrong key must not keep an exit from the broker.
    const isDue = book.state.own.ledger.account.lots.some(({ due }) => due);
    if (broker && isDue && !exitsOnly && !options.signal?.aborted) await order(cycle, market, true);
    throw error;
  });
  await rule(cycle, sealed);
  if (broker) await dispatch(book, broker, market, options.signal);
}

/** Settle fills, exits, strategy, caps and brakes, seal, approval, broker. The journal has each step before the next begins. */
export async function runCycle(cycle: Cycle): Promise<void> {
  const { book, broker, unreachable, options } = cycle;
  const [resumed, last] = [cutShort(cycle), book.state.cycles.at(-1)];
  if (last && !last.approval && !resumed)
    await book.write(() => [{ type: "ruled", approval: refusal("The cycle ended before it was approved.") }]);
  const { market, notes } = await settleBook(cycle);
  try {
    if (resumed && !resumed.approval) await rule(cycle, resumed.sealed);
    if (broker) await dispatch(book, broker, market, options.signal, unreachable);
    if (!resumed) await order(cycle, market);
  } finally {
    // Whatever stopped the cycle, Ctrl-C included, what is held keeps its stops.
    if (broker) notes.push(...(await broker.protect(standingOf(book.state, market))));
    if (notes.length) await book.write(() => [{ type: "noted", notes }]);
  }
}
