import { daysBetween } from "../dates.js";
import { formatNumber, formatPercent } from "../format.js";
import type { Bar, Doubt, PriceHistory } from "../snapshot/prices.js";
import { clamp } from "../statistics.js";
import { type Jump, jumpsIn, leastJump, splitRatioNear } from "./jumps.js";
import {
  distance,
  eventNote,
  LOOKBACK_SESSIONS,
  noteOf,
  type Repair,
  volumeBurst,
  when,
  withPrices,
  YEAR_SESSIONS,
} from "./repair.js";

/** After a hole of this many days, a price this many times away is taken for another company's. */
const HOLE_DAYS = 90;
const OTHER_COMPANY = 1.5;

/** "fell 33.3%", "rose 40%" or "rose 187-fold". */
export function moveText(ratio: number): string {
  const size = ratio >= 3 ? `${formatNumber(ratio, 1)}-fold` : formatPercent(Math.abs(ratio - 1));
  return `${ratio < 1 ? "fell" : "rose"} ${size}`;
}

/** Leaves out the bars from before the listing's first trade, or from before a long hole that ends at another level. */
export function dropEarlierListing(bars: readonly Bar[], { firstSession = "" }: PriceHistory): Repair {
  const start = bars.findLastIndex(({ date, close }, at) => {
    const before = bars[at - 1];
    if (!before) return false;
    if (before.date < firstSession) return true;
    const isFar = close > before.close * OTHER_COMPANY || close * OTHER_COMPANY < before.close;
    return isFar && daysBetween(before.date, date) > HOLE_DAYS;
  });
  if ((bars.at(-1)?.date ?? "") < firstSession) return { bars: [] };
  if (start < 0) return { bars };
  const reason = `The prices before ${bars[start]?.date} were left out: they seem to be those of another company that used this ticker before.`;
  return { bars: bars.slice(start), notes: [eventNote(reason, bars.length - start <= YEAR_SESSIONS)] };
}

/**
 * Doubts each jump that no trading bears out. Once a share's is too old to reach an indicator, the earlier prices
 * are joined to the later, so that the price bands do not take it for a return.
 */
export function doubtSteps(given: readonly Bar[], kind: string): Repair {
  const steps = jumpsIn(given, kind).filter(({ silent }) => silent);
  const doubts = steps.map(({ at, gap }): Doubt => {
    const { date } = given[at] as Bar;
    const like =
      kind !== "share"
        ? "a split or a change of unit"
        : gap < 1
          ? "a split, bonus issue or demerger"
          : "a consolidation or a change of currency";
    const cause = `the price ${moveText(gap)} overnight on ${date} without the trading that such a move brings, as after ${like} that the source does not report`;
    return { kind: "step", date, cause };
  });
  const old = steps.filter(({ at }) => kind === "share" && given.length - at > YEAR_SESSIONS);
  if (!old.length) return { bars: given, doubts };
  const gaps = new Map(old.map(({ at, gap }) => [at, splitRatioNear(gap) ?? gap]));
  const bars = [...given];
  for (let at = bars.length - 1, factor = 1; at >= 0; at--) {
    if (factor !== 1) bars[at] = withPrices(bars[at] as Bar, (price) => price * factor);
    factor *= gaps.get(at) ?? 1;
  }
  const reason = `The price stepped ${when(old.map(({ at }) => given[at] as Bar))} as after a split that the source does not report, so earlier prices were joined to the later ones.`;
  return { bars, doubts, notes: [{ ...noteOf(reason), minor: true }] };
}

/** A spike lasts no more sessions than this. A longer stretch must begin and end in silence. */
const SPIKE_SESSIONS = 5;
/** No real price goes this many times away and straight back, whatever the volume. */
const IMPOSSIBLE = 5;
/** How much of the way out may be left after the way back. */
const LEFT_OVER = 0.3;
/** An open, high or low this many times beyond the closes on either side is stray, unless trading was heavy. */
const STRAY = 1.5;
const HEAVY_VOLUME = 4;
const DECIMAL_TOLERANCE = 0.15;

/** A slipped decimal point is the one error whose size is known exactly. */
function powerOfTenNear(factor: number): number | undefined {
  const power = 10 ** Math.round(Math.log10(factor));
  return power !== 1 && distance(factor, power) <= DECIMAL_TOLERANCE ? power : undefined;
}

function comesBack(out: Jump, back: Jump): boolean {
  const size = distance(out.ratio, 1);
  if (distance(out.ratio * back.ratio, 1) > LEFT_OVER * Math.min(size, 1)) return false;
  if (back.at - out.at > SPIKE_SESSIONS) return out.silent && back.silent;
  return out.silent || back.silent || size >= Math.log(IMPOSSIBLE);
}

/** Mends sessions, or single prices in them, that leave the series and come back to it. */
export function repairSpikes(given: readonly Bar[], kind: string): Repair {
  const bars = [...given];
  let estimated = -1;

  const jumps = jumpsIn(given, kind);
  for (let next = 1; next < jumps.length; next++) {
    const [out, back] = [jumps[next - 1] as Jump, jumps[next] as Jump];
    if (!comesBack(out, back)) continue;
    const estimate = Math.sqrt(out.silent && back.silent ? out.gap / back.gap : out.ratio / back.ratio);
    const power = powerOfTenNear(estimate);
    const factor = power ?? estimate;
    if (!power) estimated = back.at - 1;
    for (let at = out.at; at < back.at; at++) {
      const bar = bars[at] as Bar;
      const close = bar.close / factor;
      const isOff = (price: number): boolean => distance(price / factor, close) < distance(price, close);
      bars[at] = withPrices(bar, (price) => (isOff(price) ? price / factor : price));
    }
    next++;
  }

  const stray = Math.max(STRAY, leastJump(kind));
  for (let at = 1; at < bars.length; at++) {
    const [bar, before] = [bars[at] as Bar, (bars[at - 1] as Bar).close];
    const [least, most] = [Math.min(before, bar.close), Math.max(before, bar.close)];
    const [lowest, highest] = [Math.min(bar.open, bar.high, bar.low), Math.max(bar.open, bar.high, bar.low)];
    const reach = Math.max(highest / most, least / lowest);
    if (reach < stray || (reach < IMPOSSIBLE && volumeBurst(bars, at) >= HEAVY_VOLUME)) continue;
    bars[at] = withPrices(bar, (price) => {
      if (price < most * stray && price * stray > least) return price;
      const power = powerOfTenNear(price / bar.close);
      if (!power) estimated = Math.max(estimated, at);
      return power ? price / power : clamp(price, least, most);
    });
  }

  const changed = bars.filter((bar, at) => bar !== given[at]);
  if (!changed.length) return { bars: given };
  const date = bars.length - estimated <= LOOKBACK_SESSIONS && bars[estimated]?.date;
  const cause = `the prices of ${date} are far from those around them, and the right ones can only be estimated`;
  return {
    bars,
    notes: [noteOf(`Prices ${when(changed)} were far from those around them, and were repaired.`)],
    doubts: date ? [{ kind: "estimate", date, cause }] : [],
  };
}
