import { describe, expect, test } from "vitest";
import { triggersOf } from "../../src/domain/watch/triggers.js";
import { aSnapshot } from "../support/snapshot.js";
import { barsOf, flat, historyOf } from "../support/sources.js";

const base = aSnapshot({ asOf: "2025-03-15", prices: historyOf(barsOf(flat(80), "2025-03-14")) });
const precedent = (more = {}) => ({ id: "a1", snapshot: base, horizonDays: 90, order: null, ...more });
const purchase = precedent({ order: { stop: 90, target: 120 } });
const purchases = [purchase];

/** Four sessions on, the last of them 2025-03-18. */
const later = (closes = flat(4), more = {}) => ({
  ...base,
  asOf: "2025-03-19",
  prices: historyOf(barsOf([...flat(80), ...closes], "2025-03-18")),
  ...more,
});
const check = (now, more = {}) => triggersOf(now, { last: precedent(), fired: [], match: [], ...more });
const kinds = (now, more = {}) => check(now, more).map(({ kind }) => kind);
const lastSaw = (more) => ({ last: precedent({ snapshot: { ...base, ...more } }) });

test("a listing never analysed is due, and one to which nothing has happened is not", () => {
  expect(kinds(base, { last: undefined })).toEqual(["first"]);
  expect(kinds(later(), { purchases })).toEqual([]);
});

describe("the stop and the target", () => {
  test("are reached by any bar's range since, though the price has come back", () => {
    const now = later();
    now.prices.bars[81].low = 90;
    expect(check(now, { purchases })).toEqual([
      {
        kind: "stop",
        id: "stop a1",
        reason: "The stop of USD 90, set on 2025-03-15, was reached on 2025-03-16.",
      },
    ]);
    now.prices.bars[82].high = 121;
    expect(kinds(now, { purchases })).toEqual(["stop", "target"]);
    expect(kinds(now, { purchases, fired: ["stop a1"] })).toEqual(["target"]);
  });

  test("are not reached by bars from before the order", () => {
    const now = later();
    now.prices.bars[79].low = 50;
    expect(kinds(now, { purchases })).toEqual([]);
  });

  test("follow a split, which is itself no move", () => {
    const splits = [{ date: "2025-03-17", ratio: 10 }];
    const now = later([], { prices: historyOf(barsOf(flat(84, 10), "2025-03-18"), { splits }) });
    expect(kinds(now, { purchases })).toEqual([]);
    now.prices.bars[83].low = 8.9;
    expect(check(now, { purchases })[0].reason).toContain("USD 9 (adjusted for a split)");
  });

  test("follow a special dividend", () => {
    const payouts = [{ date: "2025-03-17", ratio: 1.25 }];
    const now = later([], { prices: historyOf(barsOf(flat(84, 80), "2025-03-18"), { payouts }) });
    expect(kinds(now, { purchases })).toEqual([]);
    now.prices.bars[83].low = 71;
    expect(check(now, { purchases })[0].reason).toContain("USD 72 (adjusted for a special dividend)");
  });

  test("are not adjusted again for a split that the order knew of", () => {
    const splits = [{ date: "2025-03-15", ratio: 10 }];
    const knowing = { ...purchase, snapshot: { ...base, prices: { ...base.prices, splits } } };
    const now = later();
    expect(kinds({ ...now, prices: { ...now.prices, splits } }, { purchases: [knowing] })).toEqual([]);
  });
});

describe("a move", () => {
  // Closes that alternate by 2%: three deviations are about 6% in a day, and 12.7% in four.
  const lively = Array.from({ length: 80 }, (_, index) => (index % 2 ? 100 : 102));
  const after = (closes) => later([], { prices: historyOf(barsOf([...lively, ...closes], "2025-03-18")) });

  test("is unusual against the listing's own days", () => {
    expect(kinds(after([100, 105, 105, 105]))).toEqual([]);
    expect(check(after([100, 92, 96, 99]))[0].reason).toMatch(/^The price fell 8% on 2025-03-16/);
  });

  test("may be a slide of ordinary days", () => {
    expect(check(after([96.5, 93, 90, 87]))[0].reason).toMatch(/fell 13% in the 4 sessions to 2025-03-18/);
  });

  test("is never under 3%", () => {
    expect(kinds(later([102, 102, 102, 102]))).toEqual([]);
  });
});

