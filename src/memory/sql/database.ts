import type { Kysely } from "kysely";
import type { AnalysisSummary } from "../../domain/contracts/store.js";
import { CouncilError, messageOf } from "../../domain/errors.js";
import { plainText } from "../../domain/text.js";

/** The `council_` prefix lets the tables share a Postgres database with an application's own. */
export interface Tables {
  council_migrations: { version: number };
  council_identity: { id: string };
  council_analyses: AnalysisSummary & {
    position: number;
    key: string;
    /** Empty for a record that has none. */
    scope: string;
    /** Empty for a run that is not a paper book's. */
    book: string;
    situation: string;
    /** The situation's levels again, where a query can reach them. */
    [level: `level${number}`]: number | null;
    analysis: Bytes;
    /** The rest of the record. */
    evidence: Bytes;
  };
  council_vectors: { embedder: string; id: string; vector: Bytes };
  council_cache: { key: string; storedAt: number; expiresAt: number | null; value: Bytes };
  council_notes: { key: string; value: Bytes };
  council_pace: { key: string; lastStart: number };
}

/** libsql reads a blob as an `ArrayBuffer`, and pg as a `Buffer`. */
export type Bytes = Buffer | ArrayBuffer;

export function bufferOf(bytes: Bytes): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes);
}

/** All that differs between SQLite and Postgres. */
export interface Database {
  /** A write that has returned is on the disk. */
  db: Kysely<Tables>;
  /** For what can be made again. A write does not wait for a lock, and may be made later or lost. */
  cacheDb: Kysely<Tables>;
  /** For bookings, which matter for seconds. A write waits briefly for a lock, and need not outlive a power cut. */
  paceDb: Kysely<Tables>;
  /** Column types. Text must sort by its bytes. */
  types: { text: string; bytes: string; json: string };
  /** SQL for the database's own clock, in milliseconds, on which all machines agree. */
  clock: string;
  /** SQL that gives a row if the migrations' table exists. */
  findMigrations: string;
  /** Runs statements all or not at all, in one process at a time. */
  runAlone(script: string): Promise<void>;
  /** Settings that may write, and so must wait until the store is known to be of this release. */
  prepare?(): Promise<void>;
  /** Gives what `work` gives, and turns its failure into `STORE_FAILED`. */
  attempt: Attempt;
  close(): Promise<void>;
}

export type Attempt = <Result>(
  verb: "open" | "read" | "write to",
  work: () => Promise<Result>,
) => Promise<Result>;

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/disk is full|no space|ENOSPC|EDQUOT|disk I\/O/i, "Check that its disk has room."],
  [/read-?only|EROFS|EACCES|EPERM|permission|unable to open/i, "Check that you can write there."],
  [/not a database|malformed/i, "Move the file aside, and import your last export."],
  [/locked/i, "Another program holds it: close that and try again."],
  [/authentication|password|does not exist/i, "Check the user, password and database in its URL."],
  [/ECONN|ENOTFOUND|EAI_AGAIN|timeout|terminat/i, "Check that the server is running and can be reached."],
];

/** `name` is the store's location without any secret, and `secrets` are kept out of every message. */
export function attemptOn(name: string, secrets: readonly string[] = []): Attempt {
  return async (verb, work) => {
    try {
      return await work();
    } catch (error) {
      if (error instanceof CouncilError) throw error;
      // A host with several addresses fails with one error for each, and no message of its own.
      const said = messageOf(error instanceof AggregateError ? error.errors[0] : error);
      const cause = secrets.filter(Boolean).reduce((text, secret) => text.replaceAll(secret, "***"), said);
      const advice = ADVICE.find(([sign]) => sign.test(said))?.[1] ?? "Check its location, or use another.";
      throw new CouncilError(
        "STORE_FAILED",
        `Could not ${verb} the store at ${plainText(name)}: ${plainText(cause, 200)}. ${advice}`,
      );
    }
  };
}
