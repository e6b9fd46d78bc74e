import { InvalidArgumentError } from "commander";
import { isoDay, whole } from "../../options/values.js";
import { type CliCommand, parserOf } from "./command.js";

const TICKERS = "such as AAPL, HSBA.L or 7203.T, or give --file or a pipe";
const INTERVALS = "week, month, quarter or a number of days";

const date = parserOf(isoDay);

function interval(text: string): string | number {
  const name = text.trim().toLowerCase().replace(/ly$/, "");
  if (name === "week" || name === "month" || name === "quarter") return name;
  if (/^[1-9]\d{0,3}d?$/.test(name)) return Number.parseInt(name, 10);
  throw new InvalidArgumentError(`Give ${INTERVALS}.`);
}

/** For work on past dates. It takes no scored weights, which know how those dates turned out. */
const onPastDates = (command: CliCommand, verbose?: string): CliCommand =>
  command
    .optionsGroup("Options:")
    .shared(["settings", "council", "account"], ["weighted", "portfolio"])
    .pageOutput(verbose)
    .reword({ thesis: "what may be bought (default: open)" });

export function evaluationCommands(program: CliCommand): void {
  program
    .subcommand("score", "judge stored decisions against their index, after costs")
    .argument("[ticker]", "only this listing's")
    .option("--verbose", "show each decision's outcome")
    .option("--json", "print the scorecard as JSON")
    .reportFiles()
    .reword({ markdown: "write the scorecard as Markdown" })
    .runs(() => import("../commands/score.js"));

  program
    .subcommand("learn", "turn outcomes into the lessons that their sample can bear")
    .pageOutput("show every lesson")
    .runs(() => import("../commands/score.js"), "learnLessons");

  const backtest = program
    .subcommand("backtest", "trade a strategy on past dates, beside simple baselines")
    .argument("[tickers...]", TICKERS)
    .tickerFile()
    .members()
    .optionsGroup("Backtest:")
    .requiredOption("--from <date>", "the day of the first decisions", date)
    .option("--to <date>", "the day of the last valuation (default: yesterday)", date)
    .option("--every <interval>", `${INTERVALS} (default: month; 1 for swing)`, interval)
    .strategy()
    .option("--price-only", "trade on the market analyst and the liquidity check alone")
    .option("--ablate", "run again for each seat, with its twin in the model's place")
    .option("--cutoff <date>", "the last day that the model can know of (default: what probe found)", date)
    .option("--seed <n>", "for the random picks (default: 1)", parserOf(whole(0, 1e9)))
    .option("--yes", "accept the estimated cost of the model calls");
  onPastDates(backtest, "show the curves, the last trades and the skipped dates")
    .reword({ capital: "the cash that the account starts with (default: 100000)" })
    .runs(() => import("../commands/backtest.js"));

  program
    .subcommand("probe", "find a model's knowledge cutoff by asking it for past prices")
    .argument("[tickers...]", "what to ask about (default: the S&P 500 and four large companies)")
    // The rest of the council's flags shape a debate, and a probe holds none.
    .shared(["settings", "mode", "model", "consultant", "timeoutSeconds", "budgetUsd", "rpm"])
    .pageOutput("show every month")
    .option("--fresh", "ask again, even if the replies are in the cache")
    .runs(() => import("../commands/probe.js"));

  const folds = parserOf(whole(2, 12));
  const tune = program
    .subcommand("tune", "search the twins' thresholds, or rewrite a prompt, and test it on unseen data")
    .argument("[tickers...]", TICKERS)
    .tickerFile()
    .optionsGroup("Tuning:")
    .option("--prompt <seat>", "rewrite this seat's prompt within --budget, and leave the thresholds")
    .option("--from <date>", "the first day (default for a prompt: today alone)", date)
    .option("--to <date>", "the last day (default: yesterday)", date)
    .option("--every <interval>", `${INTERVALS} (default: month)`, interval)
    .option("--price-only", "search thresholds on the market analyst and the liquidity check alone")
    .option("--folds <n>", "how many stretches the thresholds' dates are cut into (default: 4)", folds)
    .option("--out <file>", "the new settings file", "stock-council.tuned.json");
  onPastDates(tune).runs(() => import("../commands/tune.js"));
}
