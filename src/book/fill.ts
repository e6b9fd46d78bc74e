import { z } from "zod";
import { type Council, engineOf } from "../council.js";
import {
  cashOf,
  dividendsIn,
  type Movement,
  roundMoney,
  sharesOf,
  type Trade,
  tradesIn,
} from "../domain/account/account.js";
import { exitIn, levelsRatio } from "../domain/account/exits.js";
import { entered, type SizedOrder } from "../domain/account/ledger.js";
import { eventsOf, ORDER_SESSIONS, type Tradable } from "../domain/account/step.js";
import { exact } from "../domain/account/ticks.js";
import { STALE_DAYS } from "../domain/bars/history.js";
import { dayOf, daysBetween } from "../domain/dates.js";
import { CouncilError, parseInput } from "../domain/errors.js";
import { formatMoney, formatNumber } from "../domain/format.js";
import { parseTicker } from "../domain/listing/symbols.js";
import { scopeSchema } from "../domain/scope.js";
import { daySchema } from "../domain/snapshot/prices.js";
import { sum } from "../domain/statistics.js";
import { Book } from "./book.js";
import { storeOf } from "./connections.js";
import { OWN, type Settlement } from "./events.js";
import { readMarket } from "./market.js";
import { marksInUse, marksOf } from "./settlement.js";
import { type BookState, investedIn } from "./state.js";
import { type BookView, viewOf } from "./view.js";

/** A price this many times the day's close, or that part of it, is a slip such as pence for pounds. */
const FAR_OFF = 2;

const fillSchema = z.strictObject({
  ticker: z.string(),
  side: z.enum(["buy", "sell"]),
  shares: z.number().positive(),
  /** For one share, in the major unit of the listing's currency. */
  price: z.number().positive(),
  /** Fees and taxes, in the book's currency. */
  costs: z.number().nonnegative().default(0),
  /** Today by default. */
  date: daySchema.optional(),
  scope: scopeSchema.optional(),
  signal: z.instanceof(AbortSignal).optional(),
});
/** A trade that the user really made. */
export type Fill = z.input<typeof fillSchema>;

function refuse(message: string): never {
  throw new CouncilError("BAD_OPTION", `${message} Nothing was recorded.`);
}

/** Whether it is what was last recorded by hand in its listing, as when a command is run twice. */
function isRepeat(movements: readonly Movement[], { date, symbol, side, shares, price }: Trade): boolean {
  const ofDay = movements.flatMap((one) =>
    "price" in one && one.symbol === symbol && one.date === date ? one : [],
  );
  const last = ofDay.findLast((one) => one.kind === "correction" || one.cause === "hand");
  if (last?.price !== price) return false;
  if (last.kind !== "correction") return last.side === side && last.shares === shares;
  const filled = tradesIn(ofDay).filter((one) => one.side === side && one.cause !== "hand");
  return filled.length > 0 && exact(sum(filled.map((one) => one.shares)) + last.shares) === shares;
}

/** The last session in which a split or a large dividend moved a listing's levels. */
const lastRestated = ({ bars }: Tradable): string =>
  [...bars.values()].findLast(({ split, dividend }) => split !== 1 || (dividend && levelsRatio(dividend) > 1))
    ?.date ?? "";

/** The order that a trade carries out: one that waits, or a purchase that stood on its day and has lapsed since. */
function orderFor(
  { own, orders }: BookState,
  { symbol, side, date }: Trade,
  listing: Tradable,
): SizedOrder | undefined {
  const lapsed = [...orders.values()].flatMap(({ order, status, filled }) => {
    const { after = "", sessions = ORDER_SESSIONS } = order;
    const stood = [...listing.bars.keys()].filter((day) => day > after).slice(0, sessions);
    const isFresh = daysBetween(after, date) <= STALE_DAYS && after >= lastRestated(listing);
    return status === "lapsed" && !filled && side === "buy" && isFresh && stood.includes(date) ? order : [];
  });
  return [...own.ledger.waiting, ...lapsed].find((one) => one.symbol === symbol && one.side === side);
}

