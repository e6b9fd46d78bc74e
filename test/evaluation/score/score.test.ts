import { Command, MemorySaver } from "@langchain/langgraph";
import { describe, expect, it } from "vitest";
import { createCouncil, engineOf } from "../../../src/council.js";
import { outcomeKey } from "../../../src/domain/contracts/store.js";
import { addDays } from "../../../src/domain/dates.js";
import { forecastOf } from "../../../src/domain/outcomes/forecast.js";
import { scorecardSchema } from "../../../src/domain/outcomes/scorecard.js";
import { weightingOf } from "../../../src/domain/outcomes/weighting.js";
import { backtest } from "../../../src/evaluation/backtest/backtest.js";
import { score } from "../../../src/evaluation/score/score.js";
import { analystWeights, storedWeighting, weightingFor } from "../../../src/evaluation/score/weights.js";
import { aCouncil, aRecord } from "../../support/analysis.js";
import { copyOf, storeWith } from "../../support/records.js";
import { cli } from "../../support/replay.js";
import { scriptedCouncil } from "../../support/scripted-council.js";
import { barsOf, historyOf } from "../../support/sources.js";

const demo = await aRecord("KESTREL.L", { asOf: "2024-02-01", horizonDays: 30 });

/** A live 30-day decision, made on the evening of `day`, at 0.7% to buy and 0.2% to sell. */
function decided(
  symbol,
  action,
  { day = "2024-03-01", conviction = "medium", base = demo, ...changes } = {},
) {
  return copyOf(base, `${symbol}-${day}`, {
    symbol,
    origin: "live",
    asOf: day,
    createdAt: `${day}T20:00:00.000Z`,
    decision: { ...base.analysis.decision, action, conviction },
    facts: { "costs.purchase": 0.007, "costs.sale": 0.002 },
    ...changes,
  });
}

/** Each day of 2024 at the latest of these prices. */
function priced(steps: Record<string, number>, more = {}) {
  const days = Array.from({ length: 366 }, (_, at) => addDays("2024-01-01", at));
  const known = Object.entries(steps);
  const closes = days.map((day) => (known.findLast(([from]) => from <= day) ?? known[0])[1]);
  return historyOf(barsOf(closes, "2024-12-31"), { currency: "GBP", quotedIn: "GBP", ...more });
}

const PRICES = {
  "^FTSE": priced({ "2024-03-01": 7900, "2024-03-02": 8000, "2024-04-01": 8160, "2024-04-02": 8500 }),
  "AAA.L": priced({ "2024-03-01": 100, "2024-03-02": 110, "2024-04-01": 121, "2024-04-02": 130 }),
  "BBB.L": priced({ "2024-03-02": 50, "2024-04-01": 45 }),
  "CCC.L": priced({ "2024-03-02": 200, "2024-04-01": 205 }),
  "DDD.L": priced({ "2024-03-02": 80, "2024-04-01": 76 }),
};

async function desk(records, prices = PRICES, store = undefined) {
  const asked = [];
  const source = {
    name: "desk",
    async prices({ symbol }) {
      asked.push(symbol);
      if (prices[symbol] instanceof Error) throw prices[symbol];
      return prices[symbol];
    },
  };
  const kept = store ?? (await storeWith(records));
  return { council: createCouncil({ store: kept, sources: [source], env: {} }), store: kept, asked };
}

const cached = async (store, id) => JSON.parse((await store.cache.get(outcomeKey(id))) ?? "null");
const cents = (fraction) => Math.round(fraction * 10_000 * 100) / 100;

const storedWeights = async (store, lineUp) => (await storedWeighting(store, lineUp)).weights;