describe("results", () => {
  const period = (periodEnd) => ({ statements: [{ ...base.statements[0], periodEnd }] });
  const next = (nextResults) => ({ calendar: { source: "desk", nextResults } });

  test("are a later period, and not another vendor's date for the same one", () => {
    const then = lastSaw(period("2024-09-28"));
    expect(kinds(later(flat(4), period("2024-12-31")), then)).toEqual(["results"]);
    expect(kinds(later(flat(4), period("2024-09-30")), then)).toEqual([]);
    expect(kinds(later(flat(4), { statements: [] }), then)).toEqual([]);
  });

  test("are not old figures from a source that is back after an outage", () => {
    const metrics = [{ source: "desk", periodEnd: "2024-12-31", totals: {} }];
    const yearly = period("2024-03-31");
    expect(kinds(later(flat(4), { ...yearly, metrics }), lastSaw({ ...yearly, metrics: [] }))).toEqual([]);
    const blind = lastSaw({ statements: [], metrics: [] });
    expect(kinds(later(flat(4), period("2024-12-31")), blind)).toEqual([]);
    expect(kinds(later(flat(4), period("2025-03-16")), blind)).toEqual(["results"]);
  });

  test("are also the passing of their announced day, unless it was put off", () => {
    const then = lastSaw(next("2025-03-18"));
    expect(kinds(later(flat(4), next("2025-06-17")), then)).toEqual(["results"]);
    expect(kinds(later(flat(4), next("2025-03-25")), then)).toEqual([]);
  });
});

describe("the press", () => {
  const headlines = (...titles) => ({
    headlines: titles.map((title) => ({ source: "desk", date: "2025-03-15", title })),
  });

  test("a headline needs a whole word or phrase, in any case", () => {
    const now = later(
      flat(4),
      headlines("Kestrel gives a Profit-Warning", "Kestrel forbids cash", "ケストレルが買収を発表"),
    );
    expect(kinds(now)).toEqual([]);
    expect(kinds(now, { match: ["bid"] })).toEqual([]);
    expect(kinds(now, { match: ["profit warning", "買収"] })).toEqual(["headline", "headline"]);
  });

  test("what the last analysis saw is no event, nor is an old story that turns up late", () => {
    const now = later(flat(4), headlines("Kestrel bid"));
    expect(kinds(now, { match: ["bid"], ...lastSaw(headlines("KESTREL: bid")) })).toEqual([]);
    now.headlines[0].date = "2025-03-01";
    expect(kinds(now, { match: ["bid"] })).toEqual([]);
  });

  test("a filing made later on the day of the analysis is an event", () => {
    const filing = (form) => ({ source: "sec", date: "2025-03-15", form });
    const now = later(flat(4), { filings: [filing("8-K"), filing("10-Q")] });
    expect(check(now, lastSaw({ filings: [filing("10-Q")] }))).toMatchObject([
      { reason: "Filed on 2025-03-15: 8-K." },
    ]);
  });
});

test("the horizon ends on its day, and a purchase's does so whatever followed it", () => {
  expect(kinds({ ...base, asOf: "2025-06-12" })).toEqual([]);
  expect(kinds({ ...base, asOf: "2025-06-13" })).toEqual(["horizon"]);
  expect(kinds({ ...base, asOf: "2025-06-13" }, { purchases, ...lastSaw({ asOf: "2025-05-01" }) })).toEqual([
    "horizon",
  ]);
  expect(kinds({ ...base, asOf: "2025-06-20" }, { purchases, ...lastSaw({ asOf: "2025-06-13" }) })).toEqual(
    [],
  );
});
