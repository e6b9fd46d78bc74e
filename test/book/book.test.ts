import { describe, expect, it, vi } from "vitest";
import { HttpFailure } from "../../src/http/failure.js";
import {
  exportStore,
  fillBook,
  haltBook,
  importStore,
  listBooks,
  openBook,
  openStore,
  runBook,
  showBook,
  toHtml,
  toText,
  verify,
} from "../../src/index.js";
import { Journal } from "../../src/memory/journal.js";
import { scriptedSeat, testCouncil } from "../../src/testing/index.js";
import { councilOn, inPounds } from "../evaluation/backtest/desk.js";
import { bookOn, buy, DAYS, FREE, flat, follow, priced, sell } from "./desk.js";

const statuses = ({ orders }) => orders.map(({ status }) => status);
const adding = async (store) => (await verify(store)).books.flatMap(({ differences }) => differences);

it("fills on a later bar, in the book's currency, and lets a limit lapse", async () => {
  const world = {
    "CCC.L": { ...priced(100, 102, 104, 104, 104, 104, 104), ...inPounds },
    AAA: flat(),
    "GBPUSD=X": { ...flat(1.25), kind: "currency" },
    "JPYUSD=X": {
      ...flat(),
      kind: "currency",
      bars: flat().bars.map((one) => ({ ...one, open: 0.008, high: 0.008, low: 0.008, close: 0.008 })),
    },
  };
  const { order, show, store } = await bookOn(world, { open: { capital: 10_000_000, currency: "JPY" } });
  expect((await order(0, [buy("CCC.L", 33), buy("AAA", 10, { limit: 90 })])).cash).toBe(10_000_000);
  await order(6, []);
  // 33 × 100 × 156.25 = 515,625 yen, and 0.5% of stamp duty is 2,578.
  expect(await show()).toMatchObject({ cash: 9_481_797, equity: 9_481_797 + 536_250 });
  expect([statuses(await show()), await adding(store)]).toEqual([["filled", "lapsed"], []]);
});

it("does not fill at an open that had passed when the order was given", async () => {
  const { order, council } = await bookOn({ AAA: priced(100, 110, 120) });
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(`${DAYS[1]}T16:00:00Z`) });
  follow(() => ({ orders: [buy("AAA", 10)] }));
  await runBook(council, "b", { tickers: ["AAA"] }).finally(() => vi.useRealTimers());
  expect((await order(2, [])).movements).toMatchObject([{ date: DAYS[2], price: 110 }]);
});

it("loses no session to an outage, and buys nothing while a holding cannot be valued", async () => {
  const world = { AAA: priced(100, 100, 89, 100, 100), BBB: flat() };
  const { order, store } = await bookOn(world);
  await order(0, [buy("AAA", 50, { stop: 90 })]);
  await order(1, []);
  const prices = async ({ symbol }) =>
    symbol === "AAA" ? Promise.reject(new HttpFailure("invalid", "down")) : world[symbol];
  follow(() => ({ orders: [buy("BBB", 10)] }));
  const during = await runBook(councilOn(world, { store }, { prices }), "b", {
    tickers: ["BBB"],
    asOf: DAYS[3],
  });
  expect(during).toMatchObject({
    equity: 100_000,
    orders: [],
    dropped: [{ reason: expect.stringContaining("AAA cannot be valued") }],
  });
  expect((await order(4, [])).movements).toMatchObject([{ date: DAYS[2], cause: "stop", price: 90 }]);
  expect(await adding(store)).toEqual([]);
});

it("frees the cash of a purchase whose listing has stopped trading", async () => {
  const { order } = await bookOn({ AAA: flat(100, 1), BBB: flat(100, 40) });
  await order(0, [buy("AAA", 50)]);
  expect(statuses(await order(30, [buy("BBB", 50)]))).toEqual(["open"]);
});

it("keeps a purchase through weeks in which its source is down", async () => {
  const world = { AAA: flat(100, 40), BBB: flat(100, 40) };
  let isDown = false;
  const prices = async ({ symbol }) => {
    if (isDown && symbol === "AAA") throw new Error("It is down.");
    return world[symbol];
  };
  const { order, show } = await bookOn(world, { parts: { prices } });
  await order(0, [buy("AAA", 50)]);
  isDown = true;
  await order(30, [], { fresh: true });
  expect(statuses(await show())).toEqual(["open"]);
  isDown = false;
  await order(31, [], { fresh: true });
  expect((await show()).movements).toMatchObject([{ date: DAYS[1], shares: 50 }]);
});