/** The exit that a purchase has passed in the sessions that the book has `seen` since. It is sold at the next open. */
function exitPassed(order: SizedOrder, { date }: Trade, listing: Tradable, seen = date): Settlement["due"] {
  const restated = lastRestated(listing);
  const since = [...listing.bars.values()].filter(
    (bar) => bar.date > date && bar.date > (order.after ?? "") && bar.date >= restated && bar.date <= seen,
  );
  return { [order.id]: since.map((bar) => exitIn(order, bar)).find(Boolean)?.cause };
}

/** A real trade takes the place of the order that waits for it, or of the simulated fill of its day. */
function changeOf(
  { own, orders }: BookState,
  trade: Trade,
  order: SizedOrder | undefined,
  isDated: boolean,
): Pick<Settlement, "movements" | "ended"> {
  const { date, symbol, side, shares, price } = trade;
  const { account } = own.ledger;
  const isLike = (one: Pick<Trade, "symbol" | "side">): boolean => one.symbol === symbol && one.side === side;
  const isCorrected = (day: string): boolean =>
    own.movements.some((one) => one.kind === "correction" && one.symbol === symbol && one.date === day);
  if (isRepeat(own.movements, trade))
    refuse("This very trade is already in the book. Record a second one like it in two unequal parts.");
  const near = tradesIn(own.movements).filter(
    (one) =>
      isLike(one) &&
      one.cause !== "hand" &&
      daysBetween(one.date, date) <= ORDER_SESSIONS &&
      !isCorrected(one.date),
  );
  // Lots that leave together are a fill each, and one trade at a broker.
  const fills = near.filter((one) => one.date === date);
  const [simulated] = fills;
  if (simulated) {
    const filled = exact(sum(fills.map((one) => one.shares)));
    const more = exact(shares - filled);
    const lot = side === "buy" ? account.lots.find(({ id }) => id === simulated.order) : undefined;
    if (more && !(lot && lot.shares + more > 0))
      refuse(
        `The book's fill of that day was of ${formatNumber(filled)} shares, and only its price can still be put right.`,
      );
    const amount = roundMoney(cashOf(trade) - sum(fills.map(cashOf)), account.decimals);
    const correction: Movement = {
      kind: "correction",
      date,
      symbol,
      lot: lot?.id,
      shares: more,
      price,
      amount,
    };
    return { movements: [correction], ended: [] };
  }
  if (near[0] && !order && !isDated)
    refuse(
      `The book has already filled such an order on ${near[0].date}. Give that date to put it right, or the date of this other trade.`,
    );
  const held = account.lots.filter((lot) => lot.symbol === symbol && (lot.bought ?? "") <= date);
  if (side === "sell" && shares > sharesOf(held, symbol))
    refuse(
      `The book holds ${formatNumber(sharesOf(held, symbol))} shares of ${symbol} that were bought by ${date}.`,
    );
  const sameDay = held.filter(({ bought }) => bought === date);
  // An order that was filled in parts is one lot, with its exits. A sale at a purchase's own price takes it back.
  const lot =
    side === "buy"
      ? (sameDay.find(({ id = "" }) => orders.has(id))?.id ?? `hand-${own.movements.length + 1}`)
      : sameDay.findLast(({ paid }) => paid === price)?.id;
  const ids = order ? { order: order.id, lot: order.lot } : { lot };
  const ended = order ? [{ order: order.id, reason: "A trade by hand took its place." }] : [];
  return { movements: [{ kind: "trade", ...trade, ...ids }], ended };
}

