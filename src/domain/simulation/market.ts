import type { TradedBar } from "../account/step.js";
import { exact } from "../account/ticks.js";
import { countBefore } from "../dates.js";
import { adjustmentsOf, type Bar, type Close, type PriceHistory, type Split } from "../snapshot/prices.js";

/** A close that is restated by more than this has changed its unit, which no gain or loss comes of. */
export const RESTATED = 1.4;
/** Under the narrowest daily limit, India's 2%, by what a tick can take off it. */
const LOCKED_MOVE = 0.015;

/** What the splits after a day have made of one share. */
export const ratioSince = (splits: readonly Split[] = [], day: string): number =>
  splits.reduce((product, { date, ratio }) => (date > day ? product * ratio : product), 1);

/** A source that has given no volume, or no range, up to a session says nothing by leaving it out again. */
function closedTo({ bars, kind }: PriceHistory, at: number): TradedBar["closedTo"] {
  const { high, low, close, volume } = bars[at] as Bar;
  if (kind === "index" || kind === "currency" || (volume > 0 && high > low)) return undefined;
  const before = (test: (bar: Bar) => boolean): boolean => bars.some((bar, index) => index < at && test(bar));
  if (!volume) return before((bar) => bar.volume > 0) ? "both" : undefined;
  const move = close / (bars[at - 1]?.close ?? close) - 1;
  if (Math.abs(move) < LOCKED_MOVE || !before((bar) => bar.high > bar.low)) return undefined;
  return move < 0 ? "sell" : "buy";
}

/**
 * The sessions of a history from `since` on, with its adjustments undone. When they carry on from an
 * earlier reading, `last` is the session that it ended with.
 */
export function sessionsOf(history: PriceHistory, since: string, last?: Close): TradedBar[] {
  const { bars, payouts = [], dividends = [] } = history;
  const splits = adjustmentsOf(history);
  const special = new Map(payouts.map(({ date, ratio }) => [date, ratio]));
  const ordinary = new Map<string, number>();
  for (const { date, amount } of dividends) ordinary.set(date, amount + (ordinary.get(date) ?? 0));
  const factorOn = (day: string): number => ratioSince(splits, day);
  const start = bars.findLastIndex(({ date }) => (last ? date <= last.date : date < since)) + 1;
  const joint = bars[start - 1];
  const restated = last && joint?.date === last.date ? last.close / (joint.close * factorOn(joint.date)) : 1;
  const carried = Math.max(restated, 1 / restated) > RESTATED ? restated : 1;
  return bars.slice(start).map(({ date, open, high, low, close }, at) => {
    const factor = factorOn(date);
    const previous = bars[start + at - 1];
    const payout = special.get(date) ?? 1;
    const lastClose = (previous?.close ?? 0) * factor * payout;
    const amount = lastClose * (1 - 1 / payout) + factor * (ordinary.get(date) ?? 0);
    return {
      date,
      open: open * factor,
      high: high * factor,
      low: low * factor,
      close: close * factor,
      split: exact((factorOn(previous?.date ?? date) / factor / payout) * (at ? 1 : carried)),
      ...(amount > 0 && previous && { dividend: { amount, close: lastClose } }),
      closedTo: closedTo(history, start + at),
    };
  });
}

/** The last `count` of these sessions, which are in order, on or before a day. */
export function sessionsUpTo(sessions: readonly TradedBar[], day: string, count: number): TradedBar[] {
  let end = countBefore(sessions, day);
  while (sessions[end]?.date === day) end++;
  return sessions.slice(Math.max(0, end - count), end);
}
