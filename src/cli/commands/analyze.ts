import { Command } from "commander";
import {
  asOfOption,
  concurrencyOption,
  type Flags,
  type OutputFlags,
  portfolioOption,
  withAccountFlags,
  withCouncilFlags,
  withListingFlags,
  withOutputFlags,
} from "../flags.js";
import { csvOption, fileOption } from "../table-flags.js";

export type AnalyzeFlags = Flags & OutputFlags & { concurrency?: number };

export function analyzeCommand(): Command {
  const command = new Command("analyze")
    .alias("analyse")
    .description("put one or more listings before the council")
    .argument("[tickers...]", "such as AAPL, HSBA.L or 7203.T");
  return withOutputFlags(withListingFlags(withAccountFlags(withCouncilFlags(command))))
    .addOption(csvOption("html", "markdown"))
    .addOption(fileOption())
    .addOption(portfolioOption())
    .addOption(asOfOption())
    .addOption(concurrencyOption())
    .action(async (tickers: string[], flags: AnalyzeFlags) => {
      const { analyze } = await import("../actions/analyze.js");
      await analyze(tickers, flags);
    });
}
