import { Command } from "commander";
import {
  asOfOption,
  concurrencyOption,
  type Flags,
  portfolioOption,
  positive,
  withAccountFlags,
  withCouncilFlags,
} from "../flags.js";
import { type TableFlags, withTableFlags } from "../table-flags.js";

export type RebalanceFlags = Flags & TableFlags & { minOrder?: number };

export function rebalanceCommand(): Command {
  const command = new Command("rebalance")
    .description("review a --portfolio and any candidates, and propose one list of orders")
    .argument("[candidates...]", "listings that may be bought")
    .option("--min-order <amount>", "leave out smaller changes (default: 0.5% of capital)", positive);
  return withTableFlags(withAccountFlags(withCouncilFlags(command)), "the whole result on one line")
    .addOption(portfolioOption())
    .addOption(asOfOption())
    .addOption(concurrencyOption())
    .action(async (candidates: string[], flags: RebalanceFlags) => {
      const { rebalance } = await import("../actions/rebalance.js");
      await rebalance(candidates, flags);
    });
}
