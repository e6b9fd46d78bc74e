import { describe, expect, it } from "vitest";
import { assess, vendor, year } from "./fixtures.js";

/** At GBP 10 a share, with 100 shares and earnings of GBP 1 on each. All figures are a share's. */
function paying({ rate, total, cash, payout, last, currency = "GBP" }) {
  const metrics = vendor({
    currency,
    eps: 1,
    dividendPerShare: rate,
    trailingDividend: total,
    lastDividend: last,
    ratios: { dividendYield: rate && rate / 10, payout },
  });
  return assess({
    statements: [year("2024-12-31", { dividendsPaid: cash && cash * 100 })],
    metrics: [metrics],
  });
}

describe("the dividend yield", () => {
  it.each([
    ["a rate that the last year bears out", { rate: 0.44, total: 0.4 }, 0.044, undefined],
    ["a rate that nothing can check", { rate: 0.3 }, 0.03, undefined],
    ["a cut to one real payment", { rate: 0.2, last: 0.2, cash: 0.5, payout: 0.5 }, 0.02, undefined],
    ["nothing, beside minorities' dividends", { rate: 0, cash: 0.1 }, 0, undefined],
    ["a large payment taken four times", { rate: 0.9, total: 0.4, cash: 0.38 }, 0.04, /last year's/],
    [
      "a total in another currency",
      { rate: 0.9, total: 0.9, cash: 0.4, payout: 0.4, currency: "USD" },
      0.04,
      /paid in the year to 2024-12/,
    ],
    ["accounts alone", { cash: 0.4 }, 0.04, /paid in the year to 2024-12/],
  ])("is right with %s", (_, figures, expected, caveat) => {
    const fact = paying(figures).facts["fundamentals.dividendYield"];
    expect(fact.value).toBeCloseTo(expected, 6);
    expect(fact.caveat ?? "").toMatch(caveat ?? /^$/);
  });

  it.each([
    ["figures that all differ", { rate: 0.9, total: 0.5, payout: 0.2 }, /0.90 at .*0.50 by .*0.20 by/],
    ["a rate that may be a cut", { rate: 0.2, total: 0.5, cash: 0.5 }, /in doubt/],
    ["a first dividend that is yet to be paid", { total: 0.2, cash: 0 }, /in doubt/],
    ["a payment that will not recur", { total: 4, cash: 4 }, /too much of the price/],
  ])("is withheld, and the payout with it, for %s", (_, figures, reason) => {
    const { value, reasons } = paying(figures);
    expect([value("dividendYield"), value("payout")]).toEqual([undefined, undefined]);
    expect(reasons).toMatch(reason);
  });

  it("is not taken from a yield that the vendor's own rate belies", () => {
    const metrics = [vendor({ dividendPerShare: 0.3, ratios: { dividendYield: 0.0003 } })];
    expect(assess({ statements: [], metrics }).value("dividendYield")).toBeUndefined();
  });
});

it("the payout ratio agrees with the yield and the P/E", () => {
  const payouts = [
    { rate: 0.4, cash: 0.4 },
    { rate: 0.1, total: 0.1, cash: 0.4 },
    { rate: 0, cash: 0.4 },
  ].map((figures) => paying(figures).value("payout"));
  expect(payouts).toEqual([0.4, 0.1, undefined]);
});
