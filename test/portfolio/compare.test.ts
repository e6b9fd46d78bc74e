import { expect, test } from "vitest";
import { compare, rebasedPricesOf } from "../../src/portfolio/compare.js";
import { comparisonCsv, comparisonDocument } from "../../src/report/portfolio/compare.js";
import { renderHtml } from "../../src/report/render/html.js";
import { marketCouncil } from "./market.js";

test("listings are ranked, with their money in one currency", async () => {
  const council = marketCouncil();
  const result = await compare(council, ["HALCYON.AX", "NOPE.L", "LUMENWERK.DE", "KESTREL.L"], {
    currency: "EUR",
  });
  expect(result.rows.map(({ rank, instrument }) => [rank, instrument.symbol])).toEqual([
    [1, "KESTREL.L"],
    [2, "LUMENWERK.DE"],
    [3, "HALCYON.AX"],
  ]);
  const { fxRate } = (await council.facts("KESTREL.L", { currency: "EUR" })).account;
  expect(fxRate).toBeGreaterThan(1.05);
  expect(result.rows[0].facts["fundamentals.marketValue"]).toMatchObject({
    unit: "EUR",
    value: expect.closeTo(4.12 * 150e6 * fxRate, 0),
  });
  expect(result.failures).toMatchObject([{ ticker: "NOPE.L" }]);
  expect(result.performance.series.map(({ values }) => values[0])).toEqual([100, 100, 100]);
  expect(renderHtml(comparisonDocument(result))).toContain("<svg");
  expect(comparisonCsv(result).trim().split("\n")).toHaveLength(5);
});

test("without a rate, amounts are left out and named, never taken at 1", async () => {
  const { rows, gaps } = await compare(marketCouncil({}, { without: ["EURUSD=X"] }), [
    "KESTREL.L",
    "LUMENWERK.DE",
  ]);
  expect(rows[1].facts["market.close"]).toBeUndefined();
  expect(gaps).toEqual([
    expect.stringContaining("No rate from EUR to USD"),
    expect.stringContaining("LUMENWERK.DE"),
  ]);
});

test("one listing spelt twice is no comparison", async () => {
  await expect(compare(marketCouncil(), ["KESTREL.L", "kestrel.l"])).rejects.toThrow(
    "2 to 20 listings, not 1",
  );
});

test("performance counts each day's rate, starts on a shared day and bridges holidays", () => {
  const days = (...numbers) => numbers.map((day) => `2025-01-0${day}`);
  const listings = [
    { instrument: { symbol: "A", currency: "GBP" }, chart: { date: days(1, 2, 4), close: [5, 10, 11] } },
    { instrument: { symbol: "B", currency: "USD" }, chart: { date: days(2, 3, 4), close: [20, 30, 10] } },
  ];
  const pound = [
    { date: "2025-01-01", close: 1.25 },
    { date: "2025-01-04", close: 1 },
  ];
  expect(rebasedPricesOf(listings, "USD", new Map([["GBP", pound]]))).toEqual({
    dates: days(2, 3, 4),
    series: [
      { symbol: "A", values: [100, 100, 88] },
      { symbol: "B", values: [100, 150, 50] },
    ],
  });
});
