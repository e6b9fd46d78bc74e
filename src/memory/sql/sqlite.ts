import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  type CompiledQuery,
  type DatabaseConnection,
  DummyDriver,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";
import type Sqlite from "libsql";
import { loadPackage } from "../packages.js";
import { makeFolderPrivate, makePrivate } from "../privacy.js";
import { attemptOn, type Database, type Tables } from "./database.js";
import { CODES, failedWith, LOCK_WAIT_MS, SqliteFile } from "./sqlite-file.js";

/** A model call waits no longer than this for its booking. Its own process still paces it. */
const PACE_WAIT_MS = 2000;

type Work = (connection: Sqlite.Database) => QueryResult<unknown>;
type Writer = (work: Work) => Promise<QueryResult<unknown>>;

function workOf({ sql, parameters }: CompiledQuery): Work {
  return (connection) => {
    const statement = connection.prepare(sql);
    return statement.reader
      ? { rows: statement.all(parameters) }
      : { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  };
}

/** Kysely's own driver has one queue, in which reads would wait behind a write. Each query here is its own transaction. */
function queriesOn(file: SqliteFile, write: Writer): Kysely<Tables> {
  const refuse = (): never => {
    throw new Error("a SQLite store runs one whole query at a time");
  };
  const connection: DatabaseConnection = {
    executeQuery: <Row>(query: CompiledQuery) =>
      (/^select\b/.test(query.sql)
        ? file.whenFree(() => file.read(workOf(query)))
        : write(workOf(query))) as Promise<QueryResult<Row>>,
    streamQuery: refuse,
  };
  return new Kysely({
    dialect: {
      createDriver: () =>
        Object.assign(new DummyDriver(), {
          acquireConnection: async () => connection,
          beginTransaction: refuse,
        }),
      createAdapter: () => new SqliteAdapter(),
      createIntrospector: (db) => new SqliteIntrospector(db),
      createQueryCompiler: () => new SqliteQueryCompiler(),
    },
  });
}

/** Writes that wait for the lock, and commit in the order of calling. */
function inOrder(file: SqliteFile, { durable, waitMs }: { durable: boolean; waitMs: number }): Writer {
  let last: ReturnType<Writer> | undefined;
  return (work) => {
    last = file.whenFree(() => file.write(work, { durable }), waitMs, last);
    return last;
  };
}

/** Writes that are made at once if the file is free, and otherwise later, without their caller. */
function inPassing(file: SqliteFile): Writer {
  const later = inOrder(file, { durable: false, waitMs: LOCK_WAIT_MS });
  let behind = 0;
  return async (work) => {
    try {
      if (!behind) return file.write(work, { durable: false });
    } catch (error) {
      if (!failedWith(error, CODES.busy)) throw error;
    }
    behind++;
    const done = (): number => behind--;
    later(work).then(done, done);
    return { rows: [] };
  };
}

/** Opens a file, or ":memory:". */
export async function connectSqlite(location: string): Promise<Database> {
  const path = location === ":memory:" ? location : resolve(location);
  const attempt = attemptOn(path);
  const libsql = await loadPackage("libsql", "A SQLite store needs the libsql package.");
  const file = await attempt("open", async () => new SqliteFile(libsql.default, path));
  await attempt("open", () => file.open()).catch(async (error: unknown) => {
    await file.close();
    throw error;
  });

  return {
    db: queriesOn(file, inOrder(file, { durable: true, waitMs: LOCK_WAIT_MS })),
    cacheDb: queriesOn(file, inPassing(file)),
    paceDb: queriesOn(file, inOrder(file, { durable: false, waitMs: PACE_WAIT_MS })),
    types: { text: "text", bytes: "blob", json: "text" },
    clock: "((julianday('now') - 2440587.5) * 86400000)",
    findMigrations: "select 1 from sqlite_master where name = 'council_migrations'",
    attempt,
    close: () => file.close(),

    async runAlone(script) {
      await file.whenFree(() => file.write((connection) => connection.exec(script), { durable: true }));
    },

    async prepare() {
      if (path === ":memory:") return;
      const real = realpathSync(path);
      for (const ending of ["", "-wal", "-shm"]) makePrivate(real + ending);
      makeFolderPrivate(dirname(path));
      try {
        // A checkpoint waits for the disk, and at the usual 1,000 pages a batch would make one for every ten tickers.
        await file.whenFree(() => file.exec("pragma journal_mode = wal; pragma wal_autocheckpoint = 5000"));
      } catch (error) {
        // It can still be read, and a write says why it fails.
        if (!failedWith(error, CODES.readOnly, CODES.cannotOpen)) throw error;
      }
    },
  };
}
