import { daysBetween } from "../dates.js";
import type { Bar } from "../snapshot/prices.js";
import { sum } from "../statistics.js";
import {
  type Account,
  cashOf,
  heldBefore,
  type Lot,
  lotOf,
  type Movement,
  moved,
  type PendingOrder,
  restated,
  roundMoney,
  sharesOf,
  type Trade,
  tradesIn,
  without,
} from "./account.js";
import { exitIn, levelsRatio } from "./exits.js";
import { exact, roundToLots } from "./ticks.js";

/** A bar in the prices that were traded in it. */
export interface TradedBar extends Omit<Bar, "volume"> {
  /** New shares for each one held at the previous close: 1 on all but a few days. */
  split: number;
  /** On an ex-dividend day: what is paid for a share, and the close before it, both after any split. */
  dividend?: { amount: number; close: number };
  /** Whom nobody would trade with: anyone on a day with no volume, sellers at a locked limit-down, buyers at a limit-up. */
  closedTo?: "both" | PendingOrder["side"];
}

const isOpenTo = (side: PendingOrder["side"], { closedTo }: TradedBar): boolean =>
  closedTo !== side && closedTo !== "both";

/** Something that an account can trade. */
export interface Tradable {
  symbol: string;
  /** It is no company's share, so the cap on one company does not bind it. */
  fund?: boolean;
  /** Shares in one board lot; 0 where any fraction can be bought. */
  boardLot: number;
  /** Fractions of a trade's value. */
  costs: { buy: number; sell: number };
  /** Its source is down, so the sessions that it lacks may yet come. */
  isUnread?: boolean;
  /** By date, oldest first. */
  bars: ReadonlyMap<string, TradedBar>;
  /** Units of the account's currency for one of the listing's, at the last rate known on a day. */
  rateOn(day: string): number | undefined;
}

/** One day of the market. A listing with no bar of that date does not trade. */
export interface Session {
  date: string;
  listings: ReadonlyMap<string, Tradable>;
}

/** A limit order lapses after this many of its listing's sessions. */
export const ORDER_SESSIONS = 5;
/** A purchase lapses after this many days in any case, or a listing that has stopped trading would hold its cash for ever. */
const ORDER_DAYS = 30;

/** The price at which an order trades in a bar: the open, or its limit if the price only comes to that later. */
export function fillPrice(
  { side, limit }: Pick<PendingOrder, "side" | "limit">,
  { open, high, low }: TradedBar,
): number | undefined {
  if (limit === undefined) return open;
  if (side === "buy") return low <= limit ? Math.min(open, limit) : undefined;
  return high >= limit ? Math.max(open, limit) : undefined;
}

/** What happens to the holders of a listing before a session opens. */
export function eventsOf(
  { lots, decimals }: Account,
  { symbol, rateOn }: Tradable,
  { date, split, dividend }: TradedBar,
): Movement[] {
  const events: Movement[] = split === 1 ? [] : [{ kind: "split", date, symbol, ratio: split }];
  if (!dividend) return events;
  const held = sum(lots.map((lot) => (lot.symbol === symbol && heldBefore(lot, date) ? lot.shares : 0)));
  const amount = roundMoney(held * split * dividend.amount * (rateOn(date) ?? 0), decimals);
  return [...events, { kind: "dividend", date, symbol, amount, levels: levelsRatio(dividend) }];
}

/**
 * Takes an account through one session: splits and dividends, then every sale and exit, then the purchases in the
 * order given. It gives the orders that still wait, and changes none of its arguments.
 */
