import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createCouncil } from "../../src/council.js";
import { addDays } from "../../src/domain/dates.js";
import { forecastOf } from "../../src/domain/outcomes/forecast.js";
import { offeredConditions } from "../../src/domain/position/conditions.js";
import { pastOrderOf } from "../../src/domain/position/orders.js";
import { upgrade } from "../../src/domain/record/upgrade.js";
import { withOutcomes } from "../../src/evaluation/score/outcomes.js";
import { verify } from "../../src/evaluation/verify.js";
import { defineAnalyst } from "../../src/graph/analysts.js";
import { fillBook, openBook, runBook } from "../../src/index.js";
import { pastOrdersIn } from "../../src/memory/past-orders.js";
import { checkPosition } from "../../src/portfolio/check-position.js";
import { compare } from "../../src/portfolio/compare.js";
import { readPortfolio } from "../../src/portfolio/read-portfolio.js";
import { rebalance } from "../../src/portfolio/rebalance.js";
import { toMarkdown } from "../../src/report/reports.js";
import { scriptedCouncil } from "../support/scripted-council.js";
import { aMandate } from "../support/snapshot.js";
import { aFile, aMarket } from "./files.js";
import { kindsOf, nextDay, pass, sources, store, TICKER, world } from "./watch/desk.js";

const council = (more = {}) => createCouncil({ sources: sources(), env: {}, store, ...more });
const scripted = (script?) => scriptedCouncil({ sources: sources(), store }, script);
const account = (...rows) => ({
  currency: "GBP",
  portfolio: { holdings: rows.map((row) => ({ ticker: TICKER, ...row })), cash: { GBP: 90_000 } },
});
const review = (...rows) => council().analyze(TICKER, account(...rows));
const at = (close, more = {}) =>
  nextDay({ open: close, high: close * 1.004, low: close * 0.996, close, ...more });

/** Quiet sessions. A price that never moved would look suspended. */
function linger(days, price) {
  for (let day = 0; day < days; day++) at(price * (day % 2 ? 1 : 1.005));
}

/** The council's first order, filled the next day. */
async function bought(options = {}) {
  const analysis = await council().analyze(TICKER, { currency: "GBP", ...options });
  const { shares, entry, stop, target } = analysis.decision.order;
  at(entry);
  return { analysis, shares, entry, stop, target, row: { shares, purchasePrice: entry } };
}

/** The earlier prices as a source restates them. */
function divideBars(ratio) {
  const divided = (bar) => ["open", "high", "low", "close"].map((field) => [field, bar[field] / ratio]);
  world.prices.bars = world.prices.bars.map((bar) => ({ ...bar, ...Object.fromEntries(divided(bar)) }));
}
const today = () => new Date().toISOString().slice(0, 10);

