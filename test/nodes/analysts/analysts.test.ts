import { describe, expect, it } from "vitest";
import { addDays } from "../../../src/domain/dates.js";
import { analystReportSchema } from "../../../src/domain/reports.js";
import { defineAnalyst } from "../../../src/graph/analysts.js";
import { ADDED_ANALYSTS } from "../../../src/nodes/analysts/index.js";
import { aSnapshot } from "../../support/snapshot.js";

const source = "vendor";
const asOf = "2025-03-14";
const bar = { date: asOf, open: 100, high: 100, low: 100, close: 100, volume: 1 };
const prices = { source, currency: "GBP", quotedIn: "GBp", kind: "share", bars: [bar], splits: [] };
const base = aSnapshot({ asOf, prices, index: undefined });
const fact = (value) => ({ label: "", value, unit: "number", asOf, source });

/** Seats an analyst, and checks what every report of a twin must satisfy. */
async function seat(name, overrides, known = {}) {
  const analyst = ADDED_ANALYSTS.find((one) => one.name === name);
  const { facts, gaps } = await analyst.facts({ snapshot: { ...base, ...overrides }, facts: known });
  const report = analystReportSchema.parse(analyst.rules(facts));
  for (const { text, evidence } of report.findings) {
    expect(text).not.toMatch(/undefined|NaN/);
    expect(evidence.length).toBeGreaterThan(0);
    expect(Object.keys(facts)).toEqual(expect.arrayContaining(evidence));
  }
  const values = Object.fromEntries(
    Object.entries(facts).map(([id, { value }]) => [id.replace(`${name}.`, ""), value]),
  );
  return { values, gaps, signal: report.signal, prose: report.findings.map((claim) => claim.text) };
}

describe("defineAnalyst", () => {
  const facts = () => ({});

  it.each(["market", "bull", "peers", "all", "constructor", "my analyst", "Esg", "a.b", "../x", ""])(
    "refuses the name %j",
    (name) => {
      expect(() => defineAnalyst({ name, facts })).toThrow(expect.objectContaining({ code: "BAD_OPTION" }));
    },
  );

  it("names what is missing, and accepts a sound analyst", () => {
    expect(() => defineAnalyst({ name: "esg" })).toThrow(/"facts"/);
    expect(defineAnalyst({ name: "supplyChain", facts }).name).toBe("supplyChain");
  });
});

it.each(["macro", "options", "insiders", "shortInterest"])(
  "%s gives a gap and no facts without data",
  async (name) => {
    const { values, gaps, signal } = await seat(name, {});
    expect([values, signal]).toEqual([{}, "none"]);
    expect(gaps.map((gap) => gap.topic)).toEqual([name]);
  },
);

describe("the macro analyst", () => {
  /** 250 days at one level, but for the last. */
  const series = (before, now, end = asOf) => ({
    symbol: "X",
    source,
    closes: Array.from({ length: 250 }, (_, day) => ({
      date: addDays(end, day - 249),
      close: day < 249 ? before : now,
    })),
  });

  it("is bearish on a falling index, stress and rising yields", async () => {
    const macro = { volatility: series(15, 32), rate: series(0.04, 0.048), currency: series(1.25, 1.2) };
    const { values, signal, prose, gaps } = await seat("macro", { index: series(100, 90), macro });
    expect(values).toMatchObject({
      indexReturn3m: -0.1,
      volatilityRank: 0.996,
      rateChange3m: 0.008,
      currencyChange3m: -0.04,
    });
    expect(values.indexVsSma200).toBeCloseTo(90 / 99.95 - 1);
    expect(prose[0]).toBe(
      "The local index is 9.95% below its 200-day average and has lost 10% in three months, so the market is a headwind.",
    );
    expect([signal, gaps]).toEqual(["bearish", []]);
  });

  it("is bullish on a rising index in a calm market", async () => {
    expect(
      (await seat("macro", { index: series(100, 110), macro: { volatility: series(15, 13) } })).signal,
    ).toBe("bullish");
  });

  it("leaves out a series that has stopped", async () => {
    const { values, gaps } = await seat("macro", { index: series(100, 110, "2025-01-31") });
    expect(values).toEqual({});
    expect(gaps[0].reason).toContain("local index");
  });
});

