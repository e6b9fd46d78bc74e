import { addDays } from "../../src/domain/dates.js";

/** One bar a day, ending on `last`. */
export const barsOf = (closes: number[], last = "2025-03-14", volume = 1000) =>
  closes.map((close, index) => ({
    date: addDays(last, index + 1 - closes.length),
    open: close,
    high: close,
    low: close,
    close,
    volume,
  }));

export const historyOf = (bars, more = {}) => ({
  source: "desk",
  currency: "USD",
  quotedIn: "USD",
  kind: "share",
  bars,
  splits: [],
  ...more,
});

export const flat = (count: number, close = 100): number[] => Array(count).fill(close);

/** A `Cache` whose entries can be looked at. */
export function aCache() {
  const entries = new Map<string, string>();
  return {
    entries,
    get: async (key) => entries.get(key),
    set: async (key, value) => void entries.set(key, value),
  };
}
