import { Command } from "commander";
import type { OutputFlags } from "../flags.js";

export function scoreCommand(): Command {
  return new Command("score")
    .description("judge stored decisions against their index, after costs")
    .argument("[ticker]", "only this listing's")
    .option("--verbose", "show each decision's outcome")
    .option("--json", "print the scorecard as JSON")
    .option("--html <file>", "write a self-contained page")
    .option("--markdown <file>", "write the scorecard as Markdown")
    .action(async (ticker: string | undefined, flags: OutputFlags) => {
      const { score } = await import("../actions/score.js");
      await score(ticker, flags);
    });
}
