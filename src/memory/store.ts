import type { Store } from "../domain/contracts/store.js";
import { refuseOption } from "../domain/errors.js";

/**
 * Opens a store, and makes or upgrades its tables.
 *
 * @param location A SQLite file's path, `":memory:"`, or a `postgres://` URL, which needs the `pg` package.
 * @throws `STORE_FAILED` with the cause, or `STORE_TOO_NEW` for a later release's store.
 * @example
 * const store = await openStore("research/council.db");
 * const council = createCouncil({ store });
 */
export async function openStore(location: string): Promise<Store> {
  const isPostgres = /^postgres(ql)?:\/\//i.test(location);
  // Another kind of URL, or a "host=… password=…" string, must not become the name of a file.
  if (!isPostgres && (typeof location !== "string" || /^\s*$|:\/\/|^file:|\bpassword=|\0/i.test(location)))
    refuseOption('A store is the path of a SQLite file, ":memory:" or a postgres:// URL.');
  const [{ sqlStore }, connect] = await Promise.all([
    import("./sql/sql-store.js"),
    isPostgres
      ? import("./sql/postgres.js").then((module) => module.connectPostgres)
      : import("./sql/sqlite.js").then((module) => module.connectSqlite),
  ]);
  return sqlStore(await connect(location));
}
