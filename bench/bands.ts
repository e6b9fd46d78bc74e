/**
 * How often the price ended inside the P10 to P90 band, walking forward: each band sees only the bars and the
 * index up to its own day.
 *
 *   npx tsx bench/bands.ts FOLDER
 *
 * FOLDER holds SYMBOL.csv or SYMBOL.csv.gz files with `date` and `close` columns, oldest first, and indices
 * under their own symbols (^GSPC.csv).
 */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { addDays, daysBetween } from "../src/domain/dates.js";
import { exchangeOf } from "../src/domain/exchanges.js";
import { numberOf } from "../src/domain/facts.js";
import { BAND_HORIZONS, forecastFacts } from "../src/domain/market/forecast.js";
import { HOLIDAY_DAYS } from "../src/domain/market/returns.js";
import type { Bar } from "../src/domain/snapshot/prices.js";
import { quantile } from "../src/domain/statistics.js";

const SESSIONS_APART = 21;
/** As much history as an analysis has. */
const HISTORY_DAYS = 3653;

interface Trial {
  symbol: string;
  days: number;
  inRegime: boolean;
  place: "below" | "inside" | "above";
}

function readBars(path: string): Bar[] {
  const bytes = readFileSync(path);
  const [head = [], ...rows] = (path.endsWith(".gz") ? gunzipSync(bytes) : bytes)
    .toString()
    .split(/\r?\n/)
    .map((line) => line.toLowerCase().split(","));
  return rows.flatMap((row) => {
    const [date, close] = [row[head.indexOf("date")]?.slice(0, 10), Number(row[head.indexOf("close")])];
    return date && close > 0 ? [{ date, open: close, high: close, low: close, close, volume: 0 }] : [];
  });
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

const folder = process.argv[2];
if (!folder || !existsSync(folder)) {
  console.error("Give a folder of daily bars: npx tsx bench/bands.ts FOLDER");
  process.exit(2);
}
const series = new Map(
  readdirSync(folder).flatMap((file) => {
    const symbol = /^([A-Z0-9^.&-]+)\.csv(\.gz)?$/.exec(file)?.[1];
    return symbol ? [[symbol, readBars(join(folder, file))] as const] : [];
  }),
);
const trials = [...series]
  .filter(([symbol]) => !symbol.startsWith("^"))
  .flatMap(([symbol, bars]) => [...walk(symbol, bars, series.get(exchangeOf(symbol)?.index ?? "") ?? [])]);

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
