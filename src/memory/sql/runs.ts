import { sql } from "kysely";
import type { RunQuery, Runs } from "../../domain/contracts/store.js";
import { plainText } from "../../domain/text.js";
import type { View } from "./view.js";

const LISTED = ["id", "symbol", "name", "asOf"] as const;
const CONVICTION = sql`case conviction when 'low' then 0 when 'medium' then 1 else 2 end`;

/** The index of a store's runs, as lists search it. */
export function runsIn({ db, table, everyRecord, read }: View): Runs {
  // A book's verdict is for its own account, so it stands for a listing only until the user has one.
  const standing = table.where(sql<boolean>`(book = '' or not exists (select 1 from ${everyRecord} own
    where own.scope = council_analyses.scope and own.symbol = council_analyses.symbol
    and own.book = '' and own."asOf" <= council_analyses."asOf"))`);

  const byDay = (query: typeof table, way: "asc" | "desc") =>
    query.orderBy("asOf", way).orderBy("position", way);

  function matching({ text = "", symbol, verdict }: Omit<RunQuery, "limit">): typeof table {
    const word = plainText(text).replace(/[!%_]/g, "!$&");
    let query = symbol === undefined ? table : table.where("symbol", "=", plainText(symbol));
    if (word)
      query = query.where(
        sql<boolean>`(lower(symbol || ' ' || name) like lower(${`%${word}%`}) escape '!' or id like lower(${`${word}%`}) escape '!')`,
      );
    if (verdict === "degraded") return query.where("status", "=", verdict);
    return verdict ? query.where("status", "=", "complete").where("action", "=", verdict) : query;
  }

  return {
    async find({ sort = "asOf", ascending, offset = 0, limit, ...filter }) {
      const way = ascending ? "asc" : "desc";
      const query = matching(filter);
      const key = sort === "conviction" ? CONVICTION : sort;
      const sorted = sort === "asOf" ? byDay(query, way) : byDay(query.orderBy(key, way), "desc");
      const [count] = await read(query.select(({ fn }) => fn.countAll().as("total")));
      const found = await read(
        sorted
          .select([...LISTED, "book"])
          .limit(limit)
          .offset(offset),
      );
      return { total: Number(count?.total), found };
    },

    latest(text) {
      const own = standing.where("symbol", "=", sql.ref<string>("listing.symbol"));
      const last = byDay(own, "desc").select("position").limit(1);
      const listings = matching({ text }).select("symbol").distinct().as("listing");
      const positions = db.selectFrom(listings).select(last.as("position"));
      return read(
        db.selectFrom("council_analyses").select(LISTED).where("position", "in", positions).orderBy("symbol"),
      );
    },

    async changes(since, limit) {
      const complete = standing.where("status", "=", "complete");
      const earlier = complete
        .where("symbol", "=", sql.ref<string>("run.symbol"))
        .where(sql<boolean>`("asOf", "position") < (run."asOf", run."position")`)
        .where(sql<boolean>`run.book in ('', book)`);
      const before = byDay(earlier, "desc").limit(1);
      const changed = db
        .selectFrom(complete.select(["id", "symbol", "asOf", "position", "action", "book"]).as("run"))
        .select(["id", before.select("id").$asScalar().as("previous")])
        .where("asOf", ">=", since)
        .where("action", "!=", before.select("action"));
      return read(changed.orderBy("asOf", "desc").orderBy("position", "desc").limit(limit));
    },

    async recent(days) {
      const latest = await read(table.select("asOf").distinct().orderBy("asOf", "desc").limit(days));
      const since = table.select([...LISTED, "book"]).where("asOf", ">=", latest.at(-1)?.asOf ?? "");
      return read(since.orderBy("asOf").orderBy("book", "desc").orderBy("position"));
    },
  };
}
