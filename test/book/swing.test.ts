import { describe, expect, it } from "vitest";
import { Book } from "../../src/book/book.js";
import { addDays } from "../../src/domain/dates.js";
import { backtest, resumeBook, verify } from "../../src/index.js";
import { backtestPage } from "../../src/report/backtest/page.js";
import { cyclePage } from "../../src/report/book/cycle.js";
import { bookPage } from "../../src/report/book/page.js";
import { ideaPage } from "../../src/report/ideas.js";
import { renderMarkdown } from "../../src/report/render/markdown.js";
import { aWorld, bar, wander, weekdays, withSplit } from "../evaluation/backtest/desk.js";
import { fill } from "../support/scripted-council.js";
import { historyOf } from "../support/sources.js";
import { bookOn, DAYS, FREE } from "./desk.js";

const QUIET = weekdays("2023-10-02", "2024-02-29");
/** Up 4 on three times the volume. After days of 99 to 101 the ATR becomes (13 × 2 + 4) / 14 = 2.143. */
const JUMP = [100, 104, 100, 104, 3e6];
const FIRST_DAYS = { strategy: "swing", from: DAYS[0], to: DAYS[2] };
const still = (price) => [price, price + 1, price - 1, price];

/** These bars from day 0 on, after quiet months at 100, and then quiet days at the last close. */
function listing(...days) {
  const rest = Array(30).fill(still(days.at(-1)[3]));
  const all = [...QUIET.map(() => still(100)), ...days, ...rest];
  return historyOf(all.map((one, at) => bar([...QUIET, ...DAYS][at], ...one)));
}

function swingOn(world, { swing = {}, policy = {}, ...options } = {}) {
  return bookOn(world, { open: { strategy: "swing" }, policy: { ...FREE, ...policy, swing }, ...options });
}

/** A model in every seat. `script(seat, reply, nth)` may return another reply. */
function scripted(script = (_seat, reply, _nth) => reply) {
  const calls = [];
  const fetch = async (_url, init) => {
    const { messages, response_format, model } = JSON.parse(init.body);
    const [system, user] = messages.map(({ content }) => content);
    const [, seat] = /^You are the (\w+)/.exec(system);
    calls.push({ seat, prompt: messages.map(({ content }) => content).join("\n") });
    const [, id] = /\[(\w+\.[\w.]+)\]/.exec(user);
    const schema = JSON.parse(
      JSON.stringify(response_format.json_schema.schema).replaceAll('"integer"', '"number"'),
    );
    const usual = fill(schema, id);
    const reply = script(seat, usual, calls.filter((one) => one.seat === seat).length) ?? usual;
    const message = { role: "assistant", content: JSON.stringify(reply) };
    return Response.json({ id: "r", model, choices: [{ index: 0, finish_reason: "stop", message }] });
  };
  return { calls, options: { env: { OPENAI_API_KEY: "sk-not-a-real-key" }, fetch } };
}

const pitch = (ticker, evidence, more = {}) => ({
  ...{ ticker, argument: { text: "The zebra has turned.", evidence } },
  ...{ stopAtrs: 2, targetAtrs: 3.5, sessions: 9, ...more },
});
const fate = ({ steps }) => `${steps.at(-1).stage} ${steps.at(-1).outcome}`;