describe("the options analyst", () => {
  const contract = (strike, impliedVolatility, openInterest = 0) => ({
    strike,
    impliedVolatility,
    openInterest,
  });
  const expiry = addDays(asOf, 73);

  it("is bearish when puts are both many and dear", async () => {
    const calls = [contract(100, 0.3, 100), contract(105, 0.28, 100)];
    const puts = [contract(95, 0.38, 200), contract(100, 0.34, 100)];
    const { values, signal } = await seat(
      "options",
      { options: { source, expiry, calls, puts } },
      { "market.volatility": fact(0.2) },
    );
    expect(values).toEqual({
      expiry,
      impliedVolatility: 0.32,
      impliedToRealised: 1.6,
      impliedMove: expect.closeTo(0.1431, 4),
      putCallOpenInterest: 1.5,
      skew: 0.1,
    });
    expect(signal).toBe("bearish");
  });

  it("does not read placeholders, far strikes or a handful of contracts", async () => {
    const options = {
      source,
      expiry,
      calls: [contract(100, 0.00001, 3), contract(150, 0.9)],
      puts: [contract(100, 0.12500875, 9), contract(96, 0.2500075)],
    };
    const { values, gaps } = await seat("options", { options });
    expect(values).toEqual({});
    expect(gaps).toHaveLength(1);
  });
});

describe("the insiders analyst", () => {
  const trade = (name, side, more = {}) => ({
    source,
    date: "2025-03-01",
    name,
    side,
    shares: 1000,
    value: 90_000,
    ...more,
  });

  it("is bullish when several people buy, and counts only what had been filed", async () => {
    const insiderTrades = [
      trade("Ann", "buy"),
      trade("Ann", "buy"),
      trade("Bo", "buy"),
      trade("Cy", "sell", { filedOn: "2025-03-15" }),
      trade("Di", "sell", { date: "2024-06-01" }),
    ];
    const { values, signal, prose } = await seat("insiders", { insiderTrades });
    expect(values).toMatchObject({
      buyers: 2,
      sellers: 0,
      bought: 270_000,
      trade1: "Ann bought 1,000 shares for GBP 90,000",
    });
    expect(prose[0]).toContain("2 insiders bought shares worth GBP 270,000");
    expect(signal).toBe("bullish");
  });

  it("is bearish on selling only when it is broad and large", async () => {
    const insiderTrades = ["Ann", "Bo", "Cy"].map((name) => trade(name, "sell"));
    const among = async (shares) =>
      (await seat("insiders", { insiderTrades }, { "fundamentals.shares": fact(shares) })).signal;
    expect([await among(300_000), await among(30_000_000)]).toEqual(["bearish", "neutral"]);
  });

  it("gives no total when a trade has no price", async () => {
    const insiderTrades = [trade("Ann", "sell"), trade("Bo", "sell", { value: undefined })];
    expect((await seat("insiders", { insiderTrades })).values.sold).toBeUndefined();
  });
});

describe("the short interest analyst", () => {
  const report = (more) => ({
    shortInterest: { source, date: "2025-02-28", shares: 1200, sharesMonthBefore: 1000, ...more },
  });

  it("is bearish on a large, growing position", async () => {
    const { values, signal, prose } = await seat(
      "shortInterest",
      report({ shareOfFloat: 0.07, daysToCover: 9 }),
    );
    expect(values).toEqual({ shares: 1200, shareOfFloat: 0.07, daysToCover: 9, change: 0.2 });
    expect(prose[1]).toBe("The short position grew by 20% in a month.");
    expect(signal).toBe("bearish");
  });

  it("finds no reason to buy in light shorting", async () => {
    expect((await seat("shortInterest", report({ shareOfFloat: 0.002, shares: 100 }))).signal).toBe(
      "neutral",
    );
  });

  it("withholds an old report", async () => {
    expect((await seat("shortInterest", report({ date: "2024-11-30" }))).values).toEqual({});
  });
});
