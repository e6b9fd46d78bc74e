import type { Notes } from "../domain/contracts/store.js";
import { bufferOf, type Database } from "./database.js";

const PAGE = 500;

export function notesIn({ db, attempt }: Database): Notes {
  const table = db.selectFrom("council_notes").select(["key", "value"]);
  const insert = (key: string, value: string) =>
    db.insertInto("council_notes").values({ key, value: Buffer.from(value) });
  return {
    get: (key) =>
      attempt("read", async () => {
        const row = await table.where("key", "=", key).executeTakeFirst();
        return row && bufferOf(row.value).toString();
      }),

    set: (key, value) =>
      attempt("write to", async () => {
        await insert(key, value)
          .onConflict((conflict) =>
            conflict.column("key").doUpdateSet(({ ref }) => ({ value: ref("excluded.value") })),
          )
          .execute();
      }),

    claim: (key, value) =>
      attempt("write to", async () => {
        const result = await insert(key, value)
          .onConflict((conflict) => conflict.doNothing())
          .executeTakeFirst();
        return Boolean(result.numInsertedOrUpdatedRows);
      }),

    remove: (key) =>
      attempt("write to", async () => {
        await db.deleteFrom("council_notes").where("key", "=", key).execute();
      }),

    async *entries() {
      for (let rest = table; ; ) {
        const rows = await attempt("read", () => rest.orderBy("key").limit(PAGE).execute());
        for (const { key, value } of rows) yield [key, bufferOf(value).toString()];
        const last = rows[PAGE - 1];
        if (!last) return;
        rest = table.where("key", ">", last.key);
      }
    },
  };
}
