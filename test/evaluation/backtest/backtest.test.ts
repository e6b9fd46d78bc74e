import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { unrecorded } from "../../../src/book/strategies/advisers.js";
import { createCouncil, engineOf } from "../../../src/council.js";
import { addDays } from "../../../src/domain/dates.js";
import { backtest } from "../../../src/evaluation/backtest/backtest.js";
import { caveatsOf } from "../../../src/evaluation/backtest/caveats.js";
import { openStore } from "../../../src/memory/store.js";
import { fictionalStatements } from "../../../src/tools/demo.js";
import { DEMO_COMPANIES } from "../../../src/tools/demo-companies.js";
import { historyOf } from "../../support/sources.js";
import {
  aWorld,
  bar,
  councilOn,
  deskOf,
  inPounds,
  strategy,
  TICKERS,
  wander,
  weekdays,
  withSplit,
} from "./desk.js";

const YEAR = { from: "2023-01-02", to: "2023-12-29", priceOnly: true };
const accounts = (lastFiling: string, changes = {}) =>
  fictionalStatements(
    { ...DEMO_COMPANIES[0], currency: "USD", revenue: 6e9, shares: 50e6, ...changes },
    addDays(lastFiling, 45),
  );

describe("a week worked out apart from the code", () => {
  /** A year's rise, to `last` on Friday 5 January. Its steep start gives a band with room for a target. */
  const climb = (last: number) =>
    weekdays("2023-01-02", "2024-01-05").map((date, at, all) => {
      const back = all.length - 1 - at;
      const close = last * (1 - back / 1000 - (back % 2) / 100) * 0.985 ** Math.max(0, back - 200);
      return bar(date, close, close * 1.01, close * 0.99, close);
    });
  const week = (...rows) => rows.map((row, at) => bar(addDays("2024-01-08", at), ...row));
  const closes = (...values) => week(...values.map((value) => [value, value, value, value]));
  // AAA splits 2-for-1 on Wednesday.
  const early = withSplit(
    historyOf([...climb(100), ...week([99, 101, 98, 100.5], [101, 103, 100, 102])]),
    "2024-01-10",
    2,
  );
  const late = week([], [], [51, 51.5, 50, 51.2], [51, 51.5, 50.5, 51], [50, 51, 49.5, 50.8]).slice(2);
  const world = {
    AAA: { ...early, bars: [...early.bars, ...late] },
    "CCC.L": historyOf(
      [
        ...climb(10),
        ...week(
          [10.1, 10.2, 10.05, 10.1],
          [10.1, 10.15, 9.9, 9.95],
          [9.9, 10, 9.7, 9.8],
          [9.4, 9.6, 9.3, 9.5],
          [9.5, 9.7, 9.4, 9.6],
        ),
      ],
      inPounds,
    ),
    "^GSPC": historyOf(closes(4000, 4010, 4020, 4030, 4080), { kind: "index" }),
    "^FTSE": historyOf(closes(8000, 7990, 7980, 7970, 7600), { kind: "index", currency: "GBP" }),
    "GBPUSD=X": historyOf(
      [bar("2024-01-05", 1.25, 1.25, 1.25, 1.25), ...closes(1.25, 1.26, 1.27, 1.28, 1.3)],
      { kind: "currency" },
    ),
  };
  const run = (options = {}) =>
    backtest(councilOn(world), ["AAA", "CCC.L"], {
      from: "2024-01-05",
      to: "2024-01-12",
      horizonDays: 7,
      priceOnly: true,
      ...options,
    });

  it("agrees to the cent, through a limit, a split, a gap, a horizon, costs and the pound", async () => {
    const result = await run();
    expect(result.decisions.map(({ order }) => order)).toMatchObject([
      { type: "limit", shares: 60, entry: 100 },
      { type: "limit", shares: 480, entry: 10 },
    ]);
    const [american, british] = result.decisions.map(({ order }) => order);
    expect([american.stop < 98, american.target > 103, british.stop < 9.7, british.stop > 9.4]).not.toContain(
      false,
    );

    // A trade costs 0.25%, and a purchase in London 0.5% more.
    expect(result.trades.map((trade) => Object.values(trade))).toEqual([
      ["2024-01-08", "AAA", "buy", "order", 60, 99, 5940, 14.85],
      ["2024-01-09", "CCC.L", "buy", "order", 480, 10, 6048, 45.36], // 4,800 × 1.26
      ["2024-01-11", "CCC.L", "sell", "stop", 480, 9.4, 5775.36, 14.44], // 4,512 × 1.28
      ["2024-01-12", "AAA", "sell", "horizon", 120, 50.8, 6096, 15.24],
    ]);
    expect(strategy(result, "council")).toMatchObject({
      equity: [
        100_000,
        100_075.15, // 94,045.15 + 60 × 100.50
        100_089.55, // 87,951.79 + 60 × 102 + 480 × 9.95 × 1.26
        100_069.87, // 87,951.79 + 120 × 51.20 + 480 × 9.80 × 1.27
        99_832.71, // 93,712.71 + 120 × 51
        99_793.47,
      ],
      costs: 89.89,
    });
    // Each half is invested but for one cent.
    const half = 49_999.99;
    const held = (half / 1.0025) * (101.6 / 99) + (half / 1.0075) * ((9.6 * 1.3) / (10.1 * 1.25)) + 0.02;
    expect(Math.abs(strategy(result, "buyAndHold").finalValue - held)).toBeLessThan(0.015);
    const indexed = half * (4080 / 4000) + half * ((7600 * 1.3) / (8000 * 1.25)) + 0.02;
    expect(strategy(result, "index").finalValue).toBeCloseTo(indexed, 2);
  });

  it("is paid a dividend in cash, and says that the index has none", async () => {
    const paying = {
      ...world,
      "CCC.L": { ...world["CCC.L"], dividends: [{ date: "2024-01-10", amount: 0.15 }] },
    };
    const options = { from: "2024-01-05", to: "2024-01-12", horizonDays: 7, priceOnly: true };
    const result = await backtest(councilOn(paying), ["AAA", "CCC.L"], options);
    // 480 × 0.15 × 1.27
    expect(strategy(result, "council")).toMatchObject({ dividends: 91.44, finalValue: 99_884.91 });
    expect(result.caveats).toContainEqual(expect.stringMatching(/USD 91.44 here. A price index has none/));
  });

  it("keeps an account in pounds at each day's rate", async () => {
    const { trades } = await run({ currency: "GBP", capital: 80_000 });
    expect(trades.map(({ value }) => value)).toEqual([4752, 4800, 4512, 4689.23]); // 5,940 / 1.25 and 6,096 / 1.30
  });
});

