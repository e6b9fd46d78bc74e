import type { Store } from "../../domain/contracts/store.js";
import { parseInput } from "../../domain/errors.js";
import { scopeSchema } from "../../domain/scope.js";
import { cacheIn, scopedCache, writeBehind } from "./cache.js";
import { casesIn } from "./cases.js";
import type { Database } from "./database.js";
import { migrate } from "./migrations.js";
import { notesIn } from "./notes.js";
import { pacerIn } from "./pacer.js";
import { recordsIn } from "./records.js";
import { runsIn } from "./runs.js";
import { refuseOutOfScope, scopedView } from "./view.js";

/** The one set of queries, on either database. */
export async function sqlStore(database: Database): Promise<Store> {
  let closing: Promise<void> | undefined;
  const cache = cacheIn(database);
  const { flush, ...sharedCache } = writeBehind(cache);
  const close = (): Promise<void> => (closing ??= flush().then(() => database.close()));
  const lacking = await database
    .attempt("open", () => migrate(database))
    .catch(async (error: unknown) => {
      await close();
      throw error;
    });
  const pacer = pacerIn(database);

  function storeOf(scope: string | undefined, whole: boolean): Store {
    const view = scopedView(database, lacking, scope, whole);
    return {
      ...recordsIn(view, cache),
      scope,
      scoped(id) {
        parseInput(scopeSchema, id, "scope");
        if (scope && id !== scope) refuseOutOfScope("the scope that was asked for");
        return storeOf(id, false);
      },
      whole: () => storeOf(scope, true),
      runs: runsIn(view),
      cases: casesIn(view),
      cache: scope ? scopedCache(cache, scope) : cache,
      sharedCache,
      notes: notesIn(view),
      pacer,
      close: scope ? async () => {} : close,
    };
  }
  return storeOf(undefined, false);
}
