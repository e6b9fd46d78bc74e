import { describe, expect, it } from "vitest";
import { aMandate } from "../../../support/snapshot.js";
import { assess, fact, priced, profile, rate, year } from "../fixtures.js";

// With no growth and a 10% rate, a yearly amount is worth ten times itself. The fixture earns 100 on a revenue of 800
// and equity of 500, with 100 shares.
const FLAT = {
  growth: 0,
  terminalGrowth: 0,
  scenarioSpread: 0,
  minDiscountRate: 0.1,
  maxDiscountRate: 0.1,
  lastingExcessReturn: 1,
  growthYears: 1,
  fadeYears: 1,
};
const terms = (valuation = {}) => ({ policy: { valuation: { ...FLAT, ...valuation } } });

/** Four years, oldest first. A line is one figure for all of them, or one for each. */
const record = (lines = {}, rest = {}) =>
  [2021, 2022, 2023, 2024].map((end, at) => {
    const figures = Object.entries(lines).map(([line, one]) => [line, Array.isArray(one) ? one[at] : one]);
    return year(`${end}-12-31`, Object.fromEntries(figures), rest);
  });
const of = (sector, industry) => ({ profile: profile({ sector, industry }) });
const BANK = of("Financial Services", "Banks - Regional");
const STEEL = of("Basic Materials", "Steel");

function valued(lines = {}, overrides = {}, policy = terms()) {
  const { value, reasons, facts } = assess({ statements: record(lines), ...overrides }, policy);
  const get = (name) => value(`valuation.${name}`);
  const range = ["low", "value", "high"].map((name) => get(name) && Number(get(name).toFixed(3)));
  return { get, range, reasons, facts };
}

describe("a value on earnings", () => {
  it("is a range, from a margin a tenth lower to one a tenth higher", () => {
    const { get, range } = valued();
    expect(range).toEqual([9, 10, 11]);
    expect(["model", "bearMargin", "margin", "bullMargin", "signal"].map(get)).toEqual([
      "earnings",
      0.1125,
      0.125,
      0.1375,
      "fair",
    ]);
  });

  it("pays for growth by reinvesting", () => {
    // Growing 3% at a return of 20% takes 15 of next year's 103.
    const { get } = valued({}, {}, terms({ growth: 0.03, terminalGrowth: 0.03 }));
    expect(get("value")).toBeCloseTo(88 / 0.07 / 100, 6);
  });

  it("fades growth, and the return on what is reinvested", () => {
    // One year of 20%, reinvested at 17.5%, which is half way from 20% to the lasting 15%. Then 120 for ever.
    const { get } = valued({}, {}, terms({ growth: 0.2, lastingExcessReturn: 0.5 }));
    expect(get("value")).toBeCloseTo((120 - 20 / 0.175 + 1200) / 1.1 / 100, 6);
  });

  it("counts the shareholders' part of net cash and investments, and not their interest again", () => {
    // Four fifths of 410 + 100 − 210 is 240, which earns 4.5% less a quarter in tax.
    const { get } = valued({ cash: 410, investments: 100, minorities: 125 });
    expect(get("netCash")).toBeCloseTo(2.4, 6);
    expect(get("value")).toBeCloseTo((240 + (100 - 8.1) * 10) / 100, 6);
  });

  it("does not count the gains on large investments in the margin too", () => {
    const rich = { cash: 1210, equity: 1500, assets: 2000, netIncome: 200 };
    expect(valued(rich).get("margin")).toBeCloseTo((140 * 0.75) / 800, 9);
  });

  it.each(["Capital Markets", "Financial Data & Stock Exchanges"])(
    "does not count clients' cash in %s",
    (industry) => {
      const { get } = valued({ cash: 900, assets: 1500 }, of("Financial Services", industry));
      expect([get("value"), get("netCash")]).toEqual([10, undefined]);
    },
  );

  it("counts no more cash than there is equity", () => {
    expect(valued({ cash: 900, assets: 1500 }).get("netCash")).toBe(5);
  });

  it("leaves out a one-off gain", () => {
    const gain = {
      netIncome: [100, 100, 100, 400],
      pretaxIncome: [100, 100, 100, 400],
      tax: 0,
      discontinuedIncome: [0, 0, 0, 300],
    };
    expect(valued(gain).range).toEqual([9, 10, 11]);
  });

  it("adds back the amortisation of what was acquired, as far as cash bears it out", () => {
    const acquirer = { depreciation: 80, operatingCashFlow: 170, workingCapitalChange: 0 };
    expect(valued({ ...acquirer, goodwill: 400 }).get("value")).toBeCloseTo(14, 6);
    expect(valued(acquirer).get("value")).toBeCloseTo(10, 6);
  });

  it("takes a cyclical at its mean margin, at the peak and in a loss", () => {
    for (const netIncome of [
      [-20, 100, 130, 110],
      [110, 130, 100, -20],
    ]) {
      const { get, range } = valued({ netIncome }, STEEL);
      expect([get("model"), get("margin"), ...range]).toEqual(["mid-cycle earnings", 0.1, 5.6, 8, 10.4]);
    }
  });

  it("puts no case of a growing company under five times its profit, and says so", () => {
    // The mean margin is 7.5%, and the bear's 30% less: 42 a year, against today's 100.
    const { range, facts } = valued({ revenue: [600, 700, 700, 800], netIncome: [10, 40, 60, 100] }, STEEL);
    expect(range).toEqual([5, 6, 7.8]);
    expect(facts["valuation.low"].caveat).toBe("raised to 5 times underlying profit");
  });

  it("values assets that earn little by their recovery, where that gives more", () => {
    // 2% recovers to 4% and then to 6% for ever, against a cost of 10%.
    const { get } = valued({ netIncome: 10 }, {}, terms({ lastingExcessReturn: 0.5 }));
    expect(get("value")).toBeCloseTo(5 * (1 - (0.06 + 0.4) / 1.1), 6);
  });
});

