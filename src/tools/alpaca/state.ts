import { z } from "zod";
import { DAY_MS } from "../../domain/dates.js";
import { CouncilError } from "../../domain/errors.js";
import { hashOf } from "../../domain/hash.js";
import { type AlpacaClient, alpacaFailure } from "./client.js";
import {
  type AlpacaOrder,
  type AlpacaPosition,
  alpacaOrderSchema,
  alpacaPositionSchema,
  openParts,
} from "./wire.js";

const PAGE = 500;
/** Alpaca ends every order after about 90 days. */
const LONGEST_ORDER_MS = 100 * DAY_MS;
const READINGS = 3;

/** How far a book has read: orders sent before `since` can change no more, and these fills of later ones are entered. */
interface Cursor {
  account: string;
  since: number;
  fills: Record<string, [shares: number, price: number]>;
}

/** An Alpaca account at one moment. */
export interface AlpacaState {
  cash: number;
  isBlocked: boolean;
  /** Its shares, shorts included. Options and coins are left out. */
  positions: ReadonlyMap<string, AlpacaPosition>;
  /** Since the cursor, oldest first. */
  orders: AlpacaOrder[];
  /** The cursor that was given, and the one after all this. */
  before?: Cursor;
  after: Cursor;
}

const isShare = ({ asset_class }: { asset_class: string }): boolean => asset_class === "us_equity";

async function ordersSince(client: AlpacaClient, since: number): Promise<AlpacaOrder[]> {
  const orders = new Map<string, AlpacaOrder>();
  for (let from = ""; ; ) {
    const page = await client.get(
      `orders?status=all&nested=true&limit=${PAGE}${from}`,
      z.array(alpacaOrderSchema),
    );
    const fresh = page.filter(({ id, submitted_at }) => submitted_at >= since && !orders.has(id));
    for (const order of fresh) orders.set(order.id, order);
    // The limit may count legs, so only a page of under a third of it is surely the last.
    if (fresh.length < page.length || page.length < PAGE / 3) return [...orders.values()].reverse();
    from = `&before_order_id=${page.at(-1)?.id}`;
  }
}

function cursorAfter(orders: readonly AlpacaOrder[], account: string, from: number): Cursor {
  const oldest = orders.find((order) => openParts(order).length) ?? orders.at(-1);
  // A day to spare, for an order that is listed late.
  const since = Math.max(from, (oldest?.submitted_at ?? 0) - DAY_MS);
  const parts = orders.flatMap((order) => (order.submitted_at >= since ? [order, ...order.legs] : []));
  const fills = parts.flatMap(({ id, filled_qty, filled_avg_price }) =>
    filled_qty ? [[id, [filled_qty, filled_avg_price]]] : [],
  );
  return { account, since, fills: Object.fromEntries(fills) };
}

/** Reads the account, and does so again if a fill came in between. */
export async function readState(client: AlpacaClient, cursor?: string): Promise<AlpacaState> {
  const before: Cursor | undefined = cursor ? JSON.parse(cursor) : undefined;
  const since = before?.since ?? Date.now() - LONGEST_ORDER_MS;
  let { id, cash } = await client.account();
  const account = hashOf(id).slice(0, 16);
  if (before && before.account !== account)
    throw new CouncilError(
      "BAD_KEY",
      "APCA_API_KEY_ID is of another Alpaca account than this book's. Use its keys, or open a new book.",
    );
  for (let reading = 0; reading < READINGS; reading++) {
    const orders = (await ordersSince(client, since)).filter(isShare);
    const held = (await client.get("positions", z.array(alpacaPositionSchema))).filter(isShare);
    const positions = new Map(held.map((position) => [position.symbol, position]));
    const now = await client.account();
    const after = cursorAfter(orders, account, since);
    if (now.cash === cash) return { cash, isBlocked: now.isBlocked, positions, orders, before, after };
    cash = now.cash;
  }
  throw alpacaFailure("the account kept changing while it was read");
}
