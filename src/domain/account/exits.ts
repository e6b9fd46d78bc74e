import { addDays } from "../dates.js";
import type { Order } from "../decision.js";
import type { Bar } from "../snapshot/prices.js";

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

/** The exits of an order that was given on a day. */
export function exitsOf(
  order: Pick<Order, "stop" | "target"> | null,
  day: string,
  horizonDays: number,
): Exits & { until: string } {
  return {
    stop: order?.stop ?? undefined,
    target: order?.target ?? undefined,
    until: addDays(day, horizonDays),
  };
}

/** The same levels once each share has become `ratio` shares. */
export function afterSplit<Held extends Exits>(held: Held, ratio: number): Held {
  return { ...held, stop: held.stop && held.stop / ratio, target: held.target && held.target / ratio };
}

/** Of the price. A usual quarter's dividend is smaller, and is lost in a day's range. */
const LARGE_DIVIDEND = 0.03;

/** What a dividend divides the levels by from its ex-day's open: a large one takes its part of the last `close` off them. */
export function levelsRatio({ amount, close }: { amount: number; close: number }): number {
  const paid = amount / close;
  return paid >= LARGE_DIVIDEND && paid < 1 ? 1 / (1 - paid) : 1;
}

/** The exits after a decision's `renewal`, which never lowers a stop. */
export function renewed<Held extends Exits>(held: Held, { stop, target, until }: Required<Exits>): Held {
  return { ...held, stop: Math.max(held.stop ?? 0, stop), target, until };
}

/**
 * How a holding ends in a session, if it does. A gap past a level trades at the open. A bar does not say
 * whether its high or its low came first, so the worse order is assumed: the stop comes before the target, and
 * shares `boughtAt` a limit below the open were bought after the high.
 */
export function exitIn(
  { stop = 0, target = Number.POSITIVE_INFINITY, until }: Exits,
  { date, open, high, low, close }: Omit<Bar, "volume">,
  boughtAt = open,
): Exit | undefined {
  if (boughtAt <= stop) return { price: boughtAt, cause: "stop" };
  if (boughtAt >= target) return { price: boughtAt, cause: "target" };
  if (low <= stop) return { price: stop, cause: "stop" };
  if ((boughtAt === open ? high : close) >= target) return { price: target, cause: "target" };
  return until !== undefined && date >= until ? { price: close, cause: "horizon" } : undefined;
}