it("is not opened with a stop in another unit, which would sell at the next open", async () => {
  const portfolio = { holdings: [{ ticker: "AAA", shares: 10, stop: 9000 }] };
  await expect(bookOn({ AAA: flat() }, { open: { portfolio, asOf: DAYS[0] } })).rejects.toThrow(
    "Check its unit",
  );
});

it("keeps a strategy's state, notes and renewals, and never lowers a stop", async () => {
  const { run, show } = await bookOn({ AAA: flat() });
  follow(({ state = 0 }) => ({
    orders: [[buy("AAA", 50, { stop: 90, target: 120, until: DAYS[3] })], [], [sell("AAA", 20)]][state] ?? [],
    renewals: state === 1 ? [{ symbol: "AAA", stop: 80, target: 130, until: DAYS[9] }] : [],
    state: state + 1,
    notes: [`Day <${state}>`],
  }));
  for (const day of [0, 1, 2]) await run(day);
  expect(toHtml(await run(5))).toContain("Day &lt;3&gt;");
  expect((await show()).positions).toMatchObject([{ shares: 30, stop: 90, target: 130, until: DAYS[9] }]);
  await expect(run(4)).rejects.toThrow(`already reached ${DAYS[5]}`);
});

describe("the council's book", () => {
  const agenda = { replace: { portfolioManager: scriptedSeat({ action: "BUY", sizePercent: 4 }) } };
  const cycleIn = async (store, options = {}) => {
    const council = testCouncil({ store, agenda, ...options });
    await openBook(council, "b");
    return runBook(council, "b", { tickers: ["ACME.L"] });
  };

  it("orders on a saved analysis, and says that a day beside its controls tells nothing", async () => {
    const store = await openStore(":memory:");
    const { orders } = await cycleIn(store);
    const { shares, stop, target } = (await store.get(orders[0].analysis)).analysis.decision.order;
    expect(orders).toMatchObject([{ shares, stop, target, status: "open" }]);
    const book = await showBook(store, "b");
    expect(book.comparison.map(({ id, finalValue }) => [id, finalValue])).toEqual(
      ["own", "twins", "index", "random"].map((id) => [id, 100_000]),
    );
    expect(toText(book)).toContain("too small to tell anything");
  });

  it("orders nothing on an analysis that was not saved", async () => {
    const store = {
      ...(await openStore(":memory:")),
      save: () => Promise.reject(new Error("The disk is full.")),
    };
    expect(await cycleIn(store)).toMatchObject({
      orders: [],
      dropped: [{ brake: "unsaved" }],
      findings: [{ failed: true }],
    });
  });

  it("orders nothing on a degraded analysis", async () => {
    const analysts = [
      { name: "down", prompt: "Read.", facts: () => Promise.reject(new Error("It is down.")) },
    ];
    const cycle = await cycleIn(await openStore(":memory:"), { analysts });
    expect(cycle).toMatchObject({
      orders: [],
      findings: [{ failed: true, reason: expect.stringContaining("It is down") }],
    });
  });
});

