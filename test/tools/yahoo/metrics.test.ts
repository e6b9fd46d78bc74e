import { describe, expect, it } from "vitest";
import { parseSummary } from "../../../src/tools/yahoo/summary.js";

const parseMetrics = (modules) => parseSummary(modules).metrics;

describe("Yahoo's metrics", () => {
  it("take each unit from the field, never from the size of the value", () => {
    const ratios = (debtToEquity) =>
      parseMetrics({ summaryDetail: { dividendYield: 0.0041 }, financialData: { debtToEquity } }).ratios;
    expect(ratios(145)).toEqual({ dividendYield: 0.0041, debtToEquity: 1.45 });
    expect(ratios(0.7).debtToEquity).toBeCloseTo(0.007, 9);
  });

  it("turn pence into pounds in the price alone", () => {
    const quoted = (currency) =>
      parseMetrics({ price: { currency, regularMarketPrice: 250, marketCap: 1e9 } });
    expect(quoted("GBp")).toMatchObject({ price: 2.5, marketValue: 1e9 });
    expect(quoted("GBP").price).toBe(250);
  });

  it("read false zeros and odd fields as unknown", () => {
    const { totals, ratios } = parseMetrics({
      summaryDetail: { trailingPE: "Infinity", trailingAnnualDividendRate: 0, payoutRatio: 0.12 },
      financialData: {
        totalRevenue: { raw: 60 },
        grossMargins: 0,
        ebitda: 0,
        totalDebt: null,
        totalCash: {},
      },
    });
    expect({ totals, ratios }).toEqual({ totals: { revenue: 60 }, ratios: { payout: 0.12 } });
  });

  it.each([1_735_603_200, { raw: 1_735_603_200 }])("date the period from %o", (time) => {
    expect(
      parseMetrics({ defaultKeyStatistics: { mostRecentQuarter: time, netIncomeToCommon: 1 } }).periodEnd,
    ).toBe("2024-12-31");
  });

  it("measure a change in estimates, unless it is too large to be one", () => {
    const revised = (current) =>
      parseMetrics({
        price: { marketCap: 1 },
        earningsTrend: { trend: [{ period: "0y", epsTrend: { current, "90daysAgo": { raw: 4 } } }] },
      }).estimateRevision;
    expect([revised(5), revised(0.2), revised(-1)]).toEqual([0.25, undefined, undefined]);
  });

  it.each([{ price: null }, { price: "<html>" }, {}, { financialData: { grossMargins: 0 } }])(
    "are absent from %o",
    (summary) => {
      expect(parseMetrics(summary)).toBeUndefined();
    },
  );
});
