import { describe, expect, it } from "vitest";
import { assess, priced, rate, vendor, withFigures, year } from "./fixtures.js";

describe("statements that contradict other figures", () => {
  it("are read in rupees when only that matches the vendor's dollars", () => {
    const company = assess({
      prices: priced(10, "INR"),
      rates: { INR: rate(1 / 80), USD: rate(1) },
      statements: [year("2024-12-31", {}, { currency: "USD" })],
      metrics: [vendor({ currency: "USD", eps: 1, totals: { revenue: 10, netIncome: 1.25 } })],
    });
    expect([company.value("pb"), company.value("pe")]).toEqual([2, 10]);
    expect(company.reasons).toContain("labelled USD");
  });

  it("lose a quarter that is labelled as a year, with no vendor to say so", () => {
    const company = assess({
      statements: [year("2024-12-31", { revenue: 210, netIncome: 26 }), year("2023-12-31")],
    });
    expect([company.value("roe"), company.value("revenueGrowth")]).toEqual([0.2, undefined]);
    expect(company.reasons).toMatch("2024-12-31 look like part of a year");
  });

  it("keep a real collapse: one with a loss, or one that a vendor bears out", () => {
    const fallen = (netIncome, metrics = []) =>
      assess({ statements: [year("2024-12-31", { revenue: 200, netIncome }), year("2023-12-31")], metrics });
    expect(fallen(-50).value("revenueGrowth")).toBe(-0.75);
    expect(fallen(5, [vendor({ totals: { revenue: 200 } })]).value("revenueGrowth")).toBe(-0.75);
  });

  it("give way to a vendor's profit only when its EPS bears that out", () => {
    const against = (eps) =>
      withFigures({ netIncome: 30 }, { metrics: [vendor({ eps, totals: { netIncome: 100 } })] });
    expect([against(1).value("netIncome"), against(0.3).value("netIncome")]).toEqual([100, 30]);
    expect(against(1).reasons).toContain("that income statement is left out");
  });

  it("score nothing on a profit that the vendor's EPS contradicts", () => {
    const company = assess({ metrics: [vendor({ eps: 0.4, ratios: { pe: 25 } })] });
    expect(["underlyingPe", "roe", "netMargin"].map(company.value)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  it("give no growth a share, when last year's EPS may be an error or from before an issue", () => {
    const statements = [
      year("2024-12-31", { dilutedEps: 1 }),
      year("2023-12-31", { netIncome: 80, dilutedShares: 80, dilutedEps: 1 }),
    ];
    expect(assess({ statements }).value("epsGrowth")).toBeUndefined();
  });

  it("score nothing on more equity than assets", () => {
    const company = withFigures({ equity: 50_000 });
    expect([company.value("pb"), company.value("roe")]).toEqual([undefined, undefined]);
    expect(company.reasons).toContain("more equity than assets");
  });
});