describe("an exit", () => {
  test("a stop that was passed sells everything, though the price came back and every model would buy", async () => {
    const { analysis, row, entry, stop, shares } = await bought();
    const day = today();
    at(entry, { low: stop - 0.01 });
    at(entry);
    const { council, promptOf } = scripted();
    const later = await council.analyze(TICKER, account(row));
    expect(later.decision).toMatchObject({
      action: "SELL",
      intent: "close",
      exit: "stop",
      order: { shares, type: "market" },
    });
    expect(later.decision.rationale[0].text).toMatch(
      new RegExp(`^The stop of GBP ${stop}.* was reached on ${day}`),
    );
    expect(later.facts["position.stop"].value).toBe(stop);
    expect(later.facts["position.low"].value).toBeCloseTo(stop - 0.01, 4);
    for (const seat of ["researchManager", "trader", "safe", "portfolioManager"])
      expect(promptOf(seat)).toContain("[position.stop]");
    expect(toMarkdown(later)).toContain(analysis.id);
    expect((await verify(store)).records.map(({ status }) => status)).toEqual(["verified", "verified"]);
  });

  test("sells when every model fails, and in a comparison and a rebalance", async () => {
    const { row, stop, shares } = await bought();
    at(stop);
    const failed = await scripted(() => "no JSON").council.analyze(TICKER, account(row));
    expect(failed).toMatchObject({ status: "complete", decision: { action: "SELL", order: { shares } } });
    const { portfolio, currency } = account(row);
    expect((await rebalance(council(), portfolio, { currency })).orders).toMatchObject([
      { side: "sell", shares },
    ]);
    expect(JSON.stringify(await compare(council(), [TICKER, "LUMENWERK.DE"], account(row)))).toContain(
      '"limitedBy":"exit"',
    );
    expect((await verify(store)).ok).toBe(true);
  });

  test("a target sells, and so does a horizon", async () => {
    const { row, entry, target } = await bought({ horizonDays: 20 });
    linger(20, entry);
    expect((await review(row)).decision.exit).toBe("horizon");
    world.prices.bars = world.prices.bars.with(-5, { ...world.prices.bars.at(-5), high: target });
    expect((await review(row)).decision.exit).toBe("target");
  });

  test.each([
    [2, "stop", 0.8],
    [0.5, "target", 1.2],
  ])(
    "after a split of %s, the portfolio's own %s from before it forces no sale",
    async (ratio, field, part) => {
      const entry = world.prices.bars.at(-1).close;
      // Earlier in the year it traded where the old level lies among the restated prices.
      for (const share of [0.25, 0.5, 0.75, 1, 1, 0.75, 0.5, 0.25, 0]) at(entry * (part * ratio) ** share);
      divideBars(ratio);
      world.prices.splits = [{ date: today(), ratio }];
      at(entry / ratio);
      const { decision, gaps } = await review({ shares: 10, [field]: entry * part });
      expect(decision.exit).toBeUndefined();
      expect(gaps.map(({ reason }) => reason).join()).toContain("far from every price since its split");
      const passed = (entry / ratio) * (field === "stop" ? 1.05 : 0.95);
      expect((await review({ shares: 10, [field]: passed })).decision.exit).toBe(field);
    },
  );

  test.each([4, 0.5])("a split of %s moves the levels, and trips none", async (ratio) => {
    const { shares, entry, stop } = await bought();
    divideBars(ratio);
    world.prices.splits = [{ date: today(), ratio }];
    at(entry / ratio);
    const row = { shares: shares * ratio, purchasePrice: entry / ratio };
    const { position } = await checkPosition(council(), TICKER, { portfolio: account(row).portfolio });
    expect(position.lots[0].stop).toBeCloseTo(stop / ratio, 4);
    expect(position.lots[0].reached).toBeUndefined();
    at((stop / ratio) * 0.99);
    expect((await review(row)).decision).toMatchObject({ exit: "stop", order: { shares: shares * ratio } });
  });

  test.each([0.09, 0.2])("a dividend of %s of the price is no loss, and trips no stop", async (paid) => {
    const { row, entry, stop } = await bought({ horizonDays: 20 });
    expect(entry * (1 - paid)).toBeLessThan(stop);
    world.prices.dividends = [{ date: today(), amount: entry * paid }];
    at(entry * (1 - paid));
    const { decision, facts } = await review(row);
    expect(decision.exit).toBeUndefined();
    expect(facts["position.stop"].value).toBeCloseTo(stop * (1 - paid), 3);
    expect(facts["position.return"].value).toBeCloseTo(0, 3);
  });

  test.each([0.09, 0.2])("a dividend of %s trips no stop of the portfolio's own", async (paid) => {
    const { close } = world.prices.bars.at(-1);
    const row = { shares: 10, stop: close * 0.95 };
    world.prices.dividends = [{ date: today(), amount: close * paid }];
    for (const days of [1, 40]) {
      linger(days, close * (1 - paid));
      const { decision, gaps } = await review(row);
      expect(decision.exit).toBeUndefined();
      expect(gaps.map(({ reason }) => reason).join()).toContain("only because of a dividend");
    }
    // One that was set since then is the user's word.
    at(close * (1 - paid) * 0.97);
    expect((await review({ shares: 10, stop: close * (1 - paid) * 0.98 })).decision.exit).toBe("stop");
    at(close * (1 - paid) * 0.94);
    expect((await review(row)).decision.exit).toBe("stop");
  });

  test("is unknown to another customer, and to a day before its order", async () => {
    const { row, stop } = await bought({ scope: "ann" });
    at(stop);
    const asked = (more) => council().analyze(TICKER, { ...account(row), ...more });
    expect((await asked({ scope: "ann" })).decision.exit).toBe("stop");
    for (const more of [{ scope: "bob" }, {}, { scope: "ann", asOf: "2025-03-12" }])
      expect((await asked(more)).position).toBeUndefined();
  });
});

