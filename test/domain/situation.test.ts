import { expect, it } from "vitest";
import { describeSituation, situationOf, situationVector } from "../../src/domain/record/situation.js";

const situation = (values) =>
  situationOf({
    instrument: { sector: "Energy" },
    facts: Object.fromEntries(Object.entries(values).map(([id, value]) => [id, { value }])),
  });
const withPe = (pe) => situationVector(situation({ "fundamentals.pe": pe }));
const distance = (a, b) => Math.hypot(...a.map((value, index) => value - b[index]));

it("scales a fact about its usual value, and bounds an outlier", () => {
  // tanh(1) is 0.76.
  const levels = [18, 30, 6, 5000].map((pe) => situation({ "fundamentals.pe": pe }).levels[0]);
  expect(levels).toEqual([0, 76, -76, 100]);
});

it("does not take an unknown for a usual value", () => {
  expect(distance(withPe(18), withPe(undefined))).toBeGreaterThan(distance(withPe(18), withPe(25)));
  expect(distance(withPe(8), withPe(9))).toBeLessThan(distance(withPe(8), withPe(20)));
});

it("describes what stands out, the most marked first", () => {
  const values = { "fundamentals.pe": 10, "market.vsSma200": 0.4, "market.rsi14": 52 };
  expect(describeSituation(situation(values))).toBe("A listed company in Energy: uptrend, low P/E.");
});
