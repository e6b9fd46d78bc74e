/** Each of these gives `undefined` for a sample too small to have an answer: unknown is not zero. */

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number | undefined {
  return values.length ? sum(values) / values.length : undefined;
}

/** The value below which a share `p` of the sample lies, interpolated between neighbours. */
export function quantile(values: readonly number[], p: number): number | undefined {
  const sorted = Float64Array.from(values).sort();
  const position = (sorted.length - 1) * p;
  const below = sorted[Math.floor(position)];
  const above = sorted[Math.ceil(position)];
  return below === undefined || above === undefined ? undefined : below + (above - below) * (position % 1);
}

export function median(values: readonly number[]): number | undefined {
  return quantile(values, 0.5);
}

/** The sample standard deviation. */
export function deviation(values: readonly number[]): number | undefined {
  const centre = mean(values);
  if (centre === undefined || values.length < 2) return undefined;
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

export function covariance(pairs: readonly (readonly [number, number])[]): number | undefined {
  const x = mean(pairs.map(([a]) => a));
  const y = mean(pairs.map(([, b]) => b));
  if (x === undefined || y === undefined || pairs.length < 2) return undefined;
  return sum(pairs.map(([a, b]) => (a - x) * (b - y))) / (pairs.length - 1);
}

/** To four decimals, and never -0, which JSON cannot hold. */
export const toFourPlaces = (value: number): number => Number(value.toFixed(4)) + 0;

export function clamp(value: number, min: number, max: number): number {
  return Math.min(max, Math.max(min, value));
}

/** Uniform numbers in [0, 1) that repeat for the same seed (mulberry32). */
export function seededRandom(seed: number): () => number {
  let state = seed >>> 0;
  return () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** NaN unless the base is positive: a ratio to anything else means nothing. */
export const per = (amount = Number.NaN, base = Number.NaN): number =>
  base > 0 ? amount / base : Number.NaN;