describe("whose shares they are", () => {
  test("shares at another price or from an earlier day get a mention and no forced sale", async () => {
    const { row, entry, stop, shares } = await bought();
    at(stop);
    const cases = {
      otherPrice: { shares, purchasePrice: entry * 0.7 },
      heldBefore: { ...row, opened: "2024-05-02" },
      tooMany: { shares: shares * 10 },
    };
    for (const [why, other] of Object.entries(cases)) {
      const analysis = await review(other);
      expect(analysis.decision.exit).toBeUndefined();
      expect(analysis.position).toMatchObject({ lots: [], others: { shares: other.shares, why } });
      expect(toMarkdown(analysis)).toContain("force no sale");
    }
    expect((await review({ shares })).decision.exit).toBe("stop");
  });

  test("an order that was stopped out long ago covers only a row with its date, or its very price", async () => {
    const { row, entry, stop, shares } = await bought();
    const opened = world.prices.bars.at(-1).date;
    const similar = { shares: 10, purchasePrice: entry * 1.005 };
    at(stop);
    expect((await review(similar)).decision.exit).toBe("stop");
    linger(40, entry);
    for (const undated of [similar, { shares: shares + 1 }]) {
      const { position } = await checkPosition(council(), TICKER, { portfolio: account(undated).portfolio });
      expect(position).toMatchObject({ lots: [], others: { why: "ended" } });
    }
    for (const known of [row, { ...similar, opened }])
      expect((await review(known)).decision.exit).toBe("stop");
  });

  test("of a holding at one mean price, only the shares that our order added are sold", async () => {
    const { shares, entry, stop } = await bought(account({ shares: 500, purchasePrice: 2 }));
    at(stop);
    const { decision } = await review({
      shares: 500 + shares,
      purchasePrice: (1000 + shares * entry) / (500 + shares),
    });
    expect(decision).toMatchObject({ exit: "stop", intent: "trim", order: { shares } });
    expect((await review({ shares: 500, purchasePrice: 2 })).decision.exit).toBeUndefined();
  });

  test("the portfolio's own stop wins, both ways, unless it cannot be a price of these shares", async () => {
    const { row, entry, stop } = await bought();
    expect((await review({ ...row, stop: entry })).decision.exit).toBe("stop");
    const astray = await review({ ...row, stop: stop * 100 });
    expect(astray.decision.exit).toBeUndefined();
    expect(astray.gaps.map(({ reason }) => reason).join()).toContain("far from every price");
    at(stop);
    const kept = await review({ ...row, stop: stop / 2 });
    expect([kept.decision.exit, kept.facts["position.stop"].value]).toEqual([undefined, stop / 2]);
  });

  test("nothing is added within a day's noise of the stop", async () => {
    const { row, entry } = await bought();
    const add = async (stop) =>
      (await scripted().council.analyze(TICKER, account({ ...row, shares: 10, stop }))).decision;
    expect(await add(entry * 0.85)).toMatchObject({ intent: "add" });
    expect(await add(entry * 0.99)).toMatchObject({
      order: null,
      blockedBy: [{ id: "plan", reason: expect.stringContaining("too near the holding's stop") }],
    });
  });

  test("a file gives its own exits in the unit of its prices, and a bad one is refused", async () => {
    const read = (text) =>
      readPortfolio(aFile(text), { council: aMarket({ "HSBA.L": ["HSBC", 7, "GBP"] }).council });
    const header = "ticker,shares,currency,Stop loss,Target,until,purchase date\n";
    const exits = { stop: 6.1, target: 9, until: "2031-01-31", opened: "2024-05-02" };
    expect((await read(`${header}HSBA.L,10,GBp,610,900,2031-01-31,2024-05-02`)).holdings).toMatchObject([
      exits,
    ]);
    expect((await read(JSON.stringify([{ ticker: "HSBA.L", shares: 10, ...exits }]))).holdings).toMatchObject(
      [exits],
    );
    expect((await read(`${header}HSBA.L,10,GBp,,12%,,`)).holdings).toEqual([
      { ticker: "HSBA.L", shares: 10 },
    ]);
    expect((await read(`${header}HSBA.L,10,GBp,,,31/01/2031,`)).holdings[0].until).toBe("2031-01-31");
    await expect(read(`${header}HSBA.L,10,GBp,,,01/02/2031,`)).rejects.toThrow(/as YYYY-MM-DD/);
    await expect(read(`${header}HSBA.L,10,GBp,10%,,,`)).rejects.toThrow(/line 2: The stop "10%" is no price/);
    await expect(read(`${header}HSBA.L,10,GBp,900,610,,`)).rejects.toThrow(/not under its target/);
  });
});

