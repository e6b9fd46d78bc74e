import { FORECAST } from "../catalogue/market.js";
import { DAY_MS, daysBetween } from "../dates.js";
import { FactSheet, type Findings } from "../facts.js";
import type { Close } from "../snapshot/prices.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { median } from "../statistics.js";
import { listOf } from "../text.js";
import { HOLIDAY_DAYS, logReturns, smaSeries } from "./indicators.js";

export type Regime = `${"rising" | "falling"} and ${"calm" | "volatile"}`;

const TREND_SESSIONS = 200;
const SWING_SESSIONS = 20;

/** The listings of one market share its index. */
const known = new WeakMap<readonly Close[], (Regime | undefined)[]>();

function regimesOf(index: readonly Close[]): (Regime | undefined)[] {
  const closes = index.map(({ close }) => close);
  const trend = smaSeries(closes, TREND_SESSIONS);
  const swing = smaSeries([0, ...logReturns(closes).map((change) => change * change)], SWING_SESSIONS);
  const usual = median(swing.slice(SWING_SESSIONS) as number[]) ?? 0;
  return closes.map((close, at) => {
    const average = trend[at];
    if (average === undefined) return undefined;
    const direction = close >= average ? "rising" : "falling";
    return `${direction} and ${(swing[at] as number) <= usual ? "calm" : "volatile"}` as const;
  });
}

/**
 * The market's state on each of the `days`: rising while the index is at or above its 200-day average, and
 * volatile while its last 20 returns swing more than is usual over the whole series. Both lists run oldest first.
 */
export function regimesOn(days: readonly Close[], index: readonly Close[]): (Regime | undefined)[] {
  const regimes = known.get(index) ?? regimesOf(index);
  known.set(index, regimes);
  let at = -1;
  return days.map(({ date }) => {
    while (at + 1 < index.length && (index[at + 1] as Close).date <= date) at++;
    return regimes[at];
  });
}

/** In calendar days. */
export const BAND_HORIZONS = [30, 60, 90] as const;

/** The regime's sample has the weight n / (n + this), with n its independent windows. */
const SHRINKAGE = 80;
const WIDENING = 1.1;
/** With fewer independent windows than this, a tenth percentile is only the worst case seen. */
const MIN_WINDOWS = 8;

type Band = [p10: number, p50: number, p90: number];

/** One session: its day as a number, and the logarithm of its close. */
interface Point {
  day: number;
  level: number;
}

/** The market's regime, and the range that the listing's own history gives its price in that regime. */
export function forecastFacts({ prices, index }: Pick<Snapshot, "prices" | "index">): Findings {
  const { bars, source, currency } = prices;
  const last = bars.at(-1);
  if (!last) return { facts: {}, gaps: [] };
  const sheet = new FactSheet(FORECAST, { asOf: last.date, source, currency });
  const regimes = index && isCurrent(index.closes, last) ? regimesOn(bars, index.closes) : [];
  const regime = regimes.at(-1);
  sheet.add("forecast.regime", regime);

  const points = bars.map(({ date, close }) => ({ day: Date.parse(date) / DAY_MS, level: Math.log(close) }));
  const withheld: string[] = [];
  for (const days of BAND_HORIZONS) {
    const band = bandOf(points, days, (at) => regime !== undefined && regimes[at] === regime);
    if (!band) withheld.push(String(days));
    for (const [at, name] of (["p10", "p50", "p90"] as const).entries()) {
      const label = `${name.toUpperCase()} price in ${days} days`;
      const price = band && last.close * Math.exp(band[at] as number);
      sheet.add(`forecast.${name}.dN`, price, { number: days, label });
    }
  }
  if (withheld.length) {
    sheet.gap(
      "forecast",
      `Prices begin on ${bars[0]?.date}, too recently for a price band at ${listOf(withheld, "or")} days.`,
    );
  }
  return { facts: sheet.facts, gaps: sheet.gaps };
}

function isCurrent(index: readonly Close[], last: Close): boolean {
  const latest = index.findLast(({ date }) => date <= last.date);
  return latest !== undefined && daysBetween(latest.date, last.date) <= HOLIDAY_DAYS;
}

/** Log returns over `days`: the regime's percentiles drawn toward those of all history, then widened. */
function bandOf(points: readonly Point[], days: number, inRegime: (at: number) => boolean): Band | undefined {
  const all = sampleOf(points, days, () => true);
  if (all.windows < MIN_WINDOWS) return undefined;
  const like = sampleOf(points, days, inRegime);
  const weight = like.windows / (like.windows + SHRINKAGE);
  const [low, middle, high] = [0.1, 0.5, 0.9].map((p) => {
    const usual = percentile(all.returns, p);
    return weight ? usual + weight * (percentile(like.returns, p) - usual) : usual;
  }) as Band;
  return [middle + WIDENING * (low - middle), middle, middle + WIDENING * (high - middle)];
}

/** The sorted returns of every window that starts on a chosen session, and how many fit without overlap. */
function sampleOf(
  points: readonly Point[],
  days: number,
  chosen: (at: number) => boolean,
): { returns: Float64Array; windows: number } {
  const returns = new Float64Array(points.length);
  let [size, windows, end, freeFrom] = [0, 0, 0, 0];
  for (let at = 0; at < points.length; at++) {
    const start = points[at] as Point;
    while (end < points.length && (points[end] as Point).day < start.day + days) end++;
    const finish = points[end];
    if (!finish) break;
    // A window that ends in a suspension is longer than the horizon.
    if (!chosen(at) || finish.day - start.day > days + HOLIDAY_DAYS) continue;
    returns[size++] = finish.level - start.level;
    if (at >= freeFrom) [windows, freeFrom] = [windows + 1, end];
  }
  return { returns: returns.subarray(0, size).sort(), windows };
}

function percentile(sorted: Float64Array, p: number): number {
  return sorted[Math.round((sorted.length - 1) * p)] as number;
}
