import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { CouncilError } from "../../src/domain/errors.js";
import { openStore } from "../../src/memory/store.js";
import { analyzeMany } from "../../src/portfolio/batch.js";
import { scriptedCouncil } from "../support/scripted-council.js";
import { kestrels, marketCouncil } from "./market.js";

async function drain(results) {
  const all = [];
  try {
    for await (const result of results) all.push(result);
    return { all };
  } catch (error) {
    return { all, error };
  }
}

const tick = () => new Promise((resolve) => setImmediate(resolve));

/** A council whose every run is `work`. */
const standIn = (work) => ({
  async *stream(ticker, options) {
    await work(ticker, options);
    yield { type: "analysis", analysis: { ticker }, reused: false };
  },
});

const numbers = (count) => Array.from({ length: count }, (_, index) => String(index));

describe("a batch", () => {
  test("yields in the order given, and a failure ends no other ticker", async () => {
    const { all, error } = await drain(
      analyzeMany(marketCouncil(), ["HALCYON.AX", "../x", "NOPE.L", "KESTREL.L"]),
    );
    expect(error).toBeUndefined();
    expect(all.map((one) => [one.ticker, one.error?.code ?? one.analysis.instrument.symbol])).toEqual([
      ["HALCYON.AX", "HALCYON.AX"],
      ["../x", "BAD_TICKER"],
      ["NOPE.L", "UNKNOWN_SYMBOL"],
      ["KESTREL.L", "KESTREL.L"],
    ]);
  });

  test("works past a slow ticker, within its concurrency and a bounded way ahead", async () => {
    let [running, most, started, startedWhileSlow] = [0, 0, 0, 0];
    const council = standIn(async (ticker) => {
      started += 1;
      most = Math.max(most, ++running);
      // The first three wait for each other, and the slow one until no more have started for a while.
      while (started < 3) await tick();
      if (Number(ticker) < 3) await sleep(20);
      while (ticker === "0" && (started < 32 || started !== startedWhileSlow)) {
        startedWhileSlow = started;
        await sleep(50);
      }
      running -= 1;
    });
    const { all } = await drain(analyzeMany(council, numbers(200), { concurrency: 3 }));
    expect(all.map(({ ticker }) => ticker)).toEqual(numbers(200));
    expect([most, startedWhileSlow]).toEqual([3, 32]);
  });

  test.each(["BAD_KEY", "UNKNOWN_MODEL", "BAD_OPTION"])(
    "stops at %s, after yielding what had finished",
    async (code) => {
      const started = [];
      const council = standIn(async (ticker, { signal }) => {
        started.push(ticker);
        if (ticker === "0") await new Promise((_, reject) => signal.addEventListener("abort", reject));
        if (ticker === "2") throw new CouncilError(code, "No.");
      });
      const { all, error } = await drain(analyzeMany(council, numbers(100), { concurrency: 2 }));
      expect([all.map(({ ticker }) => ticker), error.code, started]).toEqual([["1"], code, ["0", "1", "2"]]);
    },
  );

  test("stops when the budget is spent", async () => {
    const { council } = scriptedCouncil({ budgetUsd: 1e-9 });
    const { all, error } = await drain(analyzeMany(council, ["KESTREL.L", "LUMENWERK.DE"]));
    expect([all, error.code]).toEqual([[], "BUDGET_SPENT"]);
  });

  test("stops at an abort, and when its reader leaves", async () => {
    let started = 0;
    const council = standIn(() => {
      started += 1;
      return tick();
    });
    const stopping = new AbortController();
    const options = { concurrency: 1, signal: stopping.signal, onDone: () => stopping.abort() };
    const { all, error } = await drain(analyzeMany(council, numbers(100), options));
    expect([all.length, error.code, started]).toEqual([1, "ABORTED", 1]);
    for await (const _first of analyzeMany(council, numbers(100), { concurrency: 1 })) break;
    expect(started).toBeLessThan(5);
  });

  test("can be interrupted even when no run waits for anything", async () => {
    const stopping = new AbortController();
    const onDone = () => setImmediate(() => stopping.abort());
    const { all, error } = await drain(
      analyzeMany(
        standIn(() => {}),
        numbers(1000),
        { signal: stopping.signal, onDone },
      ),
    );
    expect(error.code).toBe("ABORTED");
    expect(all.length).toBeLessThan(20);
  });

  test("refuses a concurrency of 0", async () => {
    expect((await drain(analyzeMany(marketCouncil(), ["KESTREL.L"], { concurrency: 0 }))).error.code).toBe(
      "BAD_OPTION",
    );
  });
});

describe("the cash of one account", () => {
  const outlay = ({
    analysis: {
      decision: { order },
      account,
    },
  }) => (order ? order.shares * order.entry * account.fxRate + order.costs : 0);
  const terms = {
    currency: "GBP",
    portfolio: { holdings: [{ ticker: "LUMENWERK.DE", shares: 1000 }], cash: { GBP: 12_000 } },
  };

  test("is spent once, in the list's order, and a rerun finds every answer in the store", async () => {
    const store = await openStore(":memory:");
    const council = marketCouncil({ store });
    const alone = (await drain(analyzeMany(council, ["KESTREL-1.L"], terms))).all.map(outlay)[0];
    expect(alone * 8).toBeGreaterThan(12_000);

    const { all } = await drain(analyzeMany(council, kestrels(8), terms));
    const spent = all.map(outlay);
    expect(spent[0]).toBe(alone);
    expect(spent.at(-1)).toBe(0);
    expect(all.at(-1).analysis.decision.blockedBy.map(({ id }) => id)).toContain("cash");
    const total = spent.reduce((a, b) => a + b);
    expect(total).toBeLessThanOrEqual(12_000);
    expect(total).toBeGreaterThan(11_990);

    const again = (await drain(analyzeMany(council, kestrels(8), { ...terms, concurrency: 2 }))).all;
    expect(again.map(({ reused, analysis }) => [reused, analysis.id])).toEqual(
      all.map(({ analysis }) => [true, analysis.id]),
    );
    await store.close();
  }, 60_000);

  test("of 1,000 with 800 promised leaves at most 200", async () => {
    const portfolio = { ...terms.portfolio, cash: { GBP: 1000 } };
    const { all } = await drain(
      analyzeMany(marketCouncil(), kestrels(2), { ...terms, portfolio, committedCash: 800 }),
    );
    expect(outlay(all[0])).toBeGreaterThan(190);
    expect(outlay(all[0]) + outlay(all[1])).toBeLessThanOrEqual(200);
  });

  test("does not make the batch sequential", async () => {
    const waiting = [];
    const together = (symbol) =>
      symbol.startsWith("KESTREL-")
        ? new Promise((resolve) => waiting.push(resolve) >= 3 && waiting.map((release) => release()))
        : undefined;
    const { all } = await drain(
      analyzeMany(marketCouncil({}, { before: together }), kestrels(3), { capital: 100_000 }),
    );
    expect(all.map(({ analysis }) => analysis.decision.action)).toEqual(["BUY", "BUY", "BUY"]);
  });
});