describe("a renewal", () => {
  test("moves the horizon, raises the stop from its own day on, and is asked for only once", async () => {
    const { row, entry, stop } = await bought({ horizonDays: 20 });
    linger(10, entry);
    at(entry * 1.02);
    const asked = () => council().analyze(TICKER, { ...account(row), horizonDays: 20 });
    const { id, asOf, decision } = await asked();
    expect(decision.renewal.until).toBe(addDays(asOf, 20));
    expect(decision.renewal.stop).toBeGreaterThan(stop);
    expect((await asked()).id).toBe(id);
    linger(12, entry * 1.02);
    const { position } = await checkPosition(council(), TICKER, { portfolio: account(row).portfolio });
    expect(position.lots).toMatchObject([{ ...decision.renewal, renewal: { id } }]);
    expect(position.lots[0].reached).toBeUndefined();
  });

  test("never lowers a stop, and keeps the whole position's loss within the cap", async () => {
    const { entry, stop } = await bought();
    const { council: eager } = scripted((call, reply) =>
      call.seat === "trader" ? { ...reply, stopAtrs: 8 } : reply,
    );
    let purchases = 0;
    const cases = fc.record({
      shares: fc.integer({ min: 100, max: 2000 }),
      part: fc.double({ min: 0.6, max: 1, noNaN: true }),
    });
    const holds = fc.asyncProperty(cases, async ({ shares, part }) => {
      const own = stop + (entry - stop) * (1 - part);
      const policy = { sizing: { maxLossAtStop: 0.005 } };
      const { decision, account: held } = await eager.analyze(TICKER, {
        ...account({ shares, stop: own }),
        policy,
      });
      if (decision.action !== "BUY") return;
      purchases++;
      expect(decision.order.stop).toBeGreaterThanOrEqual(own - 1e-9);
      expect(shares * (entry - own) + decision.order.lossAtStop).toBeLessThanOrEqual(0.005 * held.capital);
    });
    await fc.assert(holds, { seed: 16, numRuns: 8 });
    expect(purchases).toBeGreaterThan(2);
  });
});

describe("conditions", () => {
  test("a purchase has one to three that are true with room to spare, and a model chooses among them", async () => {
    const { decision, facts } = await council().analyze(TICKER);
    expect(decision.conditions).toHaveLength(3);
    for (const { fact, min = -Infinity, max = Infinity } of decision.conditions) {
      expect(facts[fact].value * 0.75).toBeGreaterThan(min);
      expect(facts[fact].value * 1.25).toBeLessThan(max);
    }
    const choosing = async (conditions) =>
      (
        await scriptedCouncil({ sources: sources() }, (call, reply) =>
          call.seat === "portfolioManager" ? { ...reply, conditions } : reply,
        ).council.analyze(TICKER)
      ).decision.conditions;
    expect(await choosing(["market.vsSma200"])).toMatchObject([{ fact: "market.vsSma200" }]);
    for (const poor of [["fundamentals.luck"], [], undefined])
      expect(await choosing(poor)).toEqual(decision.conditions);
  });

  test("none asks for more growth than the value assumes, or holds past a critical flag", async () => {
    const { facts, validation } = await council().analyze(TICKER);
    const given = {
      "fundamentals.revenueGrowth": 0.68,
      "fundamentals.netDebtToEbitda": 4.7,
      "valuation.growth": 0.13,
    };
    for (const [id, value] of Object.entries(given)) facts[id] = { ...facts[id], value };
    const debt = validation.checks.find(({ id }) => id === "netDebtToEbitda");
    expect(offeredConditions({ facts, validation }, aMandate().policy)).toEqual(
      expect.arrayContaining([
        { fact: "fundamentals.revenueGrowth", min: 0.03 },
        { fact: "fundamentals.netDebtToEbitda", max: debt.threshold },
      ]),
    );
  });

  test("watch tells of a broken one once, and the report names it", async () => {
    const { row } = await bought();
    expect((await pass(account(row))).status).toBe("quiet");
    world.statements = world.statements.map((one) => ({
      ...one,
      figures: { ...one.figures, netIncome: one.figures.netIncome / 2 },
    }));
    const result = await pass(account(row));
    expect(kindsOf(result)).toEqual(["condition"]);
    expect(result.alerts[0].reason).toContain("Return on equity stays above");
    expect(toMarkdown(result.analysis)).toContain("is broken: Return on equity");
    expect((await pass(account(row))).status).toBe("quiet");
    expect((await checkPosition(council(), TICKER)).alerts).toMatchObject([{ kind: "condition" }]);
  });
});

