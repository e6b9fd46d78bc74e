import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { marketFacts } from "../../src/domain/market/facts.js";
import { listing } from "../domain/market/bars.js";
import { hasRecordings, sharedPath } from "../support/replay.js";

const read = (file) => readFileSync(sharedPath("data", "indicators", file), "utf8").replace(/^\ufeff/, "");

describe.skipIf(!hasRecordings)("indicators against the reference values", () => {
  it.each([
    ["market.sma20", "sma-20.json", "sma"],
    ["market.rsi14", "rsi-14.json", "rsi"],
    ["market.atr14", "atr-14.json", "atr"],
    ["market.macd", "macd-12-26-9.json", "macd"],
    ["market.macdSignal", "macd-12-26-9.json", "signal"],
    ["market.bollingerUpper", "bollinger-20-2.json", "upperBand"],
    ["market.bollingerLower", "bollinger-20-2.json", "lowerBand"],
  ])(
    "%s starts on the same bar and agrees on every one",
    (id, file, field) => {
      const bars = read("quotes.csv")
        .trim()
        .split(/\r?\n/)
        .slice(1)
        .map((line) => {
          const [date, ...figures] = line.split(",");
          const [open, high, low, close, volume] = figures.map(Number);
          return { date, open, high, low, close, volume };
        });
      const expected = JSON.parse(read(file)).map((row) =>
        row[field] == null ? undefined : expect.closeTo(row[field], 7),
      );
      expect(expected).toHaveLength(502);
      expect(bars.map((_, at) => marketFacts(listing(bars.slice(0, at + 1))).facts[id]?.value)).toEqual(
        expected,
      );
    },
    30_000,
  );
});