/** Puts right the dividends between a trade's day and the last session that the book has `seen`, whichever came first. */
function dividendsFor(
  { own: { ledger } }: BookState,
  movements: readonly Movement[],
  listing: Tradable,
  { date, symbol }: Trade,
  seen = date,
): Movement[] {
  const after = entered(ledger, movements).account;
  return [...listing.bars.values()].flatMap((bar) => {
    const paidTo = (account: typeof after): number => dividendsIn(eventsOf(account, listing, bar));
    const sign = Number(bar.date <= date) - Number(bar.date <= seen);
    const amount = roundMoney(sign * (paidTo(ledger.account) - paidTo(after)), after.decimals);
    return amount ? { kind: "dividend", date: bar.date, symbol, amount } : [];
  });
}

/**
 * Records what the user really did, in a book with the local broker. A purchase that was ordered keeps its exits.
 *
 * @example await fillBook(council, "paper", { ticker: "HSBA.L", side: "buy", shares: 400, price: 8.91, costs: 12 });
 */
export async function fillBook(council: Council, name: string, fill: Fill): Promise<BookView> {
  const engine = engineOf(council);
  const today = dayOf(Date.now());
  const { ticker, date = today, scope, signal, ...given } = parseInput(fillSchema, fill, "fill");
  const { side, shares, price } = given;
  const symbol = parseTicker(ticker);
  return Book.alone(storeOf(engine, scope), name, async (book) => {
    const { state } = book;
    const { broker, currency } = state.opened;
    const { account, value: last } = state.own.ledger;
    if (broker !== "local") refuse(`The next cycle reads the trades of ${name} from ${broker}.`);
    if (date > today) refuse(`${date} is in the future.`);
    const start = state.own.values[0]?.date ?? date;
    if (date < start) refuse(`The book began on ${start}, after that trade.`);
    const seen = marksInUse(state)[symbol];
    const [from = date, , to = date] = [date, state.date || date, seen?.date ?? date].sort();
    const market = await readMarket(engine.data, { symbols: [symbol], currency, from, dates: [to], signal });
    const quote = market.quoteOn(symbol, date);
    if (!quote)
      throw (
        market.missing.get(symbol) ??
        new CouncilError("NO_PRICES", `${symbol} has no price or exchange rate on ${date}.`)
      );
    const { sessions = [], currency: local = currency } = market.series.get(symbol) ?? {};
    if (Math.max(price / quote.close, quote.close / price) > FAR_OFF)
      refuse(
        `${symbol} closed at ${formatMoney(quote.close, local)}, far from ${price}. Give the price in ${local}.`,
      );
    if (sessions.some((one) => one.split !== 1 && one.date > from))
      refuse(
        `${symbol} was split after ${from}. Run a cycle first, and record only trades made since the split.`,
      );

    const value = roundMoney(shares * price * quote.rate, account.decimals);
    const costs = roundMoney(given.costs, account.decimals);
    const trade: Trade = { date, symbol, side, cause: "hand", shares, price, value, costs };
    const listing = market.listings.get(symbol) as Tradable;
    const order = orderFor(state, trade, listing);
    const change = changeOf(state, trade, order, fill.date !== undefined);
    const due = order?.side === "buy" ? exitPassed(order, trade, listing, seen?.date) : undefined;
    change.movements.push(...dividendsFor(state, change.movements, listing, trade, seen?.date));
    const marks = seen ? {} : marksOf(market, [symbol], date);
    const known = { ...state.marks, ...marks };
    const after = entered(state.own.ledger, change.movements).account;
    if (after.cash < Math.min(0, account.cash))
      refuse(`The book has only ${formatMoney(account.cash, currency)} in cash.`);
    const lots = after.lots.map((lot) => ({ ...lot, close: known[lot.symbol]?.close ?? lot.close }));
    const invested = investedIn({ ...after, lots }, known);
    const equity = roundMoney(after.cash + invested, account.decimals);
    const values = [{ date: last.date || (marks[symbol]?.date ?? date), equity, invested, worth: equity }];
    await book.write(() => [
      { type: "settled", date: state.date || date, marks, ledgers: { [OWN]: { ...change, due, values } } },
    ]);
    return viewOf(state);
  });
}
