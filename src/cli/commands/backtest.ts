import { Command, InvalidArgumentError } from "commander";
import {
  day,
  type Flags,
  type OutputFlags,
  reword,
  wholeNumber,
  withAccountFlags,
  withOutputFlags,
  withSomeCouncilFlags,
} from "../flags.js";
import { fileOption } from "../table-flags.js";

export interface BacktestFlags extends Flags, OutputFlags {
  file?: string;
  from: string;
  to?: string;
  every?: "week" | "month" | "quarter" | number;
  priceOnly?: boolean;
  ablate?: boolean;
  cutoff?: string;
  seed?: number;
  yes?: boolean;
}

function interval(text: string): BacktestFlags["every"] {
  const name = text.trim().toLowerCase().replace(/ly$/, "");
  if (name === "week" || name === "month" || name === "quarter") return name;
  if (/^[1-9]\d{0,3}d?$/.test(name)) return Number.parseInt(name, 10);
  throw new InvalidArgumentError("Give week, month, quarter or a number of days.");
}

export function backtestCommand(): Command {
  const command = new Command("backtest")
    .description("trade the council's past decisions, beside simple baselines")
    .argument("[tickers...]", "such as AAPL, HSBA.L or 7203.T, or give --file or a pipe")
    .addOption(fileOption())
    .optionsGroup("Backtest:")
    .requiredOption("--from <date>", "the day of the first decisions", day)
    .option("--to <date>", "the day of the last valuation (default: yesterday)", day)
    .option("--every <interval>", "week, month, quarter or a number of days (default: month)", interval)
    .option("--price-only", "trade on the market analyst and the liquidity check alone")
    .option("--ablate", "run again for each seat, with its twin in the model's place")
    .option("--cutoff <date>", "the last day that the model can know of (default: what probe found)", day)
    .option("--seed <n>", "for the random picks and the order of hearing (default: 1)", wholeNumber(0, 1e9))
    .option("--yes", "accept the estimated cost of the model calls")
    .optionsGroup("Options:");
  // Scored weights know how the backtest's own dates turned out.
  withSomeCouncilFlags(command, (name) => name !== "weighted");
  return reword(withOutputFlags(withAccountFlags(command)), {
    thesis: "what may be bought (default: open)",
    capital: "the cash that the account starts with (default: 100000)",
    verbose: "show the curves, the last trades and the skipped dates",
  }).action(async (tickers: string[], flags: BacktestFlags) => {
    const { runBacktest } = await import("../actions/backtest.js");
    await runBacktest(tickers, flags);
  });
}
