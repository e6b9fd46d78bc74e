import type { Instrument } from "../dossier.js";
import { toQuoted } from "../listing/money.js";

/** Each tick, in the quoted unit, with the price from which it applies. */
type Ladder = readonly (readonly [from: number, tick: number])[];

const CENTS: Ladder = [[0, 0.01]];

// biome-ignore format: a table reads best one exchange to a line
const LADDERS: readonly (readonly [suffixes: readonly string[], Ladder])[] = [
  [[""], [[0, 0.0001], [1, 0.01]]],
  [["TO", "V"], [[0, 0.005], [0.5, 0.01]]],
  [["SS", "SZ", "SA", "MX"], CENTS],
  [["JO"], [[0, 1]]],
  [["TA"], [[0, 0.1], [1e3, 1], [1e4, 10], [25e4, 100]]],
  [["T"], [[0, 1], [3e3, 5], [5e3, 10], [3e4, 50], [5e4, 100], [3e5, 500], [5e5, 1e3], [3e6, 5e3], [5e6, 1e4]]],
  [["SR"], [[0, 0.01], [25, 0.02], [50, 0.05], [100, 0.1], [250, 0.2], [500, 0.5]]],
  // From 0.5 to 10 the tick is being halved, and 0.01 is valid before and after.
  [["HK"], [[0, 0.001], [0.25, 0.005], [0.5, 0.01], [20, 0.02], [50, 0.05], [100, 0.1], [200, 0.2], [500, 0.5], [1e3, 1], [2e3, 2], [5e3, 5]]],
  [["TW", "TWO"], [[0, 0.01], [10, 0.05], [50, 0.1], [100, 0.5], [500, 1], [1e3, 5]]],
  [["KS", "KQ"], [[0, 1], [2e3, 5], [5e3, 10], [2e4, 50], [5e4, 100], [2e5, 500], [5e5, 1e3]]],
  [["NS", "BO"], [[0, 0.01], [250, 0.05], [1e3, 0.1], [5e3, 0.5], [1e4, 1], [2e4, 5]]],
  [["SI"], [[0, 0.001], [0.2, 0.005], [1, 0.01]]],
  [["KL"], [[0, 0.005], [1, 0.01], [10, 0.02], [100, 0.1]]],
  [["BK"], [[0, 0.01], [2, 0.02], [5, 0.05], [10, 0.1], [25, 0.25], [100, 0.5], [200, 1], [400, 2]]],
  [["JK"], [[0, 1], [200, 2], [500, 5], [2e3, 10], [5e3, 25]]],
  [["AX"], [[0, 0.001], [0.1, 0.005], [2, 0.01]]],
  [["NZ"], [[0, 0.001], [0.2, 0.005], [0.5, 0.01]]],
  [["IS"], [[0, 0.01], [20, 0.02], [50, 0.05], [100, 0.1], [250, 0.25], [500, 0.5], [1e3, 1], [2500, 2.5]]],
];

/**
 * Europe's ticks depend on how often a share trades, which we do not know. This grid lies on those of
 * every share with 80 trades a day or more, and serves for any exchange without a ladder of its own.
 */
function europeanTick(price: number): number {
  const decade = 10 ** Math.floor(Math.log10(price));
  return Math.max(0.0001, decade * (price < 2 * decade ? 0.002 : 0.01));
}

const ROUNDINGS = { down: Math.floor, up: Math.ceil, nearest: Math.round };

/** Drops the noise of binary fractions, so that a price already on a tick stays there. */
export function exact(value: number): number {
  return Number(value.toPrecision(12)) + 0;
}

/** A price, in major units, that the listing's exchange accepts. It is 0 where no tick lies that way. */
export function roundToTick(
  price: number,
  { symbol, quotedIn }: Pick<Instrument, "symbol" | "quotedIn">,
  rounding: keyof typeof ROUNDINGS = "nearest",
): number {
  if (!(price > 0 && Number.isFinite(price))) return 0;
  const perMajorUnit = toQuoted(1, quotedIn);
  const quoted = exact(price * perMajorUnit);
  const suffix = /\.([A-Z]+)$/.exec(symbol)?.[1] ?? "";
  const ladder = LADDERS.find(([suffixes]) => suffixes.includes(suffix))?.[1];
  const tick = ladder?.findLast(([from]) => quoted >= from)?.[1] ?? europeanTick(quoted);
  return exact((ROUNDINGS[rounding](exact(quoted / tick)) * tick) / perMajorUnit);
}

/** Rounds down to whole board lots, or to whole shares where the lot is not known. */
export function roundToLots(shares: number, boardLot: number | null): number {
  const lot = boardLot ?? 1;
  return shares > 0 && Number.isFinite(shares) ? Math.floor(exact(shares / lot)) * lot : 0;
}
