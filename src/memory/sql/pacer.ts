import { sql } from "kysely";
import type { Pacer } from "../../domain/contracts/store.js";
import type { Database } from "./database.js";

/** A booking is one statement on the database's clock, so neither a race nor a machine's own clock can bend it. */
export function pacerIn({ paceDb: db, clock, attempt }: Database): Pacer {
  const now = sql.raw<number>(clock);
  return {
    reserve: (key, intervalMs) =>
      attempt("write to", async () => {
        const next = sql<number>`council_pace."lastStart" + ${intervalMs}`;
        const { wait } = await db
          .insertInto("council_pace")
          .values({ key, lastStart: now })
          .onConflict((conflict) =>
            conflict
              .column("key")
              .doUpdateSet({ lastStart: sql`case when ${next} > ${now} then ${next} else ${now} end` }),
          )
          .returning(sql<number>`"lastStart" - ${now}`.as("wait"))
          .executeTakeFirstOrThrow();
        return Math.max(0, Math.round(wait));
      }),
  };
}
