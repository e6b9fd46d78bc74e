import { compare } from "../../portfolio/compare.js";
import { comparisonCsv, comparisonDocument } from "../../report/portfolio/compare.js";
import { isMistake, reportFailure, withTally } from "../batch.js";
import type { Flags } from "../flags.js";
import { present } from "../present.js";
import { withSession } from "../session.js";
import { tickersFrom } from "../tickers.js";

export async function action(args: readonly string[], flags: Flags): Promise<void> {
  const tickers = await tickersFrom(args, flags);
  await withSession(flags, {}, async ({ council, run }) => {
    const comparison = await withTally(tickers.length, (hooks) =>
      compare(council, tickers, { ...run, ...hooks, concurrency: flags.concurrency }),
    );
    comparison.failures.forEach(reportFailure);
    if (!comparison.rows.length && comparison.failures.every(isMistake)) return;
    await present([comparison], () => comparisonDocument(comparison), flags, comparisonCsv(comparison));
  });
}
