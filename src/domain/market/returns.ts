import { addDays, daysBetween } from "../dates.js";
import type { Close } from "../snapshot/prices.js";
import { steps } from "./indicators.js";

/** The longest that a holiday shuts an exchange. A close older than this does not stand for a day. */
export const HOLIDAY_DAYS = 10;

/** The change over the `days` that end at the last close. */
export function trailingReturn(closes: readonly Close[], days: number): number | undefined {
  const last = closes.at(-1);
  if (!last) return undefined;
  const from = addDays(last.date, -days);
  const first = closes.findLast(({ date }) => date <= from);
  return first && daysBetween(first.date, from) <= HOLIDAY_DAYS ? last.close / first.close - 1 : undefined;
}

/** Both series, cut to the days on which both traded. */
export function onSameDays(a: readonly Close[], b: readonly Close[]): [Close[], Close[]] {
  const byDate = new Map(b.map((close) => [close.date, close]));
  const shared = a.filter(({ date }) => byDate.has(date));
  return [shared, shared.map(({ date }) => byDate.get(date) as Close)];
}

/** The log returns of two series that `onSameDays` has aligned, step by step. */
export function pairedReturns(a: readonly Close[], b: readonly Close[]): [number, number][] {
  const change = (before: Close, after: Close): number => Math.log(after.close / before.close);
  const others = steps(b, change);
  return steps(a, change).map((own, at) => [own, others[at] as number]);
}
