import { unescape as percentDecode } from "node:querystring";
import { CompiledQuery, Kysely, PostgresDialect } from "kysely";
import { refuseOption } from "../../domain/errors.js";
import { loadPackage } from "../packages.js";
import { attemptOn, type Database, type Tables } from "./database.js";

/** Any number that no other application is likely to lock. */
const MIGRATION_LOCK = 7_203_0700;
/** A server, database or role may be set to acknowledge a commit before it is on the disk. Any stricter setting stays. */
const COMMIT_TO_DISK =
  "select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'";

export async function connectPostgres(location: string): Promise<Database> {
  if (!URL.canParse(location.replace("@/", "@localhost/")))
    refuseOption(
      "The store's URL is not valid. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode any #, / or ? in the password.",
    );
  const url = new URL(location.replace("@/", "@localhost/"));
  const secrets = [url.password, percentDecode(url.password), url.searchParams.get("password") ?? ""];
  // An @ further on means that an unescaped character cut the password, whose parts now pass for the address.
  const cut = `${url.pathname}${url.search}${url.hash}`.includes("@");
  const attempt = cut
    ? attemptOn("its Postgres URL", [...secrets, url.port, url.pathname.slice(1)])
    : attemptOn(`${url.protocol}//${url.host}${url.pathname}`, secrets);

  const { default: pg } = await loadPackage("pg", "A Postgres store needs the pg package.");
  const pool = new pg.Pool({
    connectionString: location,
    max: 6,
    connectionTimeoutMillis: 10_000,
    query_timeout: 60_000,
    allowExitOnIdle: true,
  });
  // A dropped connection is reported by the query that meets it; unheard, the event would end the process.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));

  const db = new Kysely<Tables>({
    dialect: new PostgresDialect({
      pool,
      async onCreateConnection(connection) {
        await connection.executeQuery(CompiledQuery.raw(COMMIT_TO_DISK));
      },
    }),
  });

  return {
    db,
    cacheDb: db,
    paceDb: db,
    close: () => db.destroy(),
    types: { text: 'text collate "C"', bytes: "bytea", json: "json" },
    clock: "(extract(epoch from statement_timestamp())::double precision * 1000)",
    findMigrations: "select 1 where to_regclass('council_migrations') is not null",
    attempt,

    // Statements that are sent together are one transaction.
    async runAlone(script) {
      await pool.query(`select pg_advisory_xact_lock(${MIGRATION_LOCK}); ${script}`);
    },
  };
}
