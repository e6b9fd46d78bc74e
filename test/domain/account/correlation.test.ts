import { expect, test } from "vitest";
import { correlationWith } from "../../../src/domain/account/correlation.js";
import { addDays } from "../../../src/domain/dates.js";
import { onSameDays, pairedReturns } from "../../../src/domain/market/indicators.js";
import { covariance, deviation, seededRandom } from "../../../src/domain/statistics.js";

const correlation = (pairs) =>
  covariance(pairs) / (deviation(pairs.map(([a]) => a)) * deviation(pairs.map(([, b]) => b)));

test("the blended series gives the mean of the pairwise correlations, across different holidays", () => {
  const random = seededRandom(3);
  const holdings = [7, 7, 7, 11, 11, 13].map((holiday, at) => ({
    symbol: `S${at}`,
    value: 1 + at * 10,
    closes: Array.from({ length: 120 }, (_, day) => ({
      date: addDays("2024-01-01", day),
      close: 100 + 3 * Math.sin(day) + 4 * random(),
    })).filter((_, day) => day % holiday),
  }));
  const correlationOf = correlationWith(holdings);
  for (const { symbol, closes } of holdings) {
    const others = holdings.filter((one) => one.symbol !== symbol);
    const weighted = others.map(
      (one) => one.value * correlation(pairedReturns(...onSameDays(closes, one.closes))),
    );
    const mean = weighted.reduce((a, b) => a + b) / others.reduce((total, { value }) => total + value, 0);
    expect(correlationOf(symbol, closes)).toBeCloseTo(mean, 12);
  }
  expect(correlationWith(holdings.slice(0, 1))("S0", holdings[0].closes)).toBeUndefined();
});