describe("other models", () => {
  it("values a bank by its return on its book, and counts none of its cash", () => {
    const { get, range } = valued({ cash: 900 }, BANK);
    expect([...range, get("bearReturn"), get("return"), get("bullReturn")]).toEqual([
      9, 10, 11, 0.18, 0.2, 0.22,
    ]);
    const growing = valued({}, BANK, terms({ growth: 0.03, terminalGrowth: 0.03 }));
    expect(growing.get("value")).toBeCloseTo((5 * (0.2 - 0.03)) / (0.1 - 0.03), 6);
  });

  it("states the return that each of a bank's cases keeps for ever", () => {
    // Half of the way from 20% to a cost of 10%, and two points either side.
    const { get } = valued({}, BANK, terms({ lastingExcessReturn: 0.5 }));
    expect(["bearLasting", "lasting", "bullLasting"].map(get)).toEqual([0.13, 0.15, 0.17]);
  });

  it("puts a bank that earns half its cost at half its book, however it grows", () => {
    expect(valued({ netIncome: 25 }, BANK, terms({ growth: 0.05 })).range).toEqual([1.5, 2.5, 3.5]);
  });

  it("takes a discount off a company whose book is mostly stakes", () => {
    const stakes = {
      revenue: 10,
      costOfRevenue: 1,
      netIncome: 5,
      investments: 480,
      cash: 0,
      debt: 0,
      assets: 510,
    };
    const { get, range } = valued(stakes, of("Financial Services", "Asset Management"));
    expect([get("model"), ...range]).toEqual(["discounted book value", 1.5, 2.75, 4]);
  });

  it("says that a holding company's discount spares its net cash", () => {
    const stakes = { revenue: 10, netIncome: 8, investments: 380, cash: 100, debt: 0, assets: 520 };
    const { facts, get } = valued(stakes, of("Financial Services", "Asset Management"));
    // 100 of cash, and 55% of the other 400 of its book.
    expect(get("value")).toBeCloseTo(3.2, 6);
    expect(facts["valuation.discount"].caveat).toBe("on all but its net cash");
  });

  it("values a landlord on its funds from operations, less upkeep", () => {
    const { get } = valued({ depreciation: 150 }, of("Real Estate", "REIT - Retail"));
    expect(get("value")).toBeCloseTo(((100 + 150) * 0.8 * 10) / 100, 6);
  });
});

