import type { Condition } from "../decision.js";
import { sum } from "../statistics.js";
import { afterSplit, type Exit, type Exits } from "./exits.js";
import { exact } from "./ticks.js";

/** What a purchase passes on to its shares. */
interface LotTerms extends Exits {
  id?: string;
  /** The id of the analysis behind it. */
  analysis?: string;
  conditions?: Condition[];
}

/** The shares of one purchase, which keep that order's stop, target and horizon. Prices are in the listing's currency. */
export interface Lot extends LotTerms {
  symbol: string;
  /** The day of the purchase. No session up to it moves the lot again. */
  bought?: string;
  shares: number;
  paid: number;
  close: number;
  /** An exit that was reached with no buyer. It is sold at the next open that has one. */
  due?: Exit["cause"];
}

/** An order as a broker holds it. Prices are in the listing's currency. */
export interface PendingOrder extends LotTerms {
  symbol: string;
  side: "buy" | "sell";
  shares: number;
  /** With none, it trades at the next open. */
  limit?: number;
  /** The most that a purchase may take, costs included, in the account's currency. */
  budget?: number;
  /** It is not rounded to board lots. */
  fractions?: boolean;
  /** For how many of its listing's sessions it stands, where that is not the usual five. */
  sessions?: number;
  /** How many of its listing's sessions have passed without reaching its limit. */
  waited?: number;
  /** Sessions up to this day had opened before it was given, and cannot fill it. */
  after?: string;
  /** For a sale that carries out an exit: which one, and of which lot. Other sales take the oldest lots first. */
  exit?: Exit["cause"];
  lot?: string;
}

/** One fill. `price` is what was traded that day in the listing's currency; `value` and `costs` are in the account's. */
export interface Trade {
  date: string;
  symbol: string;
  side: "buy" | "sell";
  /** `hand` is a trade that the user made, and no order of the book's. A `transfer` is shares that came or went with no trade. */
  cause: "order" | "hand" | "transfer" | Exit["cause"];
  shares: number;
  price: number;
  value: number;
  costs: number;
  /** In a book: the ids of the order that it fills, and of the lot that a sale takes first. */
  order?: string;
  lot?: string;
}

/** Whatever changes an account's cash or shares. An `amount` is in the account's currency. */
export type Movement =
  | ({ kind: "trade" } & Trade)
  /** `ratio` is new shares for each old one. */
  | { kind: "split"; date: string; symbol: string; ratio: number }
  /** `levels` is what a large dividend divides the stops and targets by. */
  | { kind: "dividend"; date: string; symbol: string; amount: number; levels?: number }
  /** A simulated fill is put right: `shares` are added to its `lot`, which was bought at `price`. */
  | {
      kind: "correction";
      date: string;
      symbol: string;
      lot?: string;
      shares: number;
      price: number;
      amount: number;
    }
  /** Money that no trade explains, such as a deposit. It is no gain or loss. */
  | { kind: "cash"; date: string; amount: number; reason: string };

/** A long-only account with cash in one currency, as plain data. */
export interface Account {
  /** Negative for a debt, which sales repay first. No purchase adds to one. */
  cash: number;
  /** The places to which its money is counted. */
  decimals: number;
  /** Oldest first. */
  lots: readonly Lot[];
}

export const roundMoney = (amount: number, decimals = 2): number =>
  Math.round(amount * 10 ** decimals) / 10 ** decimals + 0;

export function decimalsOf(currency: string): number {
  return (
    new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions().maximumFractionDigits ?? 2
  );
}

export const sharesOf = (lots: readonly Lot[], symbol: string): number =>
  exact(sum(lots.map((lot) => (lot.symbol === symbol ? lot.shares : 0))));

export const symbolsHeld = (lots: readonly Lot[]): string[] => [...new Set(lots.map(({ symbol }) => symbol))];

export const heldBefore = ({ bought = "" }: Lot, day: string): boolean => bought < day;

/** What a trade adds to the cash. */
export const cashOf = ({ side, value, costs }: Pick<Trade, "side" | "value" | "costs">): number =>
  (side === "buy" ? -value : value) - costs;

