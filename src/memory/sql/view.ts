import { type RawBuilder, type SelectQueryBuilder, sql } from "kysely";
import { refuseOption } from "../../domain/errors.js";
import type { Database, Tables } from "./database.js";

type Run = <Result>(query: { execute(): Promise<Result> }) => Promise<Result>;

/** The part of a database that a `Store` shows. */
export interface View extends Database {
  /** A customer's id. Without one, it shows what belongs to no customer. */
  scope?: string;
  /** For a backup: without a scope it shows every customer's too, and notes go by the keys that they are stored under. */
  whole: boolean;
  /** SQL for the records of every scope. */
  everyRecord: RawBuilder<Tables["council_analyses"]>;
  /** The records in view. Every query of them starts here. */
  table: SelectQueryBuilder<Tables, "council_analyses", object>;
  /** Each runs one query as an attempt. */
  read: Run;
  write: Run;
}

/** `lacking` are the columns that a store of an earlier format does not have, which are read as empty. */
export function scopedView(
  database: Database,
  lacking: string[],
  scope: string | undefined,
  whole: boolean,
): View {
  const { db, attempt } = database;
  const blanks = lacking.map((column) => `, '' as ${column}`).join("");
  const everyRecord: View["everyRecord"] = sql.raw(
    blanks ? `(select *${blanks} from council_analyses)` : "council_analyses",
  );
  const all = db.selectFrom(everyRecord.as("council_analyses"));
  return {
    ...database,
    scope,
    whole,
    everyRecord,
    table: whole && !scope ? all : all.where("scope", "=", scope ?? ""),
    read: (query) => attempt("read", () => query.execute()),
    write: (query) => attempt("write to", () => query.execute()),
  };
}

export const refuseOutOfScope = (what: string): never =>
  refuseOption(`This view of the store is one customer's, and ${what} is not theirs. Use the store itself.`);
