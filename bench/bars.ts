import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { exchangeOf } from "../src/domain/listing/exchanges.js";
import type { Bar } from "../src/domain/snapshot/prices.js";

/** As much history as an analysis has. */
export const HISTORY_DAYS = 3653;

function readBars(path: string): Bar[] {
  const bytes = readFileSync(path);
  const [head = [], ...rows] = (path.endsWith(".gz") ? gunzipSync(bytes) : bytes)
    .toString()
    .split(/\r?\n/)
    .map((line) => line.toLowerCase().split(","));
  return rows.flatMap((row) => {
    const [date, close] = [row[head.indexOf("date")]?.slice(0, 10), Number(row[head.indexOf("close")])];
    const price = (name: string): number => Number(row[head.indexOf(name)]) || close;
    const [open, high, low] = [price("open"), price("high"), price("low")];
    return date && close > 0 ? [{ date, open, high, low, close, volume: 0 }] : [];
  });
}

/** Each listing in a folder of SYMBOL.csv or SYMBOL.csv.gz files, with its local index if that is there too. */
export function listingsIn(folder: string | undefined): { symbol: string; bars: Bar[]; index: Bar[] }[] {
  if (!folder || !existsSync(folder)) {
    console.error("Give a folder of daily bars.");
    process.exit(2);
  }
  const series = new Map(
    readdirSync(folder).flatMap((file) => {
      const symbol = /^([A-Z0-9^.&-]+)\.csv(\.gz)?$/.exec(file)?.[1];
      return symbol ? [[symbol, readBars(join(folder, file))] as const] : [];
    }),
  );
  return [...series]
    .filter(([symbol]) => !symbol.startsWith("^"))
    .map(([symbol, bars]) => ({ symbol, bars, index: series.get(exchangeOf(symbol)?.index ?? "") ?? [] }));
}
