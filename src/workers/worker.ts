import { setMaxListeners } from "node:events";
import type { Job } from "bullmq";
import { z } from "zod";
import { createCouncil, engineOf } from "../council.js";
import type { Analysis } from "../domain/analysis.js";
import type { Source } from "../domain/contracts/source.js";
import { dayOf } from "../domain/dates.js";
import { asError, messageOf, parseInput } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import { whyUnchecked } from "../domain/lacks.js";
import type { CouncilOptions } from "../options/council.js";
import { checkCouncilOptions, runOptionsSchema } from "../options/schemas.js";
import type { BatchResult } from "../portfolio/batch.js";
import { concurrencySchema } from "../portfolio/pool.js";
import { analyzeOnce } from "./analyze-once.js";
import { connectQueue, QUEUE_NAME, type QueueConnection } from "./connection.js";
import { blameFor, queueWarnings, writeFault } from "./faults.js";
import { withShareOfLimits } from "./source-limits.js";

/** A dead worker's jobs go back within about 15 s. A lock lost too soon wastes work, but duplicates nothing. */
const LOCKS = { lockDuration: 10_000, lockRenewTime: 3000, stalledInterval: 2500, maxStalledCount: 5 };
const HEADCOUNT_MS = 2000;
/** How long a stopping worker goes on with the jobs in hand. */
const GRACE_MS = 5000;

/**
 * A job's id is the one that its analysis is saved under, and its result is the id of the analysis. The jobs of one
 * `batch` share one account's room; those that 0.1.0 queued have none.
 */
const jobSchema = z.object({ ticker: z.string(), terms: runOptionsSchema, batch: z.string().optional() });

/** A worker's council, whose store is the queue's database, and how it works. */
export interface WorkerOptions extends Omit<CouncilOptions, "store" | "checkpointer" | "review"> {
  /** Jobs at once; 4 by default. */
  concurrency?: number;
  /** Told of each job that this worker finishes, or fails for good. */
  onResult?(result: BatchResult): void;
  /** Told of what will be tried again: a job, or the connection. */
  onWarning?(message: string): void;
}

export interface CouncilWorker {
  /** Takes no more jobs, gives those in hand five seconds, and returns the rest to the queue. */
  stop(): Promise<void>;
  /** Settles when it has stopped. Rejects when a wrong key, unknown model, spent quota or budget stopped it. */
  readonly stopped: Promise<void>;
}

async function work(
  { bullmq, settings, storeOf, queue, attempt, close }: QueueConnection,
  { concurrency, onResult, onWarning, sources = (defaults) => defaults, ...options }: WorkerOptions,
): Promise<CouncilWorker> {
  let workers = 1;
  const shared = (defaults: Source[]): Source[] =>
    (typeof sources === "function" ? sources(defaults) : sources).map((source) =>
      withShareOfLimits(source, () => workers),
    );
  const store = storeOf();
  const engine = { ...engineOf(createCouncil({ ...options, sources: shared, store })), store };
  const [stopping, abandoning] = [new AbortController(), new AbortController()];
  setMaxListeners(0, abandoning.signal);
  let fault: unknown;

  async function giveBack(job: Job, token: string | undefined): Promise<never> {
    // If this fails, the job's lock runs out and has the same effect.
    await job.moveToWait(token).catch(() => {});
    throw new bullmq.WaitingError();
  }

  async function take(job: Job, token?: string): Promise<string> {
    if (stopping.signal.aborted) return giveBack(job, token);
    let analysis: Analysis;
    try {
      const { ticker, terms, batch } = parseInput(jobSchema, job.data, "job");
      const place = { job: job.id as string, batch: batch ?? hashOf([terms, dayOf(job.timestamp)]) };
      const run = { ...terms, signal: abandoning.signal };
      analysis = await analyzeOnce(engine, place, ticker, run);
      onResult?.({ ticker, analysis, reused: analysis.id !== job.id });
    } catch (error) {
      const blame = blameFor(error);
      if (blame === "worker") {
        fault ??= error;
        stopping.abort();
      }
      if (blame === "worker" || abandoning.signal.aborted) return giveBack(job, token);
      if (blame === "chance" && job.attemptsMade + 1 < (job.opts.attempts ?? 1)) {
        onWarning?.(`${job.name} will be tried again. ${messageOf(error)}`);
        throw new Error(writeFault(error));
      }
      onResult?.({ ticker: job.name, error: asError(error) });
      throw new bullmq.UnrecoverableError(writeFault(error));
    }
    if (analysis.status === "complete") return analysis.id;
    // Its record has the job's id, so another try would find only that.
    throw new bullmq.UnrecoverableError(whyUnchecked(analysis.lacks ?? []));
  }

  const worker = new bullmq.Worker(
    QUEUE_NAME,
    take,
    { connection: settings, concurrency, autorun: false, runRetryDelay: 2000, ...LOCKS },
    bullmq.createPostgresBackend,
  );
  const warn = queueWarnings(attempt, onWarning);
  worker.on("error", warn);
  const countHeads = async (): Promise<void> => {
    workers = Math.max(1, await queue.getWorkersCount().catch(() => workers));
  };
  try {
    await attempt("open", () => worker.waitUntilReady());
  } catch (error) {
    await worker.close(true);
    throw error;
  }
  await countHeads();
  const headcount = setInterval(countHeads, HEADCOUNT_MS);
  worker.run().catch(warn);

  const stopped = new Promise<void>((resolve) => {
    // Closed within the abort itself, so that a job given back is not fetched again by this worker.
    stopping.signal.addEventListener("abort", () => resolve(worker.close()));
    stopping.signal.addEventListener("abort", () => setTimeout(() => abandoning.abort(), GRACE_MS).unref());
  }).then(async () => {
    clearInterval(headcount);
    await close();
    if (fault) throw fault;
  });
  const ended = stopped.catch(() => {});
  return {
    stopped,
    stop() {
      stopping.abort();
      return ended;
    },
  };
}

/**
 * Starts a worker on the queue of a Postgres database. The workers of one database share its store, its caches
 * and `rateLimit.requestsPerMinute`. It needs the `bullmq` and `pg` packages.
 *
 * @example
 * const worker = await startWorker(process.env.DATABASE_URL, { rateLimit: { requestsPerMinute: 500 } });
 * process.once("SIGINT", () => worker.stop());
 * await worker.stopped;
 */
export async function startWorker(url: string, options: WorkerOptions = {}): Promise<CouncilWorker> {
  const { concurrency: given, onResult: _onResult, onWarning: _onWarning, ...council } = options;
  const concurrency = parseInput(concurrencySchema, given, "concurrency");
  checkCouncilOptions(council);
  const connection = await connectQueue(url);
  try {
    return await work(connection, { ...options, concurrency });
  } catch (error) {
    await connection.close();
    throw error;
  }
}
