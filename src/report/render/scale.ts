/** The least and the greatest of the values that are known; `undefined` when none is. */
export function extentOf(values: readonly (number | null | undefined)[]): [number, number] | undefined {
  const known = values.filter((value): value is number => Number.isFinite(value));
  return known.length
    ? [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))]
    : undefined;
}

/** Maps `domain` onto `range`, to two decimals. A domain of one value maps to the middle. */
export function linear(domain: readonly [number, number], range: readonly [number, number]) {
  const span = domain[1] - domain[0];
  return (value: number): number => {
    const share = span ? (value - domain[0]) / span : 0.5;
    return Math.round((range[0] + share * (range[1] - range[0])) * 100) / 100;
  };
}

/** Up to seven round values within the domain, and the decimals that tell them apart. */
export function ticksOf([low, high]: readonly [number, number]): { values: number[]; decimals: number } {
  const rough = (high - low) / 6;
  if (!(rough > 0 && Number.isFinite(rough))) return { values: [low], decimals: 2 };
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.min(7, Math.floor(high / step) - first + 1);
  return {
    values: Array.from({ length }, (_, index) => (first + index) * step),
    decimals: Math.max(0, -Math.floor(Math.log10(step) + 1e-9)),
  };
}
