import { sql } from "kysely";
import type { AnalysisSummary, Cache, HistoryFilter, Store } from "../../domain/contracts/store.js";
import { CouncilError } from "../../domain/errors.js";
import { plainText } from "../../domain/text.js";
import { summaryIn } from "../summary.js";
import { analysisIn, asStored, isSound, type RecordRow, rowOf, storedIn, upgraded } from "./rows.js";
import { refuseOutOfScope, type View } from "./view.js";

const PAGE = 50;

type Records = Pick<
  Store,
  "save" | "get" | "inspect" | "ids" | "reusable" | "history" | "analyses" | "records"
>;

/** The analyses of a store, which are added to and never changed. */
export function recordsIn({ db, table, scope, attempt, read }: View, cache: Cache): Records {
  function matching({ symbol, ids, origins }: HistoryFilter): typeof table {
    if (ids?.length === 0 || origins?.length === 0) return table.where(sql.lit(false));
    let listed = symbol === undefined ? table : table.where("symbol", "=", symbol);
    // By position, or SQLite would walk the index of times to find them in order.
    if (ids)
      listed = listed.where(
        "position",
        "in",
        db.selectFrom("council_analyses").select("position").where("id", "in", ids),
      );
    return origins ? listed.where("origin", "in", origins) : listed;
  }

  function byTime(query: typeof table, direction: "asc" | "desc"): typeof table {
    return query.orderBy("createdAt", direction).orderBy("position", direction);
  }

  /** A row that is left out does not count towards the limit. */
  async function* soundRows(
    query: typeof table,
    direction: "asc" | "desc",
    { limit = Number.POSITIVE_INFINITY, onAltered }: HistoryFilter,
  ): AsyncGenerator<RecordRow> {
    const ordered = byTime(query, direction).select("position");
    const seen = new Set<number>();
    for (let wanted = limit; wanted > 0; ) {
      const first = Number.isFinite(wanted) ? ordered.limit(seen.size + wanted) : ordered;
      const listed = await read(first);
      const positions = listed.map((row) => row.position).filter((position) => !seen.has(position));
      const isLast = positions.length < wanted;
      for (let start = 0; start < positions.length; start += PAGE) {
        const page = table.where("position", "in", positions.slice(start, start + PAGE));
        const rows = await read(page.selectAll());
        // Sorted here, so that the database need not copy the records to do it.
        rows.sort((a, b) => positions.indexOf(a.position, start) - positions.indexOf(b.position, start));
        for (const row of rows) {
          seen.add(row.position);
          if (await isSound(row, cache)) {
            yield row;
            if (!--wanted) return;
          } else onAltered?.(row.id);
        }
      }
      if (isLast) return;
    }
  }

  function rowWith(id: string): Promise<RecordRow | undefined> {
    return attempt("read", async () => {
      if (!id || id.includes("\0")) return undefined;
      const following = await table.select("id").where("id", ">=", id).orderBy("id").limit(2).execute();
      const [first, second] = following.filter((row) => row.id.startsWith(id));
      if (!first || (second && first.id !== id)) return undefined;
      return table.selectAll().where("id", "=", first.id).executeTakeFirstOrThrow();
    });
  }

  return {
    save: (given) =>
      attempt("write to", async () => {
        const record = asStored(given);
        const row = rowOf(record);
        if (scope && row.scope !== scope) refuseOutOfScope(`the record ${plainText(row.id)}`);
        // One statement, so a kill leaves all of a record or none. Taking the next position, where a
        // sequence would hand them out ahead, means that no row ever appears before one already seen.
        const insert = db
          .insertInto("council_analyses")
          .values({ ...row, position: sql`(select coalesce(max("position"), 0) + 1 from council_analyses)` })
          .onConflict((conflict) => conflict.doNothing());
        const saved = db.selectFrom("council_analyses").select("scope").where("id", "=", row.id);
        while (!(await insert.executeTakeFirst()).numInsertedOrUpdatedRows) {
          const first = await saved.executeTakeFirst();
          if (first?.scope === row.scope) return;
          if (first)
            throw new CouncilError(
              "STORE_FAILED",
              `The id ${plainText(row.id)} is taken in another scope, so the record was not saved.`,
            );
        }
        // Checked while the record is at hand, so that no later listing has to unpack it.
        await isSound(row, cache, record);
      }),

    async get(id) {
      const row = await rowWith(id);
      if (!row) return undefined;
      const record = storedIn(row);
      if (await isSound(row, cache)) return upgraded(record);
      throw new CouncilError(
        "STORE_FAILED",
        `The stored record ${plainText(row.id)} has been altered: it does not match its hash or the store's index. \`stock-council verify\` says how.`,
      );
    },

    async inspect(id) {
      const row = await rowWith(id);
      return row && storedIn(row);
    },

    ids: async () => (await read(byTime(table, "asc").select("id"))).map(({ id }) => id),

    async reusable(key, onAltered) {
      const answers = table.where("key", "=", key).where("status", "=", "complete");
      for await (const row of soundRows(answers, "desc", { limit: 1, onAltered })) return analysisIn(row);
      return undefined;
    },

    async history(filter = {}) {
      const found: AnalysisSummary[] = [];
      for await (const row of soundRows(matching(filter), "desc", filter)) found.push(summaryIn(row));
      return found;
    },

    async *analyses(filter = {}) {
      for await (const row of soundRows(matching(filter), "asc", filter)) yield analysisIn(row);
    },

    async *records(filter = {}) {
      for await (const row of soundRows(matching(filter), "asc", filter)) yield upgraded(storedIn(row));
    },
  };
}
