import { CouncilError, isInputError } from "../../domain/errors.js";
import { distinctTickers } from "../../portfolio/read-tickers.js";
import type { Visit } from "../../portfolio/watch/visit.js";
import { watch } from "../../portfolio/watch/watch.js";
import type { WatchFlags } from "../commands/watch.js";
import { failLater, notify, print } from "../output.js";
import { withSession } from "../session.js";
import { tickersFrom } from "../tickers.js";
import { verdictLine } from "./verdict-line.js";

function show(visit: Visit, json = false): void {
  const { analysis, changedFrom, triggers } = visit;
  if (!analysis) return;
  const change = changedFrom ? [`Changed from ${changedFrom.action} (${changedFrom.intent}).`] : [];
  const lines = [verdictLine(analysis), ...change, ...triggers.map(({ reason }) => reason)];
  print(json ? JSON.stringify(visit) : lines.join("\n  "));
}

export async function watchTickers(args: readonly string[], flags: WatchFlags): Promise<void> {
  await withSession(flags, async ({ council, store, run }) => {
    if (!store)
      throw new CouncilError("STORE_FAILED", "Nothing was checked: watch cannot work without its store.");
    const held = distinctTickers(run.portfolio?.holdings?.map(({ ticker }) => ticker) ?? []);
    const named = await tickersFrom(args, flags.file, { optional: held.length > 0 });
    const tickers = named.length ? named : held;
    const { match, webhook, every: everySeconds, concurrency } = flags;
    const onWarning = (message: string): void => {
      notify(message);
      failLater(1);
    };

    let tally = { quiet: 0, analysed: 0, busy: 0, failed: 0, skipped: 0 };
    let seen = 0;
    const options = { ...run, match, webhook, everySeconds, concurrency, onWarning };
    for await (const result of watch(council, tickers, options)) {
      if ("status" in result) {
        tally[result.status]++;
        show(result, flags.json);
      } else if (
        !named.length &&
        result.error instanceof CouncilError &&
        result.error.code === "NOT_A_SHARE"
      ) {
        // A fund among the holdings is no mistake.
        tally.skipped++;
        if (seen < tickers.length)
          notify(`${result.ticker} is held, but is not watched: it is not a company's share.`);
      } else {
        tally.failed++;
        notify(`${result.ticker}: ${result.error.message}`);
        failLater(isInputError(result.error) ? 2 : 1);
      }
      if (++seen % tickers.length) continue;
      const counts = Object.entries(tally).flatMap(([status, count]) =>
        count ? `${count} ${status === "busy" ? "with another watcher" : status}` : [],
      );
      notify(
        `Checked ${tickers.length} at ${new Date().toISOString().slice(11, 16)} UTC: ${counts.join(", ")}.`,
      );
      tally = { quiet: 0, analysed: 0, busy: 0, failed: 0, skipped: 0 };
    }
  });
}
