import { onSameDays, steps } from "../market/indicators.js";
import type { Close } from "../snapshot/prices.js";
import { sum } from "../statistics.js";

const SESSIONS = 130;
export const MIN_CORRELATION_RETURNS = 40;

interface Holding {
  symbol: string;
  value: number;
  closes: readonly Close[];
}

/** Holdings that share the same days with a listing. `series` is the sum of their unit returns, each times its value. */
interface Blend {
  days: Close[];
  series: number[];
  members: Map<string, { value: number; returns: number[] }>;
  value: number;
}

/** Log returns less their mean, scaled to a length of 1, so that the dot product of two is their correlation. */
function unitReturns(closes: readonly Close[]): number[] | undefined {
  const returns = steps(closes, (before, after) => Math.log(after.close / before.close));
  const mean = sum(returns) / returns.length;
  const length = Math.sqrt(sum(returns.map((one) => (one - mean) ** 2)));
  if (returns.length < MIN_CORRELATION_RETURNS || !length) return undefined;
  return returns.map((one) => (one - mean) / length);
}

const dot = (a: readonly number[], b: readonly number[]): number =>
  sum(a.map((one, at) => one * (b[at] ?? 0)));
const calendarOf = (closes: readonly Close[]): string => closes.map(({ date }) => date).join();

function blendsOn(recent: readonly Close[], holdings: readonly Holding[]): Blend[] {
  const blends = new Map<string, Blend>();
  for (const { symbol, value, closes } of holdings) {
    const [, days] = onSameDays(recent, closes);
    const returns = unitReturns(days);
    if (!returns) continue;
    const calendar = calendarOf(days);
    const blend: Blend = blends.get(calendar) ?? { days, series: [], members: new Map(), value: 0 };
    blend.series = returns.map((one, at) => (blend.series[at] ?? 0) + one * value);
    blend.value += value;
    blend.members.set(symbol, { value, returns });
    blends.set(calendar, blend);
  }
  return [...blends.values()];
}

/**
 * Gives a listing's mean correlation of daily returns with each other holding, weighted by value. The holdings are
 * blended once for each trading calendar, so asking about every one of them takes time in proportion to their number.
 */
export function correlationWith(
  holdings: readonly Holding[],
): (symbol: string, closes: readonly Close[]) => number | undefined {
  const known = new Map<string, Blend[]>();
  return (symbol, closes) => {
    const recent = closes.slice(-SESSIONS);
    const calendar = calendarOf(recent);
    const blends = known.get(calendar) ?? blendsOn(recent, holdings);
    known.set(calendar, blends);
    let [weighted, weight] = [0, 0];
    for (const { days, series, members, value } of blends) {
      const returns = unitReturns(onSameDays(recent, days)[0]);
      const own = members.get(symbol);
      if (!returns || (own && members.size === 1)) continue;
      weighted += dot(returns, series) - (own ? own.value * dot(returns, own.returns) : 0);
      weight += value - (own?.value ?? 0);
    }
    return weight ? weighted / weight : undefined;
  };
}
