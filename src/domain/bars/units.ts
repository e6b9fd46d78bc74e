import type { Bar } from "../snapshot/prices.js";
import { distance, noteOf, type Repair, volumeBurst, when, YEAR_SESSIONS } from "./repair.js";

/** The recent sessions with trades whose majority says which unit is the right one. */
const VOTING_SESSIONS = 60;
/** A collapse is traded heavily; a change of unit is not. */
const PANIC_VOLUME = 5;

/** 1 or -1 when one price is about a hundred times, or a hundredth of, the other; otherwise 0. */
function shift(price: number, other: number): number {
  const ratio = price / other;
  return ratio > 75 && ratio < 133 ? 1 : ratio < 1 / 75 && ratio > 1 / 133 ? -1 : 0;
}

/** The level, in powers of 100, of most recent sessions with trades. In a tie, the latest of them. */
function rightLevel(bars: readonly Bar[], levels: readonly number[]): number {
  const traded = levels.filter((_, index) => bars[index]?.volume);
  const voters = (traded.length ? traded : levels).slice(-VOTING_SESSIONS);
  const votes = (level: number): number => voters.filter((one) => one === level).length;
  return voters.reduce((best, level) => (votes(level) >= votes(best) ? level : best));
}

/** Mends prices given in pounds among pence, or the reverse, for whole sessions or single fields. */
export function repairUnits(bars: readonly Bar[]): Repair {
  const switches = new Map<number, number>();
  let mixed = false;
  bars.forEach(({ open, high, low, close }, index) => {
    const step = shift(close, bars[index - 1]?.close ?? close);
    if (step) switches.set(index, step);
    mixed ||= !!(shift(open, close) || shift(high, close) || shift(low, close));
  });
  const [only] = switches.size === 1 ? switches : [];
  if (only && only[1] < 0 && volumeBurst(bars, only[0]) > PANIC_VOLUME) {
    const { date } = bars[only[0]] as Bar;
    const fell = `price fell about 99% on ${date} in heavy trading, which may be a collapse or a change of unit`;
    if (bars.length - only[0] <= YEAR_SESSIONS)
      return { bars, doubts: [{ kind: "step", date, cause: `the ${fell}` }] };
    return {
      bars: bars.slice(only[0] + 1),
      notes: [noteOf(`The ${fell}, so earlier sessions were left out.`)],
    };
  }
  if (!switches.size && !mixed) return { bars };

  const levels: number[] = [];
  for (const index of bars.keys()) levels.push((levels.at(-1) ?? 0) + (switches.get(index) ?? 0));
  const right = rightLevel(bars, levels);
  const repaired = bars.map((bar, index) => {
    const off = (levels[index] ?? right) - right;
    const mend = (price: number): number => price / 100 ** (off + shift(price, bar.close));
    const [open, high, low, close] = [mend(bar.open), mend(bar.high), mend(bar.low), mend(bar.close)];
    return off || open !== bar.open || high !== bar.high || low !== bar.low
      ? { ...bar, open, high, low, close }
      : bar;
  });
  const changed = repaired.filter((bar, index) => bar !== bars[index]);
  return {
    bars: repaired,
    notes: [noteOf(`Prices ${when(changed)} were off by a factor of 100 and were repaired.`)],
  };
}

/** A smaller move across parity can be a day's trading. */
const LEAST_MOVE = 0.04;
/** A rate is upside down when its inverse lies this many times nearer to the rate before. */
const NEARER = 4;

/** Turns over the exchange rates that are the other way up from most. */
export function repairInversions(given: readonly Bar[]): Repair {
  let isTurned = false;
  const turned = given.map(({ close }, at) => {
    const before = given[at - 1]?.close ?? close;
    const move = distance(close, before);
    if (move > LEAST_MOVE && distance(1 / close, before) * NEARER < move) isTurned = !isTurned;
    return isTurned;
  });
  const wrong = turned.filter(Boolean).length * 2 <= given.length;
  const changed = given.filter((_, at) => turned[at] === wrong);
  if (!changed.length) return { bars: given };
  const bars = given.map((bar, at) =>
    turned[at] === wrong
      ? { ...bar, open: 1 / bar.open, high: 1 / bar.low, low: 1 / bar.high, close: 1 / bar.close }
      : bar,
  );
  return { bars, notes: [noteOf(`The rate ${when(changed)} was upside down, and was turned over.`)] };
}
