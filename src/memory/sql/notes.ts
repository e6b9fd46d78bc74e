import type { Notes } from "../../domain/contracts/store.js";
import { hashOf } from "../../domain/hash.js";
import { bufferOf } from "./database.js";
import { refuseOutOfScope, type View } from "./view.js";

const PAGE = 500;

/** A customer's notes are stored under this, the hash of their id and a colon. */
const SCOPED = "@scope:";

/** What sorts just after every key that begins with a prefix, which ends in a colon. */
const after = (prefix: string): string => `${prefix.slice(0, -1)};`;

export function notesIn({ db, scope, whole, read, write }: View): Notes {
  const prefix = scope ? `${SCOPED}${hashOf(scope)}:` : "";
  const hidden = whole ? "" : prefix;
  const all = db.selectFrom("council_notes").select(["key", "value"]);
  const theirs = all.where("key", ">=", prefix).where("key", "<", after(prefix));
  const unscoped = all.where((is) => is.or([is("key", "<", SCOPED), is("key", ">=", after(SCOPED))]));
  const table = scope ? theirs : whole ? all : unscoped;

  function stored(key: string): string {
    if (!(hidden + key).startsWith(prefix)) refuseOutOfScope("a note");
    return hidden + key;
  }

  const within = (family: string): typeof table =>
    table.where("key", ">=", hidden + family).where("key", "<", after(hidden + family));
  const insert = (key: string, value: string) =>
    db.insertInto("council_notes").values({ key: stored(key), value: Buffer.from(value) });
  return {
    async get(key) {
      const [row] = await read(table.where("key", "=", stored(key)));
      return row && bufferOf(row.value).toString();
    },

    async set(key, value) {
      const update = { value: Buffer.from(value) };
      await write(insert(key, value).onConflict((conflict) => conflict.column("key").doUpdateSet(update)));
    },

    async claim(key, value) {
      const [result] = await write(insert(key, value).onConflict((conflict) => conflict.doNothing()));
      return Boolean(result?.numInsertedOrUpdatedRows);
    },

    async remove(key) {
      await write(db.deleteFrom("council_notes").where("key", "=", stored(key)));
    },

    async keys(family) {
      const rows = await read(within(family).clearSelect().select("key").orderBy("key"));
      return rows.map(({ key }) => key.slice(hidden.length));
    },

    async *entries(family) {
      const wanted = family ? within(family) : table;
      for (let rest = wanted; ; ) {
        const rows = await read(rest.orderBy("key").limit(PAGE));
        for (const { key, value } of rows) yield [key.slice(hidden.length), bufferOf(value).toString()];
        const last = rows[PAGE - 1];
        if (!last) return;
        rest = wanted.where("key", ">", last.key);
      }
    },
  };
}
