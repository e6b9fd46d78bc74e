import { describe, expect, it } from "vitest";
import { EXCHANGES } from "../../../src/domain/listing/exchanges.js";
import { nextClosingDay } from "../../../src/domain/outcomes/closing.js";
import { forecastOf } from "../../../src/domain/outcomes/forecast.js";
import { outcomeOf } from "../../../src/domain/outcomes/outcome.js";
import { anAnalysis } from "../../support/analysis.js";
import { barsOf, flat } from "../../support/sources.js";

const bars = (closes: Record<string, number>) => ({
  bars: Object.entries(closes).flatMap(([date, close]) => barsOf([close], date)),
});
const terms = {
  symbol: "AAA",
  benchmark: "^GSPC",
  from: "2025-03-04",
  horizonDays: 10,
  costs: { buy: 0, sell: 0 },
};
const listing = bars({ "2025-03-03": 100, "2025-03-04": 110, "2025-03-05": 111, "2025-03-14": 121 });
const index = bars({ "2025-03-03": 50, "2025-03-04": 50, "2025-03-13": 51, "2025-03-14": 52 });

describe("the first close after a decision", () => {
  it.each([
    ["AAPL", "2025-03-03T20:59:00Z", "2025-03-03"],
    ["AAPL", "2025-03-03T21:00:00Z", "2025-03-04"],
    ["AAPL", "2025-07-01T20:30:00Z", "2025-07-02"],
    ["AAPL", "2025-03-04T01:00:00Z", "2025-03-04"],
    ["7203.T", "2025-03-03T23:00:00Z", "2025-03-04"],
    ["7203.T", "2025-03-03T15:10:00Z", "2025-03-04"],
    ["7203.T", "2025-03-04T07:00:00Z", "2025-03-05"],
    ["AIR.NZ", "2025-03-03T23:00:00Z", "2025-03-04"],
    ["HSBA.L", "2025-07-01T15:45:00Z", "2025-07-02"],
    ["ODD.ZZ", "2025-03-03T05:00:00Z", "2025-03-04"],
  ])("of %s at %s is on %s", (symbol, time, day) => {
    expect(nextClosingDay(symbol, time)).toBe(day);
  });

  it("is the same day's for a decision made in the morning, on every exchange", () => {
    for (const { suffix, timezone } of EXCHANGES.values()) {
      const hours = Array.from({ length: 48 }, (_, hour) => new Date(Date.UTC(2025, 2, 3, hour)));
      const morning = hours.find((time) =>
        time.toLocaleString("en-GB", { timeZone: timezone }).startsWith("04/03/2025, 09"),
      );
      expect(nextClosingDay(suffix ? `A.${suffix}` : "A", morning.toISOString()), timezone).toBe(
        "2025-03-04",
      );
    }
  });

  it("follows the as-of day of an analysis made in hindsight, and is never a close that the council saw", async () => {
    const analysis = await anAnalysis("KESTREL.L", { asOf: "2024-12-24" });
    expect(forecastOf({ ...analysis, origin: "asOf" }).from).toBe("2024-12-25");
    // London shuts at 12:30 on Christmas Eve.
    expect(forecastOf({ ...analysis, origin: "live", createdAt: "2024-12-24T14:00:00Z" }).from).toBe(
      "2024-12-25",
    );
  });
});

describe("an outcome", () => {
  it("enters at 110, and not at the 100 that stood before the evening's news", () => {
    const outcome = outcomeOf(terms, listing, index, "2025-03-20");
    expect(outcome).toMatchObject({ status: "mature", entry: { close: 110 }, exit: { date: "2025-03-14" } });
    expect(outcome.excessReturn).toBeCloseTo(0.1 - 0.04, 12);
  });

  it("charges costs to a BUY and to a SELL, so that both can be wrong", () => {
    const costly = { ...terms, costs: { buy: 0.007, sell: 0.002 } };
    const still = { bars: barsOf(flat(20)) };
    const { net } = outcomeOf(costly, still, still, "2025-03-20");
    expect(net.BUY).toBeCloseTo(-0.009, 12);
    expect(net.SELL).toBeCloseTo(-0.009, 12);
  });

  it("is in progress before its entry, and until a close has passed its horizon", () => {
    const upTo = (day) => ({ bars: listing.bars.filter(({ date }) => date <= day) });
    expect(outcomeOf(terms, upTo("2025-03-03"), index, "2025-03-03")).toEqual({
      status: "inProgress",
      entry: null,
      dueOn: "2025-03-14",
    });
    expect(outcomeOf(terms, upTo("2025-03-05"), index, "2025-03-14")).toMatchObject({
      status: "inProgress",
      entry: { close: 110 },
    });
  });

  it("takes the index's last close when only the index was shut", () => {
    const shut = bars({ "2025-03-04": 50, "2025-03-13": 51, "2025-03-17": 99 });
    expect(outcomeOf(terms, listing, shut, "2025-03-20").indexReturn).toBeCloseTo(0.02, 12);
  });

  it.each([
    ["no index", listing, undefined, "noBenchmark", "no benchmark"],
    [
      "an index that ends early",
      listing,
      bars({ "2025-03-04": 50, "2025-03-13": 51 }),
      "staleIndex",
      "2025-03-13",
    ],
    [
      "a hole in the index",
      listing,
      bars({ "2025-03-04": 50, "2025-04-01": 51 }),
      "staleIndex",
      "2025-03-14",
    ],
    ["prices that end", bars({ "2025-03-04": 110 }), index, "delisted", "last priced on 2025-03-04"],
    [
      "a halt over the exit",
      bars({ "2025-03-04": 110, "2025-05-01": 9 }),
      index,
      "suspended",
      "until 2025-05-01",
    ],
    ["a reused ticker", bars({ "2025-05-01": 9 }), index, "suspended", "from 2025-03-04"],
    ["frozen prices", { bars: barsOf(flat(12), "2025-03-14", 0) }, index, "suspended", "has not traded"],
  ])("is not evaluable with %s", (_, own, benchmark, cause, words) => {
    expect(outcomeOf(terms, own, benchmark, "2025-05-02")).toMatchObject({
      status: "notEvaluable",
      cause,
      reason: expect.stringContaining(words),
    });
  });

  it("stays mature when the listing is delisted afterwards", () => {
    expect(outcomeOf(terms, listing, index, "2026-01-01").status).toBe("mature");
  });
});

it("does not judge a return across a step that may be an unreported split", () => {
  const stepped = (date) =>
    outcomeOf(
      terms,
      { ...listing, doubts: [{ kind: "step", date, cause: "it halved" }] },
      index,
      "2025-03-20",
    );
  expect(stepped("2025-03-05")).toMatchObject({ status: "notEvaluable", cause: "badPrices" });
  expect(stepped("2025-03-04").status).toBe("mature");
});
