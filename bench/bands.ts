/**
 * How often the price ended inside the P10 to P90 band, walking forward: each band sees only the bars and the
 * index up to its own day.
 *
 *   npx tsx bench/bands.ts FOLDER
 *
 * FOLDER holds SYMBOL.csv or SYMBOL.csv.gz files with `date` and `close` columns, oldest first, and indices
 * under their own symbols (^GSPC.csv).
 */
import { addDays, daysBetween } from "../src/domain/dates.js";
import { numberOf } from "../src/domain/facts.js";
import { BAND_HORIZONS, forecastFacts } from "../src/domain/market/forecast.js";
import { HOLIDAY_DAYS } from "../src/domain/market/indicators.js";
import type { Bar } from "../src/domain/snapshot/prices.js";
import { quantile } from "../src/domain/statistics.js";
import { HISTORY_DAYS, listingsIn } from "./bars.js";

const SESSIONS_APART = 21;

interface Trial {
  symbol: string;
  days: number;
  inRegime: boolean;
  place: "below" | "inside" | "above";
}

function* walk(symbol: string, history: Bar[], index: Bar[]): Generator<Trial> {
  for (let at = SESSIONS_APART; at < history.length; at += SESSIONS_APART) {
    const today = (history[at] as Bar).date;
    const from = addDays(today, -HISTORY_DAYS);
    const known = (bars: Bar[]): Bar[] => bars.filter(({ date }) => date >= from && date <= today);
    const { facts } = forecastFacts({
      prices: {
        source: "file",
        currency: "XXX",
        quotedIn: "XXX",
        kind: "share",
        bars: known(history),
        splits: [],
      },
      index: { symbol: "index", source: "file", closes: known(index) },
    });
    for (const days of BAND_HORIZONS) {
      const due = addDays(today, days);
      const end = history.find(({ date }) => date >= due);
      const [low, high] = [
        numberOf(facts, `forecast.p10.d${days}`),
        numberOf(facts, `forecast.p90.d${days}`),
      ];
      if (!end || !low || !high || daysBetween(due, end.date) > HOLIDAY_DAYS) continue;
      const place = end.close < low ? "below" : end.close > high ? "above" : "inside";
      yield { symbol, days, inRegime: "forecast.regime" in facts, place };
    }
  }
}

const share = (trials: Trial[], place: Trial["place"]): number =>
  trials.filter((trial) => trial.place === place).length / trials.length;
const percent = (fraction = Number.NaN): string =>
  Number.isNaN(fraction) ? "n/a" : `${(fraction * 100).toFixed(1)}%`;

const trials = listingsIn(process.argv[2]).flatMap(({ symbol, bars, index }) => [
  ...walk(symbol, bars, index),
]);

console.log(
  "| Days | Listings | Bands | Inside | Below | Above | Inside, regime known | Middle 80% of listings |",
);
console.log("|---|---|---|---|---|---|---|---|");
for (const days of BAND_HORIZONS) {
  const own = trials.filter((trial) => trial.days === days);
  const symbols = [...new Set(own.map((trial) => trial.symbol))];
  const byListing = symbols.map((symbol) =>
    share(
      own.filter((trial) => trial.symbol === symbol),
      "inside",
    ),
  );
  const cells = [
    days,
    symbols.length,
    own.length,
    ...(["inside", "below", "above"] as const).map((place) => percent(share(own, place))),
    percent(
      share(
        own.filter((trial) => trial.inRegime),
        "inside",
      ),
    ),
    `${percent(quantile(byListing, 0.1))} to ${percent(quantile(byListing, 0.9))}`,
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
