import { probe } from "../../evaluation/probe.js";
import { probePage } from "../../report/backtest/probe.js";
import type { ProbeFlags } from "../commands/probe.js";
import { presentPage } from "../present.js";
import { withSession } from "../session.js";
import { tickersFrom } from "../tickers.js";

export async function runProbe(args: readonly string[], flags: ProbeFlags): Promise<void> {
  const tickers = await tickersFrom(args, undefined, { optional: true });
  return withSession(flags, async ({ council, run: { fresh, signal } }) => {
    const probes = await probe(council, { tickers: tickers.length ? tickers : undefined, fresh, signal });
    await presentPage(probes, (options) => probePage(probes, options), flags);
  });
}