describe("a trade by hand", () => {
  const trade = { ticker: "AAA", side: "buy", shares: 40, price: 101, costs: 5, date: DAYS[1] };

  it.each([
    ["before", 0],
    ["after", 2],
  ])("takes the place of its order %s the simulated fill", async (_, day) => {
    const { order, council, show, store } = await bookOn({ AAA: flat() });
    await order(0, [buy("AAA", 50, { stop: 90 })]);
    await order(day, []);
    await fillBook(council, "b", trade);
    await order(3, []);
    expect(await show()).toMatchObject({
      cash: 100_000 - 4045,
      positions: [{ shares: 40, paid: 101, stop: 90 }],
    });
    expect(await adding(store)).toEqual([]);
  });

  it.each([
    ["before", 0],
    ["after", 2],
  ])("is not doubled by a command that is run twice %s the simulated fill", async (_, day) => {
    const { order, council, show } = await bookOn({ AAA: flat() });
    await order(0, [buy("AAA", 50, { stop: 90 })]);
    await order(day, []);
    await fillBook(council, "b", trade);
    await expect(fillBook(council, "b", trade)).rejects.toThrow("already in the book");
    expect((await show()).cash).toBe(100_000 - 4045);
  });

  it("keeps the order's stop on a purchase that was filled in two parts", async () => {
    const { order, council, store } = await bookOn({ AAA: flat() });
    await order(0, [buy("AAA", 50, { stop: 90 })]);
    await fillBook(council, "b", trade);
    const { positions } = await fillBook(council, "b", { ...trade, shares: 10, price: 96 });
    expect(positions).toMatchObject([{ shares: 50, paid: 100, stop: 90 }]);
    expect(await adding(store)).toEqual([]);
  });

  it("that is recorded late is sold for the target that it has passed since", async () => {
    const { order, council, store } = await bookOn({ AAA: priced(100, 100, 106, 100, 100) });
    await order(0, [buy("AAA", 50, { limit: 95, target: 105 })]);
    await order(3, []);
    await fillBook(council, "b", trade);
    expect((await order(4, [])).movements.at(-1)).toMatchObject({
      date: DAYS[4],
      cause: "target",
      shares: 40,
    });
    expect(await adding(store)).toEqual([]);
  });

  it("that is recorded after its order lapsed has that order's stop", async () => {
    const { order, council, store } = await bookOn({ AAA: priced(...Array(7).fill(100), 85, 100, 100) });
    await order(0, [buy("AAA", 50, { limit: 95, stop: 90 })]);
    await order(8, []);
    await fillBook(council, "b", trade);
    expect((await order(9, [])).movements.at(-1)).toMatchObject({ cause: "stop", shares: 40 });
    expect(await adding(store)).toEqual([]);
  });

  it("is taken back by its opposite, which leaves older shares and their stop alone", async () => {
    const { order, council } = await bookOn({ AAA: flat() });
    await order(0, [buy("AAA", 50, { stop: 90 })]);
    await order(3, []);
    const slip = { ...trade, costs: 0, date: DAYS[3] };
    await fillBook(council, "b", slip);
    expect(await fillBook(council, "b", { ...slip, side: "sell" })).toMatchObject({
      cash: 95_000,
      positions: [{ shares: 50, stop: 90 }],
    });
  });

  it("puts right one sale of two lots that were stopped out together, once", async () => {
    const policy = { ...FREE, brakes: { minAddDays: 0 } };
    const { order, council, store } = await bookOn({ AAA: priced(100, 100, 100, 100, 85) }, { policy });
    await order(0, [buy("AAA", 50, { stop: 90 })]);
    await order(1, [buy("AAA", 30, { stop: 90 })]);
    await order(2, [buy("AAA", 70)]);
    await order(4, []);
    const sale = { ...trade, side: "sell", shares: 80, price: 89, date: DAYS[4] };
    expect((await fillBook(council, "b", sale)).cash).toBe(100_000 - 15_000 + 80 * 89 - 5);
    await expect(fillBook(council, "b", sale)).rejects.toThrow("already in the book");
    expect(await adding(store)).toEqual([]);
  });

  // 50 shares are held, and the dividend of 2 goes to those held at the close of day 2.
  it.each([
    ["sell", 3, 2, 50],
    ["sell", 3, 4, 50],
    ["sell", 2, 2, 10],
    ["sell", 2, 4, 10],
    ["buy", 3, 2, 50],
    ["buy", 3, 4, 50],
    ["buy", 2, 2, 90],
    ["buy", 2, 4, 90],
  ])(
    "to %s on day %i, recorded after the cycle of day %i, has its dividend",
    async (side, day, seen, paidOn) => {
      const AAA = { ...flat(), dividends: [{ date: DAYS[3], amount: 2 }] };
      const { order, council, show, store } = await bookOn({ AAA });
      await order(0, [buy("AAA", 50)]);
      await order(seen, []);
      await fillBook(council, "b", { ...trade, side, price: 100, costs: 0, date: DAYS[day] });
      await order(5, []);
      expect((await show()).cash).toBe(95_000 + (side === "buy" ? -4000 : 4000) + 2 * paidOn);
      expect(await adding(store)).toEqual([]);
    },
  );

  it("is from no day before the book, and sells nothing before it was bought", async () => {
    const { order, council } = await bookOn({ AAA: flat() });
    await order(0, []);
    await expect(fillBook(council, "b", { ...trade, date: "2024-02-20" })).rejects.toThrow(
      "began on 2024-03-01",
    );
    await fillBook(council, "b", { ...trade, date: DAYS[3] });
    await expect(fillBook(council, "b", { ...trade, side: "sell" })).rejects.toThrow("holds 0 shares");
  });

  it.each([
    [{ side: "sell" }, "holds 0 shares"],
    [{ shares: 2000 }, "has only USD 100,000"],
    [{ price: 10_100 }, "far from"],
    [{ date: "2999-01-01" }, "future"],
    [{ shares: -1 }, "shares"],
  ])("is refused with %j", async (change, cause) => {
    const { council, show } = await bookOn({ AAA: flat() });
    await expect(fillBook(council, "b", { ...trade, ...change })).rejects.toThrow(cause);
    expect((await show()).movements).toEqual([]);
  });
});