describe("score", () => {
  const records = [
    decided("AAA.L", "BUY", { conviction: "high" }),
    decided("BBB.L", "SELL"),
    decided("CCC.L", "BUY"),
    decided("DDD.L", "HOLD"),
    decided("AAA.L", "BUY", { day: "2024-03-10" }),
  ];

  it("agrees to the cent with a ledger of GBP 10,000 a call", async () => {
    // All enter on 2 March and leave on 1 April. The index makes 2%, which is 200.
    const ledger = {
      "AAA.L": 11_000 - 10_000 - 70 - 22 - 200,
      "BBB.L": 10_000 - 9_000 - 20 - 63 + 200,
      "CCC.L": 10_250 - 10_000 - 70 - 20.5 - 200,
    };
    const scorecard = await score((await desk(records)).council);
    const results = scorecard.decisions
      .slice(0, 3)
      .map(({ symbol, action, outcome }) => [symbol, cents(outcome.net[action])]);
    expect(Object.fromEntries(results)).toEqual(ledger);

    const [{ council }] = scorecard.groups;
    expect(council).toMatchObject({
      mix: { BUY: 3, HOLD: 1, SELL: 1 },
      cases: 3,
      hits: 2,
      hitRate: {
        value: 2 / 3,
        interval: { low: expect.closeTo(0.2077, 4), high: expect.closeTo(0.9385, 4) },
      },
      baseline: { hitRate: 1 / 3 },
      tooSmall: true,
      // From SELL to a high BUY, the four excess returns are −12%, −7%, 0.5% and 8%: in the same order.
      rankCorrelation: { value: expect.closeTo(1, 12), interval: null },
    });
    expect(cents(council.meanExcess.value)).toBe(594.83);
    expect(
      council.byConviction.map(({ cases, meanExcess }) => [cases, meanExcess && cents(meanExcess.value)]),
    ).toEqual([
      [1, 708],
      [2, 538.25],
      [0, null],
    ]);
    expect(scorecardSchema.parse(JSON.parse(JSON.stringify(scorecard)))).toEqual(scorecard);
  });

  it("reads each history once, and only the listing that is asked about", async () => {
    const [all, one] = [await desk(records), await desk(records)];
    await score(all.council);
    expect(all.asked.sort()).toEqual(Object.keys(PRICES).sort());
    expect(await score(one.council, { ticker: "aaa.l" })).toMatchObject({
      symbol: "AAA.L",
      counts: { mature: 2 },
    });
    expect(one.asked).toEqual(["AAA.L", "^FTSE"]);
  });

  it.each([
    ["applied", { "2024-03-02": 11, "2024-04-01": 12.1 }],
    ["reported and left unapplied", { "2024-03-02": 110, "2024-03-15": 11, "2024-04-01": 12.1 }],
  ])("is not moved by a split that the source has %s", async (_, steps) => {
    const prices = { ...PRICES, "AAA.L": priced(steps, { splits: [{ date: "2024-03-15", ratio: 10 }] }) };
    const { decisions } = await score((await desk([records[0]], prices)).council);
    expect(cents(decisions[0].outcome.net.BUY)).toBe(708);
  });

  it("leaves outcomes for recall, and works them out again rather than read them back", async () => {
    const { council, store } = await desk([records[0]]);
    await store.cache.set(
      outcomeKey("AAA.L-2024-03-01"),
      '{"maturedOn":"2024-03-05","return":9,"excessReturn":9}',
    );
    expect((await score(council)).decisions[0].outcome.return).toBeCloseTo(0.1, 12);
    expect(await cached(store, "AAA.L-2024-03-01")).toEqual({
      maturedOn: "2024-04-01",
      return: expect.closeTo(0.1, 12),
      excessReturn: expect.closeTo(0.08, 12),
    });
  });

  it("leaves the listing's own move when it has no index, but nothing in an outage", async () => {
    const { council, store } = await desk([records[0]], { ...PRICES, "^FTSE": undefined });
    expect((await score(council)).decisions[0].outcome.cause).toBe("noBenchmark");
    expect(await cached(store, "AAA.L-2024-03-01")).toMatchObject({ excessReturn: null });

    await score((await desk([], PRICES, store)).council);
    const down = await score((await desk([], { ...PRICES, "^FTSE": new Error("down") }, store)).council);
    expect(down.decisions[0].outcome.cause).toBe("unavailable");
    expect((await cached(store, "AAA.L-2024-03-01")).excessReturn).toBeCloseTo(0.08, 12);
  });

  it("says that a delisting biases the rest", async () => {
    const scorecard = await score((await desk([records[0], decided("GONE.L", "BUY")])).council);
    expect(scorecard.counts).toEqual({ mature: 1, inProgress: 0, notEvaluable: 1 });
    expect(scorecard.warnings).toEqual([expect.stringMatching(/^1 of 2 decisions .* biased/)]);
  });

  it("asks for no price of a fictional company", async () => {
    const { council, asked } = await desk([demo]);
    expect(await score(council)).toMatchObject({
      groups: [],
      decisions: [{ group: null, outcome: { cause: "demo" } }],
    });
    expect(asked).toEqual([]);
  });

  it("does not credit a model with what its twin said for it", async () => {
    const runs = [];
    for (const failing of ["nobody", "market"]) {
      const store = await storeWith();
      const { council } = scriptedCouncil({ store }, ({ seat }) =>
        seat === failing ? "cannot say" : undefined,
      );
      runs.push(
        await store.get((await council.analyze("KESTREL.L", { asOf: "2024-02-01", horizonDays: 30 })).id),
      );
    }
    const both = [decided("AAA.L", "BUY", { base: runs[0] }), decided("BBB.L", "BUY", { base: runs[1] })];
    const { groups } = await score((await desk(both)).council);
    const seat = (name) => groups[0].seats.find((one) => one.seat === name);
    expect(groups).toMatchObject([{ degraded: 1, council: { rankedCases: 1 }, twins: { rankedCases: 2 } }]);
    expect(seat("market")).toMatchObject({ record: { rankedCases: 1 }, twin: { rankedCases: 2 } });
    expect(seat("fundamentals").record.rankedCases).toBe(2);
    expect(seat("bull")).toMatchObject({ record: { rankedCases: 2, hitRate: null }, twin: null });
  });

  it("refuses a council with no store, a bad option, and a stopped run", async () => {
    const { council } = await desk(records);
    await expect(score(createCouncil({ env: {} }))).rejects.toThrow(/no store/);
    await expect(score(council, { symbol: "AAA.L" })).rejects.toMatchObject({ code: "BAD_OPTION" });
    await expect(score(council, { ticker: "../x" })).rejects.toMatchObject({ code: "BAD_TICKER" });
    await expect(score(council, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: "ABORTED" });
  });
});

