import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "libsql";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { verify } from "../../src/evaluation/verify.js";
import { exportStore } from "../../src/memory/export.js";
import { connectPostgres } from "../../src/memory/sql/postgres.js";
import { connectSqlite } from "../../src/memory/sql/sqlite.js";
import { aRecord } from "../support/analysis.js";
import { collect, copyOf, querySqlite, scratchFile, storeWith } from "../support/records.js";
import { scratchFolder } from "../support/replay.js";
import { postgresUrl } from "../support/services.js";

const record = await aRecord();
const count = (path, table) => querySqlite(path, `select count(*) as rows from ${table}`)[0].rows;
const modeOf = (path) => (statSync(path).mode & 0o777).toString(8);

/** The lock is let go by this same process, which a wait that blocked the event loop would never allow. */
function lock(path, kind = "immediate") {
  const other = new Sqlite(path);
  other.exec(`begin ${kind}`);
  onTestFinished(() => other.close());
  return () => other.exec("commit");
}

/** Moves on the clock that a wait goes by, and lets the waiters try again. */
async function pass(seconds) {
  await sleep(20);
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockReturnValue(now() + seconds * 1000);
  await sleep(120);
  clock.mockRestore();
}

describe("while another connection holds the write lock", () => {
  it("waits 18 seconds and then commits every kind of write, in order", async () => {
    const path = scratchFile();
    const store = await storeWith([], path);
    const release = lock(path);
    await store.cache.set("reply", "paid for");
    const writes = [store.save(record), store.notes.set("a", "first"), store.notes.set("a", "second")];
    await pass(18);
    const booking = store.pacer.reserve("gemini", 1000);
    expect(await store.history()).toEqual([]);
    release();
    await Promise.all([...writes, booking]);
    const other = await storeWith([], path);
    expect([await other.get(record.analysis.id), await other.notes.get("a")]).toEqual([record, "second"]);
    expect(count(path, "council_pace")).toBe(1);
    await expect.poll(() => other.cache.get("reply")).toBe("paid for");
  });

  it("fails a save after a minute, and commits the next one", async () => {
    const path = scratchFile();
    const store = await storeWith([], path);
    const release = lock(path);
    const saving = store.save(record).catch((error) => error);
    await pass(61);
    expect(await saving).toMatchObject({ code: "STORE_FAILED", message: expect.stringContaining("locked") });
    release();
    await store.save(copyOf(record, "next"));
    expect(querySqlite(path, "select id from council_analyses")).toEqual([{ id: "next" }]);
  });

  it.each(["immediate", "exclusive"])("makes its tables once a lock that is %s is let go", async (kind) => {
    const path = scratchFile();
    const release = lock(path, kind);
    const opening = storeWith([record], path);
    await pass(18);
    release();
    const store = await opening;
    await (await storeWith([], path)).notes.set("a", "from another");
    await store.notes.set("b", "ours");
    expect([count(path, "council_analyses"), count(path, "council_notes")]).toEqual([1, 2]);
  });

  it("closes without waiting, and fails the save that was", async () => {
    const path = scratchFile();
    const store = await storeWith([], path);
    lock(path);
    await store.cache.set("reply", "text");
    const saving = store.save(record).catch((error) => error);
    await sleep(20);
    await store.close();
    expect(await saving).toMatchObject({ code: "STORE_FAILED" });
  });
});

describe("a commit", () => {
  it("waits for the disk in SQLite, unless it is a cache's", async () => {
    const { db, cacheDb, runAlone, close } = await connectSqlite(scratchFile());
    onTestFinished(close);
    await runAlone("create table seen (synchronous integer)");
    for (const queries of [db, cacheDb, db])
      await queries
        .insertInto("seen")
        .expression(queries.selectFrom("pragma_synchronous").selectAll())
        .execute();
    const [normal, full] = [{ synchronous: 1 }, { synchronous: 2 }];
    expect(await db.selectFrom("seen").selectAll().execute()).toEqual([full, normal, full]);
  });

  it.skipIf(!postgresUrl)("waits for the disk in a Postgres that is set not to", async () => {
    const url = new URL(postgresUrl);
    url.searchParams.set("options", "-c synchronous_commit=off");
    const { db, close } = await connectPostgres(url.href);
    onTestFinished(close);
    const setting = db.selectFrom("pg_settings").select("setting").where("name", "=", "synchronous_commit");
    expect(await setting.execute()).toEqual([{ setting: "on" }]);
  });
});

describe("a store that cannot be written", () => {
  it.each([
    ["that was closed", [""]],
    ["whose last saves are in its log", ["", "-wal"]],
    ["whose process was killed", ["", "-wal", "-shm"]],
  ])("is read whole: one %s", async (_, endings) => {
    const source = scratchFile();
    await storeWith([record], source);
    if (endings.length === 1) querySqlite(source, "pragma wal_checkpoint(truncate)");
    const parent = scratchFolder();
    const folder = join(parent, "株 #1? 100%");
    mkdirSync(folder);
    // In another process, since closing a file in this one would drop the store's locks.
    execFileSync("cp", [...endings.map((ending) => source + ending), folder]);
    for (const name of readdirSync(folder)) chmodSync(join(folder, name), 0o444);
    chmodSync(folder, 0o555);
    chmodSync(parent, 0o755);
    onTestFinished(() => chmodSync(folder, 0o700));

    // Permissions do not bind root. The files are opened here, and stay open as they were.
    const isRoot = process.geteuid() === 0;
    if (isRoot) process.seteuid(65534);
    const store = await storeWith([], join(folder, "council.db")).finally(() => isRoot && process.seteuid(0));

    expect(await store.history()).toMatchObject([{ id: record.analysis.id }]);
    expect(await verify(store)).toMatchObject({ ok: true, records: [{ status: "verified" }] });
    expect(await collect(exportStore(store))).toHaveLength(2);
    await expect(store.save(copyOf(record, "next"))).rejects.toThrow("Check that you can write there");
    await store.close();
    expect(readdirSync(folder)).toEqual(endings.map((ending) => `council.db${ending}`).sort());
  });
});

describe("who can read a store", () => {
  const modesAt = (path) => [dirname(path), path, `${path}-wal`, `${path}-shm`].map(modeOf);

  it("is its owner alone, be it new or made open to all", async () => {
    const path = join(scratchFolder(), "home", "council.db");
    await storeWith([record], path);
    expect(modesAt(path)).toEqual(["700", "600", "600", "600"]);
    chmodSync(dirname(path), 0o755);
    for (const ending of ["", "-wal", "-shm"]) chmodSync(path + ending, 0o644);
    await storeWith([], path);
    expect(modesAt(path)).toEqual(["700", "600", "600", "600"]);
  });

  it.each([
    ["holds other files", (folder) => writeFileSync(join(folder, "thesis.txt"), "")],
    ["is the user's home", (folder) => vi.stubEnv("HOME", folder)],
    ["is for temporary files", (folder) => vi.stubEnv("TMPDIR", folder)],
    ["is the working folder", (folder) => vi.spyOn(process, "cwd").mockReturnValue(folder)],
  ])("leaves alone a folder that %s", async (_, arrange) => {
    const path = scratchFile();
    chmodSync(dirname(path), 0o755);
    arrange(dirname(path));
    await storeWith([record], path).finally(() => vi.unstubAllEnvs().restoreAllMocks());
    expect(modesAt(path)).toEqual(["755", "600", "600", "600"]);
  });
});
