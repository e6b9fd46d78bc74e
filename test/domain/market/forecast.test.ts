import { describe, expect, it } from "vitest";
import { forecastFacts } from "../../../src/domain/market/forecast.js";
import { seededRandom } from "../../../src/domain/statistics.js";
import { barsOf, indexOf, listing, series, valuesOf } from "./bars.js";

function walk(length, stepAt, seed = 1) {
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  let level = 0;
  return barsOf(
    series(length, (at) => {
      level += stepAt(normal(), at);
      return 100 * Math.exp(level);
    }),
  );
}
const width = (values, days) => Math.log(values[`forecast.p90.d${days}`] / values[`forecast.p10.d${days}`]);

describe("price bands", () => {
  it("are 1.1 times as wide as the 10th to 90th percentile of a random walk", () => {
    const values = valuesOf(forecastFacts(listing(walk(50_000, (shock) => 0.01 * shock))));
    // Thirty days hold 21.4 sessions on average, and 80% of a normal lies within 1.2816 deviations.
    expect(width(values, 30) / (2 * 1.2816 * 0.01 * Math.sqrt(21.4))).toBeCloseTo(1.1, 1);
    expect(width(values, 90)).toBeGreaterThan(width(values, 60));
  });

  it("count their horizon in calendar days, and name it", () => {
    const bars = barsOf(series(1000, () => 1)).map((bar) => ({
      ...bar,
      close: Math.exp((Date.parse(bar.date) - Date.UTC(2015, 0, 5)) / 86_400_000 / 1000),
    }));
    const fact = forecastFacts(listing(bars)).facts["forecast.p50.d90"];
    expect(fact.label).toBe("P50 price in 90 days");
    expect(fact.value / bars.at(-1).close).toBeCloseTo(Math.exp(0.09), 8);
  });

  it("lean toward the history of today's regime, without taking it whole", () => {
    const stormy = (at) => Math.floor(at / 400) % 3 === 2;
    const bars = walk(2300, (shock, at) => (stormy(at) ? 0.03 * shock - 0.008 : 0.005 * shock + 0.004));
    const [plain, conditional] = [undefined, indexOf(bars)].map((index) =>
      valuesOf(forecastFacts(listing(bars, { index }))),
    );
    expect(conditional["forecast.regime"]).toBe("falling and volatile");
    expect(plain["forecast.regime"]).toBeUndefined();
    const shift = Math.log(conditional["forecast.p50.d30"] / plain["forecast.p50.d30"]);
    // The regime's median is about 0.2 lower, and its 30 or so windows weigh 30 / 110.
    expect(shift).toBeLessThan(-0.02);
    expect(shift).toBeGreaterThan(-0.1);
  });

  it("use no regime from a stale index", () => {
    const bars = walk(800, (shock) => 0.01 * shock);
    expect(forecastFacts(listing(bars, { index: indexOf(bars.slice(0, -30)) }))).toEqual(
      forecastFacts(listing(bars)),
    );
  });

  it("are withheld at the horizons that a short history cannot bear", () => {
    const { facts, gaps } = forecastFacts(listing(walk(250, (shock) => 0.01 * shock)));
    expect(Object.keys(facts)).toEqual(["forecast.p10.d30", "forecast.p50.d30", "forecast.p90.d30"]);
    expect(gaps[0].reason).toBe(
      "Prices begin on 2015-01-05, too recently for a price band at 60 or 90 days.",
    );
  });
});
