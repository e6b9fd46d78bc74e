import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { decisionSchema } from "../../../src/domain/decision.js";
import { barsOf, listing, rate, series } from "../market/bars.js";
import { desk, FREE, held, manager, steady } from "./desk.js";

const between = (min, max) =>
  fc.integer({ min: 0, max: 1000 }).map((step) => min + ((max - min) * step) / 1000);
const mostly = (usual, odd) => fc.oneof({ arbitrary: usual, weight: 7 }, { arbitrary: odd, weight: 1 });
const either = (...values) => fc.constantFrom(...values);
const anyNumber = (max) =>
  mostly(
    between(0, max),
    fc.oneof(fc.double(), either(NaN, Infinity, -Infinity, -1, 1e308, undefined, "12")),
  );
const anyOf = (...values) => mostly(either(...values), either("", "constructor", undefined));
const size = fc.record({ sizePercent: anyNumber(30) });

const replies = fc.record({
  consultant: fc.record({ agrees: mostly(either(true), either(false)) }),
  trader: mostly(
    fc.record({
      orderType: anyOf("limit", "market"),
      entry: anyOf("close", "pullback", "support"),
      timing: anyOf("now"),
      stopAtrs: anyNumber(12),
      rewardToRisk: anyNumber(5),
    }),
    either(null),
  ),
  risky: size,
  neutral: size,
  safe: mostly(size, either(null)),
  portfolioManager: fc.record({
    action: anyOf("BUY", "BUY", "BUY", "BUY", "SELL", "HOLD"),
    conviction: anyOf("high", "high", "medium", "low"),
    sizePercent: anyNumber(40),
    authorised: mostly(either(true), either(false, "true")),
  }),
});

const worlds = fc.record({
  venue: either(
    { symbol: "ACME", currency: "USD", usd: 1, lot: 1, tax: 0 },
    { symbol: "ACME.L", currency: "GBP", quotedIn: "GBp", usd: 1.3, lot: 1, tax: 0.005 },
    { symbol: "7203.T", currency: "JPY", usd: 0.007, lot: 100, tax: 0 },
    { symbol: "0700.HK", currency: "HKD", usd: 0.128, lot: 1, tax: 0.001 },
  ),
  price: fc.oneof(between(0.05, 20), between(20, 4000)),
  swing: between(0.001, 0.04),
  volume: either(300, 20_000, 1e7, 1e7),
  euro: between(0.8, 1.4),
  own: fc.oneof(either(0), between(0, 15_000)),
  sameSector: between(1, 30_000),
  sameCountry: between(1, 50_000),
  cash: mostly(between(0, 100_000), between(-5000, 3000)),
  committedCash: fc.oneof(either(0), between(0, 20_000)),
  horizonDays: fc.oneof(either(90), fc.integer({ min: 1, max: 1825 })),
  barred: mostly(either(undefined), either("thesis", "flag")),
  sizing: fc.record({
    maxPosition: between(0, 0.4),
    maxLossAtStop: between(0, 0.05),
    maxTurnoverShare: between(0, 0.2),
    maxSector: between(0.1, 0.8),
    maxCountry: between(0.3, 1),
    fullSizeVolatility: between(0.2, 1),
    risky: between(0.05, 0.5).map((max) => ({ min: 0.05, max })),
  }),
  costs: fc.record({
    commission: between(0, 0.02),
    slippage: between(0, 0.01),
    assumedSpread: between(0, 0.03),
  }),
});

/** An account in euros. `scale` restates the listing in a currency worth 1 / scale as much. */
function setUp(world, scale = 1) {
  const { venue, price, swing, volume, euro, own, cash, committedCash, horizonDays, sizing, costs, barred } =
    world;
  const closes = series(81, (at) => scale * price * (1 + (at % 2) * swing));
  const snapshot = listing(barsOf(closes, { reach: scale * price * swing * 0.37, volume }), {
    symbol: venue.symbol,
    prices: {
      currency: venue.currency,
      quotedIn: scale === 1 ? (venue.quotedIn ?? venue.currency) : venue.currency,
    },
    profile: { sector: "Energy", country: "Norway" },
    rates: { EUR: rate(euro), [venue.currency]: rate(venue.usd / scale) },
    holdings: [
      held("OIL", 1, { currency: "EUR", sector: "Energy", country: "Spain" }),
      held("FISH", 1, { currency: "EUR", sector: "Food", country: "Norway" }),
    ],
  });
  const heldShares = Math.floor((own * euro) / (price * venue.usd));
  const holdings = [
    { ticker: "OIL", shares: world.sameSector },
    { ticker: "FISH", shares: world.sameCountry },
    ...(heldShares ? [{ ticker: venue.symbol, shares: heldShares }] : []),
  ];
  const terms = {
    currency: "EUR",
    portfolio: { holdings, cash: { USD: cash } },
    committedCash,
    horizonDays,
    policy: { sizing, costs },
  };
  const critical = {
    id: "debt",
    label: "Heavy debt",
    severity: "critical",
    value: null,
    detail: "Debt is high.",
    evidence: [],
  };
  const over = {
    thesis: { thesis: { name: "open", passed: false, criteria: [] } },
    flag: { validation: { route: "debate", flags: [critical], checks: [] } },
  }[barred];
  return { heldShares, ...desk(snapshot, terms, over) };
}