describe("weights", () => {
  // Eight listings over five months. The market analyst is bullish on the four that keep rising.
  const months = [0, 1, 2, 3, 4].map((month) => addDays("2024-03-01", month * 30));
  const listings = [0, 1, 2, 3, 4, 5, 6, 7].map((at) => ({ symbol: `S${at}X.L`, pace: (at - 3.5) / 50 }));
  const prices = {
    "^FTSE": priced({ "2024-01-01": 8000 }),
    ...Object.fromEntries(
      listings.map(({ symbol, pace }) => [
        symbol,
        priced(
          Object.fromEntries(
            [0, 1, 2, 3, 4, 5].map((at) => [addDays("2024-03-02", at * 30), 100 * (1 + pace) ** at]),
          ),
        ),
      ]),
    ),
  };
  const records = months.flatMap((day) =>
    listings.map(({ symbol, pace }) => {
      const signal = pace > 0 ? "bullish" : "bearish";
      const turns = demo.analysis.turns.map((turn) =>
        turn.seat === "market" ? { ...turn, report: { ...turn.report, signal } } : turn,
      );
      return decided(symbol, "HOLD", { day, turns });
    }),
  );
  const earned = { market: 1.33, sentiment: 1, news: 1, fundamentals: 1 };

  it("are left for the next run by a whole score, and outlast one listing's score and an outage", async () => {
    const { council, store } = await desk(records, prices);
    const { lineUp } = engineOf(council);
    expect(await storedWeights(store, lineUp)).toBeUndefined();
    expect(analystWeights(await score(council), council)).toEqual(earned);

    await score(council, { ticker: "S1X.L" });
    await score((await desk([], { ...prices, "^FTSE": new Error("down") }, store)).council);
    const weighted = createCouncil({ env: {}, weights: await storedWeights(store, lineUp) });
    expect(await storedWeights(store, engineOf(weighted).lineUp)).toEqual(earned);
    expect(await storedWeights(store, { ...lineUp, mode: "deep" })).toBeUndefined();
  });

  it("for a past day rest only on the outcomes known by then, and leave today's alone", async () => {
    const { council } = await desk(records, prices);
    await score(council);
    // The fourth month's decisions mature on 2024-06-30, and the fifth's on 2024-07-30.
    const on = (asOf) => weightingFor(council, { asOf });
    expect((await on("2024-06-29")).reason).toContain("the longest has 24");
    expect((await on("2024-06-30")).weights).toEqual({ ...earned, market: 1.29 });
    expect((await on(undefined)).weights).toEqual(earned);
  });

  it("cannot judge a day before their last outcome, in an analysis or a backtest", async () => {
    const { council } = await desk(records, prices);
    const scored = analystWeights(await score(council), council);
    for (const weights of [scored, (await weightingFor(council, {})).weights]) {
      const weighted = aCouncil({ weights });
      const refusal = "know outcomes up to 2024-07-30";
      await expect(weighted.analyze("KESTREL.L", { asOf: "2024-07-29" })).rejects.toThrow(refusal);
      await expect(backtest(weighted, ["KESTREL.L"], { from: "2024-07-01" })).rejects.toThrow(refusal);
      expect((await weighted.analyze("KESTREL.L", { asOf: "2024-07-30" })).lineUp.weights).toEqual(earned);
    }
  });

  it("are taken away when the record no longer bears them", async () => {
    const { council, store } = await desk(records, prices);
    const { lineUp } = engineOf(council);
    await score(council);
    const scorecard = await score(
      (await desk([], { ...prices, "S0X.L": undefined, "S1X.L": undefined, "S7X.L": undefined }, store))
        .council,
    );
    expect(await storedWeights(store, lineUp)).toBeUndefined();
    expect(weightingOf(scorecard, lineUp).reason).toContain("the longest has 25");
  });
});

describe("stock-council score", () => {
  it("says when there is nothing to score, and refuses a bad ticker", async () => {
    const [empty, bad] = await Promise.all([cli(["score", "--json"]), cli(["score", "../x"])]);
    expect(empty).toMatchObject({ code: 0, stderr: expect.stringContaining("nothing to score") });
    expect(JSON.parse(empty.stdout)).toMatchObject({ groups: [], decisions: [] });
    expect(bad).toMatchObject({ code: 2, stdout: "" });
  });
});

it("judges the council by its own call, and not by a reviewer's veto", async () => {
  const store = await storeWith();
  const { graph } = aCouncil({ store, checkpointer: new MemorySaver(), review: true });
  const thread = { configurable: { thread_id: "1" } };
  await graph.invoke({ ticker: "KESTREL.L" }, thread);
  const { analysis } = await graph.invoke(new Command({ resume: { verdict: "reject" } }), thread);
  expect(analysis.decision.action).toBe("HOLD");
  const { action, calls } = forecastOf(analysis);
  expect([action, calls.council.action, calls.twins.action]).toEqual(["BUY", "BUY", "BUY"]);
});