describe("the price", () => {
  it.each([
    ["a manufacturer", {}],
    ["a bank", BANK],
    ["a cyclical", STEEL],
  ])("changes no value or assumption of %s, and nor does its beta", (_, kind) => {
    const at = (close, beta) => {
      const statements = record({ revenue: [600, 650, 720, 800], netIncome: [60, 80, 70, 100] });
      const { facts } = assess(
        { statements, prices: priced(close), ...kind },
        {},
        { "market.beta": fact(beta) },
      );
      return Object.entries(facts).filter(([id]) => /^valuation\.(?!upside|signal|implied)/.test(id));
    };
    expect(at(10, 1).map(([id]) => id)).toContain("valuation.high");
    for (const close of [20, 0.5, 500]) expect(at(close, 2)).toEqual(at(10, 1));
  });

  it("assumes the growth at which the base case comes to it", () => {
    // A year's growth of g is worth (1,100 + 600 g) / 1.1.
    const { get } = valued({}, { prices: priced(12) });
    expect(get("impliedGrowth")).toBeCloseTo((1200 * 1.1 - 1100) / 600, 5);
    expect(get("signal")).toBe("overvalued");
    expect(valued({}, { prices: priced(100) }).get("impliedGrowth")).toBeUndefined();
  });

  it("expects no growth that would add far more to the business than to its value", () => {
    const caveat = (equity) =>
      valued({ equity }, { prices: priced(11.6) }).facts["valuation.impliedGrowth"].caveat;
    expect([caveat(500), caveat(800)]).toEqual([undefined, expect.stringContaining("not an expectation")]);
  });

  it("assumes a bank's return on equity", () => {
    expect(valued({}, { ...BANK, prices: priced(4) }).get("impliedReturn")).toBeCloseTo(0.08, 5);
  });
});

describe("the rates", () => {
  const inCurrency = (currency, lines = {}, overrides = {}, valuation = {}) =>
    valued(
      {},
      {
        statements: record(lines, { currency }),
        prices: priced(10, currency),
        rates: { [currency]: rate(1) },
        ...overrides,
      },
      { policy: { valuation: { smallRevenueUsd: 0, ...valuation } } },
    );

  it.each([
    ["USD", 0.095, 0.03],
    ["INR", 0.12, 0.055],
    ["EUR", 0.08, 0.025],
    ["BRL", 0.2, 0.135],
  ])("in %s discount at %d and grow for ever at %d", (currency, discountRate, terminalGrowth) => {
    expect(["discountRate", "terminalGrowth"].map(inCurrency(currency).get)).toEqual([
      discountRate,
      terminalGrowth,
    ]);
  });

  it("ask more of the cyclical, the indebted, the small and of lenders, and less of the steady", () => {
    const rates = [
      inCurrency("USD", {}, STEEL),
      inCurrency("USD", { debt: 700 }),
      inCurrency("USD", {}, {}, { smallRevenueUsd: 1000 }),
      inCurrency("EUR", {}, BANK),
      inCurrency("USD", {}, of("Consumer Defensive", "Packaged Foods")),
    ];
    expect(rates.map(({ get }) => get("discountRate"))).toEqual([0.105, 0.105, 0.115, 0.1, 0.085]);
  });

  it("draw past growth towards the risk-free rate, once it is bounded", () => {
    const { get } = inCurrency("USD", { revenue: [800, 700, 650, 850] });
    expect(get("growth")).toBeCloseTo(((850 / 800) ** (1 / 3) - 1 + 0.25 + 0.045) / 3, 9);
    expect(get("bullGrowth") - get("bearGrowth")).toBeCloseTo(0.1, 9);
  });

  it("need a risk-free rate for the statements' currency, which the user can add", () => {
    expect(inCurrency("TRY").reasons).toContain("no risk-free rate is known for TRY");
    const given = { riskFree: { TRY: 0.3 } };
    expect(inCurrency("TRY", {}, {}, given).reasons).toContain("above the policy's highest discount rate");
    const { get } = inCurrency("TRY", {}, {}, { ...given, maxDiscountRate: 0.4 });
    expect([get("discountRate"), get("terminalGrowth")]).toEqual([0.35, 0.285]);
  });

  it("take no risk-free rate that is dated after the day", () => {
    const on = (riskFreeAsOf) =>
      valued({}, {}, terms({ riskFree: { GBP: 0.07 }, riskFreeAsOf })).get("riskFree");
    expect([on("2025-03-14"), on("2025-03-15")]).toEqual([0.07, 0.045]);
  });
});