describe("by rules", () => {
  it("enters a mover at its worked levels and size, and follows it to its target", async () => {
    const { run, show } = await swingOn({ AAA: listing(JUMP, still(104), [105, 112, 105, 111]) });
    const cycle = await run(0);
    // 104 − 2 × 2.143 and 104 + 3.5 × 2.143; (111.5 + 1.2 × 99.71) / 2.2; half of 500 / (105.06 − 99.71); nine weekdays.
    expect(cycle.orders).toMatchObject([
      { stop: 99.71, target: 111.5, limit: 105.06, shares: 46, until: "2024-03-14" },
    ]);
    expect(renderMarkdown(cyclePage(cycle))).toContain("The date of its results is not known.");
    expect((await run(0)).ideas).toEqual([]);
    await run(3);
    const book = await show();
    const ending = { date: DAYS[2], cause: "target", gain: expect.closeTo(111.5 / 104 - 1, 6) };
    expect(book.ideas).toMatchObject([{ id: "AAA-2024-03-01", paper: ending, result: ending }]);
    expect(book.cash).toBe(100_000 + 46 * 7.5);
    expect(renderMarkdown(bookPage(book))).toMatch(/AAA-2024-03-01.*Entered.*7\.21%.*7\.21%/);
  });

  it("holds no longer for a holiday than the day that the gate checked for results", async () => {
    const whole = listing(JUMP);
    const { run } = await swingOn({
      AAA: { ...whole, bars: whole.bars.filter(({ date }) => date !== DAYS[4]) },
    });
    const { orders, ideas } = await run(0);
    expect([orders[0].until, ideas[0].steps[0].text]).toEqual([DAYS[9], "For up to 9 sessions."]);
    expect((await run(11)).movements.at(-1)).toMatchObject({ date: DAYS[9], cause: "horizon" });
  });

  it("does not follow a gap past its limit, then or later", async () => {
    const { run, show } = await swingOn({ AAA: listing(JUMP, [107, 107.5, 106, 106.5], still(104)) });
    for (const day of [0, 3]) await run(day);
    expect(await show()).toMatchObject({ cash: 100_000, orders: [{ status: "lapsed" }] });
    expect((await show()).ideas.map(fate)).toEqual(["fill died"]);
  });

  const results = (date) => ({ filings: async () => [{ source: "desk", date, form: "8-K", results: true }] });
  it.each([
    ["a chased move", [100, 111, 100, 111, 3e6], {}, /rose 11(\.0)?% in five sessions/],
    ["a thin market", JUMP, { swing: { minTurnoverUsd: 101e6 } }, /thin/],
    ["results within the hold", JUMP, { parts: results("2023-12-15") }, /Results may come from 2024-03-05/],
    ["unknown results, if told to", JUMP, { swing: { unknownResultsSize: 0 } }, /not known/],
    // (111.5 × 0.99 − 104 × 1.01) / (104 × 1.01 − 99.71 × 0.99)
    [
      "a reward that costs eat",
      JUMP,
      { policy: { costs: { ...FREE.costs, commission: 0.01 } } },
      /0\.84 times/,
    ],
  ])("drops %s at the gate", async (_, day, options, why) => {
    const { orders, ideas } = await (await swingOn({ AAA: listing(day) }, options)).run(0);
    expect([orders, ideas.map(fate)]).toEqual([[], ["gate died"]]);
    expect(ideas[0].steps.at(-1).text).toMatch(why);
  });

  it("gives the whole size when results are far off, and sees no filing before its day", async () => {
    const { orders } = await (await swingOn({ AAA: listing(JUMP) }, { parts: results("2024-02-01") })).run(0);
    expect(orders[0].shares).toBe(93);
    const { run } = await swingOn({ AAA: listing(still(100), still(100.5)) }, { parts: results(DAYS[1]) });
    expect((await run(0)).notes[0]).toContain("shown none");
    expect((await run(1)).ideas[0].steps[0].claims[0].evidence).toContain("news.filing1");
  });

  it("enters nothing while the filings cannot be read", async () => {
    const parts = { filings: () => Promise.reject(new Error("down")) };
    const { run, council } = await swingOn({ AAA: listing(JUMP) }, { parts });
    expect(await run(0)).toMatchObject({ orders: [], findings: [{ symbol: "AAA", failed: true }] });
    const tested = await backtest(council, ["AAA"], { ...FIRST_DAYS, every: "week" });
    expect(tested.strategies[0].degraded).toBe(1);
    expect(tested.warnings).toEqual([expect.stringMatching(/^Degraded: .* gave no order/)]);
  });

  it("says that it does not trade a fund", async () => {
    const { run, council } = await swingOn({ FUND: { ...listing(JUMP), kind: "ETF" } });
    expect((await run(0)).findings).toMatchObject([{ reason: expect.stringContaining("It is a fund") }]);
    await expect(backtest(council, ["FUND"], FIRST_DAYS)).rejects.toMatchObject({ code: "NOT_A_SHARE" });
  });

  it("pitches and buys only the day's members, and names the seats that took no part", async () => {
    const world = { AAA: listing(JUMP), BBB: listing(JUMP), CCC: listing(JUMP) };
    const spells = [
      { ticker: "AAA", from: QUIET[0], until: DAYS[0] },
      { ticker: "BBB", from: DAYS[0] },
      { ticker: "CCC", from: DAYS[1] },
    ];
    const { council } = await swingOn(world, { schools: "all" });
    const members = { from: QUIET[0], to: DAYS[9], spells };
    const { ideas, trades, caveats } = await backtest(council, [], { ...FIRST_DAYS, members });
    expect([ideas, trades]).toMatchObject([[{ symbol: "BBB" }], [{ symbol: "BBB", shares: 46 }]]);
    expect(caveats).toContain("These took no part in this kind of backtest: the schools.");
  });

  it("tracks a dead idea through a split, by the book's exits and costs", async () => {
    const AAA = withSplit(listing(JUMP, still(104), [98, 99, 97, 98]), DAYS[1], 2);
    const policy = { costs: { ...FREE.costs, commission: 0.01 } };
    const { run, show } = await swingOn({ AAA }, { policy });
    for (const day of [0, 20]) await run(day);
    const [idea] = (await show()).ideas;
    expect(idea.paper).toEqual({
      date: DAYS[2],
      cause: "stop",
      gain: expect.closeTo((98 * 0.99) / (104 * 1.01) - 1, 6),
    });
    expect(renderMarkdown(ideaPage(idea))).toMatch(/Died at the gate.*-7\.6\d?% after costs/s);
  });

  it.each([
    [105, 1, "fill waits"],
    [104, 1, "wait died"],
    [105, 2, "wait died"],
  ])("brings a wait back only after one session that confirms it: %d on day %d", async (close, day, end) => {
    const { run, show } = await swingOn({ AAA: listing([100, 109, 100, 104, 3e6], still(close)) });
    expect((await run(0)).ideas.map(fate)).toEqual(["sceptic waits"]);
    await run("2024-03-02");
    await run(day, { tickers: [] });
    expect((await show()).ideas.map(fate)).toEqual([end]);
  });

  describe("after a loss", () => {
    const later = (day) => listing(...Array(day).fill(still(100)), JUMP);
    const world = (open) => ({
      AAA: listing(JUMP, still(104), [...still(open), 2e7]),
      BBB: later(3),
      CCC: later(5),
    });
    const bold = { maxLossAtStop: 0.02, maxTrade: 0.15, unknownResultsSize: 1 };

    it("stops at 5% until it is resumed, and a backtest stays stopped", async () => {
      const { run, show, store, council } = await swingOn(world(65), { swing: bold });
      // 142 shares lose 39 each, which is 5.54%.
      for (const day of [0, 1]) await run(day);
      expect((await run(2)).pause).toContain("5.54%");
      expect((await run(3)).ideas.map(fate)).toEqual(["brakes died"]);
      expect(renderMarkdown(bookPage(await show()))).toContain("book resume b");
      await resumeBook(store, "b");
      expect((await run(5)).orders).toMatchObject([{ ticker: "CCC", shares: 134 }]);
      expect((await show()).paused).toBeNull();
      const tested = await backtest(council, ["AAA", "BBB", "CCC"], {
        strategy: "swing",
        from: DAYS[0],
        to: DAYS[9],
      });
      expect(tested.ideas.map(fate)).toEqual(["fill passed", "brakes died", "brakes died"]);
      expect(renderMarkdown(backtestPage(tested))).toMatch(/nobody resumes.*Idea CCC-2024-03-08/s);
    });

    it("says when a control was stopped and the strategy was not", async () => {
      const { options } = scripted((seat) => (seat === "scout" ? { pitches: [] } : undefined));
      const { council } = await swingOn(world(65), { ...options, swing: bold });
      const { brakes, warnings } = await backtest(council, ["AAA"], { ...FIRST_DAYS, to: DAYS[4] });
      expect(brakes.paused).toBeUndefined();
      expect(warnings.at(-1)).toMatch(/^The control "Twins alone" was halted.* It lost 5.54%/);
    });

    it.each([
      [70, {}, 135],
      [65, { maxLoss: 1 }, 134],
      // 142 × 74 is 10.5%, and half of 15% of the rest buys 63.
      [30, { maxLoss: 1 }, 63],
    ])("sizes the next trade after a fall to %d", async (open, swing, shares) => {
      const { run } = await swingOn(world(open), { swing: { ...bold, ...swing } });
      for (const day of [0, 2]) await run(day);
      expect((await run(3)).orders).toMatchObject([{ ticker: "BBB", shares }]);
    });
  });
});

