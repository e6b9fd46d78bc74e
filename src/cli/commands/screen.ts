import { Command } from "commander";
import {
  asOfOption,
  concurrencyOption,
  type Flags,
  portfolioOption,
  wholeNumber,
  withAccountFlags,
  withCouncilFlags,
} from "../flags.js";
import { type TableFlags, withTableFlags } from "../table-flags.js";

export type ScreenFlags = Flags & TableFlags & { screener?: string; count?: number; top?: number };

export function screenCommand(): Command {
  const command = new Command("screen")
    .description("rank many listings by the thesis and the score, with no model call")
    .argument("[tickers...]", "or give --file, --screener or a pipe")
    .option("--screener <name>", "add one of Yahoo's lists, such as undervalued_large_caps")
    .option("--count <n>", "how many to take from the screener (default: 100)", wholeNumber(1, 1000))
    .option("--top <n>", "then send the best that passed to the council", wholeNumber(1, 1000));
  return withTableFlags(withAccountFlags(withCouncilFlags(command)), "one listing a line")
    .addOption(portfolioOption())
    .addOption(asOfOption())
    .addOption(concurrencyOption())
    .action(async (tickers: string[], flags: ScreenFlags) => {
      const { screen } = await import("../actions/screen.js");
      await screen(tickers, flags);
    });
}
