import { sql } from "kysely";
import type { Analysis } from "../domain/analysis.js";
import type { HistoryFilter, Store } from "../domain/contracts/store.js";
import { CouncilError } from "../domain/errors.js";
import type { AnalysisRecord } from "../domain/record.js";
import { plainText } from "../domain/text.js";
import { type Bytes, bufferOf, type Database } from "./database.js";
import { isIntact } from "./integrity.js";
import { pack, unpack } from "./packing.js";
import { listingOf, SUMMARY_COLUMNS } from "./summary.js";

const PAGE = 50;

type Records = Pick<Store, "save" | "get" | "reusable" | "history" | "analyses" | "records">;

/** No schema is applied on the way out: a default added or a field dropped would break the record's hash. */
function decode<Value>(id: string, bytes: Bytes): Value {
  try {
    return unpack(bufferOf(bytes)) as Value;
  } catch (error) {
    if (error instanceof CouncilError) throw error;
    throw new CouncilError(
      "STORE_FAILED",
      `The stored record ${plainText(id)} is damaged and cannot be read. Import your last export into a new store, and then what export still writes to standard output.`,
    );
  }
}

function recordOf(row: { id: string; analysis: Bytes; evidence: Bytes }): AnalysisRecord {
  const analysis = decode<Analysis>(row.id, row.analysis);
  // Set last as well, so that the analysis which is hashed is always the one that is scored.
  return Object.assign({ analysis }, decode<Omit<AnalysisRecord, "analysis">>(row.id, row.evidence), {
    analysis,
  });
}

/** The analyses of a store, which are added to and never changed. */
export function recordsIn({ db, attempt }: Database): Records {
  const table = db.selectFrom("council_analyses");

  function matching({ symbol, origins }: HistoryFilter): typeof table {
    const listed = symbol === undefined ? table : table.where("symbol", "=", symbol);
    if (!origins) return listed;
    return origins.length ? listed.where("origin", "in", origins) : listed.where(sql.lit(false));
  }

  async function* oldestFirst<Column extends "analysis" | "evidence">(
    filter: HistoryFilter,
    columns: Column[],
  ) {
    const ordered = matching(filter).orderBy("createdAt").orderBy("position").select("position");
    const { limit } = filter;
    const all = await attempt("read", () => (limit === undefined ? ordered : ordered.limit(limit)).execute());
    for (let start = 0; start < all.length; start += PAGE) {
      const positions = all.slice(start, start + PAGE).map((row) => row.position);
      const page = table.where("position", "in", positions).orderBy("createdAt").orderBy("position");
      const rows = await attempt("read", () => page.select(["id", ...columns]).execute());
      yield* rows as ({ id: string } & Record<Column, Bytes>)[];
    }
  }

  return {
    save: (record) =>
      attempt("write to", async () => {
        const { analysis, ...evidence } = record;
        const listing = listingOf(record);
        // One statement, so a kill leaves all of a record or none. Taking the next position, where a
        // sequence would hand them out ahead, means that no row ever appears before one already seen.
        const insert = db
          .insertInto("council_analyses")
          .values({
            ...listing,
            position: sql`(select coalesce(max("position"), 0) + 1 from council_analyses)`,
            situation: JSON.stringify(listing.situation),
            analysis: pack(analysis),
            evidence: pack(evidence),
          })
          .onConflict((conflict) => conflict.doNothing());
        const saved = table.select("id").where("id", "=", analysis.id);
        while (!(await insert.executeTakeFirst()).numInsertedOrUpdatedRows) {
          if (await saved.executeTakeFirst()) return;
        }
      }),

    get: (id) =>
      attempt("read", async () => {
        if (!id || id.includes("\0")) return undefined;
        const following = await table.select("id").where("id", ">=", id).orderBy("id").limit(2).execute();
        const [first, second] = following.filter((row) => row.id.startsWith(id));
        if (!first || (second && first.id !== id)) return undefined;
        const whole = table.select(["id", "analysis", "evidence"]).where("id", "=", first.id);
        return recordOf(await whole.executeTakeFirstOrThrow());
      }),

    reusable: (key) =>
      attempt("read", async () => {
        const row = await table
          .select(["id", "analysis", "evidence"])
          .where("key", "=", key)
          .where("status", "=", "complete")
          .orderBy("createdAt", "desc")
          .orderBy("position", "desc")
          .limit(1)
          .executeTakeFirst();
        if (!row) return undefined;
        // An order may be placed on what is reused, so the columns alone are not trusted.
        const record = recordOf(row);
        const sound = record.key === key && isIntact(record) && record.analysis.status === "complete";
        return sound ? record.analysis : undefined;
      }),

    history: (filter = {}) =>
      attempt("read", () => {
        const query = matching(filter)
          .select(SUMMARY_COLUMNS)
          .orderBy("createdAt", "desc")
          .orderBy("position", "desc");
        return (filter.limit === undefined ? query : query.limit(filter.limit)).execute();
      }),

    async *analyses(filter = {}) {
      for await (const row of oldestFirst(filter, ["analysis"])) yield decode<Analysis>(row.id, row.analysis);
    },

    async *records(filter = {}) {
      for await (const row of oldestFirst(filter, ["analysis", "evidence"])) yield recordOf(row);
    },
  };
}
