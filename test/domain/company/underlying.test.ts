import { describe, expect, it } from "vitest";
import { assess, profile, vendor, withFigures, year } from "./fixtures.js";

/** A disposal of 100, taxed at 20%, is 80 of the profit of 100. */
const DISPOSAL = { unusualItems: 100, pretaxIncome: 125, tax: 25, ebit: 240 };
const years = (...figures) => figures.map((own, back) => year(`${2024 - back}-12-31`, own));

describe("underlying earnings", () => {
  it("leave out a gain, for the P/E, returns, growth and the thesis, and name it", () => {
    const sold = assess({ statements: years(DISPOSAL, { netIncome: 25 }) });
    expect(["pe", "underlyingPe", "oneOffGain", "roe", "epsGrowth"].map(sold.value)).toEqual([
      10, 50, 80, 0.04, -0.2,
    ]);
    expect(sold.criterion("valueToGrowth").detail).toContain("P/E without one-off gains is 50");
    expect(sold.flagChecks.find(({ id }) => id === "oneOffProfit")).toMatchObject({
      status: "fail",
      detail: expect.stringContaining("from disposals"),
    });
  });

  it("give the reported growth too, where the gain lowered the year before", () => {
    const { facts } = assess({ statements: years({ netIncome: 30 }, DISPOSAL) });
    expect(facts["fundamentals.epsGrowth"].value).toBeCloseTo(0.5);
    expect(JSON.stringify(facts["fundamentals.epsGrowth"])).toContain(
      "without one-off gains, and a fall of 70% with them",
    );
  });

  it("do not lose the gain twice where the source's net profit is without it, unless minorities explain that", () => {
    const read = (figures) => ["netIncome", "underlyingIncome"].map(withFigures(figures).value);
    expect(read({ ...DISPOSAL, netIncome: 20 })).toEqual([100, 20]);
    expect(read({ ...DISPOSAL, netIncome: 20, minorities: 400 })).toEqual([20, -60]);
  });

  it("measure debt against EBITDA without the gain", () => {
    expect(withFigures(DISPOSAL).value("netDebtToEbitda")).toBe(1);
  });

  it("leave out discontinued operations and a tax credit", () => {
    expect(withFigures({ discontinuedIncome: 50 }).value("underlyingPe")).toBe(20);
    expect(withFigures({ pretaxIncome: 40, tax: -60 }).value("underlyingPe")).toBe(25);
  });

  it("are the reported ones without a gain, and never have a charge added back", () => {
    expect(assess().value("underlyingPe")).toBe(10);
    expect(withFigures({ unusualItems: -300 }).value("underlyingPe")).toBe(10);
    expect(withFigures({ unusualItems: -300, netIncome: -50 }).value("underlyingPe")).toBeUndefined();
  });

  it("are a loss when the gain is all the profit and more", () => {
    const rescued = withFigures({ ...DISPOSAL, unusualItems: 150 });
    expect(rescued.value("underlyingPe")).toBeUndefined();
    expect(rescued.criterion("valueToGrowth").detail).toMatch(/loss of GBP 20.* without its one-off gains/);
  });

  it("keep the gains that a broker makes every year, but not a manufacturer's", () => {
    const statements = years(DISPOSAL, DISPOSAL, DISPOSAL).map((one) => ({
      ...one,
      figures: { ...one.figures, assets: 4000 },
    }));
    const broker = profile({ sector: "Financial Services", industry: "Capital Markets" });
    expect(assess({ statements, profile: broker }).value("underlyingPe")).toBe(10);
    expect(assess({ statements }).value("underlyingPe")).toBe(50);
  });

  it("find the gain in a vendor's later twelve months, until it has dropped out of them", () => {
    const later = (netIncome) =>
      assess({
        statements: [year("2024-09-30", DISPOSAL)],
        metrics: [vendor({ totals: { netIncome, revenue: 800 } })],
      }).value("underlyingPe");
    expect([later(105), later(25)]).toEqual([40, 40]);
  });
});

describe("free cash flow", () => {
  it("is after interest and leases that are paid under financing", () => {
    expect(withFigures({ financingInterest: 10, leasePayments: 30 }).value("freeCashFlow")).toBe(50);
  });

  it("takes the leases that were to fall due, except where rent is an operating cost", () => {
    const statements = years({ leasesDue: 70 }, { leasesDue: 50 });
    expect(assess({ statements }).value("freeCashFlow")).toBe(40);
    expect(assess({ statements, profile: profile({ country: "United States" }) }).value("freeCashFlow")).toBe(
      90,
    );
  });

  it("is without working capital that was released, and after what was tied up", () => {
    expect(withFigures({ workingCapitalChange: 60 }).value("fcfYield")).toBe(0.03);
    expect(withFigures({ workingCapitalChange: -60 }).value("fcfYield")).toBe(0.09);
  });
});

describe("a percentage of a small base", () => {
  it("is left out and named", () => {
    const rebound = assess({ statements: years({}, { netIncome: 2 }) });
    expect(rebound.value("epsGrowth")).toBeUndefined();
    expect(rebound.reasons).toContain('"EPS growth" is left out: underlying profit rose from');
    expect(rebound.score.items).toContainEqual(expect.objectContaining({ id: "epsGrowth", status: "pass" }));
  });

  it("gives way to the return on assets, where equity is nearly gone", () => {
    const bought = withFigures({ equity: 20 });
    expect(bought.value("roe")).toBeUndefined();
    expect(bought.score.items).toContainEqual(expect.objectContaining({ id: "roa", status: "pass" }));
  });
});

it("keeps in the gains on securities that come every year, and takes out one that stands alone", () => {
  const gainAfter = (earlier) =>
    assess({
      statements: [earlier, earlier, 10].map((gain, at) =>
        year(`${2022 + at}-12-31`, { pretaxIncome: 100, tax: 0, unusualItems: gain, otherGains: gain }),
      ),
    }).value("oneOffGain");
  expect([gainAfter(8), gainAfter(0)]).toEqual([undefined, 10]);
});
