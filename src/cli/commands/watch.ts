import { Command, InvalidArgumentError } from "commander";
import { CouncilError, isInputError } from "../../domain/errors.js";
import type { Portfolio } from "../../domain/mandate.js";
import { itemsOf } from "../../options/values.js";
import type { Unchecked, WatchResult, WatchVisit } from "../../portfolio/watch/result.js";
import { ANALYSIS_FLAGS, type Flags, withFlags } from "../flags.js";
import { complain, failLater, notify } from "../output.js";
import { fileOption } from "../table-flags.js";

interface WatchFlags extends Flags {
  file?: string;
  every?: number;
  match?: string[];
  json?: boolean;
}

const UNIT_SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

function seconds(text: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?) ?([smhd])$/.exec(text.trim()) ?? [];
  const value = Number(count) * (UNIT_SECONDS[unit] ?? 0);
  if (value >= 1 && value <= 7 * 86_400) return value;
  throw new InvalidArgumentError("Give a time with its unit, from 1s to 7d, such as 30m or 6h.");
}

export function watchCommand(): Command {
  const command = new Command("watch")
    .description("analyse listings again when something happens to them")
    .argument("[tickers...]", "with none and no --file, the portfolio's holdings")
    .addOption(fileOption())
    .option("--every <time>", "repeat, such as every 30m or 6h (default: one pass)", seconds)
    .option(
      "--match <words>",
      "words or phrases, separated by commas, that make a headline an event",
      (text, earlier: string[] = []) => [...earlier, ...itemsOf(text)],
    )
    .option("--json", "print JSON, one result a line");
  return withFlags(command, [...ANALYSIS_FLAGS, "webhook"], ["asOf"]).action(watchTickers);
}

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

async function linesOf(result: WatchResult): Promise<string[]> {
  const { stanceText } = await import("../../portfolio/watch/notice.js");
  const { verdictLine } = await import("../verdict-line.js");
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
    : await linesOf(result);
  if (lines.length) await printWhole(lines.join("\n"));
}

async function reportFailure({ ticker, error, analysis }: Unchecked): Promise<void> {
  const { verdictLine } = await import("../verdict-line.js");
  if (!ticker) notify(`This pass analyses nothing. ${error.message}`);
  else notify(analysis ? verdictLine(analysis) : `${ticker}: ${error.message}`);
  failLater(isInputError(error) ? 2 : 1);
}

async function watchTickers(args: readonly string[], flags: WatchFlags): Promise<void> {
  const { watch } = await import("../../portfolio/watch/watch.js");
  const { chosen } = await import("../settings/options.js");
  const { withSession } = await import("../session.js");
  const { watchedInputs } = await import("../watch-inputs.js");
  const { distinctTickers } = await import("../../portfolio/read-tickers.js");
  const { validTicker } = await import("../../domain/listing/symbols.js");
  const heldIn = (portfolio?: Portfolio): string[] =>
    distinctTickers(portfolio?.holdings?.flatMap(({ ticker }) => validTicker(ticker) ?? []) ?? []);
  await withSession(
    flags,
    async ({ council, store, run, settings }) => {
      if (!store)
        throw new CouncilError("STORE_FAILED", "Nothing was checked: watch cannot work without its store.");
      const { webhook, portfolio: path } = chosen(flags, settings);
      const paths = { list: flags.file, portfolio: path };
      const { named, portfolio } = await watchedInputs(args, paths, run.portfolio, {
        council,
        exchange: flags.exchange,
        signal: run.signal,
      });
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

      const options = {
        ...run,
        portfolio,
        match,
        webhook,
        everySeconds,
        concurrency,
        onWarning: complain,
        onPass,
      };
      for await (const result of watch(council, named ?? heldIn, options)) {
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
        if ("error" in result) await reportFailure(result);
      }
    },
    {},
    { unsaved: "throw" },
  );
}