it("changes no decision up to a date, whatever happens to the data after it", async () => {
  const futures = {
    other: (history, _date, seed) => ({ ...history, bars: wander(seed, { price: history.bars[0].close }) }),
    delisted: (history) => ({ ...history, bars: [] }),
    pence: (history) => ({ ...history, bars: withSplit(history, "", 0.01).bars }),
    collapse: (history) => ({
      ...history,
      bars: withSplit(history, "", 100).bars.map((one) => ({ ...one, volume: 1e9 })),
    }),
  };
  const symbols = [...Object.keys(aWorld()), "LATE"];
  const seen = { onPrices: 0, onAccounts: 0, differing: 0 };
  const arbitraries = [
    fc.integer({ min: 1, max: 1000 }),
    fc.integer({ min: 30, max: 150 }),
    fc.array(fc.constantFrom(...Object.keys(futures), "split"), {
      minLength: symbols.length,
      maxLength: symbols.length,
    }),
    fc.boolean(),
  ] as const;
  await fc.assert(
    fc.asyncProperty(...arbitraries, async (seed, offset, fates, priceOnly) => {
      const date = addDays(YEAR.from, offset);
      const after = addDays(date, 1);
      const world = { ...aWorld(seed), LATE: historyOf(wander(seed + 9, { from: after })) };
      const changed = symbols.map((symbol, at) => {
        const history = world[symbol];
        if (fates[at] === "split") return [symbol, withSplit(history, after, 4)];
        const future = futures[fates[at]](history, date, seed + 50 + at).bars.filter(
          (one) => one.date > date,
        );
        return [symbol, { ...history, bars: [...history.bars.filter((one) => one.date <= date), ...future] }];
      });
      const filed = accounts("2022-12-15");
      const restated = accounts(after, { margin: -0.2, debt: 3 }).map((one) => ({ ...one, filedOn: after }));
      const news = [{ source: "desk", date: after, title: "AAA warns of fraud and losses" }];
      const options = { from: YEAR.from, to: "2023-07-03", every: 30, priceOnly };
      const run = (histories, statements, headlines) =>
        backtest(
          councilOn(histories, {}, { statements: async () => statements, headlines: async () => headlines }),
          [...TICKERS, "LATE"],
          options,
        );
      const [before, later] = [
        await run(world, filed, []),
        await run(Object.fromEntries(changed), [...filed, ...restated], news),
      ];
      const upTo = (rows) => rows.filter((row) => row.date <= date);
      expect(upTo(later.decisions)).toEqual(upTo(before.decisions));
      seen[priceOnly ? "onPrices" : "onAccounts"] += upTo(before.decisions).filter(
        ({ order }) => order,
      ).length;
      seen.differing += Number(JSON.stringify(later.decisions) !== JSON.stringify(before.decisions));
    }),
    { seed: 7, numRuns: 20, endOnFailure: true },
  );
  expect(Math.min(seen.onPrices, seen.onAccounts)).toBeGreaterThan(10);
  expect(seen.differing).toBeGreaterThan(15);
}, 120_000);

