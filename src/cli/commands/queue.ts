import { engineOf } from "../../council.js";
import { isInputError } from "../../domain/errors.js";
import { counted } from "../../domain/format.js";
import type { Failure } from "../../portfolio/pool.js";
import { costText } from "../../report/analysis/wording.js";
import { checkPostgresUrl } from "../../workers/connection.js";
import { type Enqueued, enqueue } from "../../workers/enqueue.js";
import { startWorker } from "../../workers/worker.js";
import type { Flags } from "../flags.js";
import { complain, failLater, nobodyReads, notify, print } from "../output.js";
import { withSession } from "../session.js";
import { loadSettings } from "../settings/load.js";
import { runOptions } from "../settings/options.js";
import { tickersFrom } from "../tickers.js";
import { verdictLine } from "../verdict-line.js";

const PROGRESS_MS = 5000;

/** The Postgres that holds the queue, and the workers' store. */
function queueUrl(): string {
  const url = process.env.STOCK_COUNCIL_DATABASE_URL;
  checkPostgresUrl(url);
  return url;
}

function reportFailure({ ticker, error }: Failure): void {
  complain(`${ticker}: ${error.message}`, isInputError(error) ? 2 : 1);
}

function reportWorkers(count: number): void {
  notify(
    count
      ? `${counted(count, "worker")} at work.`
      : "No worker is running. Start one with `stock-council worker`.",
  );
}

async function waitFor({ added, present, results }: Enqueued, json = false): Promise<void> {
  const [total, startedAt] = [added + present, Date.now()];
  let [done, failed, shownAt] = [0, 0, startedAt];
  let costUsd: number | null = 0;
  const tally = (): string => `${done - failed} of ${total} done, ${failed} failed, ${costText(costUsd)}`;
  for await (const result of results({ onWorkers: reportWorkers, signal: nobodyReads })) {
    done++;
    if ("error" in result) {
      failed++;
      reportFailure(result);
    } else {
      const spent = result.reused ? 0 : result.analysis.usage.costUsd;
      costUsd = costUsd === null || spent === null ? null : costUsd + spent;
      print(json ? JSON.stringify(result.analysis) : verdictLine(result.analysis));
      if (result.analysis.status === "degraded") {
        failed++;
        if (json) notify(verdictLine(result.analysis));
        failLater(1);
      }
    }
    if (done === total || Date.now() - shownAt < PROGRESS_MS) continue;
    shownAt = Date.now();
    const seconds = Math.ceil(((shownAt - startedAt) / done / 1000) * (total - done));
    notify(`${tally()}; about ${seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left.`);
  }
  notify(`${tally()}.`);
}

export async function enqueueTickers(
  args: readonly string[],
  flags: Flags & { wait?: boolean },
): Promise<void> {
  const url = queueUrl();
  const terms = await runOptions(flags, await loadSettings(flags));
  const queued = await enqueue(url, await tickersFrom(args, flags), terms);
  const { added, present, refused } = queued;
  refused.forEach(reportFailure);
  const summary = `Queued ${counted(added, "job")}${present ? `; ${present} already in the queue` : ""}.`;
  if (!flags.wait)
    return print(flags.json ? JSON.stringify({ added, present, refused: refused.length }) : summary);
  notify(summary);
  await waitFor(queued, flags.json);
}

export async function work(flags: Flags): Promise<void> {
  const url = queueUrl();
  // The worker opens the store itself; the session needs it only to read the weights.
  const needs = { seesHoldings: true, ...(!flags.weighted && { store: undefined }) };
  await withSession(flags, needs, async ({ council, run: { signal } }) => {
    // A job brings its policy, so that its answer does not depend on the settings of the machine that takes it.
    const { store: _store, policy: _policy, ...options } = engineOf(council).options;
    const worker = await startWorker(url, {
      ...options,
      concurrency: flags.concurrency,
      onWarning: notify,
      onResult: (result) =>
        "error" in result
          ? notify(`${result.ticker}: ${result.error.message}`)
          : print(verdictLine(result.analysis)),
    });
    const stop = (): void => {
      notify("Stopping. Jobs that do not finish in five seconds go back to the queue.");
      void worker.stop();
    };
    notify("Waiting for jobs. Ctrl-C stops this worker.");
    if (signal.aborted) stop();
    else signal.addEventListener("abort", stop);
    await worker.stopped;
  });
}
