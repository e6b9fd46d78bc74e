// Throughput of one, two and three worker processes: npx tsx bench/workers.ts POSTGRES_URL [TICKERS] [--kill [RPM]]
// With --kill: three workers under one rate limit, of which one is killed half way.
import { randomBytes } from "node:crypto";
import { pathToFileURL } from "node:url";
import pg from "pg";
import { mostWithin, runFleet } from "../test/workers/fleet.js";

const LATENCY_MS = 500;
const CONCURRENCY = 4;

/** A database of its own on the same server, so that no real queue or store is touched. */
async function inScratchDatabase<Result>(
  server: string,
  work: (url: string) => Promise<Result>,
): Promise<Result> {
  const name = `bench_${randomBytes(6).toString("hex")}`;
  const client = new pg.Client(server);
  await client.connect();
  try {
    await client.query(`create database ${name}`);
    return await work(Object.assign(new URL(server), { pathname: name }).href);
  } finally {
    await client.query(`drop database if exists ${name} with (force)`).finally(() => client.end());
  }
}

/** Tickers a minute for each size of fleet, against a model that answers in half a second and has no rate limit. */
export async function benchWorkers(server: string, tickers = 48) {
  const fleets = [];
  for (const workers of [1, 2, 3]) {
    const { seconds, stored, arrivals } = await inScratchDatabase(server, (url) =>
      runFleet(url, { workers, tickers, latencyMs: LATENCY_MS, concurrency: CONCURRENCY }),
    );
    fleets.push({
      workers,
      analyses: stored.length,
      modelCalls: arrivals.length,
      seconds: Number(seconds.toFixed(1)),
      tickersPerMinute: Math.round((stored.length / seconds) * 60),
    });
  }
  return { tickers, latencyMs: LATENCY_MS, concurrency: CONCURRENCY, fleets };
}

/** What is stored, and what the model saw, when one of three workers is killed half way. */
export async function benchKilledWorker(server: string, tickers = 300, requestsPerMinute = 1200) {
  const { seconds, stored, results, arrivals, endings } = await inScratchDatabase(server, (url) =>
    runFleet(url, { workers: 3, tickers, latencyMs: 20, kill: true, requestsPerMinute }),
  );
  return {
    tickers,
    endings,
    analyses: stored.length,
    tickersAnalysed: new Set(stored.map(({ symbol }) => symbol)).size,
    failures: results.filter((result) => result.error).length,
    modelCalls: arrivals.length,
    requestsPerMinute,
    mostInAnyMinute: mostWithin(arrivals, 60_000),
    seconds: Number(seconds.toFixed(1)),
  };
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) {
  const [server, ...numbers] = process.argv.slice(2).filter((arg) => arg !== "--kill");
  if (!server) throw new Error("Give the URL of a Postgres server on which databases may be created.");
  const bench = process.argv.includes("--kill") ? benchKilledWorker : benchWorkers;
  console.log(JSON.stringify(await bench(server, ...numbers.map(Number)), null, 2));
}
