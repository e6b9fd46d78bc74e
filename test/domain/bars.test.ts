import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { historyOn, roundPrice, whyNotTrading } from "../../src/domain/bars/history.js";
import { barsOf, flat, historyOf } from "../support/sources.js";

const DAY = "2025-03-14";
const repair = (bars, splits = [], day = DAY) => historyOn(historyOf(bars, { splits }), day);
const closes = ({ history }) => history.bars.map((bar) => bar.close);

it("rounds off the noise of 32-bit floats and keeps every real digit", () => {
  const traded = [183.05, 7.835, 0.1455, 12345.65, 0.0000612345, 712345];
  expect(traded.map((price) => roundPrice(Math.fround(price)))).toEqual(traded);
});

describe("a switch of unit", () => {
  it("is repaired with a note, and volume is left alone", () => {
    const result = repair(barsOf([250, 251, 2.52, 2.5, 249, 25_000, 250]));
    expect(closes(result)).toEqual([250, 251, 252, 250, 249, 250, 250]);
    expect(result.history.bars.every((bar) => bar.volume === 1000)).toBe(true);
    expect(result.notes).toMatchObject([{ reason: expect.stringContaining("3 sessions"), serious: false }]);
  });

  it("is doubted when it changes the last close", () => {
    const result = repair(barsOf([...flat(30), 1.01]));
    expect(closes(result).at(-1)).toBe(101);
    expect(result.history.doubts).toMatchObject([{ cause: expect.stringContaining("no quote confirms") }]);
  });

  it("long ago leaves today's level as it is", () => {
    expect(closes(repair(barsOf([...flat(500, 1), ...flat(100)])))).toEqual(flat(600));
  });

  it("in one field is repaired too", () => {
    const bars = barsOf(flat(3));
    bars[1].low = 0.99;
    expect(repair(bars).history.bars[1].low).toBe(99);
  });

  it("that may be a collapse leaves the last close in doubt", () => {
    const bars = [...barsOf(flat(30), "2025-03-13"), ...barsOf([1], DAY, 90_000)];
    expect(repair(bars).fault.cause).toContain("fell about 99% on 2025-03-14");
  });
});

describe("a split", () => {
  const split = (ratio) => [{ date: "2025-03-13", ratio }];

  it("that was not applied is applied, with volume to match", () => {
    const result = repair(barsOf([400, 404, 102, 103]), split(4));
    expect(closes(result)).toEqual([100, 101, 102, 103]);
    expect(result.history.bars.map((bar) => bar.volume)).toEqual([4000, 4000, 1000, 1000]);
    expect(result.notes[0].reason).toContain("4-for-1 split of 2025-03-13");
  });

  it("in reverse, applied twice, or missing from one session is mended", () => {
    expect(closes(repair(barsOf([1, 1, 10, 10]), split(0.1)))).toEqual(flat(4, 10));
    expect(closes(repair(barsOf([1, 1, 10, 10]), split(10)))).toEqual(flat(4, 10));
    expect(closes(repair(barsOf([50, 100, 50, 50, 50]), split(2)))).toEqual(flat(5, 50));
  });

  it("after the day is undone, so that the last close was really traded", () => {
    const { history } = repair(barsOf([89.878, 90, 91, 92]), split(10), "2025-03-11");
    expect(history).toMatchObject({ bars: [{ close: 898.78, volume: 100 }], splits: [] });
  });

  it("after the day is not undone twice when the source never applied it", () => {
    expect(closes(repair(barsOf([900, 910, 91, 92]), split(10), "2025-03-12"))).toEqual([900, 910]);
  });
});

it.each([0.5, 0.25, 0.1, 0.04])("leaves a real crash to %d of the price as it is", (share) => {
  const given = [...flat(40), ...flat(5, 100 * share)];
  const result = repair(barsOf(given), [{ date: "2025-02-01", ratio: 2 }]);
  expect([closes(result), result.notes]).toEqual([given, []]);
});

it("gives a past day the same bars whatever came after it", () => {
  const prices = fc.array(fc.constantFrom(1, 50, 99, 100, 101, 10_000), { minLength: 1, maxLength: 20 });
  fc.assert(
    fc.property(prices, prices, (before, after) => {
      const early = barsOf(before, "2025-01-31");
      expect(repair([...early, ...barsOf(after)], [], "2025-01-31")).toEqual(repair(early, [], "2025-01-31"));
    }),
    { seed: 2 },
  );
});

it("knows a stale or suspended listing from a young one and from a holiday", () => {
  expect(whyNotTrading(barsOf(flat(3)), DAY)).toBeUndefined();
  expect(whyNotTrading(barsOf(flat(30), "2025-03-03"), DAY)).toBeUndefined();
  expect(whyNotTrading(barsOf(flat(30), "2025-02-14"), DAY)).toContain("28 days before");
  expect(whyNotTrading(barsOf(flat(30), DAY, 0), DAY)).toContain("has not traded");
});
