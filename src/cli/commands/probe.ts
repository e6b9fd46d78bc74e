import { probe } from "../../evaluation/probe.js";
import { probePage } from "../../report/backtest/probe.js";
import type { Flags } from "../flags.js";
import { present } from "../present.js";
import { withSession } from "../session.js";
import { tickersFrom } from "../tickers.js";

export async function action(args: readonly string[], flags: Flags): Promise<void> {
  const tickers = await tickersFrom(args, {}, { optional: true });
  return withSession(flags, {}, async ({ council, run: { fresh, signal } }) => {
    const probes = await probe(council, { tickers: tickers.length ? tickers : undefined, fresh, signal });
    await present(probes, (view) => probePage(probes, view), flags);
  });
}