describe("with a model", () => {
  const world = () => ({ AAA: listing(JUMP), BBB: listing(JUMP), CCC: listing(JUMP) });

  it("kills a pitch that cites nothing of its listing, and keeps every argument from the sceptic", async () => {
    const pitches = [
      pitch("AAA", ["listing1.swing.move"]),
      pitch("BBB", []),
      pitch("CCC", ["listing1.swing.move"]),
    ];
    const { calls, options } = scripted((seat) => (seat === "scout" ? { pitches } : undefined));
    const { ideas, orders } = await (await swingOn(world(), options)).run(0);
    expect(ideas.map(fate)).toEqual(["fill waits", "scout died", "scout died"]);
    expect(orders).toHaveLength(1);
    const heard = calls.map(({ seat, prompt }) => `${seat} ${prompt.includes("zebra")}`).sort();
    expect(heard).toEqual([
      "bear true",
      "bull true",
      ...Array(3).fill("manager true"),
      "sceptic false",
      "scout false",
    ]);
  });

  it.each([
    [[true, true, false], "fill waits"],
    [[true, false, false], "manager died"],
    [[true, false, "broken"], "manager failed"],
  ])("enters on two of three votes: %j", async (votes, end) => {
    const { options } = scripted((seat, reply, nth) =>
      seat === "manager" ? { ...reply, enter: votes[nth - 1] ?? "broken" } : reply,
    );
    expect((await (await swingOn({ AAA: listing(JUMP) }, options)).run(0)).ideas.map(fate)).toEqual([end]);
  });

  it.each(["scout", "sceptic", "bull", "bear", "manager"])(
    "enters nothing when the %s fails, until it answers",
    async (broken) => {
      let isDown = true;
      const { options } = scripted((seat, reply) => (isDown && seat === broken ? {} : reply));
      const { run, show } = await swingOn({ AAA: listing(JUMP) }, options);
      expect(await run(0)).toMatchObject({ orders: [], findings: [{ failed: true }] });
      isDown = false;
      expect((await run(0)).orders).toHaveLength(1);
      expect((await show()).ideas).toHaveLength(1);
    },
  );

  it("estimates the calls of a model that pitches and passes what the twins would not", async () => {
    const pitches = [pitch("AAA", ["listing1.swing.move"])];
    const { calls, options } = scripted((seat, reply) =>
      seat === "scout" ? { pitches } : seat === "sceptic" ? { ...reply, verdict: "pass" } : reply,
    );
    const { council } = await swingOn({ AAA: listing([100, 100, 96, 96, 3e6]) }, options);
    const estimates = [];
    await backtest(council, ["AAA"], { ...FIRST_DAYS, confirm: (one) => estimates.push(one) > 0 });
    // The scout, the sceptic, the bull, the bear and three votes.
    expect([estimates[0].calls, calls.length]).toEqual([7, 7]);
  });

  it("holds the boldest replies to half the book, and obeys none beyond the bounds", async () => {
    const symbols = [..."ABCDEFGH"].map((letter) => letter.repeat(3));
    const many = Object.fromEntries(symbols.map((symbol) => [symbol, listing(JUMP)]));
    const swing = { pitches: 8, maxLossAtStop: 0.02, unknownResultsSize: 1 };
    const ordersWith = async (more) => {
      const pitches = symbols.map((symbol, at) => pitch(symbol, [`listing${at + 1}.swing.move`], more));
      const { options } = scripted((seat) => (seat === "scout" ? { pitches } : undefined));
      const policy = { brakes: { maxCycle: 1 } };
      return (await (await swingOn(many, { ...options, swing, policy })).run(0)).orders;
    };
    const orders = await ordersWith({ stopAtrs: 3, targetAtrs: 6, sessions: 15 });
    // At a limit of 106.33, a tenth of the book is 94 shares, and half is 470.
    expect(orders.map(({ shares, limit, until }) => [shares, limit, until])).toEqual(
      Array(5).fill([94, 106.33, "2024-03-22"]),
    );
    for (const lawless of [{ sessions: 16 }, { sessions: 2 }, { stopAtrs: 22 }, { ticker: "ZZZ" }])
      expect(await ordersWith(lawless)).toEqual([]);
  });
});

