import fc from "fast-check";
import { expect, test } from "vitest";
import { planRebalance } from "../../../src/portfolio/rebalance/plan.js";

const open = { maxPosition: 1, maxSector: 1, maxCountry: 1, minOrder: 0 };
const aBook = (terms) => ({ currency: "USD", positions: [], cash: 0, reserved: 0, ...terms });
const order = (side, symbol, shares, price, more = {}) => ({
  side,
  symbol,
  shares,
  price,
  boardLot: 1,
  costRate: 0,
  ...more,
});

test("a sale funds a purchase, less the costs of both", () => {
  const plan = planRebalance(
    aBook({ capital: 5000, positions: [{ symbol: "OLD", shares: 10, price: 100 }] }),
    [order("buy", "NEW", 50, 30, { costRate: 0.02 }), order("sell", "OLD", 10, 100, { costRate: 0.01 })],
    open,
  );
  // The sale leaves 990, which pays for 32 shares at 30.60 each.
  expect(plan.trades).toEqual([
    { symbol: "OLD", side: "sell", shares: 10, value: 1000, costs: 10 },
    { symbol: "NEW", side: "buy", shares: 32, value: 960, costs: 19.2, cutBy: "cash" },
  ]);
  expect([plan.after, plan.costs]).toEqual([{ cash: 10.8, invested: 960, total: 970.8 }, 29.2]);
});

test("purchases that each fit a sector's cap share it, best first", () => {
  const banks = ["A", "B", "C"].map((symbol) => order("buy", symbol, 21, 100, { sector: "Banks" }));
  const plan = planRebalance(aBook({ cash: 10_000 }), banks, { ...open, maxSector: 0.355 });
  expect(plan.trades.map(({ shares, cutBy }) => [shares, cutBy])).toEqual([
    [21, undefined],
    [14, "sector"],
  ]);
  expect(plan.leftOut).toEqual([
    { symbol: "C", side: "buy", reason: expect.stringMatching(/cap on Banks is 35\.5%.*USD 3,500/) },
  ]);
});

test("a change too small for its cost is left out and named, unless it closes a holding", () => {
  const positions = ["A", "B"].map((symbol) => ({ symbol, shares: 2.5, price: 10 }));
  const proposals = [order("sell", "A", 1, 10), order("sell", "B", 2.5, 10), order("buy", "C", 4, 10)];
  const plan = planRebalance(aBook({ positions, cash: 1000 }), proposals, { ...open, minOrder: 50 });
  expect(plan.trades.map(({ symbol, shares }) => [symbol, shares])).toEqual([["B", 2.5]]);
  expect(plan.leftOut.map(({ reason }) => reason)).toEqual([
    expect.stringContaining("USD 10, under the USD 50"),
    expect.stringContaining("USD 40"),
  ]);
});

test("a holding above its cap is named, and neither sold nor added to", () => {
  const book = aBook({ positions: [{ symbol: "A", shares: 40, price: 1 }], cash: 60 });
  const plan = planRebalance(book, [order("buy", "A", 5, 1)], { ...open, maxPosition: 0.15 });
  expect([plan.trades, plan.overCap]).toEqual([[], ["A is 40% of capital, above its cap of 15%."]]);
});

const between = (min, max, scale) => fc.integer({ min, max }).map((value) => value / scale);
const listing = fc.record({
  price: fc.oneof(between(1, 5_000_000, 9973), between(1, 999, 100_000)),
  held: fc.oneof(fc.constant(0), between(1, 500, 1), between(1, 5_000_000, 10_000)),
  sector: fc.constantFrom("Banks", "Energy", "Health", null),
  country: fc.constantFrom("Japan", "France", null),
  side: fc.constantFrom("buy", "buy", "sell", null),
  shares: between(1, 2000, 1),
  boardLot: fc.constantFrom(1, 1, 100, null),
  costRate: between(0, 300, 10_000),
});
const account = fc.record({
  currency: fc.constantFrom("USD", "JPY", "KWD"),
  cash: between(-2_000_000, 30_000_000, 97),
  reserved: fc.oneof(fc.constant(0), between(0, 1_000_000, 97)),
});
const caps = fc.record({
  maxPosition: between(1, 60, 100),
  maxSector: between(5, 100, 100),
  maxCountry: between(5, 100, 100),
  minOrder: between(0, 500, 1),
});

test("no rebalance overspends, passes a cap or sells what is not held, and every one adds up", () => {
  const met = new Set();
  const holds = (listings, terms, limits) => {
    const all = listings.map((one, index) => ({ ...one, symbol: `S${index}` }));
    const positions = all.filter(({ held }) => held).map((one) => ({ ...one, shares: one.held }));
    const plan = planRebalance(
      { ...terms, positions },
      all.filter(({ side }) => side),
      limits,
    );
    const unit = { USD: 100, JPY: 1, KWD: 1000 }[terms.currency];
    const minor = (amount) => Math.round(amount * unit) + 0;
    const total = (amounts) => amounts.reduce((sum, amount) => sum + minor(amount), 0);

    let cash = minor(terms.cash);
    for (const trade of plan.trades) {
      const asked = all.find(({ symbol }) => symbol === trade.symbol);
      const after = plan.positions.find(({ symbol }) => symbol === trade.symbol);
      met.add(trade.cutBy);
      expect(trade.shares > 0 && trade.shares <= asked.shares && trade.side === asked.side).toBe(true);
      expect(Math.abs(trade.value - trade.shares * asked.price) * unit).toBeLessThanOrEqual(1.001);
      expect(trade.costs).toBeGreaterThanOrEqual(trade.value * asked.costRate - 1e-6);
      expect(after.sharesAfter).toBeCloseTo(
        asked.held + (trade.side === "buy" ? trade.shares : -trade.shares),
        6,
      );
      cash += (trade.side === "buy" ? -1 : 1) * minor(trade.value) - minor(trade.costs);
      if (trade.side === "sell") {
        expect(trade.shares).toBeLessThanOrEqual(asked.held);
        continue;
      }
      expect(cash / unit).toBeGreaterThanOrEqual(terms.reserved - 1e-9);
      expect(trade.shares % (asked.boardLot ?? 1)).toBe(0);
      expect(trade.value).toBeGreaterThanOrEqual(limits.minOrder);
      for (const [field, max] of [
        ["symbol", limits.maxPosition],
        ["sector", limits.maxSector],
        ["country", limits.maxCountry],
      ]) {
        const alike = all
          .filter((one) => asked[field] && one[field] === asked[field])
          .map(({ symbol }) => symbol);
        const values = plan.positions
          .filter(({ symbol }) => alike.includes(symbol))
          .map((one) => one.valueAfter);
        expect(total(values)).toBeLessThanOrEqual(max * minor(plan.after.total));
      }
    }
    expect(minor(plan.after.cash)).toBe(cash);
    expect(cash + total(plan.positions.map((one) => one.valueAfter))).toBe(minor(plan.after.total));
    expect(minor(terms.cash) + total(plan.positions.map((one) => one.valueBefore))).toBe(
      minor(plan.before.total),
    );
    expect(minor(plan.before.total) - total(plan.trades.map((one) => one.costs))).toBe(
      minor(plan.after.total),
    );
    expect(plan.trades.length + plan.leftOut.length).toBe(all.filter(({ side }) => side).length);
  };
  fc.assert(fc.property(fc.array(listing, { maxLength: 12 }), account, caps, holds), {
    seed: 6,
    numRuns: 2000,
  });
  expect(met).toEqual(new Set([undefined, "cash", "position", "sector", "country", "holding"]));
}, 60_000);