describe("a rules-only backtest", { timeout: 60_000 }, () => {
  it("decides as the graph does", async () => {
    const council = councilOn(
      aWorld(),
      { policy: { thesis: { preset: "open" } } },
      { statements: async () => accounts("2022-12-15") },
    );
    const actions = new Set();
    for (const priceOnly of [true, false]) {
      const engine = engineOf(council).variant({}, { priceOnly });
      for (const [at, symbol] of [...TICKERS, ...TICKERS].entries()) {
        const portfolio = { holdings: [{ ticker: "AAA", shares: 40 }], cash: { USD: 50_000 } };
        const options = { asOf: addDays(YEAR.from, 50 * at), portfolio };
        const { decision } = (await unrecorded(engine)(options).analyze([symbol]).next()).value.analysis;
        expect(decision).toEqual((await engine.run({ ticker: symbol, options })).analysis.decision);
        actions.add(decision.action);
      }
    }
    expect(actions.size).toBeGreaterThan(1);
  });

  it("gives scarce cash to the same listings whatever the seed", async () => {
    const policy = { brakes: { maxCycle: 0.02 } };
    const run = (seed) => backtest(councilOn(aWorld()), TICKERS, { ...YEAR, policy, seed });
    const [one, other] = [await run(1), await run(2)];
    expect(one.brakes.dropped.maxCycle).toBeGreaterThan(0);
    expect(other.trades).toEqual(one.trades);
    expect(other.luck).not.toEqual(one.luck);
  });

  it("names a control that the drawdown brake halted", async () => {
    const policy = { brakes: { haltDrawdown: 0.001 } };
    const result = await backtest(councilOn(aWorld()), TICKERS, { ...YEAR, policy });
    const [main, ...unbraked] = result.strategies;
    expect(unbraked.filter(({ halted }) => halted)).toEqual([]);
    const strategies = [main, { ...main, label: "Twins alone" }];
    const { warnings } = caveatsOf(
      { ...result, strategies },
      { series: new Map(), listings: new Map(), missing: new Map() },
      false,
    );
    expect(warnings.filter((one) => one.startsWith("The control"))).toEqual([
      expect.stringMatching(/Twins alone.*was halted.*below its peak/),
    ]);
  });

  it("fetches each history once, even when fresh, and stores no analysis", async () => {
    const [desk, store] = [deskOf(aWorld()), await openStore(":memory:")];
    const { trades } = await backtest(createCouncil({ sources: [desk], env: {}, store }), TICKERS, {
      ...YEAR,
      fresh: true,
    });
    expect(trades.length).toBeGreaterThan(10);
    expect(desk.asked.sort()).toEqual(Object.keys(aWorld()).sort());
    expect(await store.history()).toEqual([]);
    await store.close();
  });

  it("promises no cash twice, and counts a date's earlier orders toward the caps", async () => {
    const names = Array.from({ length: 30 }, (_, at) => `CO${at}`);
    const world = Object.fromEntries(
      names.map((name, at) => [name, historyOf(wander(at, { noise: 0.03, drift: 0.002 }))]),
    );
    const promised = async (maxSector: number) => {
      const council = councilOn(
        world,
        {},
        {
          statements: async () => accounts("2022-12-15"),
          profile: async ({ symbol }) => ({
            source: "desk",
            name: symbol,
            country: "United States",
            sector: "Energy",
          }),
        },
      );
      const { decisions } = await backtest(council, names, {
        from: YEAR.from,
        to: "2023-01-20",
        policy: { sizing: { maxCountry: 1, maxSector } },
      });
      return decisions.reduce(
        (sum, { order }) => sum + (order ? order.shares * order.entry + order.costs : 0),
        0,
      );
    };
    const [unbound, capped] = [await promised(1), await promised(0.35)];
    expect(unbound).toBeGreaterThan(99_000);
    expect(unbound).toBeLessThanOrEqual(100_000);
    expect(capped).toBeGreaterThan(34_000);
    expect(capped).toBeLessThan(35_000 * 1.0025);
  });

  it("is the same however the tickers are typed, and its luck follows the seed", async () => {
    const run = (tickers, seed) => backtest(councilOn(aWorld()), tickers, { ...YEAR, seed });
    const first = await run(TICKERS, 1);
    expect(await run(["ccc.l", "BBB", "AAA", "aaa"], 1)).toEqual(first);
    expect((await run(TICKERS, 2)).luck).not.toEqual(first.luck);
    expect(JSON.parse(JSON.stringify(first))).toEqual(first);
    expect(first.strategies.map(({ id }) => id)).toEqual(["council", "index", "buyAndHold", "random"]);
    expect(first.warnings).toEqual([]);
  });

  it("has buy and hold take a company that lists months later at its first open", async () => {
    const bars = wander(5, { from: "2023-06-15" });
    const result = await backtest(councilOn({ ...aWorld(), NEW: historyOf(bars) }), ["NEW"], YEAR);
    const last = bars.findLast(({ date }) => date <= YEAR.to);
    const held = ((100_000 / 1.0025) * last.close) / bars[0].open;
    expect(strategy(result, "buyAndHold").finalValue / held).toBeCloseTo(1, 2);
  });

  it("counts and names what had no prices, statements or exchange rate", async () => {
    const { "GBPUSD=X": _, ...world } = {
      ...aWorld(),
      NEW: historyOf(wander(5, { from: "2023-03-15" })),
      GONE: historyOf(wander(6, { to: "2023-09-29" })),
    };
    const statements = async ({ symbol }) =>
      symbol === "AAA" ? accounts("2023-04-15").slice(-1) : accounts("2022-12-15");
    const tickers = [...TICKERS, "NEW", "GONE", "NOPE"];
    const result = await backtest(councilOn(world, {}, { statements }), tickers, {
      ...YEAR,
      priceOnly: false,
    });
    expect(result.thesis).toBe("open");
    expect(result.caveats).toEqual(
      expect.arrayContaining([
        expect.stringContaining("survivorship bias"),
        expect.stringMatching(/^Could not be tested: .*P\/E against peers/),
        "4 decisions were blocked for want of statements: AAA (4 dates).",
        "12 decisions were blocked for want of an exchange rate: CCC.L (12 dates).",
        "18 decisions were skipped for want of prices: GONE (3 dates), NEW (3 dates) and NOPE (12 dates).",
        expect.stringContaining("Prices end early for GONE (2023-09-29)"),
      ]),
    );
  });

  it("keeps a thesis that the council was given", async () => {
    const council = councilOn(aWorld(), { policy: { thesis: { preset: "undiscovered" } } });
    const { thesis } = await backtest(council, ["AAA"], { ...YEAR, every: "quarter", priceOnly: false });
    expect(thesis).toBe("undiscovered");
  });

  it("hears a stop that comes while the random picks are drawn", async () => {
    const stopping = new AbortController();
    const onProgress = ({ done, total }) => {
      if (done === total) setImmediate(() => setImmediate(() => stopping.abort()));
    };
    const options = { ...YEAR, signal: stopping.signal, onProgress };
    await expect(backtest(councilOn(aWorld()), TICKERS, options)).rejects.toMatchObject({ code: "ABORTED" });
  });

  it("stops when told to", async () => {
    const stopping = new AbortController();
    const options = { ...YEAR, signal: stopping.signal, onProgress: () => stopping.abort() };
    await expect(backtest(councilOn(aWorld()), TICKERS, options)).rejects.toMatchObject({ code: "ABORTED" });
  });

  it.each([
    [[], {}, "BAD_OPTION", /1 to 500 tickers/],
    [["../x"], {}, "BAD_TICKER", /./],
    [["AAA"], { from: "2023-02-30" }, "BAD_OPTION", /real date/],
    [["AAA"], { from: "2024-01-01" }, "BAD_OPTION", /must start before/],
    [["AAA"], { to: "2999-01-01" }, "BAD_OPTION", /future/],
    [["AAA"], { every: 0 }, "BAD_OPTION", /every/],
    [["AAA"], { form: "x" }, "BAD_OPTION", /form/],
    [["AAA"], { ablate: true }, "BAD_OPTION", /no model has a seat/],
    [
      Array.from({ length: 500 }, (_, at) => `CO${at}`),
      { from: "2020-01-01", every: 1 },
      "BAD_OPTION",
      /limit of 200,000/,
    ],
  ])("refuses bad input before any request (%#)", async (tickers, options, code, message) => {
    const desk = deskOf(aWorld());
    const refused = backtest(createCouncil({ sources: [desk], env: {} }), tickers, { ...YEAR, ...options });
    await expect(refused).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
    expect(desk.asked).toEqual([]);
  });

  it("says why when no ticker has prices", async () => {
    await expect(backtest(councilOn(aWorld()), ["NOPE"], YEAR)).rejects.toMatchObject({
      code: "UNKNOWN_SYMBOL",
    });
    await expect(backtest(councilOn(aWorld()), ["^GSPC"], YEAR)).rejects.toMatchObject({
      code: "NOT_A_SHARE",
    });
  });
});
