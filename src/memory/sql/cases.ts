import { type RawBuilder, sql } from "kysely";
import { z } from "zod";
import type { CaseFilter, Cases } from "../../domain/contracts/store.js";
import { type Situation, UNKNOWN_OFFSET } from "../../domain/record/situation.js";
import { LEVEL_COLUMNS, LISTING_COLUMNS } from "../summary.js";
import { bufferOf } from "./database.js";
import type { View } from "./view.js";

const situationSchema = z.object({
  sector: z.string().nullable(),
  levels: z.array(z.int().nullable()).length(LEVEL_COLUMNS.length),
});

/** A damaged one is taken as unknown, so that it keeps its place in an index and does not stop the others. */
function situationIn(text: string): Situation {
  try {
    return situationSchema.parse(JSON.parse(text));
  } catch {
    return { sector: null, levels: LEVEL_COLUMNS.map(() => null) };
  }
}

/** In the database, since reading 10,000 rows out of it takes ten times as long. All in whole numbers, so exact. */
function distanceFrom({ levels }: Situation): RawBuilder<number> {
  const terms = levels.map((level, index) => {
    const theirs = sql.ref(`level${index}`);
    const gap = sql`(${theirs} - (${sql.lit(level ?? 0)}))`;
    const oneUnknown = sql.lit(UNKNOWN_OFFSET ** 2 + (level ?? 0) ** 2);
    return level === null
      ? sql`coalesce(${gap} * ${gap} + ${oneUnknown}, 0)`
      : sql`coalesce(${gap} * ${gap}, ${oneUnknown})`;
  });
  return sql<number>`${sql.join(terms, sql` + `)}`;
}

/** The queries of recall. None of them unpacks a record. */
export function casesIn({ db, cacheDb, table, scope, attempt, read, write }: View): Cases {
  function passing({ before, origins, exceptIds = [] }: Omit<CaseFilter, "except">): typeof table {
    const found = table
      .where("origin", "in", origins)
      .where("asOf", "<", before)
      .where("status", "=", "complete");
    return exceptIds.length ? found.where("id", "not in", exceptIds) : found;
  }

  return {
    async storeId() {
      const identity = db.selectFrom("council_identity").select("id");
      const { id } = await attempt("read", () => identity.executeTakeFirstOrThrow());
      return scope ? `${id} ${scope}` : id;
    },

    async list(offset, limit) {
      const query = table.select(["id", "symbol", "origin", "asOf", "status", "situation"]);
      const rows = await read(query.orderBy("position").limit(limit).offset(offset));
      return rows.map((row) => ({ ...row, situation: situationIn(row.situation) }));
    },

    get: (id) =>
      attempt("read", async () => {
        // The whole listing, since `verify` holds each column of it against the record.
        const row = await table
          .select([...LISTING_COLUMNS, "scope"])
          .where("id", "=", id)
          .executeTakeFirst();
        return row && { ...row, situation: JSON.parse(row.situation) as Situation };
      }),

    previous(symbol, filter) {
      const own = passing(filter).select(["id", "symbol"]).where("symbol", "=", symbol);
      const latest = own.orderBy("asOf", "desc").orderBy("createdAt", "desc").orderBy("position", "desc");
      return read(latest.limit(1));
    },

    nearest(situation, filter, limit) {
      const others = passing(filter)
        .select(["id", "symbol", "origin", "asOf", "status", distanceFrom(situation).as("distance")])
        .where("symbol", "not in", filter.except);
      return read(others.orderBy("distance").orderBy("asOf", "desc").orderBy("id").limit(limit));
    },

    vectors: (embedder, ids) =>
      attempt("read", async () => {
        const kept = db.selectFrom("council_vectors").selectAll().where("embedder", "=", embedder);
        const rows = ids.length ? await kept.where("id", "in", ids).execute() : [];
        // Copied, because floats must start on a four-byte boundary and a pooled buffer need not.
        return new Map(
          rows.map(({ id, vector }) => [id, new Float32Array(new Uint8Array(bufferOf(vector)).buffer)]),
        );
      }),

    async keepVector(embedder, id, { buffer, byteOffset, byteLength }) {
      const row = { embedder, id, vector: Buffer.from(buffer, byteOffset, byteLength) };
      const insert = cacheDb.insertInto("council_vectors").values(row);
      await write(insert.onConflict((conflict) => conflict.doNothing()));
    },
  };
}
