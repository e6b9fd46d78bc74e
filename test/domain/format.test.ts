import fc from "fast-check";
import { expect, it } from "vitest";
import { formatMoney, formatNumber } from "../../src/domain/format.js";

it("a number reads as Intl writes it in English", () => {
  const decimal = fc
    .tuple(fc.integer(), fc.integer({ min: 0, max: 9 }))
    .map(([digits, shift]) => Number(`${digits}e-${shift}`));
  const property = fc.property(decimal, fc.integer({ min: 0, max: 6 }), (value, decimals) => {
    const expected = value.toLocaleString("en-US", { maximumFractionDigits: decimals }).replace(/^-0$/, "0");
    expect(formatNumber(value, decimals)).toBe(expected);
  });
  fc.assert(property, {
    seed: 4,
    numRuns: 3000,
    examples: [
      [1.005, 2],
      [-0.001, 2],
      [999.995, 2],
      [1e15, 0],
    ],
  });
});

it.each([
  [7.835, "GBP 7.835"],
  [72.5931, "GBP 72.59"],
  [1250.5, "GBP 1,250.50"],
  [0.00125, "GBP 0.00125"],
  [-12.43e12, "GBP -12.43 trillion"],
])("%d is %s: a price keeps its tick, and a computed amount is rounded", (amount, text) => {
  expect(formatMoney(amount, "GBP")).toBe(text);
});