export function step<Order extends PendingOrder>(
  before: Account,
  placed: readonly Order[],
  { date, listings }: Session,
): { account: Account; orders: Order[]; trades: Trade[]; movements: Movement[] } {
  const { decimals } = before;
  const barOf = (symbol: string): TradedBar | undefined => listings.get(symbol)?.bars.get(date);
  const eventful = [...before.lots, ...placed].flatMap(({ symbol }) => {
    const bar = barOf(symbol);
    return bar && (bar.split !== 1 || bar.dividend) ? symbol : [];
  });
  const movements = [...new Set(eventful)].flatMap((symbol) =>
    eventsOf(before, listings.get(symbol) as Tradable, barOf(symbol) as TradedBar),
  );
  const opening = movements.reduce((account, event) => moved(account, event, []), before);
  const orders = placed.map((order) => movements.reduce(restated<Order>, order));
  let lots = opening.lots.map((lot) => ({ ...lot, close: barOf(lot.symbol)?.close ?? lot.close }));
  let { cash } = opening;

  function enter({ symbol, side, cause, shares, ...fill }: Omit<Trade, "date" | "value" | "costs">): void {
    const listing = listings.get(symbol) as Tradable;
    const price = exact(fill.price);
    const value = roundMoney(shares * price * (listing.rateOn(date) ?? 0), decimals);
    const costs = roundMoney(value * listing.costs[side], decimals);
    const trade = { date, symbol, side, cause, shares, ...fill, price, value, costs };
    cash = roundMoney(cash + cashOf(trade), decimals);
    movements.push({ kind: "trade", ...trade });
  }

  function leave(lot: Lot, boughtAt?: number): void {
    const bar = barOf(lot.symbol);
    if (!bar || bar.closedTo === "both" || !(lot.shares > 0)) return;
    const exit = lot.due ? { cause: lot.due, price: bar.open } : exitIn(lot, bar, boughtAt);
    if (!exit) return;
    if (!isOpenTo("sell", bar)) {
      lot.due = exit.cause;
      return;
    }
    enter({ symbol: lot.symbol, side: "sell", shares: lot.shares, ...exit, ...(lot.id && { lot: lot.id }) });
    lot.shares = 0;
  }

  function sell({ id, symbol, shares: asked, exit, lot }: PendingOrder, price: number): void {
    const shares = Math.min(asked, sharesOf(lots, symbol));
    if (!(shares > 0)) return;
    lots = without(lots, { symbol, shares, lot });
    enter({ symbol, side: "sell", cause: exit ?? "order", shares, price, ...(id && { order: id, lot }) });
  }

  /** After a split, a gap up or a move in the currency, an order is cut to the board lots that the cash buys. */
  function buy(order: PendingOrder, price: number, { close }: TradedBar): void {
    const { id, symbol, budget = cash, fractions } = order;
    const { boardLot, costs, rateOn } = listings.get(symbol) as Tradable;
    const rate = rateOn(date);
    if (!rate) return;
    // One minor unit is kept back, since the value and the costs are each rounded.
    const most = (Math.min(budget, cash) - 1 / 10 ** decimals) / (price * rate * (1 + costs.buy));
    const wanted = Math.min(order.shares, most);
    const shares = boardLot && !fractions ? roundToLots(wanted, boardLot) : wanted;
    if (!(shares > 0)) return;
    enter({ symbol, side: "buy", cause: "order", shares, price, ...(id && { order: id }) });
    const lot = { ...lotOf({ date, symbol, shares, price: exact(price) }, order), close };
    lots.push(lot);
    leave(lot, price);
  }

  const waiting: Order[] = [];
  const due = orders.flatMap((order) => {
    const bar = barOf(order.symbol);
    const isOpen = bar && date > (order.after ?? "") && isOpenTo(order.side, bar);
    const price = isOpen ? fillPrice(order, bar) : undefined;
    if (bar && price !== undefined) return [{ order, bar, price }];
    const waited = (order.waited ?? 0) + (isOpen ? 1 : 0);
    const listing = listings.get(order.symbol);
    const [firstSession = date] = listing?.bars.keys() ?? [];
    const isOld = order.side === "buy" && daysBetween(order.after || date, date) > ORDER_DAYS;
    const mayYetTrade = listing?.isUnread || firstSession > date;
    if (waited < (order.sessions ?? ORDER_SESSIONS) && (!isOld || mayYetTrade))
      waiting.push({ ...order, waited });
    return [];
  });
  const sales = due.filter(({ order }) => order.side === "sell");
  // A sale that waits for its limit, like a target, is taken to come after any stop in the same bar.
  for (const { order, bar, price } of sales) if (price === bar.open) sell(order, price);
  for (const lot of lots) if (heldBefore(lot, date)) leave(lot);
  for (const { order, bar, price } of sales) if (price !== bar.open) sell(order, price);
  for (const { order, bar, price } of due) if (order.side === "buy") buy(order, price, bar);
  const account = { cash, decimals, lots: lots.filter(({ shares }) => shares > 0) };
  return { account, orders: waiting, trades: tradesIn(movements), movements };
}
