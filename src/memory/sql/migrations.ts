import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import { CouncilError, messageOf } from "../../domain/errors.js";
import { ENGINE_VERSION } from "../../domain/version.js";
import type { Database } from "./database.js";

/** A migration's number is its place in this list, from 1. Once released, it is never edited. */
const MIGRATIONS: readonly ((types: Database["types"]) => string)[] = [
  ({ text, bytes }) => `
    create table council_identity (id ${text} not null);
    insert into council_identity values ('${randomUUID()}');

    create table council_analyses (
      "position" integer primary key,
      id ${text} not null unique,
      key ${text} not null,
      "createdAt" ${text} not null,
      "asOf" ${text} not null,
      origin ${text} not null,
      status ${text} not null,
      symbol ${text} not null,
      name ${text} not null,
      currency ${text} not null,
      action ${text} not null,
      intent ${text} not null,
      conviction ${text} not null,
      "horizonDays" integer not null,
      close double precision not null,
      situation ${text} not null,
      analysis ${bytes} not null,
      evidence ${bytes} not null
    );
    create index council_by_key on council_analyses (key);
    create index council_by_time on council_analyses ("createdAt", "position");
    create index council_by_symbol on council_analyses (symbol, "asOf");
    create index council_cases on council_analyses ("position", id, symbol, origin, "asOf", situation);

    create table council_vectors (
      embedder ${text} not null,
      id ${text} not null,
      vector ${bytes} not null,
      primary key (embedder, id)
    );

    create table council_cache (
      key ${text} primary key,
      "storedAt" double precision not null,
      "expiresAt" double precision,
      value ${bytes} not null
    );
    create index council_by_expiry on council_cache ("expiresAt");

    create table council_notes (key ${text} primary key, value ${bytes} not null);
    create table council_pace (key ${text} primary key, "lastStart" double precision not null)`,

  ({ json }) => {
    const levels = Array.from({ length: 12 }, (_, index) => `level${index}`);
    const fills = levels.map(
      (name, index) => `${name} = cast(cast(situation as ${json}) -> 'levels' ->> ${index} as integer)`,
    );
    return `
      ${levels.map((name) => `alter table council_analyses add column ${name} integer`).join(";")};
      update council_analyses set ${fills.join(",")};
      create index council_levels on council_analyses (origin, "asOf", symbol, id, ${levels.join(",")})`;
  },

  // Recall reads one scope's cases from an index alone, so the scope leads each.
  ({ text }) => `
    alter table council_analyses add column scope ${text} not null default '';
    drop index council_cases;
    drop index council_levels;
    create index council_cases on council_analyses (scope, "position", id, symbol, origin, "asOf", status, situation);
    create index council_levels on council_analyses
      (scope, origin, "asOf", symbol, id, status, ${Array.from({ length: 12 }, (_, index) => `level${index}`).join(",")});
    create index council_scope_by_time on council_analyses (scope, "createdAt", "position");
    create index council_scope_by_symbol on council_analyses (scope, symbol, "asOf")`,

  // Lists are searched and sorted from this index alone: the table's rows are mostly their records.
  () => `
    create index council_runs on council_analyses
      (scope, symbol, "asOf", "position", id, status, action, conviction, name);
    create index council_runs_by_day on council_analyses (scope, "asOf", "position", id, symbol, status, action, name)`,

  // The user's own runs are told from a paper book's, also by an index alone.
  ({ text }) => `
    alter table council_analyses add column book ${text} not null default '';
    drop index council_runs;
    drop index council_runs_by_day;
    create index council_runs on council_analyses
      (scope, symbol, "asOf", "position", id, status, action, conviction, name, book);
    create index council_runs_by_day on council_analyses
      (scope, "asOf", "position", id, symbol, status, action, name, book);
    create index council_runs_by_book on council_analyses (scope, symbol, book, "asOf")`,
];

/** The columns that each format lacks, for those that can be read as they are when the store cannot be written. */
const LACKING: Readonly<Record<number, string[]>> = { 2: ["scope", "book"], 3: ["book"], 4: ["book"] };

async function versionOf({ db, findMigrations }: Database): Promise<number> {
  const { rows } = await sql.raw(findMigrations).execute(db);
  if (!rows.length) return 0;
  const applied = await db.selectFrom("council_migrations").select("version").execute();
  const version = Math.max(0, ...applied.map((row) => row.version));
  if (version > MIGRATIONS.length) {
    throw new CouncilError(
      "STORE_TOO_NEW",
      `The store was written by a newer release (its format is ${version}, and ${ENGINE_VERSION} reads up to ${MIGRATIONS.length}), so it was left untouched. Upgrade stock-council.`,
    );
  }
  return version;
}

/**
 * Brings a store up to this release, or refuses one from a later release before anything is written.
 * Gives the columns that it still lacks, if it cannot be written.
 */
export async function migrate(database: Database): Promise<string[]> {
  const found = await versionOf(database);
  await database.prepare?.();
  for (const [index, migration] of MIGRATIONS.entries()) {
    const version = index + 1;
    if (version <= found) continue;
    try {
      await database.runAlone(`
        create table if not exists council_migrations (version integer primary key);
        insert into council_migrations values (${version});
        ${migration(database.types)}`);
    } catch (error) {
      const lacking = LACKING[version - 1];
      if (lacking && /read-?only/i.test(messageOf(error))) return lacking;
      // Of processes that race, one inserts the number and the others find the work done.
      if ((await versionOf(database)) < version) throw error;
    }
  }
  return [];
}
