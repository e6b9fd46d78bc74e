import { createInterface } from "node:readline/promises";
import { engineOf } from "../../council.js";
import { messageOf, refuseOption } from "../../domain/errors.js";
import { formatMoney, formatNumber } from "../../domain/format.js";
import { type BacktestOptions, backtest } from "../../evaluation/backtest/backtest.js";
import type { CostEstimate } from "../../evaluation/backtest/estimate.js";
import { readMembers } from "../../portfolio/read-members.js";
import { backtestPage } from "../../report/backtest/page.js";
import { keepReport } from "../../report/kept.js";
import type { Flags } from "../flags.js";
import { complain, failLater, notify, status } from "../output.js";
import { present } from "../present.js";
import { withSession } from "../session.js";
import { tickersFrom } from "../tickers.js";

type Span = "from" | "to" | "every" | "priceOnly" | "ablate" | "cutoff" | "seed" | "strategy";
type BacktestFlags = Flags & Pick<BacktestOptions, Span> & { yes?: boolean };

/** Shows the estimate, and asks unless the cost is already accepted or bounded. */
async function confirm(
  { decisions, calls, costUsd }: CostEstimate,
  strategy: BacktestFlags["strategy"] = "council",
  accepted: boolean,
  signal: AbortSignal,
): Promise<boolean> {
  const cost =
    costUsd === null
      ? "at a price that is not known"
      : `for about ${formatMoney(Number(costUsd.toPrecision(2)), "USD")}`;
  notify(
    `${formatNumber(decisions)} ${strategy === "council" ? "decisions" : "dates"} take ${strategy === "swing" ? "up to " : ""}about ${formatNumber(calls)} model calls, ${cost}. Replies that are already in the cache are free.`,
  );
  if (accepted) return true;
  if (!process.stdin.isTTY || !process.stderr.isTTY)
    refuseOption("No model was called. Add --yes or --budget USD to go on, or --model rules for a free run.");
  // Not in raw mode, so that Ctrl-C stays a signal.
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const answer = await Promise.race([terminal.question("Go on? [y/N] ", { signal }).catch(() => ""), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

export async function action(args: readonly string[], flags: BacktestFlags): Promise<void> {
  const members = flags.members && (await readMembers(flags.members));
  const tickers = await tickersFrom(args, flags, {
    optional: Boolean(members) || flags.strategy === "reference",
  });
  return withSession(flags, {}, async ({ council, store, run }) => {
    const { from, to, every, priceOnly, ablate, cutoff, seed, strategy } = flags;
    const { capital, currency, horizonDays, policy, fresh, signal } = run;
    const accepted = Boolean(flags.yes || engineOf(council).options.budgetUsd);
    let spending = false;
    status("Reading prices");
    const result = await backtest(council, tickers, {
      ...{ from, to, every, priceOnly, ablate, cutoff, seed, strategy, members },
      ...{ capital, currency, horizonDays, policy, fresh, signal },
      onProgress: ({ strategy, done, total }) => status(`${strategy}: ${done} of ${total} dates`),
      async confirm(estimate) {
        status();
        spending = await confirm(estimate, strategy, accepted, signal);
        return spending;
      },
    })
      .finally(status)
      .catch((error: unknown) => {
        if (spending && store)
          notify(
            `The replies so far are kept: run the same command${fresh ? " without --fresh" : ""} to resume.`,
          );
        throw error;
      });
    if (result.strategies.some(({ degraded }) => degraded)) failLater(1);
    const kept =
      store && keepReport(store.notes, { kind: "backtest", document: backtestPage(result), result });
    await kept?.catch((error: unknown) => complain(`The backtest was not kept. ${messageOf(error)}`));
    await present([result], (view) => backtestPage(result, view), flags);
  });
}
