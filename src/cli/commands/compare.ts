import { Command } from "commander";
import {
  asOfOption,
  concurrencyOption,
  type Flags,
  portfolioOption,
  withAccountFlags,
  withCouncilFlags,
} from "../flags.js";
import { type TableFlags, withTableFlags } from "../table-flags.js";

export function compareCommand(): Command {
  const command = new Command("compare")
    .description("rank a few listings side by side, in one currency")
    .argument("[tickers...]", "2 to 20 of them, or give --file or a pipe");
  return withTableFlags(withAccountFlags(withCouncilFlags(command)), "the comparison on one line")
    .addOption(portfolioOption())
    .addOption(asOfOption())
    .addOption(concurrencyOption())
    .action(async (tickers: string[], flags: Flags & TableFlags) => {
      const { compare } = await import("../actions/compare.js");
      await compare(tickers, flags);
    });
}
