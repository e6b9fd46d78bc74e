import { refuseOption } from "../../domain/errors.js";
import { distinctTickers } from "../../portfolio/read-tickers.js";
import { rebalance } from "../../portfolio/rebalance.js";
import { reasonFor } from "../../report/portfolio/cells.js";
import { rebalancingCsv, rebalancingDocument } from "../../report/portfolio/rebalance.js";
import { reportFailure, withTally } from "../batch.js";
import type { Flags } from "../flags.js";
import { complain, notify } from "../output.js";
import { present } from "../present.js";
import { withSession } from "../session.js";
import { tickersFrom } from "../tickers.js";

type RebalanceFlags = Flags & { minOrder?: number; trim?: boolean };

export async function action(args: readonly string[], flags: RebalanceFlags): Promise<void> {
  const candidates = await tickersFrom(args, flags, { optional: true });
  await withSession(flags, {}, async ({ council, run: { portfolio, ...run } }) => {
    if (!portfolio) refuseOption("A rebalance needs your holdings and cash. Give --portfolio FILE.");
    const { concurrency, minOrder, trim } = flags;
    const held = portfolio.holdings?.map(({ ticker }) => ticker) ?? [];
    const { length } = distinctTickers([...held, ...candidates]);
    const result = await withTally(length, (hooks) =>
      rebalance(council, portfolio, { ...run, ...hooks, candidates, concurrency, minOrder, trim }),
    );
    const { failures, unreviewed, unpriced, leftOut, positions } = result;
    [...failures, ...unreviewed.filter(({ code }) => code !== "NOT_A_SHARE")].forEach(reportFailure);
    if (unpriced.length && !positions.some(({ sharesBefore }) => sharesBefore))
      complain("None of the holdings could be priced.");
    // The CSV has no notes.
    if (flags.csv) {
      for (const holding of unpriced) notify(`Not priced: ${reasonFor(holding)}`);
      for (const { symbol, reason } of leftOut) notify(`Left out: ${symbol}. ${reason}`);
    }
    await present([result], () => rebalancingDocument(result), flags, rebalancingCsv(result));
  });
}
