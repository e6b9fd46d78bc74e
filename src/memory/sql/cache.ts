import { sql } from "kysely";
import type { Cache } from "../../domain/contracts/store.js";
import { HOUR_MS } from "../../domain/dates.js";
import { hashOf } from "../../domain/hash.js";
import { idle } from "../../http/idle.js";
import { bufferOf, type Database, type Tables } from "./database.js";

/** How far the clocks of machines that share a store may differ. */
const SKEW_MS = 300_000;

/**
 * Keys are kept as hashes, so one of any length fits and none can be read from the store. The two queries are
 * written out, since building one takes longer than running it.
 */
export function cacheIn({ cacheDb: db }: Database): Cache {
  let sweptAt = Number.NEGATIVE_INFINITY;
  return {
    async get(key) {
      const found = await sql<Tables["council_cache"]>`select * from council_cache where key = ${hashOf(key)}`
        .execute(db)
        .catch(() => undefined);
      const row = found?.rows[0];
      if (!row) return undefined;
      const now = Date.now();
      // A value from a clock that ran ahead would otherwise stay fresh for as long as it was wrong.
      const fresh = row.expiresAt === null || (now < row.expiresAt && row.storedAt < now + SKEW_MS);
      return fresh ? bufferOf(row.value).toString() : undefined;
    },

    async set(key, value, freshForMs = Number.POSITIVE_INFINITY) {
      const now = Date.now();
      const expiresAt = freshForMs === Number.POSITIVE_INFINITY ? null : now + (freshForMs || 0);
      try {
        if (now - sweptAt > HOUR_MS) {
          sweptAt = now;
          await db.deleteFrom("council_cache").where("expiresAt", "<=", now).execute();
        }
        await sql`insert into council_cache (key, "storedAt", "expiresAt", value)
          values (${hashOf(key)}, ${now}, ${expiresAt}, ${Buffer.from(value)})
          on conflict (key) do update
          set "storedAt" = excluded."storedAt", "expiresAt" = excluded."expiresAt", value = excluded.value`.execute(
          db,
        );
      } catch {
        // What could not be cached is fetched again. A failing store is reported when the analysis is saved.
      }
    },
  };
}

/** One customer's part of a cache. */
export function scopedCache(cache: Cache, scope: string): Cache {
  const within = (key: string): string => JSON.stringify([scope, key]);
  return {
    get: (key) => cache.get(within(key)),
    set: (key, value, freshForMs) => cache.set(within(key), value, freshForMs),
  };
}

/** About the data of a hundred listings. Past it, the oldest values are written at once. */
const MOST_CHARS = 12_000_000;
const WRITES_AT_A_TIME = 10;

/** A cache that writes when the thread is idle, for values that cost nothing to lose. `flush` writes the rest. */
export function writeBehind(cache: Cache): Cache & { flush(): Promise<void> } {
  const unwritten = new Map<string, { value: string; until: number }>();
  let chars = 0;
  let writing = false;
  const underWay = new Set<Promise<void>>();

  function take(key: string): void {
    chars -= unwritten.get(key)?.value.length ?? 0;
    unwritten.delete(key);
  }

  async function writeWhile(more: (written: number) => boolean): Promise<void> {
    let written = 0;
    for (const [key, { value, until }] of unwritten) {
      if (!more(written++)) return;
      take(key);
      const write = cache.set(key, value, until - Date.now());
      underWay.add(write);
      await write.finally(() => underWay.delete(write));
    }
  }

  async function writeWhenIdle(): Promise<void> {
    writing = true;
    while (unwritten.size) {
      await idle();
      await writeWhile((written) => written < WRITES_AT_A_TIME);
    }
    writing = false;
  }

  return {
    async get(key) {
      const held = unwritten.get(key);
      if (!held) return cache.get(key);
      return Date.now() < held.until ? held.value : undefined;
    },
    async set(key, value, freshForMs = Number.POSITIVE_INFINITY) {
      take(key);
      unwritten.set(key, { value, until: Date.now() + freshForMs });
      chars += value.length;
      if (!writing) void writeWhenIdle();
      await writeWhile(() => chars > MOST_CHARS);
    },
    async flush() {
      await writeWhile(() => true);
      await Promise.all(underWay);
    },
  };
}