const atMost = (value, limit) => expect(value).toBeLessThanOrEqual(limit + 1e-5);

function checkPurchase(world, said, { order, conviction }, heldShares) {
  const { venue, price, sizing, costs } = world;
  const fx = venue.usd / world.euro;
  const [own, cash] = [heldShares * price * fx, world.cash / world.euro];
  const capital = own + world.sameSector + world.sameCountry + cash;
  const fee = costs.commission + costs.slippage + costs.assumedSpread / 2;
  const value = order.shares * order.entry * fx;
  const paid = value * (1 + fee + venue.tax);
  const loss = paid - order.shares * order.stop * fx * (1 - fee);

  expect([said.action, said.authorised, world.barred]).toEqual(["BUY", true, undefined]);
  expect(order.shares > 0 && order.shares % venue.lot === 0).toBe(true);
  expect(0 < order.stop && order.stop < order.entry && order.entry < order.target).toBe(true);
  atMost(value, (capital * said.sizePercent) / 100);
  atMost(value, capital * { high: sizing.risky.max, medium: 0.08, low: 0.05 }[conviction]);
  atMost(value + own, capital * sizing.maxPosition);
  atMost(value + own + world.sameSector, capital * sizing.maxSector);
  atMost(value + own + world.sameCountry, capital * sizing.maxCountry);
  atMost(value, sizing.maxTurnoverShare * price * (1 + world.swing / 2) * world.volume * fx);
  atMost(paid, cash - world.committedCash);
  atMost(loss, capital * sizing.maxLossAtStop);
  expect(order.lossAtStop).toBeCloseTo(loss, 4);
  expect(order.costs).toBeCloseTo(paid - value, 4);
  expect(order.allocation).toBeCloseTo(value / capital, 8);
}

describe("the guard", () => {
  it("lets no order break the policy, whatever the replies, portfolio and policy", () => {
    const bounds = new Set();
    const holds = fc.property(worlds, replies, (world, said) => {
      const { decide, dossier, heldShares } = setUp(world);
      const decision = decisionSchema.parse(decide(said));
      const { action, order, blockedBy, overrides, wouldChange } = decision;
      const proposal = said.portfolioManager;
      bounds.add(order?.limitedBy);

      expect(order?.side).toBe({ BUY: "buy", SELL: heldShares ? "sell" : undefined }[action]);
      if (action === "BUY") checkPurchase(world, proposal, decision, heldShares);
      if (action === "SELL") expect(proposal.action).toBe("SELL");
      if (order?.side === "sell") expect(order.shares > 0 && order.shares <= heldShares).toBe(true);
      if (proposal.action === "BUY") expect(blockedBy.length > 0).toBe(action === "HOLD");
      expect(overrides.some(({ field }) => field === "action")).toBe(action !== proposal.action);
      expect([1, 2, 3]).toContain(wouldChange.length);
      for (const id of wouldChange.flatMap(({ evidence }) => evidence))
        expect(dossier.facts[id]).toBeDefined();
      expect(JSON.stringify(decision)).not.toMatch(/NaN|undefined|Infinity|∞/);
    });
    fc.assert(holds, { seed: 7, numRuns: 2000 });
    // A limit that never bound would not have been tested.
    const limits = [
      "manager",
      "conviction",
      "volatility",
      "position",
      "sector",
      "country",
      "turnover",
      "cash",
      "lossAtStop",
      "holding",
    ];
    expect([...bounds]).toEqual(expect.arrayContaining(limits));
  }, 60_000);

  it("decides the same when prices are restated in minor units", () => {
    const venue = { symbol: "ACME.L", currency: "GBP", quotedIn: "GBp", usd: 1.3 };
    let orders = 0;
    const holds = fc.property(worlds, replies, (world, said) => {
      const [pounds, pence] = [1, 100].map((scale) => setUp({ ...world, venue }, scale).decide(said));
      const essence = ({ action, intent, order, blockedBy }) => [
        action,
        intent,
        order?.shares,
        order?.limitedBy,
        blockedBy.map(({ id }) => id),
      ];
      expect(essence(pence)).toEqual(essence(pounds));
      if (!pounds.order) return;
      orders++;
      for (const level of ["entry", "stop", "target"])
        expect(pence.order[level] / 100).toBeCloseTo(pounds.order[level] ?? 0, 6);
      expect(pence.order.costs).toBeCloseTo(pounds.order.costs, 5);
    });
    fc.assert(holds, { seed: 11, numRuns: 500 });
    expect(orders).toBeGreaterThan(50);
  }, 60_000);

  it("values 1,000 shares at 243.08 pence as GBP 2,430.80", () => {
    const snapshot = steady({
      symbol: "ACME.L",
      price: 2.4308,
      prices: { currency: "GBP", quotedIn: "GBp" },
    });
    const portfolio = { holdings: [{ ticker: "ACME.L", shares: 1000 }] };
    const { dossier, decide } = desk(snapshot, { currency: "GBP", portfolio, policy: { costs: FREE } });
    expect(dossier.account.capital).toBe(2430.8);
    expect(decide(manager({ action: "SELL", sizePercent: 0 })).order).toMatchObject({
      shares: 1000,
      entry: 2.43,
    });
  });
});