it.each(["cash", "reference"])(
  "a book ends as its backtest does, with the rest in %s",
  { timeout: 120_000 },
  async (rest) => {
    const lively = (seed, price, more) =>
      historyOf(
        wander(seed, { price, drift: 0.003 }).map((one, at) => ({
          ...one,
          volume: (at + seed) % 4 ? 1e6 : 3e6,
        })),
        more,
      );
    const { AAA: fund, ...others } = aWorld();
    const world = {
      ...others,
      FUND: { ...fund, kind: "ETF" },
      AAA: withSplit(lively(11, 100), "2023-06-14", 3),
      BBB: { ...lively(12, 30), dividends: [{ date: "2023-06-08", amount: 1.2 }] },
      "CCC.L": lively(13, 8, { currency: "GBP", quotedIn: "GBp" }),
    };
    const policy = { costs: {}, reference: { lines: [{ ticker: "FUND", weight: 1 }] } };
    const { run, show, store, council } = await swingOn(world, { policy, swing: { rest } });
    const [from, to, tickers] = ["2023-06-01", "2023-07-31", ["AAA", "BBB", "CCC.L"]];
    for (let day = from; day < to; day = addDays(day, 1)) await run(day, { tickers });
    const { state } = await Book.read(store, "b");
    await run(to, { tickers });
    const [book, tested] = [await show(), await backtest(council, tickers, { strategy: "swing", from, to })];
    const trades = book.movements.flatMap(({ kind, order: _order, lot: _lot, ...trade }) =>
      kind === "trade" ? trade : [],
    );
    expect(trades).toEqual(tested.trades);
    expect(trades.filter(({ cause }) => cause !== "order").length).toBeGreaterThan(1);
    expect(trades.some(({ symbol }) => symbol === "FUND")).toBe(rest === "reference");
    expect(book.comparison[0].values).toEqual(tested.strategies[0].equity);
    const paid = trades.reduce(
      (sum, { side, value, costs }) => sum + (side === "buy" ? value : -value) + costs,
      0,
    );
    expect(book.cash).toBeCloseTo(100_000 - paid + tested.strategies[0].dividends, 6);
    expect(book.ideas.slice(0, 8).map((idea) => [idea.id, fate(idea), idea.paper])).toEqual(
      tested.ideas.slice(0, 8).map((idea) => [idea.id, fate(idea), idea.paper]),
    );
    expect((await verify(store)).books).toMatchObject([{ differences: [] }]);
    // An idea that has ended is in no later entry of the journal.
    const last = JSON.stringify(state.cycles.at(-1).sealed);
    const old = book.ideas.filter(({ paper }) => paper?.date < "2023-07-28");
    expect([old.length > 5, old.filter(({ id }) => last.includes(id))]).toEqual([true, []]);
  },
);
