import fc from "fast-check";
import { expect, it } from "vitest";
import { demoSource } from "../src/tools/demo.js";
import { anAnalysis } from "./support/analysis.js";

const COUNTS = ["dilutedShares", "sharesOutstanding"];

/** The demo's companies with their accounts in kronor, of which `perUnit` make one of their own `currency`. */
function inKronor(currency, perUnit) {
  const demo = demoSource();
  const restate = (figures) =>
    Object.fromEntries(
      Object.entries(figures).map(([line, value]) => [line, COUNTS.includes(line) ? value : value * perUnit]),
    );
  return {
    ...demo,
    async prices(query) {
      if (query.symbol !== "SEKUSD=X") return demo.prices(query);
      const own = await demo.prices({ ...query, symbol: `${currency}USD=X` });
      const bars = own.bars.map((bar) => {
        const close = bar.close / perUnit;
        return { ...bar, open: close, high: close, low: close, close };
      });
      return { ...own, bars };
    },
    statements: async (query) =>
      (await demo.statements(query))?.map((one) => ({
        ...one,
        currency: "SEK",
        figures: restate(one.figures),
      })),
    async metrics(query) {
      const own = await demo.metrics(query);
      return own?.currency === currency ? { ...own, currency: "SEK", totals: restate(own.totals) } : own;
    },
  };
}

it.each([
  ["KESTREL.L", "GBP", "BUY"],
  ["LUMENWERK.DE", "EUR", "HOLD"],
  ["HALCYON.AX", "AUD", "SELL"],
])(
  "restating the accounts of %s changes neither its ratios nor the verdict and order",
  async (ticker, currency, action) => {
    // A rate that differs by currency rightly changes the valuation.
    const options = { policy: { valuation: { riskFree: { [currency]: 0.04, SEK: 0.04 } } } };
    const before = await anAnalysis(ticker, options);
    const verdict = ({ decision, score }) => [
      decision.action,
      decision.conviction,
      decision.order,
      score.value,
    ];
    expect(before.decision.action).toBe(action);
    const property = fc.asyncProperty(fc.integer({ min: 20, max: 2_000_000 }), async (hundredths) => {
      const after = await anAnalysis(ticker, options, { sources: [inKronor(currency, hundredths / 100)] });
      expect(verdict(after)).toEqual(verdict(before));
      for (const id of ["fundamentals.pb", "fundamentals.ps", "fundamentals.revenue"])
        expect(after.facts[id].value / before.facts[id].value, id).toBeCloseTo(1, 4);
    });
    await fc.assert(property, { seed: 5, numRuns: 4 });
  },
);
