import { CouncilError } from "../../domain/errors.js";
import { distinctTickers } from "../../portfolio/read-tickers.js";
import { rebalance as rebalancePortfolio } from "../../portfolio/rebalance.js";
import { reasonFor } from "../../report/portfolio/cells.js";
import { rebalancingCsv, rebalancingDocument } from "../../report/portfolio/rebalance.js";
import type { RebalanceFlags } from "../commands/rebalance.js";
import { failLater, notify } from "../output.js";
import { withSession } from "../session.js";
import { tickersFrom } from "../tickers.js";
import { presentTable, reportFailure, withTally } from "./batch.js";

export async function rebalance(args: readonly string[], flags: RebalanceFlags): Promise<void> {
  const candidates = await tickersFrom(args, flags.file, { optional: true });
  await withSession(flags, async ({ council, run: { portfolio, ...run } }) => {
    if (!portfolio)
      throw new CouncilError(
        "BAD_OPTION",
        "A rebalance needs your holdings and cash. Give --portfolio FILE.",
      );
    const { concurrency, minOrder } = flags;
    const { length } = distinctTickers([
      ...(portfolio.holdings ?? []).map(({ ticker }) => ticker),
      ...candidates,
    ]);
    const result = await withTally(length, (hooks) =>
      rebalancePortfolio(council, portfolio, { ...run, ...hooks, candidates, concurrency, minOrder }),
    );
    const { failures, unreviewed, unpriced, leftOut, positions } = result;
    [...failures, ...unreviewed.filter(({ code }) => code !== "NOT_A_SHARE")].forEach(reportFailure);
    if (unpriced.length && !positions.some(({ sharesBefore }) => sharesBefore)) {
      notify("None of the holdings could be priced.");
      failLater(1);
    }
    // The CSV has the orders alone.
    if (flags.csv) {
      for (const holding of unpriced) notify(`Not priced: ${reasonFor(holding)}`);
      for (const { symbol, reason } of leftOut) notify(`Left out: ${symbol}. ${reason}`);
    }
    await presentTable(
      { document: rebalancingDocument(result), json: [result], csv: rebalancingCsv(result) },
      flags,
    );
  });
}
