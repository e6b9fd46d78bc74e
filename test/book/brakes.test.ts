import { expect, it } from "vitest";
import { STRATEGIES } from "../../src/book/strategies/index.js";
import { policySchema } from "../../src/domain/policy/policy.js";
import { haltBook, RISK_PROFILES, resumeBook, toText } from "../../src/index.js";
import { bookOn, buy, DAYS, FREE, flat, follow, priced, sell } from "./desk.js";

const brakesOf = ({ dropped }) => dropped.map(({ ticker, brake }) => `${ticker} ${brake}`);
const sharesOf = ({ orders }) => orders.map(({ ticker, shares }) => [ticker, shares]);
/** The whole book in AAA, at the close of day 0. */
const allIn = (row = {}) => ({
  open: {
    portfolio: { holdings: [{ ticker: "AAA", shares: 900, ...row }], cash: { USD: 10_000 } },
    asOf: DAYS[0],
  },
});

it("cuts purchases to the caps for an order and a cycle, and a repeated cycle gets no more room", async () => {
  const world = Object.fromEntries(["A", "B", "C", "D"].map((name) => [name, flat()]));
  const { order } = await bookOn(world, { policy: { ...FREE, brakes: { maxOrder: 0.1, maxCycle: 0.25 } } });
  const wanted = Object.keys(world).map((name) => buy(name, 140));
  const first = await order(0, wanted);
  expect(sharesOf(first)).toEqual([
    ["A", 100],
    ["B", 100],
    ["C", 50],
  ]);
  expect(toText(first)).toMatch(/BUY 140 D: The cap on a cycle's purchases is 25%/);
  expect(brakesOf(await order(0, wanted))).toEqual(["A repeat", "B repeat", "C repeat", "D maxCycle"]);
  // One company may be 15%.
  expect(sharesOf(await order(1, wanted))).toEqual([
    ["A", 50],
    ["B", 50],
    ["C", 100],
    ["D", 50],
  ]);
});

it("drops a stale price, a chased move, a crumb and a thin reward, each with its reason", async () => {
  const world = {
    OLD: priced(100),
    RUN: priced(100, 100, 104, 108, 112, 116),
    TINY: flat(),
    THIN: flat(),
    FAIR: flat(),
  };
  const { order } = await bookOn(world, { policy: {} });
  const cycle = await order(5, [
    buy("OLD", 10),
    buy("RUN", 10),
    buy("TINY", 4),
    // With 0.25% a trade: (102 × 0.9975 − 100.25) / (100.25 − 98 × 0.9975) = 0.6
    buy("THIN", 10, { stop: 98, target: 102 }),
    buy("FAIR", 10, { stop: 90, target: 110 }),
  ]);
  expect(brakesOf(cycle)).toEqual([
    "OLD maxPriceAgeDays",
    "RUN maxChase",
    "TINY minOrder",
    "THIN minRewardToRisk",
  ]);
  expect(cycle.dropped[3].reason).toContain("0.6 times");
  expect(sharesOf(cycle)).toEqual([["FAIR", 10]]);
});

it("does not buy a verdict that stands again the next day", async () => {
  const { order } = await bookOn({ AAA: flat(100, 20) });
  const wanted = [buy("AAA", 50, { stop: 90, target: 120 })];
  await order(0, wanted);
  const next = await order(1, wanted);
  expect(brakesOf(next)).toEqual(["AAA minAddDays"]);
  expect(next.dropped[0].reason).toBe("It was bought on 2024-03-04, and is not added to within 20 days.");
  expect(brakesOf(await order(15, wanted))).toEqual(["AAA minAddDays"]);
  expect(sharesOf(await order(16, wanted))).toEqual([["AAA", 50]]);
});

it("names a stale price, though a purchase waits for it", async () => {
  const { order, run } = await bookOn({ OLD: priced(100) });
  const { council } = STRATEGIES;
  await order(0, [buy("OLD", 50, { limit: 90 })]);
  Object.assign(STRATEGIES, { council });
  expect((await run(2)).notes).toEqual(["OLD is not judged again while its purchase waits."]);
  expect((await run(15)).findings).toMatchObject([{ reason: "OLD was last priced on 2024-03-01." }]);
});

it("says once that an order has lapsed", async () => {
  const { order } = await bookOn({ AAA: flat() });
  await order(0, [buy("AAA", 50, { limit: 90 })]);
  const notes = [(await order(2, [])).notes, (await order(6, [])).notes, (await order(7, [])).notes];
  expect(notes).toEqual([[], ["The order of cycle 1 to buy AAA lapsed unfilled."], []]);
});

it("buys nothing on the day of a heavy loss, however often it is run, and still sells", async () => {
  const { order } = await bookOn({ AAA: priced(100, 95, 95), BBB: flat() }, allIn());
  const first = await order(1, [buy("BBB", 10), sell("AAA", 100)]);
  expect([brakesOf(first), sharesOf(first)]).toEqual([["BBB maxDailyLoss"], [["AAA", 100]]]);
  expect(brakesOf(await order(1, [buy("BBB", 10)]))).toEqual(["BBB maxDailyLoss"]);
  expect(sharesOf(await order(2, [buy("BBB", 10)]))).toEqual([["BBB", 10]]);
});

it("takes no new risk 20% below the peak, halts at 25% with a proposal, and goes on from a new peak", async () => {
  const world = { AAA: priced(100, 90, 80, 77, 76, 72, 72, 72), BBB: flat() };
  const { order, run, show, store } = await bookOn(world, allIn());
  expect(brakesOf(await order(4, [buy("BBB", 10)]))).toEqual(["BBB maxDrawdown"]);
  const halting = await order(5, [buy("BBB", 10)]);
  expect(halting).toMatchObject({
    orders: [],
    halted: true,
    halt: { proposal: [{ symbol: "AAA", shares: 900 }] },
  });
  expect(toText(await show())).toMatch(/25.2% below its peak[\s\S]*sell\s+900\s+AAA/);
  expect(sharesOf(await run(5, { sellAll: true }))).toEqual([["AAA", 900]]);
  expect(await order(6, [buy("BBB", 10)])).toMatchObject({ orders: [], cash: 74_800 });
  await resumeBook(store, "b");
  expect(sharesOf(await order(7, [buy("BBB", 10)]))).toEqual([["BBB", 10]]);
});

it("keeps its peak through a halt by hand, and its stops", async () => {
  const { run, show, store } = await bookOn({ AAA: priced(100, 95, 89) }, allIn({ stop: 90 }));
  follow(() => expect.unreachable("A halted book asks no strategy"));
  await haltBook(store, "b");
  expect((await run(2)).movements).toMatchObject([{ cause: "stop", price: 90, shares: 900 }]);
  await resumeBook(store, "b");
  expect(await show()).toMatchObject({ halted: false, drawdown: expect.closeTo(0.09) });
});

it.each([
  ["a limit", sell("AAA", 50, { limit: 120 })],
  ["a part", sell("AAA", 10)],
  ["all", sell("AAA", 50)],
])("sells everything, once, while a sale of %s waits", async (_, waiting) => {
  const { order, run, show } = await bookOn({ AAA: flat() });
  await order(0, [buy("AAA", 50)]);
  await order(1, [waiting]);
  await run(1, { sellAll: true });
  expect((await run(1, { sellAll: true })).orders).toEqual([]);
  await order(2, []);
  expect(await show()).toMatchObject({ cash: 100_000, positions: [] });
});

it("lets an exit through every brake", async () => {
  const { order } = await bookOn({ AAA: priced(100, 85, 78), BBB: flat() }, allIn());
  const cycle = await order(9, [sell("AAA", 800), sell("AAA", 1, { exit: "stop" })]);
  expect([sharesOf(cycle), brakesOf(cycle)]).toEqual([[["AAA", 1]], ["AAA repeat"]]);
});

it.each(["1", "true", "yse"])("reaches no source when KILL_SWITCH is %s", async (KILL_SWITCH) => {
  const prices = () => expect.unreachable("Nothing is fetched");
  const { run, show } = await bookOn({ AAA: flat() }, { env: { KILL_SWITCH }, parts: { prices } });
  await expect(run(0)).rejects.toMatchObject({
    code: "ABORTED",
    message: expect.stringContaining("KILL_SWITCH"),
  });
  expect((await show()).cycles).toBe(0);
});

it("has the default brakes in the balanced profile", () => {
  expect(policySchema.parse(RISK_PROFILES.balanced).brakes).toEqual(policySchema.parse({}).brakes);
});
