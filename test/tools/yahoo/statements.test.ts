import { describe, expect, it, vi } from "vitest";
import { createHttp } from "../../../src/tools/http.js";
import { fetchStatements, parseStatements } from "../../../src/tools/yahoo/statements.js";

const today = "2025-03-14";
const point = (raw, rest = {}) => ({
  asOfDate: "2024-12-31",
  currencyCode: "CNY",
  reportedValue: { raw },
  ...rest,
});
const parse = (series) =>
  parseStatements(
    {
      timeseries: { result: Object.entries(series).map(([type, points]) => ({ meta: {}, [type]: points })) },
    },
    today,
  );

describe("Yahoo's statements", () => {
  it("are asked for in one request for every span", async () => {
    vi.useFakeTimers({ toFake: ["Date"], now: new Date(today) });
    const fetch = vi.fn(async () => Response.json({ timeseries: { result: [] } }));
    await fetchStatements({ symbol: "M&M.NS", http: createHttp({ fetch }).for() });
    vi.useRealTimers();
    const url = new URL(fetch.mock.calls[0][0]);
    expect(url.pathname).toMatch(/\/M%26M\.NS$/);
    expect(url.searchParams.get("period2")).toBe(String(Date.UTC(2025, 2, 15) / 1000));
    expect(url.searchParams.get("type").split(",")).toEqual(
      expect.arrayContaining(["annualTotalRevenue", "quarterlyTotalDebt", "trailingOperatingCashFlow"]),
    );
  });

  it("keep their currency, take the common shareholders' part and make outflows positive", () => {
    const series = {
      annualNetIncome: [point(110)],
      annualNetIncomeCommonStockholders: [null, point(100)],
      annualCapitalExpenditure: [point(-30)],
    };
    expect(parse(series)).toEqual([
      {
        source: "yahoo",
        periodEnd: "2024-12-31",
        span: "year",
        currency: "CNY",
        sharesAsOf: today,
        figures: { netIncome: 100, capitalSpending: 30 },
      },
    ]);
  });

  it("part the special items from other gains, and find a gain on plant that the total lacks", () => {
    const items = (total, special, plant) => {
      const { unusualItems, otherGains } = parse({
        annualNetIncome: [point(100)],
        annualTotalUnusualItems: [point(total)],
        annualSpecialIncomeCharges: [point(special)],
        annualGainLossOnSaleOfPPE: [point(plant)],
      })[0].figures;
      return [unusualItems, otherGains];
    };
    expect([items(40, 30, -30), items(40, 0, -40), items(0, 0, -25), items(0, 0, 5)]).toEqual([
      [40, 10],
      [40, undefined],
      [25, undefined],
      [0, undefined],
    ]);
  });

  it("keep a true zero and drop a false one", () => {
    const [{ figures }] = parse({
      annualTotalRevenue: [point(9)],
      annualGrossProfit: [point(0)],
      annualTotalDebt: [point(0)],
    });
    expect(figures).toEqual({ revenue: 9, debt: 0 });
  });

  it("drop an amount in another currency, but not a share count", () => {
    const usd = { currencyCode: "USD" };
    const series = {
      annualDilutedEPS: [point(2, usd)],
      annualDilutedAverageShares: [point(5, usd)],
      annualTotalAssets: [point(9)],
    };
    expect(parse(series)).toMatchObject([{ currency: "CNY" }]);
    expect(parse(series)[0].figures).toEqual({ dilutedShares: 5, assets: 9 });
  });

  it("skip hollow periods, odd points and half-years listed as quarters", () => {
    const points = [{ asOfDate: "2023-12-31" }, point("n/a"), point(5, { periodType: "6M" })];
    expect(parse({ quarterlyTotalRevenue: points })).toEqual([]);
  });

  it("tell a reply of another kind from one with no statements", () => {
    expect(() => parseStatements({ message: "busy" }, today)).toThrow("expected form");
    expect(parseStatements({ timeseries: { result: [] } }, today)).toEqual([]);
  });
});
