import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { benchStore } from "../../bench/store.js";
import { openStore } from "../../src/memory/store.js";
import { querySqlite, scratchFile, storeWith } from "../support/records.js";
import { scratchFolder } from "../support/replay.js";
import { postgresUrl, queryPostgres } from "../support/services.js";

const failureOf = (location) =>
  openStore(location).then(
    () => expect.unreachable(),
    (error) => error,
  );

async function closedPort() {
  const server = createServer();
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  const { port } = server.address();
  await new Promise((done) => server.close(done));
  return port;
}

describe("opening a store", () => {
  it("makes the folders that lead to it", async () => {
    const folder = join(scratchFolder(), "my research", "株 #1?");
    await storeWith([], join(folder, "council.db"));
    expect(readdirSync(folder)).toContain("council.db");
  });

  it("leaves every byte of a newer release's file as it was", async () => {
    const path = scratchFile();
    querySqlite(path, "create table council_migrations as select 2000 as version");
    const before = readFileSync(path);
    expect((await failureOf(path)).message).toMatch(/newer release.*2000.*Upgrade/);
    expect(readFileSync(path).equals(before)).toBe(true);
    expect(readdirSync(dirname(path))).toEqual(["council.db"]);
  });

  it("does not overwrite a file that is no database", async () => {
    const path = scratchFile();
    writeFileSync(path, "ticker,shares\n".repeat(50));
    expect(await failureOf(path)).toMatchObject({
      code: "STORE_FAILED",
      message: expect.stringContaining("not a database"),
    });
    expect(readFileSync(path, "utf8")).toBe("ticker,shares\n".repeat(50));
  });

  it.each([
    "",
    "mysql://me:hunter2@127.0.0.1/db",
    "host=127.0.0.1 password=hunter2",
    "postgres://me:hunter2#@127.0.0.1/db",
  ])("refuses %j without repeating it", async (location) => {
    const { code, message } = await failureOf(location);
    expect(code).toBe("BAD_OPTION");
    expect(message).not.toContain("hunter2");
  });

  it("names a Postgres server that is down, but not the password", async () => {
    const port = await closedPort();
    for (const url of [
      `postgres://me:hunter2@127.0.0.1:${port}/db`,
      `postgresql://127.0.0.1:${port}/db?password=hunter2`,
    ]) {
      const { code, message } = await failureOf(url);
      expect(code).toBe("STORE_FAILED");
      expect(message).toMatch(new RegExp(`127.0.0.1:${port}/db: .*server is running`));
      expect(message).not.toContain("hunter2");
    }
  });

  it("says which package Postgres needs", async () => {
    vi.doMock("pg", () => Promise.reject(new Error("Cannot find package 'pg'")));
    vi.resetModules();
    const { openStore } = await import("../../src/memory/store.js");
    const error = await openStore(`postgres://127.0.0.1:${await closedPort()}/db`).catch((error) => error);
    vi.doUnmock("pg");
    vi.resetModules();
    expect(error).toMatchObject({
      code: "MISSING_PACKAGE",
      message: expect.stringContaining("npm install pg"),
    });
  });
});

it.skipIf(!postgresUrl)("outlives Postgres dropping its connections", async () => {
  const { notes } = await storeWith([], postgresUrl);
  await notes.set("a", "b");
  await queryPostgres(
    postgresUrl,
    "select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()",
  );
  await expect.poll(() => notes.get("a")).toBe("b");
});

it("keeps an analysis with ten years of prices in under 100 kB", async () => {
  const { kilobytesEach } = await benchStore(5);
  expect(kilobytesEach).toBeGreaterThan(20);
  expect(kilobytesEach).toBeLessThan(100);
});
