import { exact } from "../account/ticks.js";
import { addDays, daysBetween } from "../dates.js";
import type { Holding } from "../mandate.js";
import type { PastOrder, Position } from "../position.js";
import { ratioSince } from "../simulation/market.js";
import type { PriceHistory } from "../snapshot/prices.js";
import { sum } from "../statistics.js";
import { type Chain, chainOf, fillIn, follow, ratioOf, windowOf } from "./orders.js";

/** A broker's price includes its fees. */
const FEES = 0.01;
/** A price this near an order's is that order's, and no other's that is merely in range. */
const SAME_PRICE = 0.002;
const DAYS_TO_ACT = 14;
/** With no price or date to go by, a holding of more than this many times the order is another's. */
const MOST_TIMES = 4;
/** This long after its exit, an order's shares have probably been sold. */
const DAYS_TO_SELL = 30;

export type Why = NonNullable<Position["others"]>["why"];

/** Shares of one row that came from an order. `entry` is on the basis of the bars. */
export interface OrderMatch {
  chain: Chain;
  shares: number;
  entry: number;
  isExact: boolean;
}

/** `taken` is how many shares of the holding's `total` other rows have from this chain. */
function matchOf(
  row: Holding,
  chain: Chain,
  prices: PriceHistory,
  total: number,
  taken: number,
): OrderMatch | Why {
  const [opening] = chain;
  const purchases = chain.flatMap((order) => {
    if (!order.purchase) return [];
    const ratio = ratioOf(order, prices);
    // A special dividend restates prices, and leaves the number of shares alone.
    const split = ratio / ratioSince(prices.payouts, order.asOf);
    const { entry, shares, limit } = order.purchase;
    const sessions = windowOf(order, prices);
    return { order, ratio, split, limit, sessions, entry: entry / ratio, shares: shares * split };
  });
  const [first] = purchases;
  if (!first) return "unfilled";
  const { opened, purchasePrice: paid } = row;
  if (opened && opened < opening.session) return "heldBefore";
  if (
    opened &&
    !purchases.some(({ order }) => opened >= order.session && opened <= addDays(order.asOf, DAYS_TO_ACT))
  )
    return "otherDay";

  const traded = purchases.flatMap(({ entry, sessions }) => [
    entry,
    ...sessions.flatMap(({ low, high }) => [low, high]),
  ]);
  const fits = (price: number): boolean =>
    price >= Math.min(...traded) * (1 - FEES) && price <= Math.max(...traded) * (1 + FEES);
  const earlier = opening.held.shares * first.split;
  const earlierPrice = (opening.held.paid ?? Number.NaN) / first.ratio;
  const added = exact(Math.min(row.shares, total - earlier - taken));
  const found = (shares: number, entry: number, isExact: boolean): OrderMatch | Why =>
    shares > 0 ? { chain, shares, entry, isExact } : "heldBefore";

  if (!paid) {
    const ordered = sum(purchases.map(({ shares }) => shares));
    if (opened) return found(row.shares, first.entry, true);
    if (added > 0 && !fillIn(first.sessions, first.limit ? first.entry : undefined)) return "unfilled";
    return total - earlier > MOST_TIMES * ordered
      ? "tooMany"
      : found(added, first.entry, total - earlier === ordered);
  }
  // A broker restates a price for splits, and may or may not for a special dividend.
  const bases = [paid, (paid * first.split) / first.ratio, paid / first.ratio];
  const isExact = (price: number): boolean =>
    purchases.some(({ entry }) => Math.abs(price / entry - 1) < SAME_PRICE);
  const price = bases.find(isExact) ?? bases.find(fits);
  const isApart = opened !== undefined || (earlierPrice > 0 && !fits(earlierPrice));
  const blended =
    row.shares === total &&
    earlier > 0 &&
    total > earlier &&
    (paid * total - earlierPrice * earlier) / (total - earlier);
  if (blended && fits(blended) && !(price && isExact(price))) return found(added, blended, isExact(blended));
  if (price) return found(isApart ? row.shares : added, price, isExact(price));
  return earlier >= row.shares ? "heldBefore" : "otherPrice";
}

/** Whether an undated row may well be a later purchase than this order, which has long reached an exit. */
function hasEnded({ chain, entry }: OrderMatch, row: Holding, prices: PriceHistory): boolean {
  if (row.opened) return false;
  const waived = (["stop", "target", "until"] as const).filter((field) => row[field]);
  const { exit } = follow(chain, prices, fillIn(windowOf(chain[0], prices), entry), waived);
  return exit !== undefined && daysBetween(exit.date, prices.bars.at(-1)?.date ?? "") > DAYS_TO_SELL;
}

/**
 * For each row of a holding, the order that it came from: one whose price it has exactly, or else the latest that
 * it fits. One that has ended comes last, and must be exact. Where there is none, why it is not from the latest.
 */
export function matchRows(
  rows: readonly Holding[],
  orders: readonly PastOrder[],
  prices: PriceHistory,
): (OrderMatch | Why | undefined)[] {
  const chains = orders
    .filter(({ purchase, renews }) => purchase && !renews.length)
    .map((opening) => chainOf(opening, orders))
    .reverse();
  const total = exact(sum(rows.map(({ shares }) => shares)));
  const taken = new Map<Chain, number>();
  return rows.map((row) => {
    const tried = chains.map((chain) => matchOf(row, chain, prices, total, taken.get(chain) ?? 0));
    const fitting = tried.filter((one) => typeof one !== "string");
    const current = fitting.filter((one) => !hasEnded(one, row, prices));
    const match =
      current.find(({ isExact }) => isExact) ?? current[0] ?? fitting.find(({ isExact }) => isExact);
    if (match) taken.set(match.chain, (taken.get(match.chain) ?? 0) + match.shares);
    return match ?? (typeof tried[0] === "object" ? "ended" : tried[0]);
  });
}

/** Of all our orders for a listing, those that a record needs to match these rows again. */
export function ordersBehind(
  rows: readonly Holding[],
  orders: readonly PastOrder[],
  prices: PriceHistory,
): PastOrder[] {
  const used = new Set(
    matchRows(rows, orders, prices).flatMap((one) => (typeof one === "object" ? one.chain : [])),
  );
  const latest = orders.findLast(({ purchase, renews }) => purchase && !renews.length);
  return orders.filter((order) => used.has(order) || order === latest);
}
