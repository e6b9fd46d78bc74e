import { type Lot, without } from "../../domain/account/account.js";
import { ORDER_SESSIONS } from "../../domain/account/step.js";
import type { ExpectedAccount } from "../../domain/book/broker.js";
import { addDays, DAY_MS, weekdaysBetween } from "../../domain/dates.js";
import { counted } from "../../domain/format.js";
import { hashOf } from "../../domain/hash.js";
import { sum } from "../../domain/statistics.js";
import type { AlpacaClient } from "./client.js";
import { catchUp, exitsPrefix, guards, isOwn, marketDay } from "./reconcile.js";
import { type AlpacaState, readState } from "./state.js";
import { type AlpacaOrder, isOpen, onTick, openParts, saleRequest, unfilled } from "./wire.js";

/** Alpaca ends a stop after about 90 days, so one is renewed this long before. */
const RENEW_MS = 14 * DAY_MS;

/** A stop and target that are awake, as against a purchase or a sale that waits. */
export function isResting(order: AlpacaOrder, book: string): boolean {
  if (order.side === "buy") return !isOpen(order);
  return order.client_order_id.startsWith(exitsPrefix(book)) && order.type !== "market";
}

export const openOrders = ({ orders }: AlpacaState, book: string): AlpacaOrder[] =>
  orders.filter((order) => isOwn(order, book) && openParts(order).length);

/** The shares that an order keeps from any other sale. A stop and its target keep the same ones. */
export const reservedBy = (order: AlpacaOrder): number =>
  order.side === "buy" && isOpen(order) ? 0 : Math.max(0, ...openParts(order).map(unfilled));

/** The lots as they are now, less what the book's waiting sales will take. */
export function lotsToGuard(state: AlpacaState, standing: ExpectedAccount): readonly Lot[] {
  const { book, waiting } = standing;
  const sales = openOrders(state, book).filter((order) => order.side === "sell" && !isResting(order, book));
  return sales.reduce<readonly Lot[]>((lots, sale) => {
    const lot =
      waiting.find(({ id }) => id === sale.client_order_id)?.lot ??
      lots.find(({ id }) => guards(sale, book, id))?.id;
    return without(lots, { symbol: sale.symbol, shares: reservedBy(sale), lot });
  }, catchUp(state, standing).account.lots);
}

/** Why a purchase or a sale that waits must end now, if it must. */
function lapsed(order: AlpacaOrder, { waiting }: ExpectedAccount): string | undefined {
  const { symbol, side, type, filled_qty, submitted_at } = order;
  if (side === "buy" && filled_qty)
    return `The rest of the purchase of ${symbol} is cancelled: its stop would sleep until all was filled.`;
  const sessions = weekdaysBetween(marketDay(submitted_at), addDays(marketDay(Date.now()), 1));
  const most = waiting.find(({ id }) => id === order.client_order_id)?.sessions ?? ORDER_SESSIONS;
  return type === "limit" && sessions >= most
    ? `The order to ${side} ${symbol} lapsed after ${counted(most, "session")}.`
    : undefined;
}

/** A stop that was raised by hand stays, as long as it is under the price. */
function fits(
  order: AlpacaOrder,
  { shares, stop = 0, target }: Lot,
  price = Number.POSITIVE_INFINITY,
): boolean {
  const parts = openParts(order);
  const resting = parts.find((part) => part.stop_price)?.stop_price ?? 0;
  return (
    reservedBy(order) === Math.floor(shares) &&
    (resting === onTick(stop) || (resting > stop && resting < price)) &&
    (!target || parts.some(({ limit_price }) => limit_price === onTick(target))) &&
    parts.every(({ expires_at }) => !expires_at || expires_at > Date.now() + RENEW_MS)
  );
}

async function placeExits(
  client: AlpacaClient,
  state: AlpacaState,
  standing: ExpectedAccount,
): Promise<string[]> {
  const { book } = standing;
  const notes: string[] = [];
  const own = openOrders(state, book);
  const placed = new Map<string, number>();
  for (const { id: lot = "none", symbol, shares: held, stop, target } of lotsToGuard(state, standing)) {
    if (
      !(stop || target) ||
      own.some((order) => order.symbol === symbol && isResting(order, book) && guards(order, book, lot))
    )
      continue;
    const orders = state.orders.filter((order) => order.symbol === symbol);
    const { qty = 0, current_price: price } = state.positions.get(symbol) ?? {};
    const shares = Math.floor(Math.min(held, qty - sum(orders.map(reservedBy)) - (placed.get(symbol) ?? 0)));
    // The same state gives the same id, so two cycles that act on it place one order.
    const id = `${exitsPrefix(book, lot)}-${hashOf([symbol, held, state.after.since, orders.map((order) => order.id)]).slice(0, 10)}`;
    // Alpaca refuses a stop that the price has passed.
    const isPassed = stop && price && price <= stop;
    const levels = isPassed ? {} : { stop, limit: target };
    const refusal =
      shares > 0 ? await client.place(saleRequest({ id, symbol, shares, ...levels })) : undefined;
    const covered = refusal ? 0 : Math.max(shares, 0);
    placed.set(symbol, (placed.get(symbol) ?? 0) + covered);
    const what = `${counted(covered, "share")} of ${symbol}`;
    if (covered)
      notes.push(
        isPassed
          ? `The stop was passed, so ${what} will be sold at the market.`
          : `The exits of ${what} are placed anew.`,
      );
    if (covered < held)
      notes.push(
        `No stop rests at Alpaca for ${counted(held - covered, "share")} of ${symbol}, so only a cycle can sell at it. ${refusal ?? "A fraction, or what another order holds, can have none"}.`,
      );
  }
  return notes;
}

/** Ends the book's stale orders, and gives each lot one resting stop and target: its own. Orders made by hand stay. */
export async function protect(client: AlpacaClient, standing: ExpectedAccount): Promise<string[]> {
  const { book, cursor } = standing;
  let state = await readState(client, cursor);
  if (state.isBlocked) return ["Trading is blocked in the Alpaca account, so its stops were not renewed."];
  const notes: string[] = [];

  async function cancel(isStale: (order: AlpacaOrder) => boolean): Promise<void> {
    const stale = openOrders(state, book).filter(isStale);
    for (const order of stale) await client.cancel(order);
    if (!stale.length) return;
    state = await readState(client, cursor);
    for (const { id, symbol } of openOrders(state, book))
      if (stale.some((order) => order.id === id))
        notes.push(
          `Alpaca has yet to cancel an order for ${symbol}. Run another cycle once it has, or its shares may be left with no stop.`,
        );
  }

  await cancel((order) => {
    const note = isResting(order, book) ? undefined : lapsed(order, standing);
    if (note) notes.push(note);
    return Boolean(note);
  });
  const lots = lotsToGuard(state, standing);
  await cancel((order) => {
    const { symbol } = order;
    const lot = lots.find((one) => one.symbol === symbol && guards(order, book, one.id));
    return isResting(order, book) && !(lot && fits(order, lot, state.positions.get(symbol)?.current_price));
  });
  return [...notes, ...(await placeExits(client, state, standing))];
}
