import { clamp } from "../../statistics.js";

/** What all three cases share. Early growth lasts `growthYears`, then fades in a straight line over `fadeYears`. */
export interface Outlook {
  costOfEquity: number;
  terminalGrowth: number;
  growthYears: number;
  fadeYears: number;
  /** The part of a return above or below the cost of equity that is left at the end of the fade. */
  lastingExcessReturn: number;
}

const between = (from: number, to: number, progress: number): number =>
  from + (to - from) * clamp(progress, 0, 1);

/** Today's value of each year's `flow`. The first year after the fade grows on for ever. */
function presentValue(
  { costOfEquity, terminalGrowth, growthYears, fadeYears }: Outlook,
  earlyGrowth: number,
  flow: (year: number, opening: number, closing: number) => number,
): number {
  const years = growthYears + fadeYears;
  let [size, total] = [1, 0];
  for (let year = 1; year <= years; year++) {
    const opening = size;
    size *= 1 + between(earlyGrowth, terminalGrowth, (year - growthYears) / fadeYears);
    total += flow(year, opening, size) / (1 + costOfEquity) ** year;
  }
  const forEver = flow(years + 1, size, size * (1 + terminalGrowth)) / (costOfEquity - terminalGrowth);
  return total + forEver / (1 + costOfEquity) ** years;
}

/** What today's return has come to at the end of the fade. */
export const lastingReturn = ({ costOfEquity, lastingExcessReturn }: Outlook, today: number): number =>
  between(costOfEquity, today, lastingExcessReturn);

function fadedReturn(outlook: Outlook, today: number, year: number): number {
  return between(today, lastingReturn(outlook, today), year / (outlook.growthYears + outlook.fadeYears));
}

interface Earnings {
  today: number;
  /** At today's size. Earnings move to it over the years of early growth. */
  normal: number;
  growth: number;
  /** What reinvested profit earns at first. */
  reinvestedAt: number;
}

/** The worth of what is left of each year's profit once that year's growth is paid for. */
export function earningsValue({ today, normal, growth, reinvestedAt }: Earnings, outlook: Outlook): number {
  return presentValue(outlook, growth, (year, opening, closing) => {
    const profit = between(today, normal, year / outlook.growthYears) * closing;
    return profit - (normal * (closing - opening)) / fadedReturn(outlook, reinvestedAt, year);
  });
}

interface Returns {
  /** The base case's return on equity, which fades. */
  normal: number;
  /** What a case adds to it in every year. */
  shift: number;
  growth: number;
}

/** The worth of one unit of book value: itself, and what it earns above the cost of equity or falls short by. */
export function bookMultiple({ normal, shift, growth }: Returns, outlook: Outlook): number {
  const excess = (year: number): number => fadedReturn(outlook, normal, year) + shift - outlook.costOfEquity;
  // Nobody has to add to a book that earns less than it costs, so a shortfall is charged on today's alone.
  const surplus = presentValue(outlook, growth, (year, book) => Math.max(excess(year), 0) * book);
  const shortfall = presentValue({ ...outlook, terminalGrowth: 0 }, 0, (year) => Math.min(excess(year), 0));
  return 1 + surplus + shortfall;
}

/** Where a rising function comes to `target`, if it does between the two bounds. */
export function solve(
  rising: (x: number) => number,
  target: number,
  [from, to]: readonly [number, number],
): number | undefined {
  if (!(rising(from) < target && target < rising(to))) return undefined;
  let [low, high] = [from, to];
  while (high - low > 1e-6) {
    const middle = (low + high) / 2;
    if (rising(middle) < target) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}
