import { portfolioRowsOf } from "../domain/account/valuation.js";
import type { Store } from "../domain/contracts/store.js";
import { compareDays } from "../domain/dates.js";
import type { Mandate } from "../domain/mandate.js";
import { hasOwnExits } from "../domain/position/lots.js";
import { ordersBehind } from "../domain/position/match.js";
import { pastOrderOf } from "../domain/position/orders.js";
import type { PastOrder } from "../domain/position.js";
import type { Origin, Snapshot } from "../domain/snapshot/snapshot.js";
import { ENGINE_VERSION } from "../domain/version.js";

/** An order that was made with hindsight is none that a live account could have followed. */
const SEEN_BY: Record<Origin, readonly Origin[]> = {
  live: ["live"],
  asOf: ["live", "asOf"],
  demo: ["demo"],
  backtest: [],
};

/** The listing's purchases and renewals that a run on this snapshot may know of, oldest first. */
export async function pastOrdersIn(
  store: Store,
  { symbol, origin, asOf }: Pick<Snapshot, "symbol" | "origin" | "asOf">,
): Promise<PastOrder[]> {
  const orders: PastOrder[] = [];
  if (!SEEN_BY[origin].length) return orders;
  // Most runs order nothing, and a record never changes, so each of those is unpacked only once.
  const key = `orderless:${ENGINE_VERSION}:${symbol}`;
  const orderless = new Set<string>(JSON.parse((await store.cache.get(key)) ?? "[]"));
  const known = orderless.size;
  const { found } = await store.runs.find({ symbol, limit: Number.MAX_SAFE_INTEGER });
  // A paper book's order is none that the user was advised to give.
  const ids = found.flatMap(({ id, book }) => (book || orderless.has(id) ? [] : id));
  for await (const analysis of store.analyses({ ids, origins: SEEN_BY[origin] })) {
    const order = !analysis.book && pastOrderOf(analysis);
    // Of the day's own, one that was made on a holding is left out: asked again, the question must be the same.
    const isKnown = analysis.asOf < asOf || (analysis.asOf === asOf && !analysis.account.heldShares);
    if (!order) orderless.add(analysis.id);
    else if (isKnown) orders.push(order);
  }
  if (orderless.size > known) await store.cache.set(key, JSON.stringify([...orderless]));
  return orders.sort((a, b) => compareDays(a.asOf, b.asOf));
}

/** The part of a mandate that says which of our orders a holding may have come from. */
export async function ordersFor(
  store: Store | undefined,
  snapshot: Snapshot,
  { portfolio }: Pick<Mandate, "portfolio">,
): Promise<Pick<Mandate, "pastOrders">> {
  const rows = portfolioRowsOf(portfolio, snapshot.symbol);
  if (!store || rows.every(hasOwnExits)) return {};
  const pastOrders = ordersBehind(rows, await pastOrdersIn(store, snapshot), snapshot.prices);
  return pastOrders.length ? { pastOrders } : {};
}
