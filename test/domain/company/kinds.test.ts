import { describe, expect, it } from "vitest";
import { assess, fact, profile, year } from "./fixtures.js";

const FINANCE = "Financial Services";
const company = (sector, industry, figures = {}, earlier = []) =>
  assess({
    profile: profile({ sector, industry }),
    statements: [figures, ...earlier].map((own, back) =>
      year(`${2024 - back}-12-31`, { ...figures, ...own }),
    ),
  });

/** A growing loan book: the cash goes out to borrowers, and is borrowed. */
const LOANS = { revenue: 400, assets: 2500, debt: 1900, equity: 500, operatingCashFlow: -300 };
const STAKES = { revenue: 30, assets: 4000, investments: 3800, equity: 3600, operatingCashFlow: -5 };

describe("the kind of company", () => {
  it.each([
    ["bank", FINANCE, "Banks - Regional", LOANS],
    ["lender", FINANCE, "Credit Services", { ...LOANS, debt: 1200, equity: 1200 }],
    ["lender", FINANCE, "Asset Management", LOANS],
    ["lender", "Real Estate", "REIT - Mortgage", LOANS],
    ["lender", "Technology", "Software - Application", { ...LOANS, currentAssets: undefined }],
    ["insurer", FINANCE, "Insurance - Life", {}],
    ["broker", FINANCE, "Capital Markets", { assets: 2500 }],
    ["holding", FINANCE, "Credit Services", STAKES],
    ["holding", "Industrials", "Conglomerates", STAKES],
    ["property", "Real Estate", "REIT - Office", {}],
    ["cyclical", "Basic Materials", "Steel", {}],
    ["general", "Basic Materials", "Specialty Chemicals", {}],
    ["general", FINANCE, "Credit Services", { assets: 2000, debt: 600 }],
    ["general", FINANCE, "Credit Services", { assets: 3000, debt: 750, equity: 1350 }],
    ["general", FINANCE, "Financial Data & Stock Exchanges", { assets: 90_000 }],
    ["general", FINANCE, "Insurance Brokers", {}],
    ["general", FINANCE, "Asset Management", {}],
    ["general", "Real Estate", "Real Estate Services", {}],
    ["general", "Healthcare", "Biotechnology", STAKES],
  ])("is %s for %s: %s with such accounts", (kind, sector, industry, figures) => {
    expect(company(sector, industry, figures).value("company.kind")).toBe(kind);
  });

  it("lets a lender borrow and lend, where a manufacturer with its accounts is flagged", () => {
    const lender = company(FINANCE, "Credit Services", LOANS, [{}]);
    expect(lender.raised()).toEqual([]);
    expect(["fcfYield", "netDebtToEbitda", "currentRatio"].map(lender.value)).toEqual(
      Array(3).fill(undefined),
    );
    expect(company("Industrials", "Tools", LOANS, [{}]).raised()).toEqual([
      "netDebtToEbitda",
      "profitsWithoutCash",
    ]);
  });

  it("says what cannot be seen of a lender, without lowering conviction", () => {
    expect(company(FINANCE, "Credit Services", LOANS).gaps).toContainEqual(
      expect.objectContaining({ serious: false, reason: expect.stringContaining("bad loans") }),
    );
  });

  it("flags a lender for negative equity or a loss that eats its capital, and warns of a small loss", () => {
    const lender = (figures) => company(FINANCE, "Credit Services", { ...LOANS, ...figures });
    expect(lender({ equity: -50 }).raised()).toEqual(["bankCapital"]);
    expect(lender({ netIncome: -150 }).raised()).toEqual(["capitalErosion"]);
    const slight = lender({ netIncome: -20 });
    expect([slight.raised(), slight.raised("warning")]).toEqual([[], ["loss"]]);
    expect(slight.facts["company.kind"].caveat).toBe("making a loss");
  });

  it("allows a life insurer the thin equity that would fail a bank", () => {
    const thin = { assets: 25_000 };
    expect(company(FINANCE, "Insurance - Life", thin).raised()).toEqual([]);
    expect(company(FINANCE, "Banks - Regional", thin).raised()).toEqual(["bankCapital"]);
  });

  it("shows no stakes as a holding company's cash, once the source has filed them apart", () => {
    const { value } = company(FINANCE, "Asset Management", { ...STAKES, cash: 50, cashEquivalents: 50 }, [
      { cash: 3700, investments: 100 },
    ]);
    expect([value("cashYear1"), value("cashYear2")]).toEqual([50, undefined]);
  });

  it("shows no revenue of a bank from before the source counted it anew", () => {
    const shown = (revenue) =>
      company(FINANCE, "Banks - Regional", LOANS, [{ revenue }]).value("revenueYear2");
    expect([shown(120), shown(300)]).toEqual([undefined, 300]);
  });

  it("says where a finance arm's lending counts in a warning", () => {
    const warning = (description) =>
      assess({
        profile: profile({ description }),
        statements: [year("2024-12-31", { operatingCashFlow: 10 })],
      }).flagChecks.find(({ id }) => id === "cashBurn").detail;
    expect(warning("It has two segments, Tractors and Financial Services.")).toContain("finance arm");
    expect(warning("It has two segments. It sells to Financial Services firms.")).not.toContain(
      "finance arm",
    );
  });

  it("gives no trend across the year in which a finance arm's interest came into revenue", () => {
    const apart = {
      revenue: 600,
      operatingIncome: -10,
      pretaxIncome: 40,
      interestIncome: 80,
      interestExpense: 30,
    };
    const trend = (earlier) => company("Consumer Cyclical", "Auto Manufacturers", {}, [{}, earlier, earlier]);
    expect(["revenueTrend", "revenueYear3"].map(trend(apart).value)).toEqual([undefined, undefined]);
    expect(trend({ revenue: 600 }).value("revenueTrend")).toBeGreaterThan(0);
  });

  it("prices a holding company on its book, since its profit is only dividends", () => {
    const holding = company(FINANCE, "Asset Management", { ...STAKES, netIncome: 10 }, [{}]);
    expect(holding.raised()).toEqual([]);
    expect(holding.criterion("valueToGrowth").checks.map(({ id }) => id)).toEqual([
      "profitable",
      "pb",
      "score",
    ]);
  });

  it("lets a landlord carry ten years of EBITDA in debt", () => {
    const landlord = { assets: 4000, debt: 1650, equity: 2200, interestExpense: 60 };
    expect(company("Real Estate", "REIT - Retail", landlord).raised()).toEqual([]);
    expect(company("Industrials", "Tools", landlord).raised()).toEqual(["netDebtToEbitda"]);
  });

  it("does not take a cyclical's best year for cheapness", () => {
    // Profits of 100, 10 and 10 on level sales are 40 a year, so the price is 25 times them.
    const steel = company("Basic Materials", "Steel", {}, [{ netIncome: 10 }, { netIncome: 10 }]);
    expect([steel.value("pe"), steel.value("midCyclePe")]).toEqual([10, 25]);
    expect(steel.score.items[0]).toMatchObject({ id: "midCyclePe", status: "fail" });
    expect(steel.raised("warning")).toEqual(["peakMargin"]);
  });

  it("fails a cyclical that loses over its cycle what it makes in a good year", () => {
    const airline = company("Industrials", "Airlines", {}, [{ netIncome: -60 }, { netIncome: -60 }]);
    expect(airline.criterion("valueToGrowth").detail).toContain("net margin has averaged");
  });

  it("warns of a loss-maker whose investment will use up its cash", () => {
    const building = (cash) =>
      company("Industrials", "Tools", { netIncome: -10, capitalSpending: 220, cash });
    expect(building(150).raised("warning")).toEqual(["cashBurn", "funding"]);
    expect(building(250).raised("warning")).toEqual(["cashBurn"]);
  });
});

describe("undiscovered", () => {
  it("does not describe a large company, however few analysts cover it", () => {
    const statements = [year("2024-12-31", { dilutedShares: 3e9, sharesOutstanding: 3e9 })];
    const large = assess({ statements }, {}, { "sentiment.analysts": fact(2, "count") });
    expect(large.criterion("undiscovered")).toMatchObject({
      status: "fail",
      detail: expect.stringMatching(/^Its market value is USD .* billion, above the limit/),
    });
  });
});
