import { CouncilError, isInputError } from "../../domain/errors.js";
import { validTicker } from "../../domain/listing/symbols.js";
import type { Portfolio } from "../../domain/mandate.js";
import { distinctTickers } from "../../portfolio/read-tickers.js";
import { stanceText } from "../../portfolio/watch/notice.js";
import type { Unchecked, WatchResult, WatchVisit } from "../../portfolio/watch/result.js";
import { watch } from "../../portfolio/watch/watch.js";
import type { Flags } from "../flags.js";
import { complain, failLater, notify } from "../output.js";
import { withSession } from "../session.js";
import { chosen } from "../settings/options.js";
import { verdictLine } from "../verdict-line.js";
import { watchedInputs } from "../watch-inputs.js";

type WatchFlags = Flags & { every?: number; match?: string[] };

const OUTCOMES = {
  quiet: "quiet",
  analysed: "analysed",
  busy: "with another watcher",
  unchecked: "could not be checked",
  degraded: "degraded",
  skipped: "skipped",
};

/** Settles once the system has the text, since what was only buffered is lost with the process. */
function printWhole(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(`${text}\n`, (error) =>
      error ? reject(new CouncilError("ABORTED", "The output was closed.")) : resolve(),
    );
  });
}

function linesOf(result: WatchResult): string[] {
  const { ticker, triggers, alerts = [], analysis, changedFrom } = result as WatchVisit;
  const urgent = new Set(alerts.map(({ reason }) => reason));
  const lines = [...urgent].map((reason) => `${ticker} ALERT: ${reason}`);
  if ("error" in result || !analysis) return lines;
  const change = changedFrom ? [`Changed from ${stanceText(changedFrom)}.`] : [];
  const reasons = new Set(triggers.map(({ reason }) => reason).filter((reason) => !urgent.has(reason)));
  return [...lines, [verdictLine(analysis), ...change, ...reasons].join("\n  ")];
}

async function show(result: WatchResult, json = false): Promise<void> {
  const error = "error" in result ? result.error : undefined;
  if (!result.analysis && !result.alerts && !error) return;
  const code = error instanceof CouncilError ? error.code : undefined;
  const lines = json
    ? [JSON.stringify({ ...result, error: error && { code, message: error.message } })]
    : linesOf(result);
  if (lines.length) await printWhole(lines.join("\n"));
}

function reportFailure({ ticker, error, analysis }: Unchecked): void {
  if (!ticker) notify(`This pass analyses nothing. ${error.message}`);
  else notify(analysis ? verdictLine(analysis) : `${ticker}: ${error.message}`);
  failLater(isInputError(error) ? 2 : 1);
}

export async function action(args: readonly string[], flags: WatchFlags): Promise<void> {
  const heldIn = (portfolio?: Portfolio): string[] =>
    distinctTickers(portfolio?.holdings?.flatMap(({ ticker }) => validTicker(ticker) ?? []) ?? []);
  await withSession(flags, { unsaved: "throw" }, async ({ council, store, run, settings }) => {
    if (!store)
      throw new CouncilError("STORE_FAILED", "Nothing was checked: watch cannot work without its store.");
    const { webhook, portfolio: path } = chosen(flags, settings);
    const paths = { list: flags.file, portfolio: path };
    const reading = { council, exchange: flags.exchange, signal: run.signal };
    const { named, portfolio } = await watchedInputs(args, paths, run.portfolio, reading);
    const { match, every: everySeconds, concurrency } = flags;

    const funds = new Set<string>();
    let outcomes: (keyof typeof OUTCOMES)[] = [];
    const onPass = (): void => {
      const counts = Object.entries(OUTCOMES).flatMap(([outcome, words]) => {
        const count = outcomes.filter((one) => one === outcome).length;
        return count ? `${count} ${words}` : [];
      });
      const time = new Date().toISOString().slice(11, 16);
      notify(`Checked ${outcomes.length} at ${time} UTC: ${counts.join(", ") || "nothing is held"}.`);
      outcomes = [];
    };

    const terms = { ...run, portfolio, match, webhook, everySeconds, concurrency };
    for await (const result of watch(council, named ?? heldIn, { ...terms, onWarning: complain, onPass })) {
      // A fund among the holdings is no mistake.
      if (!named && "error" in result && Object(result.error).code === "NOT_A_SHARE") {
        outcomes.push("skipped");
        if (!funds.has(result.ticker))
          notify(`${result.ticker} is held, but is not watched: it is not a company's share.`);
        funds.add(result.ticker);
        continue;
      }
      if (result.ticker) outcomes.push(result.status);
      await show(result, flags.json);
      if ("error" in result) reportFailure(result);
    }
  });
}
