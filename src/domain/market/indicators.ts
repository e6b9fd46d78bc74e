import { addDays, daysBetween } from "../dates.js";
import type { Bar, Close } from "../snapshot/prices.js";
import { deviation, mean, sum } from "../statistics.js";

/** Each indicator takes its series oldest first, and is `undefined` until there is enough of it. */

export const SESSIONS_A_YEAR = 252;

/** The mean of the last `period` values. */
export function sma(values: readonly number[], period: number): number | undefined {
  return values.length < period ? undefined : mean(values.slice(-period));
}

/** The moving average at each position. */
export function smaSeries(values: readonly number[], period: number): (number | undefined)[] {
  let total = 0;
  return values.map((value, at) => {
    total += value - (at < period ? 0 : (values[at - period] as number));
    return at + 1 < period ? undefined : total / period;
  });
}

/** Exponential smoothing, seeded with the mean of the first `period` values, where the result starts. */
function smooth(values: readonly number[], period: number, weight: number): number[] {
  if (values.length < period) return [];
  let level = sum(values.slice(0, period)) / period;
  const levels = [level];
  for (const value of values.slice(period)) {
    level += weight * (value - level);
    levels.push(level);
  }
  return levels;
}

const ema = (values: readonly number[], period: number): number[] => smooth(values, period, 2 / (period + 1));

const wilder = (values: readonly number[]): number | undefined => smooth(values, 14, 1 / 14).at(-1);

/** One figure for each pair of neighbours. */
export function steps<Item, Step>(items: readonly Item[], step: (before: Item, after: Item) => Step): Step[] {
  return items.slice(1).map((after, at) => step(items[at] as Item, after));
}

export function logReturns(closes: readonly number[]): number[] {
  return steps(closes, (before, after) => Math.log(after / before));
}

/** Wilder's, over 14 sessions. A price that never moved has none. */
export function rsi(closes: readonly number[]): number | undefined {
  const gain = wilder(steps(closes, (before, after) => Math.max(0, after - before)));
  const move = wilder(steps(closes, (before, after) => Math.abs(after - before)));
  return gain === undefined || !move ? undefined : (100 * gain) / move;
}

/** Wilder's, over 14 sessions, at each bar from the fifteenth. */
export function atrSeries(bars: readonly Bar[]): number[] {
  const ranges = steps(bars, ({ close }, { high, low }) => Math.max(high, close) - Math.min(low, close));
  return smooth(ranges, 14, 1 / 14);
}

export const atr = (bars: readonly Bar[]): number | undefined => atrSeries(bars).at(-1);

/** Over 12, 26 and 9 sessions. */
export function macd(closes: readonly number[]): { line: number | undefined; signal: number | undefined } {
  const fast = ema(closes, 12).slice(26 - 12);
  const line = ema(closes, 26).map((slow, at) => (fast[at] as number) - slow);
  return { line: line.at(-1), signal: ema(line, 9).at(-1) };
}

/** Two population deviations about the 20-session mean. */
export function bollinger(closes: readonly number[]): { upper: number; lower: number } | undefined {
  const centre = sma(closes, 20);
  if (centre === undefined) return undefined;
  const width = 2 * Math.sqrt(sum(closes.slice(-20).map((close) => (close - centre) ** 2)) / 20);
  return { upper: centre + width, lower: centre - width };
}

/** Annualised, from the last 60 daily returns, or from as few as 20. */
export function volatility(closes: readonly number[]): number | undefined {
  const daily = closes.length > 20 ? deviation(logReturns(closes.slice(-61))) : undefined;
  return daily === undefined ? undefined : daily * Math.sqrt(SESSIONS_A_YEAR);
}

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
