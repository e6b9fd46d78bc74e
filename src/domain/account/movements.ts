import { sum } from "../statistics.js";
import {
  type Account,
  type Lot,
  type LotTerms,
  type Movement,
  type PendingOrder,
  roundMoney,
  type Trade,
} from "./account.js";
import { afterSplit } from "./exits.js";
import { exact } from "./ticks.js";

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
