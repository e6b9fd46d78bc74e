import { Command } from "commander";
import { wholeNumber } from "../flags.js";

export interface HistoryFlags {
  limit: number;
  json?: boolean;
}

export function historyCommand(): Command {
  return new Command("history")
    .description("list stored analyses, newest first")
    .argument("[ticker]", "only this listing's")
    .option("--limit <n>", "the most to list", wholeNumber(1, 1_000_000), 20)
    .option("--json", "print JSON, one analysis a line")
    .action(async (ticker: string | undefined, flags: HistoryFlags) => {
      const { history } = await import("../actions/history.js");
      await history(ticker, flags);
    });
}
