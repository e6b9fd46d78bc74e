import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Kysely, SqliteDialect } from "kysely";
import Sqlite from "libsql";
import { messageOf } from "../domain/errors.js";
import { attemptOn, type Database } from "./database.js";

const LOCK_WAIT_MS = 15_000;

/** Opens a file, or ":memory:". */
export async function connectSqlite(location: string): Promise<Database> {
  const path = location === ":memory:" ? location : resolve(location);
  const attempt = attemptOn(path);
  const file = await attempt("open", async () => {
    // Records hold the user's portfolio, so a new folder is theirs alone.
    if (path !== ":memory:") mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const opened = new Sqlite(path);
    opened.exec(`pragma busy_timeout = ${LOCK_WAIT_MS}`);
    return opened;
  });

  return {
    db: new Kysely({ dialect: new SqliteDialect({ database: file }) }),
    types: { text: "text", bytes: "blob", json: "text" },
    clock: "((julianday('now') - 2440587.5) * 86400000)",
    findMigrations: "select 1 from sqlite_master where name = 'council_migrations'",
    attempt,

    // One synchronous call: a lock held across an await would block a second store in this process for good.
    async runAlone(script) {
      try {
        file.exec(`begin immediate; ${script}; commit`);
      } finally {
        if (file.inTransaction) file.exec("rollback");
      }
    },

    async prepare() {
      // SQLite does not wait for the lock that a change of journal needs.
      for (let waited = 0; ; waited += 10) {
        try {
          return void file.exec("pragma journal_mode = wal; pragma synchronous = normal");
        } catch (error) {
          if (!/locked/.test(messageOf(error)) || waited > LOCK_WAIT_MS) throw error;
          await sleep(10);
        }
      }
    },
  };
}
