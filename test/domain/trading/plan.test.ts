import { describe, expect, it } from "vitest";
import { roundToLots, roundToTick } from "../../../src/domain/account/ticks.js";
import { consensusOf } from "../../../src/domain/panel/consensus.js";
import { policySchema } from "../../../src/domain/policy/policy.js";
import { planTrade, stopRange } from "../../../src/domain/trading/plan.js";
import { proposedSizes } from "../../../src/domain/trading/sizes.js";
import { barsOf, listing, series } from "../market/bars.js";
import { council, desk, FREE, steady, TRADER } from "./desk.js";

const plan = (choices, { dossier, mandate } = desk()) =>
  planTrade(dossier, mandate, { ...TRADER, ...choices });

describe("ticks and lots", () => {
  it.each([
    ["AAPL", "USD", 187.236, 187.23, 187.24],
    ["PENNY", "USD", 0.51234, 0.5123, 0.5124],
    ["AAPL", "USD", 1.15, 1.15, 1.15],
    ["7203.T", "JPY", 2999.5, 2999, 3000],
    ["7203.T", "JPY", 3001, 3000, 3005],
    ["0700.HK", "HKD", 456.7, 456.6, 456.8],
    ["005930.KS", "KRW", 71_234, 71_200, 71_300],
    ["TCS.NS", "INR", 3435.67, 3435.6, 3435.7],
    ["TSCO.L", "GBp", 3.4567, 3.45, 3.46],
    ["SAP.DE", "EUR", 123.45, 123.4, 123.6],
    ["NPN.JO", "ZAc", 41.2345, 41.23, 41.24],
  ])("%s in %s: %d lies between %d and %d", (symbol, quotedIn, price, down, up) => {
    expect(["down", "up"].map((way) => roundToTick(price, { symbol, quotedIn }, way))).toEqual([down, up]);
  });

  it("rounds shares down, and loses no lot to binary fractions", () => {
    expect([
      roundToLots(299, 100),
      roundToLots(0.3 / 0.1, 1),
      roundToLots(7.9, null),
      roundToLots(NaN, 1),
    ]).toEqual([200, 3, 7, 0]);
  });
});

describe("the plan", () => {
  it("scales stops by the square root of the horizon", () => {
    const ranges = [90, 360, 30].map((days) => stopRange(policySchema.parse({}), days));
    expect(ranges).toEqual([
      { min: 4, max: 8 },
      { min: 8, max: 16 },
      { min: 2.3, max: 4.6 },
    ]);
  });

  it("turns the trader's choices into prices", () => {
    expect(plan({ entry: "pullback" })).toEqual({
      type: "limit",
      timing: "now",
      entry: 98,
      stop: 88,
      target: 118,
    });
  });

  it("holds choices to the policy", () => {
    expect(plan({ stopAtrs: 0.1, rewardToRisk: 99 })).toMatchObject({ stop: 92, target: 124 });
    expect(plan({ stopAtrs: Infinity, rewardToRisk: NaN })).toMatchObject({ stop: 84, target: 116 });
  });

  it("enters at the close on a market order, and when support is too far to be a level", () => {
    expect(plan({ orderType: "market", entry: "pullback" }).entry).toBe(100);
    const climber = desk(
      listing(
        barsOf(
          series(100, (at) => 101 + at),
          { reach: 1 },
        ),
      ),
    );
    expect(plan({ entry: "support" }, climber).entry).toBe(200);
  });

  it("falls back to the nearest stop, and has none when that too is below zero", () => {
    const ranging = (reach) =>
      desk(
        listing(
          barsOf(
            series(30, () => 100),
            { reach },
          ),
        ),
      );
    expect(plan({ stopAtrs: 8 }, ranging(10)).stop).toBe(20);
    expect(plan({}, ranging(13))).toBeNull();
    expect(plan({}, ranging(0))).toBeNull();
  });
});

describe("the risk seats' sizes", () => {
  it("are the latest, within each seat's range, with the loss at a stop 10% down", () => {
    const { dossier, mandate } = desk(steady(), { policy: { costs: FREE } });
    const turns = [...council({ risky: { sizePercent: 90 }, safe: { sizePercent: NaN } })];
    turns.push({ seat: "neutral", role: "risk", round: 2, report: { sizePercent: 7 } });
    expect(proposedSizes(dossier, mandate, turns)).toEqual([
      { seat: "risky", size: 0.15, lossAtStop: 1500 },
      { seat: "safe", size: 0.02, lossAtStop: 200 },
      { seat: "neutral", size: 0.07, lossAtStop: 700 },
    ]);
  });
});

describe("the consensus", () => {
  it.each([
    [{ a: "bullish", b: "bullish", c: "none" }, undefined, 1, 0],
    [{ a: "bullish", b: "neutral", c: "bearish" }, undefined, 0, 1],
    [{ a: "bullish", b: "bearish" }, { a: 3 }, 0.5, 0.5119],
    [{ a: "none" }, undefined, null, null],
  ])("of %j weighted by %j", (signals, weights, consensus, disagreement) => {
    expect(consensusOf(signals, weights)).toEqual({ consensus, disagreement });
  });
});
