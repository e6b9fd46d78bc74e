import { expect, it } from "vitest";
import { historyOn } from "../../../src/domain/bars/history.js";
import { addDays } from "../../../src/domain/dates.js";
import { sessionsOf } from "../../../src/domain/simulation/market.js";
import { historyOf } from "../../support/sources.js";
import { Simulation } from "./simulation.js";

const day = (count: number) => addDays("2024-01-01", count);
const traded = (price, volume = 1000) => ({
  open: price,
  high: price + 1,
  low: price - 1,
  close: price,
  volume,
});
const locked = (price, volume = 10) => ({ open: price, high: price, low: price, close: price, volume });
const halted = (price) => locked(price, 0);

/** An account that orders ten shares on day 0, the day of the first row. */
function buying(rows, exits = {}, more = {}) {
  const bars = rows.map((row, at) => ({ date: day(at), ...row }));
  const sessions = sessionsOf(historyOn(historyOf(bars, more), day(99)).history, day(0));
  const listing = {
    symbol: "AAA",
    boardLot: 1,
    costs: { buy: 0, sell: 0 },
    bars: new Map(sessions.map((session) => [session.date, session])),
    rateOn: () => 1,
  };
  const days = bars.map(({ date }) => date);
  return new Simulation(2000, days, new Map([["AAA", listing]])).place([
    { symbol: "AAA", side: "buy", shares: 10, ...exits },
  ]);
}
const fills = (simulation) =>
  simulation.advance().trades.map(({ date, cause, price }) => [date, cause, price]);
const start = [traded(100), traded(100)];

it("buys neither on a day with no volume nor into a locked limit-up", () => {
  expect(fills(buying([traded(100), halted(100), locked(105), traded(107)]))).toEqual([
    [day(3), "order", 107],
  ]);
});

it("sells at a stop that a locked limit-down passed only once there are buyers", () => {
  const rows = [...start, locked(95), locked(90.25), traded(98)];
  expect(fills(buying(rows, { stop: 96 }))[1]).toEqual([day(4), "stop", 98]);
});

it("may buy into a limit-down and sell into a limit-up", () => {
  expect(fills(buying([traded(100), locked(95), locked(99.75)], { target: 99 }))).toEqual([
    [day(1), "order", 95],
    [day(2), "target", 99.75],
  ]);
});

it("keeps a horizon, and a sale, waiting through a halt that outlasts the next orders", () => {
  const rows = [...start, ...Array(7).fill(halted(100)), traded(97)];
  expect(fills(buying(rows, { until: day(3) }))[1]).toEqual([day(9), "horizon", 97]);
  const selling = buying(rows)
    .advance(day(1))
    .place([{ symbol: "AAA", side: "sell", shares: 10 }]);
  expect(fills(selling.advance(day(5)).place([]))[1]).toEqual([day(9), "order", 97]);
});

it("buys whole shares after a split that comes before the fill", () => {
  const splits = [{ date: day(1), ratio: 1.25 }];
  expect(buying([traded(80), traded(80)], {}, { splits }).advance().trades).toMatchObject([{ shares: 12 }]);
});

it("trades an index, which has no volume", () => {
  expect(fills(buying([traded(100), halted(100)], {}, { kind: "index" }))).toEqual([[day(1), "order", 100]]);
});

it("neither stops out nor loses on a special dividend", () => {
  const dividends = [{ date: day(2), amount: 20 }];
  const { trades, equity } = buying([...start, traded(80)], { stop: 90 }, { dividends }).advance();
  expect([trades.length, equity.at(-1)]).toEqual([1, 2000]);
});

it("pays dividends in cash, on the shares held the night before and at the basis of their day", () => {
  // The source gives prices and dividends on the basis after the split of day 4.
  const rows = [50, 50, 49, 39, 39].map((price) => traded(price));
  const dividends = [1, 2, 3].map((at) => ({ date: day(at), amount: at === 3 ? 10 : 1 }));
  const { account } = buying(
    rows,
    { stop: 90 },
    { dividends, splits: [{ date: day(4), ratio: 2 }] },
  ).advance();
  expect(account.cash).toBeCloseTo(2000 - 10 * 100 + 10 * 2 + 10 * 20, 2);
  expect(account.lots).toMatchObject([{ shares: 20, stop: expect.closeTo((45 * 39) / 49, 6) }]);
});
