import { setTimeout as sleep } from "node:timers/promises";
import { asReused } from "../domain/analysis.js";
import { CouncilError, parseInput, refuseOption } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import { parseTicker } from "../domain/listing/symbols.js";
import { policySchema } from "../domain/policy/policy.js";
import type { RunOptions } from "../options/run.js";
import { runOptionsSchema } from "../options/schemas.js";
import { type BatchResult, checkListingTerms } from "../portfolio/batch.js";
import { asList, type Failure } from "../portfolio/pool.js";
import { reserveId } from "./analyze-once.js";
import { batchFor } from "./batch.js";
import { connectQueue, type QueueConnection } from "./connection.js";
import { readFault } from "./faults.js";

const CHUNK = 500;
const POLL_MS = 500;
const WEEK_SECONDS = 7 * 86_400;

const JOB_OPTIONS = {
  attempts: 3,
  backoff: { type: "exponential", delay: 15_000 },
  removeOnComplete: { age: WEEK_SECONDS },
  removeOnFail: { age: WEEK_SECONDS },
};

/** What `enqueue` did. */
export interface Enqueued {
  added: number;
  /** Tickers that were already waiting, or under way, on the same terms. */
  present: number;
  /** What is not a ticker, and was not queued. */
  refused: Failure[];
  /** The result of each job, added or present, as it finishes. Leaving the loop leaves the jobs queued. */
  results(options?: ResultsOptions): AsyncIterable<BatchResult>;
}

function sortOut(tickers: Iterable<string>): { symbols: string[]; refused: Failure[] } {
  const symbols = new Set<string>();
  const refused: Failure[] = [];
  for (const ticker of asList(tickers)) {
    try {
      symbols.add(parseTicker(ticker));
    } catch (error) {
      refused.push({ ticker, error: error as Error });
    }
  }
  return { symbols: [...symbols], refused };
}

/**
 * Queues one job for each ticker, for the workers of a Postgres database. Their purchases pass the
 * cash and the caps together, in the order in which they finish. It needs the `bullmq` and `pg` packages.
 *
 * @param terms The options of each run. Who sits on the council is up to the workers.
 * @example
 * const queued = await enqueue(process.env.STOCK_COUNCIL_DATABASE_URL, ["HSBA.L", "7203.T"], { horizonDays: 180 });
 * for await (const result of queued.results()) console.log(result.ticker, "error" in result ? "failed" : "done");
 */
export async function enqueue(
  url: string,
  tickers: Iterable<string>,
  terms: RunOptions = {},
): Promise<Enqueued> {
  const settled = parseInput(runOptionsSchema, terms, "option");
  parseInput(policySchema, terms.policy ?? {}, "policy");
  const { symbols, refused } = sortOut(tickers);
  checkListingTerms(symbols, terms);
  // A job is JSON, and a path in one would be opened on the worker's machine.
  if (terms.documents?.some((document) => !Object.hasOwn(Object(document), "text")))
    refuseOption("A queued job can carry a document only as { name, text }.");
  const question = hashOf({ policy: {}, ...settled }).slice(0, 32);
  const { scope } = terms;
  const jobs = new Map<string, string>();
  let added = 0;

  const { queue, storeOf, openJobs, attempt, close } = await connectQueue(url);
  try {
    const batch = await batchFor(storeOf(scope).notes, question, await openJobs());
    for (let start = 0; start < symbols.length; start += CHUNK) {
      const offered = symbols.slice(start, start + CHUNK).map((ticker) => ({
        name: ticker,
        data: { ticker, terms, batch: batch.id },
        opts: { ...JOB_OPTIONS, jobId: reserveId(), deduplication: { id: `${ticker} ${question}` } },
      }));
      // A duplicate comes back with the id of the job that was there first.
      const queued = await attempt("write to", () => queue.addBulk(offered));
      for (const [index, { name, opts }] of offered.entries()) {
        const id = queued[index]?.id ?? opts.jobId;
        jobs.set(id, name);
        if (id === opts.jobId) added++;
      }
    }
    await batch.record(jobs.keys());
  } finally {
    await close();
  }
  return {
    added,
    present: jobs.size - added,
    refused,
    results: (options) => resultsOf(url, jobs, scope, options),
  };
}

interface ResultsOptions {
  signal?: AbortSignal;
  /** Told how many workers are connected, at first and whenever that changes. */
  onWorkers?(count: number): void;
}

async function resultOf(
  { queue, storeOf, attempt }: QueueConnection,
  id: string,
  ticker: string,
  scope: string | undefined,
): Promise<BatchResult | undefined> {
  const job = await attempt("read", () => queue.getJob(id));
  if (job && !job.finishedOn) return undefined;
  // A job that was given up may have saved its analysis all the same.
  const record = await storeOf(scope).get(job?.returnvalue || id);
  if (record?.analysis.id === id) return { ticker, analysis: record.analysis, reused: false };
  if (record) return { ticker, analysis: asReused(record.analysis), reused: true };
  const error = job?.failedReason
    ? readFault(job.failedReason)
    : new CouncilError("NOT_FOUND", `The job for ${ticker} is no longer in the queue. Enqueue it again.`);
  return { ticker, error };
}

/** Waits for jobs, given as tickers by id, and yields each as it finishes. */
async function* resultsOf(
  url: string,
  jobs: ReadonlyMap<string, string>,
  scope: string | undefined,
  { signal, onWorkers }: ResultsOptions = {},
): AsyncGenerator<BatchResult> {
  const connection = await connectQueue(url);
  const { queue, openJobs, attempt } = connection;
  const awaited = new Map(jobs);
  let workers: number | undefined;
  try {
    while (awaited.size) {
      if (signal?.aborted)
        throw new CouncilError("ABORTED", `Stopped waiting. Jobs still in the queue: ${awaited.size}.`);
      const [unfinished, count] = await Promise.all([
        openJobs(),
        attempt("read", () => queue.getWorkersCount()),
      ]);
      for (const [id, ticker] of awaited) {
        const result = unfinished.has(id) ? undefined : await resultOf(connection, id, ticker, scope);
        if (!result) continue;
        awaited.delete(id);
        yield result;
      }
      if (!awaited.size) return;
      if (count !== workers) onWorkers?.(count);
      workers = count;
      await sleep(POLL_MS + awaited.size / 10, undefined, { signal }).catch(() => {});
    }
  } finally {
    await connection.close();
  }
}