test("watch follows the portfolio's own stop in place of ours", async () => {
  const { row, stop } = await bought();
  at(stop);
  expect((await pass(account({ ...row, stop: stop * 0.98 }))).alerts).toBeUndefined();
  at(stop * 0.97);
  const { alerts, analysis } = await pass(account({ ...row, stop: stop * 0.98 }));
  expect([alerts[0].reason, analysis.decision.exit]).toEqual([expect.stringContaining("own stop"), "stop"]);
});

test("a score has the order's result beside the plain return, both with dividends", async () => {
  const { entry, stop } = await bought({ horizonDays: 20 });
  world.prices.dividends = [{ date: today(), amount: entry / 100 }];
  at(entry);
  at(entry, { low: stop });
  linger(20, entry);
  // The desk's company is fictional, and only a real one is scored.
  const record = await store.get((await store.ids())[0]);
  const forecast = { ...forecastOf(record.analysis), origin: "live", from: "2025-03-14" };
  const [{ followed, outcome }] = await withOutcomes(
    [forecast],
    { prices: async () => world.prices },
    today(),
    {},
  );
  expect(followed).toMatchObject({ status: "closed", cause: "stop" });
  expect(followed.return).toBeCloseTo(stop / entry - 1 + 0.01, 6);
  expect(outcome.return).toBeCloseTo(0.01, 6);
});

test("a run that ordered nothing is read only once in the search for our orders", async () => {
  const { analysis } = await bought();
  await council().analyze(TICKER, { currency: "GBP", capital: 1 });
  const read = [];
  async function* analyses(filter) {
    for await (const one of store.analyses(filter)) yield read[read.push(one) - 1];
  }
  const asked = { symbol: TICKER, origin: analysis.origin, asOf: "2030-01-01" };
  for (const count of [2, 3]) {
    expect(await pastOrdersIn({ ...store, analyses }, asked)).toMatchObject([{ id: analysis.id }]);
    expect(read).toHaveLength(count);
  }
});

test("an analyst cannot be called position", () => {
  expect(() => defineAnalyst({ name: "position", facts: () => ({}) })).toThrow(
    /"position" already names .* facts/,
  );
});

test("a BUY that 0.1.0 stored has its exits", () => {
  const lines = gunzipSync(
    readFileSync(join(import.meta.dirname, "../memory/released/0.1.0/export.jsonl.gz")),
  );
  const analyses = String(lines)
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).analysis ?? JSON.parse(line).record?.analysis ?? []);
  const old = analyses.find(({ decision }) => decision.action === "BUY");
  const { stop, target, shares, entry } = old.decision.order;
  const until = addDays(old.asOf, old.decision.horizonDays);
  expect(pastOrderOf(upgrade(old))).toMatchObject({ stop, target, until, purchase: { shares, entry } });
});

describe("a book", () => {
  test("takes on the exits of our order when it is opened", async () => {
    const real = council({ sources: [{ ...sources()[0], fictional: false }] });
    const { shares, entry, stop, target } = (await real.analyze(TICKER, { currency: "GBP" })).decision.order;
    at(entry);
    const { positions } = await openBook(real, "b", account({ shares, purchasePrice: entry }));
    expect(positions).toMatchObject([{ shares, stop, target }]);
  });

  test("forces no sale of shares that it shows with no exits", async () => {
    const { shares, entry, stop } = await bought();
    await openBook(council(), "b", { currency: "GBP" });
    await fillBook(council(), "b", { ticker: TICKER, side: "buy", shares, price: entry });
    at(entry, { low: stop - 0.01 });
    at(entry);
    const { orders, findings } = await runBook(scripted().council, "b");
    expect(findings).toMatchObject([{ action: expect.any(String) }]);
    expect(orders.filter(({ exit }) => exit)).toEqual([]);
  });
});

test("a stop that was reached leads the reasons of a run that lacks data", async () => {
  const { row, stop } = await bought();
  at(stop - 0.01);
  const down = defineAnalyst({
    name: "down",
    prompt: "Read.",
    facts: () => Promise.reject(new Error("Down.")),
  });
  const { decision } = await council({ analysts: [down] }).analyze(TICKER, account(row));
  expect(decision.order).toBeNull();
  expect(decision.rationale[0].text).toMatch(/^The stop of .* no order is given while data is lacking/);
});

test("a book sells a lot that has reached its exit once, and no other lot with it", async () => {
  const { close } = world.prices.bars.at(-1);
  await openBook(council(), "b", account({ shares: 100 }, { shares: 200, stop: close * 1.01 }));
  await runBook(scripted().council, "b");
  linger(2, close);
  const { movements } = await runBook(scripted().council, "b");
  expect(movements).toMatchObject([{ side: "sell", shares: 200, cause: "stop" }]);
});
