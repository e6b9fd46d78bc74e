import { describe, expect, it } from "vitest";
import { assess, profile, rate, vendor, year } from "./fixtures.js";

const five = [2024, 2023, 2022, 2021, 2020].map((end, back) =>
  year(`${end}-12-31`, { revenue: 800 - 100 * back, debt: 210 + back }),
);

describe("the financial years", () => {
  it("are the last four, newest first, each with its own date", () => {
    const { value, facts } = assess({ statements: five });
    expect([1, 2, 3, 4, 5].map((n) => value(`revenueYear${n}`))).toEqual([800, 700, 600, 500, undefined]);
    expect(
      ["operatingMargin", "netMargin", "roe", "cash", "debt"].map((line) => value(`${line}Year4`)),
    ).toEqual([0.28, 0.2, 0.2, 50, 213]);
    expect(facts["fundamentals.debtYear2"]).toMatchObject({
      label: "Debt, year to 2023-12",
      asOf: "2023-12-31",
    });
  });

  it("give a bank its equity to assets, and no operating margin or free cash flow", () => {
    const bank = profile({ sector: "Financial Services", industry: "Banks - Regional" });
    const { value } = assess({ statements: five, profile: bank });
    expect(
      ["equityToAssets", "operatingMargin", "freeCashFlow"].map((line) => value(`${line}Year1`)),
    ).toEqual([0.5, undefined, undefined]);
  });

  it("stay in the currency of the accounts, so that no exchange rate passes for growth", () => {
    const statements = five.map((one) => ({ ...one, currency: "EUR" }));
    const { facts } = assess({ statements, rates: { EUR: rate(1.1), GBP: rate(1.3) } });
    expect(facts["fundamentals.revenueYear1"]).toMatchObject({ value: 800, unit: "EUR" });
  });

  it("show no fall in cash that may only be investments left out", () => {
    const after = (cash, cashEquivalents) =>
      assess({
        statements: [
          year("2024-12-31", { cash, cashEquivalents }),
          year("2023-12-31", { cash: 400, cashEquivalents: 40 }),
        ],
      });
    const { value, reasons } = after(50, 50);
    expect([value("cashYear1"), value("cashYear2")]).toEqual([undefined, 400]);
    expect(reasons).toContain("Cash at 2024-12-31 is left out");
    expect(after(50, 50).facts["fundamentals.netDebtToEbitda"].caveat).toContain("may lack some investments");
    expect([after(50, 30), after(380, 380)].map((one) => one.value("cashYear1"))).toEqual([50, 380]);
  });

  it("have no return on negative equity", () => {
    const { value } = assess({ statements: [year("2024-12-31", { netIncome: -50, equity: -100 })] });
    expect([value("netIncomeYear1"), value("roeYear1")]).toEqual([-50, undefined]);
  });
});

it("withholds an operating loss beside a profit, unless income on cash can explain it", () => {
  const margin = (cash) =>
    assess({ statements: [year("2024-12-31", { operatingIncome: -16, cash })] }).value(
      "fundamentals.operatingMarginYear1",
    );
  expect([margin(50), margin(400)]).toEqual([undefined, -0.02]);
});

describe("the cash in the table of years", () => {
  const after = (now, theirs) =>
    assess({
      statements: [
        year("2023-12-31", { cash: 100, cashEquivalents: 10, investments: 20 }),
        year("2024-12-31", { cashEquivalents: 12, investments: 20, ...now }),
      ],
      metrics: theirs ? [vendor({ totals: { cash: theirs } })] : [],
    }).value("cashYear1");

  it("is left out when the other current assets went with it", () => {
    expect(after({ cash: 15, currentAssets: 20 })).toBeUndefined();
  });

  it("is left out when the source moves it among the long-term investments", () => {
    expect([after({ cash: 15, investments: 110 }), after({ cash: 15 })]).toEqual([undefined, 15]);
  });

  it("is the vendor's when only the statement shows it doubling", () => {
    expect([after({ cash: 280 }, 110), after({ cash: 280 }, 270), after({ cash: 120 }, 40)]).toEqual([
      110, 280, 120,
    ]);
  });
});

it("shows the years before a change of year end", () => {
  const statements = ["2022-06-30", "2023-06-30", "2024-12-31"].map((end) => year(end));
  expect(assess({ statements }).facts["fundamentals.revenueYear3"].asOf).toBe("2022-06-30");
});