it("takes a recovery from a slump for no growth", () => {
  const growth = (revenue) => valued({ revenue }, {}, {}).get("growth");
  expect(growth([800, 700, 400, 800])).toBeCloseTo(0.045 / 3, 9);
  expect(growth([800, 700, 500, 880])).toBeCloseTo((1.1 ** (1 / 3) - 1 + 0.1 + 0.045) / 3, 9);
});

it("counts on no recovery in a bank's bear case", () => {
  expect(valued({ netIncome: [120, 120, 120, 30] }, BANK).get("bearReturn")).toBeCloseTo(30 / 500, 9);
});

it("grows a cyclical that has no trend by its latest year", () => {
  const { get } = valued({ revenue: [200, 200, 500, 550], netIncome: [20, 20, 50, 55] }, STEEL, {});
  expect(get("growth")).toBeCloseTo((0.1 + 0.045) / 2, 9);
});

describe("no value", () => {
  it.each([
    ["makes a net loss", { netIncome: [100, 100, 100, -5] }, {}],
    ["makes a loss before one-off gains", { discontinuedIncome: [0, 0, 0, 300] }, {}],
    ["only 2 years of revenue and profit", {}, { statements: record().slice(2) }],
    ["embedded value", {}, of("Financial Services", "Insurance - Life")],
    ["land and projects", {}, of("Real Estate", "Real Estate - Development")],
    ["covers its interest only 1.4 times", { interestExpense: 100 }, {}],
    ["grows fast and earns little", { revenue: [200, 400, 600, 800], netIncome: 5 }, {}],
    ["no normal profit", { netIncome: [-400, 20, 20, 20], equity: -50 }, STEEL],
    ["a net loss in 2 of the last 4 years", { netIncome: [-50, -50, 100, 100] }, {}],
    ["cannot carry a value", { netIncome: [-50, -50, 100, 100] }, STEEL],
    ["others own 50% of its group's equity", { minorities: 500 }, {}],
    ["with borrowed money", { capitalSpending: 400 }, {}],
    [
      "no more than 5 times its underlying profit",
      { revenue: [700, 700, 700, 800], netIncome: [10, 10, 10, 100], equity: 100 },
      STEEL,
    ],
    ["sum of its parts", { assets: 8000, debt: 7000 }, of("Financial Services", "Financial Conglomerates")],
    ["accounts are missing", {}, { statements: [] }],
  ])("is given, and the gap says: %s", (reason, lines, overrides) => {
    const { facts, reasons } = valued(lines, overrides);
    expect(Object.keys(facts).filter((id) => id.startsWith("valuation."))).toEqual([]);
    expect(reasons).toContain(reason);
  });
});

describe("the policy", () => {
  it("refuses growth for ever at the discount rate", () => {
    expect(() => aMandate({ policy: { valuation: { terminalGrowth: 0.08 } } })).toThrow(/terminalGrowth/);
  });

  it("opens with the keys of 0.1.0, which change nothing", () => {
    const old = terms({ weights: { dcf: 1 }, marginOfSafety: 0.5, maxValueToPrice: 0.1 });
    expect(valued({}, {}, old).range).toEqual([9, 10, 11]);
  });
});
