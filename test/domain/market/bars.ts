/** One bar for each weekday from Monday 2015-01-05, with a range of `reach` either side of the close. */
export function barsOf(closes: number[], { reach = 0, volume = 1_000_000 } = {}) {
  return closes.map((close, at) => ({
    date: new Date(Date.UTC(2015, 0, 5 + Math.floor(at / 5) * 7 + (at % 5))).toISOString().slice(0, 10),
    open: close,
    high: close + reach,
    low: close - reach,
    close,
    volume,
  }));
}

export const series = (length: number, closeAt: (at: number) => number) =>
  Array.from({ length }, (_, at) => closeAt(at));

/** A US listing with these bars and nothing else. */
export function listing(bars, { prices, ...rest } = {}) {
  return {
    symbol: "ACME",
    asOf: bars.at(-1).date,
    origin: "live",
    prices: { source: "test", currency: "USD", quotedIn: "USD", kind: "share", bars, splits: [], ...prices },
    rates: {},
    statements: [],
    metrics: [],
    peers: [],
    holdings: [],
    gaps: [],
    ...rest,
  };
}

export const indexOf = (closes) => ({ symbol: "^IDX", source: "test", closes });
export const rate = (usd: number) => ({ usd, date: "2015-01-05", source: "test" });
export const valuesOf = ({ facts }) =>
  Object.fromEntries(Object.entries(facts).map(([id, fact]) => [id, fact.value]));
