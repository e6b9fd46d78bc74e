import { expect, it } from "vitest";
import { roundToTick } from "../../src/domain/account/ticks.js";
import { addDays } from "../../src/domain/dates.js";
import { boardLotOf } from "../../src/domain/listing/exchanges.js";

it.each([
  ["2222.SR", 24.876, 24.88],
  ["2222.SR", 27.133, 27.14],
  ["1120.SR", 96.43, 96.45],
  ["4013.SR", 283.33, 283.4],
  ["0005.HK", 12.334, 12.33],
  ["0005.HK", 33.333, 33.34],
  ["0005.HK", 66.63, 66.65],
])("%s at %d is on a tick at %d", (symbol, price, tick) => {
  expect(roundToTick(price, { symbol, quotedIn: symbol.endsWith("SR") ? "SAR" : "HKD" })).toBe(tick);
});

it.each([
  ["2026-12-01", 50, 50, 10],
  ["2026-12-01", 120, 120, 1],
  ["2026-12-01", 9, 12, 100],
  ["2026-10-02", 50, 50, 100],
])("Singapore's lot on %s, after a rise from %d to %d, is %d", (day, from, to, lot) => {
  const bars = Array.from({ length: 400 }, (_, index) => ({
    date: addDays(day, index - 399),
    close: index < 300 ? from : to,
  }));
  expect(boardLotOf("D05.SI", bars)).toBe(lot);
});