describe("a journal", () => {
  const traded = async (shares = 50, store = undefined) => {
    const book = await bookOn({ AAA: flat() }, { store });
    await book.order(0, [buy("AAA", shares)]);
    await book.order(1, []);
    return book;
  };

  it("goes through an export whole, and a longer copy of it carries it on", async () => {
    const [{ store, order, show }, copy] = [await traded(), await openStore(":memory:")];
    await importStore(copy, exportStore(store));
    await order(2, [sell("AAA", 10)]);
    await importStore(copy, exportStore(store));
    expect(await showBook(copy, "b")).toEqual(await show());
  });

  it("is never merged with another of its name", async () => {
    const [longer, ours] = [await traded(), await traded(60)];
    await longer.order(2, []);
    const before = await ours.show();
    await expect(importStore(ours.store, exportStore(longer.store))).rejects.toThrow(
      "another history of the book b",
    );
    expect(await ours.show()).toEqual(before);
  });

  it("is shown as it stands after an entry that no cycle wrote", async () => {
    const { store, show } = await traded();
    expect((await show()).halted).toBe(false);
    await haltBook(store, "b");
    expect((await show()).halted).toBe(true);
  });

  it("belongs to one customer", async () => {
    const store = await openStore(":memory:");
    await traded(50, store.scoped("ann"));
    await traded(60, store.scoped("bob"));
    expect(await listBooks(store)).toEqual([]);
    await expect(haltBook(store.scoped("eve"), "b")).rejects.toMatchObject({ code: "NOT_FOUND" });
    expect(await listBooks(store.scoped("bob"))).toMatchObject([{ cash: 94_000 }]);
    expect((await verify(store)).books).toMatchObject([{ differences: [] }, { differences: [] }]);
  });

  it("fails verification when it is altered, even with its hashes made again", async () => {
    const { store, run } = await traded();
    const [forged, events] = [await openStore(":memory:"), await new Journal(store.notes, "b").read()];
    const journal = new Journal(forged.notes, "b");
    for (const event of events)
      await journal.append([JSON.parse(JSON.stringify(event).replace('"value":5000', '"value":4000'))]);
    expect(await adding(forged)).toEqual([
      expect.stringContaining("its value is not that of its cash and holdings"),
    ]);
    await store.notes.remove("book:b:000000002");
    expect((await verify(store)).ok).toBe(false);
    await expect(run(2)).rejects.toThrow("Entry 2 of the book b is missing or altered");
  });

  it("is not opened twice, or under a name that is no name", async () => {
    const { council } = await bookOn({}, { policy: FREE });
    await expect(openBook(council, "b")).rejects.toThrow("already a book b");
    await expect(openBook(council, "b:1")).rejects.toMatchObject({ code: "BAD_OPTION" });
  });
});

describe("an approval", () => {
  const yes = ({ hash }) => ({ approved: true, hash, by: "Ann" });
  it.each([
    ["is given", async (seal) => yes(seal), "open"],
    ["is for other orders", async () => yes({ hash: "other" }), "rejected"],
    ["never comes", () => new Promise(() => {}), "rejected"],
    ["fails", () => Promise.reject(new Error("No line")), "rejected"],
    ["follows a halt", (seal, { obey }) => obey("halt", "Ann").then(() => yes(seal)), "refused"],
  ])("that %s leaves the order as it should", async (_, ask, status) => {
    const { order } = await bookOn({ AAA: flat() });
    expect(statuses(await order(0, [buy("AAA", 50)], { approval: { ask }, approvalTimeout: 0.3 }))).toEqual([
      status,
    ]);
    expect((await order(1, [])).movements).toHaveLength(status === "open" ? 1 : 0);
  });

  it("keeps a second cycle out while it is awaited", async () => {
    const { order, run, show } = await bookOn({ AAA: flat() });
    let rival: unknown;
    const ask = async (seal) => {
      rival = await run(0).catch(({ code }) => code);
      return yes(seal);
    };
    await order(0, [buy("AAA", 50)], { approval: { ask } });
    expect([rival, statuses(await show())]).toEqual(["BUSY", ["open"]]);
  });
});
