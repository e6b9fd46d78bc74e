import { createCouncil } from "../../../src/council.js";
import { addDays } from "../../../src/domain/dates.js";
import { seededRandom } from "../../../src/domain/statistics.js";
import { historyOf } from "../../support/sources.js";

export function weekdays(from: string, to: string) {
  const days: string[] = [];
  for (let day = from; day <= to; day = addDays(day, 1)) if (new Date(day).getUTCDay() % 6) days.push(day);
  return days;
}

export const bar = (date, open, high, low, close, volume = 1e6) => ({ date, open, high, low, close, volume });

/** A random walk that tends upward, with gaps between sessions. */
export function wander(
  seed: number,
  { price = 100, noise = 0.04, drift = 0.001, from = "2022-01-03", to = "2023-12-29" } = {},
) {
  const random = seededRandom(seed);
  const round = (value) => Number(value.toPrecision(5));
  let close = price;
  return weekdays(from, to).map((date) => {
    const open = round(close * (1 + noise * (random() - 0.5)));
    close = round(open * (1 + drift + noise * (random() - 0.5)));
    const high = round(Math.max(open, close) * (1 + (noise * random()) / 4));
    return bar(date, open, high, round(Math.min(open, close) * (1 - (noise * random()) / 4)), close);
  });
}

/** A vendor's view of a history after a split: every earlier bar is restated. */
export const withSplit = (history, date: string, ratio: number) => ({
  ...history,
  splits: [...history.splits, { date, ratio }],
  bars: history.bars.map((one) =>
    bar(one.date, one.open / ratio, one.high / ratio, one.low / ratio, one.close / ratio, one.volume * ratio),
  ),
});

export const inPounds = { currency: "GBP", quotedIn: "GBp" };

/** Three listings on two exchanges, with their indices and the pound. */
export const aWorld = (seed = 1) => ({
  AAA: historyOf(wander(seed)),
  BBB: historyOf(wander(seed + 1, { price: 30 })),
  "CCC.L": historyOf(wander(seed + 2, { price: 8 }), inPounds),
  "^GSPC": historyOf(wander(seed + 3, { price: 4000, noise: 0.01, drift: 0.0003 }), { kind: "index" }),
  "^FTSE": historyOf(wander(seed + 4, { price: 7000, noise: 0.01, drift: 0 }), {
    kind: "index",
    currency: "GBP",
  }),
  "GBPUSD=X": historyOf(wander(seed + 5, { price: 1.3, noise: 0.004, drift: 0 }), { kind: "currency" }),
});

export const TICKERS = ["AAA", "BBB", "CCC.L"];

/** A source of these histories, which lists the symbols that it is asked for. */
export function deskOf(world, parts = {}) {
  const asked: string[] = [];
  const prices = async ({ symbol }) => {
    asked.push(symbol);
    return world[symbol];
  };
  const profile = async ({ symbol }) => ({
    source: "desk",
    name: symbol,
    country: symbol.endsWith(".L") ? "United Kingdom" : "United States",
  });
  return { name: "desk", prices, profile, asked, ...parts };
}

export const councilOn = (world, options = {}, parts = {}) =>
  createCouncil({ sources: [deskOf(world, parts)], env: {}, ...options });

export const strategy = (result, id: string) => result.strategies.find((one) => one.id === id);
