import { unescape as percentDecode } from "node:querystring";
import type { Store } from "../domain/contracts/store.js";
import { refuseOption } from "../domain/errors.js";
import { loadPackage } from "../memory/packages.js";
import { attemptOn } from "../memory/sql/database.js";
import { openStore } from "../memory/store.js";

export const QUEUE_NAME = "stock-council";

/** The store and the queue of one Postgres database. */
export type QueueConnection = Awaited<ReturnType<typeof connectQueue>>;

/** Throws `BAD_OPTION` for anything but a Postgres URL. */
export function checkPostgresUrl(url: string | undefined): asserts url is string {
  if (/^postgres(ql)?:\/\//i.test(url ?? "")) return;
  refuseOption(
    "Workers share a Postgres database. Give its URL, postgres://USER:PASSWORD@HOST/DATABASE (STOCK_COUNCIL_DATABASE_URL on the command line).",
  );
}

/** Opens the store and the queue, and makes or upgrades their tables. */
export async function connectQueue(url: string) {
  checkPostgresUrl(url);
  const need = "Workers need the bullmq and pg packages.";
  const [bullmq] = await Promise.all([
    loadPackage("bullmq", need, "bullmq pg"),
    loadPackage("pg", need, "bullmq pg"),
  ]);
  const store = await openStore(url);
  const { password, searchParams } = new URL(url.replace("@/", "@localhost/"));
  const secrets = [password, percentDecode(password), searchParams.get("password") ?? ""];
  // It turns a failure of the queue into `STORE_FAILED`, without the password.
  const attempt = attemptOn("its Postgres URL", secrets);
  const settings = { connectionString: url, max: 3, connectionTimeoutMillis: 10_000 };
  const queue = new bullmq.Queue(
    QUEUE_NAME,
    { connection: { ...settings, migrate: true } },
    bullmq.createPostgresBackend,
  );
  // A lost connection is reported by the call that meets it; unheard, BullMQ prints the event.
  queue.on("error", () => {});
  const close = async (): Promise<void> => {
    await Promise.allSettled([queue.close(), store.close()]);
  };
  try {
    await attempt("open", () => queue.waitUntilReady());
  } catch (error) {
    await close();
    throw error;
  }
  const storeOf = (scope?: string): Store => (scope ? store.scoped(scope) : store);
  const openJobs = async (): Promise<Set<string>> =>
    new Set(await attempt("read", () => queue.getRanges(["waiting", "active", "delayed"], 0, -1)));
  return { bullmq, settings, storeOf, queue, openJobs, attempt, close };
}
