import { readFileSync, writeFileSync } from "node:fs";
import { afterEach, describe, expect, it, vi } from "vitest";
import { recordHash } from "../../src/domain/record/record.js";
import { situationOf } from "../../src/domain/record/situation.js";
import { openStore } from "../../src/memory/store.js";
import { aRecord } from "../support/analysis.js";
import { collect, copyOf, querySqlite, scratchFile, sealed, storeWith } from "../support/records.js";
import { freshDatabase, postgresUrl, queryPostgres } from "../support/services.js";

const record = await aRecord();
afterEach(() => vi.useRealTimers());

const at = (day: number) => `2025-03-${String(day).padStart(2, "0")}T12:00:00.000Z`;
const ids = (all) => all.map((one) => one.id);

/** Permissions do not bind root, but SQLite never writes a file whose header has a later write version. */
function lockedSqlite(path) {
  querySqlite(path, "pragma wal_checkpoint(truncate)");
  const copy = scratchFile();
  writeFileSync(copy, readFileSync(path).fill(3, 18, 19));
  return copy;
}
const lockedPostgres = (url) => `${url}?options=-c default_transaction_read_only=on`;

for (const { name, skip, locate, query, locked } of [
  { name: "SQLite", skip: false, locate: scratchFile, query: querySqlite, locked: lockedSqlite },
  {
    name: "Postgres",
    skip: !postgresUrl,
    locate: freshDatabase,
    query: queryPostgres,
    locked: lockedPostgres,
  },
]) {
  describe.skipIf(skip)(`a store on ${name}`, () => {
    const open = async (...records) => storeWith(records, await locate());

    it("gives a record back to the letter, with fields it does not know and without defaults", async () => {
      const odd = structuredClone(record);
      odd.later = { text: "nul \0, half \ud800, 株", tiny: 5e-324 };
      odd.analysis.instrument.name = "Nul\0 plc";
      delete odd.mandate.horizonDays;
      const saved = sealed(odd);
      const read = await (await open(saved)).get(saved.analysis.id);
      expect(JSON.stringify(read)).toBe(JSON.stringify(saved));
      expect(recordHash(read)).toBe(saved.analysis.hash);
    });

    it("searches, sorts and pages its runs, and finds each listing's latest and its changes", async () => {
      const run = (id, symbol, day, action, conviction = "low", status = "complete") =>
        copyOf(record, id, {
          symbol,
          status,
          asOf: `2025-03-0${day}`,
          decision: { ...record.analysis.decision, action, conviction },
        });
      // The last is saved last, and is of an earlier day.
      const store = await open(
        run("a1", "A.L", 1, "BUY", "high"),
        run("a3", "A.L", 3, "HOLD", "low", "degraded"),
        run("a4", "A.L", 4, "BUY", "medium"),
        run("b5", "B_1", 5, "SELL"),
        run("b2", "B_1", 2, "HOLD"),
      );
      const { runs } = store;
      const found = async (query) => ids((await runs.find({ limit: 9, ...query })).found);
      expect(await runs.find({ limit: 2, offset: 1 })).toMatchObject({
        total: 5,
        found: [{ id: "a4" }, { id: "a3" }],
      });
      expect(await found({ sort: "conviction", limit: 2 })).toEqual(["a1", "a4"]);
      expect(await found({ text: "_", ascending: true })).toEqual(["b2", "b5"]);
      expect(await found({ text: "kESTREL va", verdict: "HOLD" })).toEqual(["b2"]);
      expect(await found({ verdict: "degraded" })).toEqual(["a3"]);
      expect(await found({ text: "%" })).toEqual([]);
      expect(ids(await runs.latest())).toEqual(["a4", "b5"]);
      expect(await runs.changes("2025-03-01", 9)).toEqual([{ id: "b5", previous: "b2" }]);
      expect(ids(await runs.recent(2))).toEqual(["a4", "b5"]);
      expect(ids(await collect(store.analyses({ ids: ["b2", "none"] })))).toEqual(["b2"]);

      const theirs = store.scoped("another");
      expect(await theirs.runs.latest()).toEqual([]);
      expect(await theirs.runs.changes("2025-03-01", 9)).toEqual([]);
      expect(await theirs.history({ ids: ["b2"] })).toEqual([]);
    });

    it("lets a book's run speak for a listing only until the user has one, and sets no book against another", async () => {
      const run = ([id, day, action, book]) =>
        sealed({
          ...copyOf(record, id, {
            symbol: id[0],
            asOf: `2025-03-0${day}`,
            decision: { ...record.analysis.decision, action },
            book,
          }),
          mandate: { ...record.mandate, book },
        });
      const { runs } = await open(
        ...[
          ["a1", 1, "HOLD", "paper"],
          ["a2", 2, "BUY"],
          ["a3", 2, "SELL", "paper"],
          ["a4", 3, "HOLD", "paper"],
          ["b1", 1, "BUY", "paper"],
          ["b2", 1, "HOLD", "other"],
          ["b3", 2, "SELL", "paper"],
        ].map(run),
      );
      expect((await runs.latest()).map(({ id }) => id)).toEqual(["a2", "b3"]);
      expect(await runs.changes("2025-03-01", 9)).toEqual([
        { id: "b3", previous: "b1" },
        { id: "a2", previous: "a1" },
      ]);
      expect((await runs.recent(2)).map(({ id }) => id)).toEqual(["a3", "b3", "a2", "a4"]);
    });

    it("keeps the first record under an id", async () => {
      const store = await open(copyOf(record, "a", { ms: 1 }), copyOf(record, "a", { ms: 2 }));
      expect((await collect(store.analyses())).map((one) => one.ms)).toEqual([1]);
    });

    it("finds a record by its id, or by a prefix that only it has", async () => {
      const store = await open(...["ab", "abc1", "abc2", "b7"].map((id) => copyOf(record, id)));
      const found = async (id) => (await store.get(id))?.analysis.id;
      expect([await found("ab"), await found("abc2"), await found("b")]).toEqual(["ab", "abc2", "b7"]);
      for (const id of ["abc", "a", "", "%", "b_", "c", "\0"]) expect(await found(id)).toBeUndefined();
    });

    it("reuses the newest complete analysis of a key, and never a degraded one", async () => {
      const store = await open(
        copyOf(record, "new", { key: "k", createdAt: at(2) }),
        copyOf(record, "old", { key: "k", createdAt: at(1) }),
        copyOf(record, "worse", { key: "k", createdAt: at(3), status: "degraded" }),
        copyOf(record, "only", { key: "d", status: "degraded" }),
      );
      expect((await store.reusable("k")).id).toBe("new");
      expect(await store.reusable("d")).toBeUndefined();
    });

    it("does not reuse a record that has been altered", async () => {
      const altered = copyOf(record, "a", { key: "k" });
      altered.analysis.decision.order.shares *= 10;
      expect(await (await open(altered)).reusable("k")).toBeUndefined();
    });

    it("lists by the time of making, filtered by listing and origin", async () => {
      const store = await open(
        copyOf(record, "b", { createdAt: at(2), symbol: "M&M.NS", origin: "live" }),
        copyOf(record, "c", { createdAt: at(3), origin: "asOf" }),
        copyOf(record, "a", { createdAt: at(1), origin: "live", facts: { "market.close": 7.835 } }),
      );
      expect(ids(await store.history())).toEqual(["c", "b", "a"]);
      expect(ids(await store.history({ limit: 1, origins: ["live"] }))).toEqual(["b"]);
      expect(ids(await store.history({ symbol: "M&M.NS" }))).toEqual(["b"]);
      expect(await store.history({ origins: [] })).toEqual([]);
      expect(ids(await collect(store.analyses({ symbol: "KESTREL.L" })))).toEqual(["a", "c"]);
      expect((await store.history())[2]).toMatchObject({ currency: "GBP", horizonDays: 90, close: 7.835 });
    });

    it("loses nothing between pages, even among records of one instant", async () => {
      const all = Array.from({ length: 103 }, (_, index) => `id${index}`);
      const store = await open(...all.map((id) => copyOf({ key: "k", analysis: record.analysis }, id)));
      expect((await collect(store.records())).map((one) => one.analysis.id)).toEqual(all);
      expect(ids(await collect(store.analyses({ limit: 51 })))).toEqual(all.slice(0, 51));
    });

    it("can be made and written by several openers in one process at once", async () => {
      const location = await locate();
      const stores = await Promise.all([1, 2, 3, 4].map(() => storeWith([], location)));
      await Promise.all(stores.map((store, index) => store.save(copyOf(record, `id${index}`))));
      expect(ids(await stores[0].cases.list(0, 10)).sort()).toEqual(["id0", "id1", "id2", "id3"]);
      expect(new Set(await Promise.all(stores.map((store) => store.cases.storeId()))).size).toBe(1);
    });

    it("ranks cases by distance, and still does after an upgrade from the first format", async () => {
      const location = await locate();
      // P/Es of 18 and 30 are levels 0 and 76, and an unknown is 70 to the side of 0.
      const saved = [30, 18, "unknown"].map((pe) =>
        copyOf(record, `pe${pe}`, { facts: { "fundamentals.pe": pe } }),
      );
      const filter = { before: "2999-01-01", origins: ["demo"], except: ["OTHER"] };
      const distances = async ({ cases }, { analysis }) =>
        (await cases.nearest(situationOf(analysis), filter, 9)).map(
          ({ id, distance }) => `${id} ${distance}`,
        );
      const fromUnknown = ["peunknown 0", "pe18 4900", "pe30 10676"];
      const store = await storeWith(saved, location);
      expect(await distances(store, saved[0])).toEqual(["pe30 0", "pe18 5776", "peunknown 10676"]);
      expect(await distances(store, saved[2])).toEqual(fromUnknown);

      await query(location, "delete from council_migrations where version > 1");
      for (const index of [
        "levels",
        "cases",
        "scope_by_time",
        "scope_by_symbol",
        "runs",
        "runs_by_day",
        "runs_by_book",
      ])
        await query(location, `drop index council_${index}`);
      await query(location, 'create index council_cases on council_analyses ("position")');
      for (const column of ["scope", "book"])
        await query(location, `alter table council_analyses drop column ${column}`);
      for (let index = 0; index < 12; index++)
        await query(location, `alter table council_analyses drop column level${index}`);
      const upgraded = await storeWith([], location);
      expect(await distances(upgraded, saved[2])).toEqual(fromUnknown);
      expect(await collect(upgraded.records())).toEqual(saved);
    });

    it.each([
      [2, ["scope", "book"]],
      [3, ["book"]],
      [4, ["book"]],
    ])("is read as it is in format %d, when it cannot be upgraded", async (format, lacking) => {
      const location = await locate();
      const run = (id, asOf, action) =>
        copyOf(record, id, { asOf, decision: { ...record.analysis.decision, action } });
      const saved = [run("a", "2025-03-01", "BUY"), run("b", "2025-03-02", "HOLD")];
      await (await storeWith(saved, location)).close();
      await query(location, `delete from council_migrations where version > ${format}`);
      for (const index of "levels cases scope_by_time scope_by_symbol runs runs_by_day runs_by_book".split(
        " ",
      ))
        await query(location, `drop index council_${index}`);
      for (const column of lacking)
        await query(location, `alter table council_analyses drop column ${column}`);

      const store = await storeWith([], locked(location));
      expect(await collect(store.records())).toEqual(saved);
      expect((await store.runs.find({ limit: 9 })).found).toMatchObject([{ id: "b", book: "" }, { id: "a" }]);
      expect([ids(await store.runs.latest()), ids(await store.runs.recent(1))]).toEqual([["b"], ["b"]]);
      expect(await store.runs.changes("2025-03-01", 9)).toEqual([{ id: "b", previous: "a" }]);
      expect(await store.scoped("ann").history()).toEqual([]);
      await expect(store.save(run("c", "2025-03-03", "BUY"))).rejects.toMatchObject({ code: "STORE_FAILED" });
    });

    it("is refused when a newer release has written it", async () => {
      const location = await locate();
      await (await openStore(location)).close();
      await query(location, "insert into council_migrations values (999)");
      await expect(openStore(location)).rejects.toMatchObject({ code: "STORE_TOO_NEW" });
    });

    it("caches any text under any key, until it expires", async () => {
      vi.useFakeTimers({ toFake: ["Date"], now: 1e12 });
      const { cache } = await open();
      const longKey = JSON.stringify(record.analysis.chart);
      await cache.set(longKey, "a\0株");
      await cache.set("quote", "old", 1);
      await cache.set("quote", "", 1000);
      vi.setSystemTime(1e12 + 999);
      expect(await cache.get("quote")).toBe("");
      vi.setSystemTime(1e12 + 1000);
      expect([await cache.get("quote"), await cache.get(longKey)]).toEqual([undefined, "a\0株"]);
    });

    it("does not serve a quote that was cached by a clock far ahead", async () => {
      vi.useFakeTimers({ toFake: ["Date"], now: Date.parse(at(20)) });
      const { cache } = await open();
      await cache.set("quote", "later", 60_000);
      vi.setSystemTime(Date.parse(at(20)) - 10 * 60_000);
      expect(await cache.get("quote")).toBeUndefined();
    });

    it("deletes what has expired", async () => {
      vi.useFakeTimers({ toFake: ["Date"], now: Date.parse(at(1)) });
      const location = await locate();
      const { cache } = await storeWith([], location);
      for (const key of ["a", "b", "c"]) await cache.set(key, "x", 1000);
      await cache.set("kept", "x");
      vi.setSystemTime(at(2));
      await cache.set("d", "x", 1000);
      expect(await query(location, "select key from council_cache")).toHaveLength(2);
    });

    it("acts as an empty cache when it fails, while a save names the failure", async () => {
      const location = await locate();
      const store = await storeWith([], location);
      await query(location, "drop table council_cache");
      await query(location, "drop table council_analyses");
      await store.cache.set("a", "b");
      expect(await store.cache.get("a")).toBeUndefined();
      await expect(store.save(record)).rejects.toMatchObject({
        code: "STORE_FAILED",
        message: expect.stringMatching(/^Could not write to the store at .*council_analyses/),
      });
    });

    it("grants a claim to one caller, until the note is removed", async () => {
      const { notes } = await open();
      const won = await Promise.all(["a", "b", "c"].map((value) => notes.claim("job", value)));
      expect(won.filter(Boolean)).toHaveLength(1);
      expect(await notes.get("job")).toBe("abc"[won.indexOf(true)]);
      await notes.remove("job");
      expect(await notes.claim("job", "d")).toBe(true);
      await notes.set("job", "e");
      expect(await collect(notes.entries())).toEqual([["job", "e"]]);
    });

    it("lists more notes than fit in a page", async () => {
      const { notes } = await open();
      const keys = Array.from({ length: 501 }, (_, index) => `n${index}`);
      for (const key of keys) await notes.set(key, key);
      expect((await collect(notes.entries())).map(([key]) => key)).toEqual(keys.sort());
    });

    it("books starts an interval apart, across openers", async () => {
      const location = await locate();
      const [one, other] = [await storeWith([], location), await storeWith([], location)];
      const hour = 3_600_000;
      const waits = await Promise.all(
        [one, other, one, other].map(({ pacer }) => pacer.reserve("gemini", hour)),
      );
      expect(waits.map((wait) => Math.round(wait / hour)).sort()).toEqual([0, 1, 2, 3]);
      expect(await one.pacer.reserve("openai", 0.5)).toBe(0);
    });

    it("keeps each embedder's vectors apart", async () => {
      const { cases } = await open();
      await cases.keepVector("a", "x", Float32Array.of(9, 0.5, -2).subarray(1));
      await cases.keepVector("b", "y", Float32Array.of(1));
      expect(await cases.vectors("a", ["x", "y"])).toEqual(new Map([["x", Float32Array.of(0.5, -2)]]));
    });
  });
}
