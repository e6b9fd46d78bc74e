import { CouncilError, parseInput } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import { parseTicker } from "../domain/listing/symbols.js";
import { policySchema } from "../domain/policy/policy.js";
import type { RunOptions } from "../options/run.js";
import { runOptionsSchema } from "../options/schemas.js";
import { type BatchResult, checkListingTerms } from "../portfolio/batch.js";
import type { Failure } from "../portfolio/pool.js";
import { reserveId } from "./analyze-once.js";
import { batchFor } from "./batch.js";
import { connectQueue } from "./connection.js";
import { type ResultsOptions, resultsOf } from "./results.js";

const CHUNK = 500;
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
  if (typeof tickers === "string" || !Object(tickers)[Symbol.iterator])
    throw new CouncilError("BAD_OPTION", 'Expected a list of tickers, such as ["AAPL", "HSBA.L"].');
  const symbols = new Set<string>();
  const refused: Failure[] = [];
  for (const ticker of tickers) {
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
    throw new CouncilError("BAD_OPTION", "A queued job can carry a document only as { name, text }.");
  const question = hashOf({ policy: {}, ...settled }).slice(0, 32);
  const { scope } = terms;
  const jobs = new Map<string, string>();
  let added = 0;

  const { queue, store, attempt, close } = await connectQueue(url);
  try {
    const open = await attempt("read", () => queue.getRanges(["waiting", "active", "delayed"], 0, -1));
    const batch = await batchFor((scope ? store.scoped(scope) : store).notes, question, new Set(open));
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