export const tradesIn = (movements: readonly Movement[]): Trade[] =>
  movements.flatMap(({ kind, ...trade }) => (kind === "trade" ? (trade as Trade) : []));

export const dividendsIn = (movements: readonly Movement[]): number =>
  sum(movements.map((movement) => (movement.kind === "dividend" ? movement.amount : 0)));

export function lotOf(trade: Pick<Trade, "date" | "symbol" | "shares" | "price">, terms: LotTerms): Lot {
  const { date: bought, symbol, shares, price } = trade;
  const { id, analysis, conditions, stop, target, until } = terms;
  return { id, symbol, shares, paid: price, close: price, bought, stop, target, until, analysis, conditions };
}

/** The lots after a sale, which takes the lot that it names and then the oldest. */
export function without(lots: readonly Lot[], sale: Pick<Trade, "symbol" | "shares" | "lot">): Lot[] {
  const isNamed = ({ id }: Lot): number => Number(id !== undefined && id === sale.lot);
  const kept = new Map<Lot, number>();
  let left = sale.shares;
  for (const lot of lots
    .filter(({ symbol }) => symbol === sale.symbol)
    .sort((a, b) => isNamed(b) - isNamed(a))) {
    const taken = Math.min(left, lot.shares);
    kept.set(lot, exact(lot.shares - taken));
    left = exact(left - taken);
  }
  return lots.flatMap((lot) => {
    const shares = kept.get(lot);
    return shares === undefined ? lot : shares > 0 ? { ...lot, shares } : [];
  });
}

/** A waiting order after a split or a large dividend of its listing. */
export function restated<Order extends PendingOrder>(order: Order, event: Movement): Order {
  if ((event.kind !== "split" && event.kind !== "dividend") || event.symbol !== order.symbol) return order;
  const ratio = event.kind === "split" ? event.ratio : (event.levels ?? 1);
  const shares = event.kind === "split" ? exact(order.shares * ratio) : order.shares;
  return { ...afterSplit(order, ratio), shares, limit: order.limit && order.limit / ratio };
}

function afterPurchase(lots: readonly Lot[], trade: Trade, orders: readonly PendingOrder[]): Lot[] {
  const part = lots.find(({ id }) => id !== undefined && id === (trade.lot ?? trade.order));
  if (!part) {
    const order = orders.find(({ id }) => id !== undefined && id === trade.order);
    return [...lots, lotOf(trade, order ?? { id: trade.lot ?? trade.order })];
  }
  const shares = exact(part.shares + trade.shares);
  const paid = (part.shares * part.paid + trade.shares * trade.price) / shares;
  return lots.map((lot) => (lot === part ? { ...lot, shares, paid } : lot));
}

function lotsAfter(
  lots: readonly Lot[],
  movement: Movement,
  orders: readonly PendingOrder[],
): readonly Lot[] {
  if (movement.kind === "cash") return lots;
  if (movement.kind === "trade")
    return movement.side === "buy" ? afterPurchase(lots, movement, orders) : without(lots, movement);
  return lots.map((lot) => {
    if (movement.kind === "correction")
      return lot.id && lot.id === movement.lot
        ? { ...lot, shares: exact(lot.shares + movement.shares), paid: movement.price }
        : lot;
    if (lot.symbol !== movement.symbol || !heldBefore(lot, movement.date)) return lot;
    if (movement.kind === "dividend") return afterSplit(lot, movement.levels ?? 1);
    const { ratio } = movement;
    const shares = exact(lot.shares * ratio);
    return { ...afterSplit(lot, ratio), shares, paid: lot.paid / ratio, close: lot.close / ratio };
  });
}

/** The account after one movement. A purchase takes its exits from the one of these `orders` that it fills. */
export function moved(account: Account, movement: Movement, orders: readonly PendingOrder[]): Account {
  const { cash, decimals, lots } = account;
  const amount = movement.kind === "trade" ? cashOf(movement) : "amount" in movement ? movement.amount : 0;
  return { cash: roundMoney(cash + amount, decimals), decimals, lots: lotsAfter(lots, movement, orders) };
}
