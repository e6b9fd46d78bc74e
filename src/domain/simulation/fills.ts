import type { Session } from "./market.js";

/** What ends a holding by itself. A baseline that holds for good has none of these. */
export interface Exits {
  stop?: number;
  target?: number;
  /** It is sold at the first close on or after this day. */
  until?: string;
}

export interface Exit {
  price: number;
  cause: "stop" | "target" | "horizon";
}

/** The price at which an order trades in a session: the open, or its limit if the price only comes to that later. */
export function fillPrice(
  { side, limit }: { side: "buy" | "sell"; limit?: number },
  { open, high, low }: Session,
): number | undefined {
  if (limit === undefined) return open;
  if (side === "buy") return low <= limit ? Math.min(open, limit) : undefined;
  return high >= limit ? Math.max(open, limit) : undefined;
}

/**
 * How a holding ends in a session, if it does. A gap past a level trades at the open. A bar does not say
 * whether its high or its low came first, so the worse order is assumed: the stop comes before the target, and
 * shares `boughtAt` a limit below the open were bought after the high.
 */
export function exitIn(
  { stop = 0, target = Number.POSITIVE_INFINITY, until }: Exits,
  { date, open, high, low, close }: Session,
  boughtAt = open,
): Exit | undefined {
  if (boughtAt <= stop) return { price: boughtAt, cause: "stop" };
  if (boughtAt >= target) return { price: boughtAt, cause: "target" };
  if (low <= stop) return { price: stop, cause: "stop" };
  if ((boughtAt === open ? high : close) >= target) return { price: target, cause: "target" };
  return until !== undefined && date >= until ? { price: close, cause: "horizon" } : undefined;
}
