import { closeSync, existsSync, mkdirSync, openSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type Sqlite from "libsql";

/** SQLite's primary result codes. */
export const CODES = { busy: 5, readOnly: 8, io: 10, cannotOpen: 14 } as const;

/** How long work waits for a lock that another connection holds. */
export const LOCK_WAIT_MS = 60_000;
/** How much longer it waits once the store is being closed. */
const CLOSING_WAIT_MS = 250;
const LONGEST_PAUSE_MS = 50;

export function failedWith(error: unknown, ...codes: number[]): boolean {
  return error instanceof Error && "rawCode" in error && codes.includes(Number(error.rawCode) & 0xff);
}

/**
 * One connection. Each transaction is one synchronous call, since a lock held across an await would shut out
 * every other store in this process. Locks are taken by `exec` alone: after a prepared statement has failed with
 * BUSY, libsql reports later writes as done and never commits them.
 */
export class SqliteFile {
  private connection: Sqlite.Database;
  private readonly waiting = new Set<Promise<unknown>>();
  private giveUpAt = Number.POSITIVE_INFINITY;
  /** Why the file could be opened only for reading. */
  private unwritable?: unknown;

  constructor(
    private readonly Database: typeof Sqlite,
    private readonly path: string,
  ) {
    if (path !== ":memory:" && !existsSync(path)) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      // SQLite gives its log the file's mode. Only a new file is opened here, as closing one drops the process's locks on it.
      closeSync(openSync(path, "a", 0o600));
    }
    this.connection = new Database(path);
  }

  /** Reading a file in WAL mode takes an index beside it. Where none can be made, the file is read without one. */
  async open(): Promise<void> {
    try {
      await this.whenFree(() => this.read(() => {}));
    } catch (error) {
      if (!failedWith(error, CODES.readOnly, CODES.io, CODES.cannotOpen)) throw error;
      this.unwritable = error;
      this.connection.close();
      const path = realpathSync(this.path);
      // `immutable` ignores the log, and so would hide the last saves of a process that was killed.
      const logged = statSync(`${path}-wal`, { throwIfNoEntry: false })?.size;
      const lockless = process.platform === "win32" ? "win32-none" : "unix-none";
      this.connection = new this.Database(
        `${pathToFileURL(path)}?mode=ro&${logged ? `vfs=${lockless}` : "immutable=1"}`,
      );
      this.connection.exec("pragma locking_mode = exclusive");
    }
  }

  /** For what cannot be in a transaction. */
  exec(script: string): void {
    if (!this.connection.open) throw new Error("it has been closed");
    this.connection.exec(script);
  }

  read<Result>(work: (connection: Sqlite.Database) => Result): Result {
    return this.transact("begin; select 1 from sqlite_master limit 1", work);
  }

  /** A `durable` write is on the disk when it returns. Any other can be lost, whole, in a power cut. */
  write<Result>(work: (connection: Sqlite.Database) => Result, { durable }: { durable: boolean }): Result {
    if (this.unwritable) throw this.unwritable;
    // Without `fullfsync`, macOS leaves the data in the drive's own cache.
    return this.transact(
      `pragma fullfsync = on; pragma synchronous = ${durable ? "full" : "normal"}; begin immediate`,
      work,
    );
  }

  /** Tries `work` at once, or when `turn` has settled, and again while the file is locked. The event loop stays free. */
  whenFree<Result>(work: () => Result, waitMs = LOCK_WAIT_MS, turn?: Promise<unknown>): Promise<Result> {
    const deadline = performance.now() + waitMs;
    const trying = (async () => {
      if (turn) await Promise.allSettled([turn]);
      for (let pause = 1; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
        try {
          return work();
        } catch (error) {
          if (!failedWith(error, CODES.busy) || performance.now() > Math.min(deadline, this.giveUpAt))
            throw error;
        }
        await sleep(pause);
      }
    })();
    const forget = (): boolean => this.waiting.delete(trying);
    this.waiting.add(trying);
    trying.then(forget, forget);
    return trying;
  }

  async close(): Promise<void> {
    this.giveUpAt = performance.now() + CLOSING_WAIT_MS;
    await Promise.allSettled(this.waiting);
    try {
      // libsql closes the file only once its statements are collected. Until then a copy of it would lack the log.
      this.exec("pragma wal_checkpoint(passive)");
    } catch {
      // It is read-only or closed already, and the log loses nothing.
    }
    this.connection.close();
  }

  private transact<Result>(begin: string, work: (connection: Sqlite.Database) => Result): Result {
    try {
      this.exec(begin);
      const result = work(this.connection);
      this.exec("commit");
      return result;
    } finally {
      if (this.connection.open && this.connection.inTransaction) this.exec("rollback");
    }
  }
}
