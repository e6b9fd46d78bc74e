import { whole } from "../../options/values.js";
import { ANALYSIS, type CliCommand, parserOf } from "./command.js";

export function researchCommands(program: CliCommand): void {
  program
    .subcommand("analyze", "put one or more listings before the council")
    .alias("analyse")
    .argument("[tickers...]", "such as AAPL, HSBA.L or 7203.T")
    .shared([...ANALYSIS, "listing"])
    .pageOutput()
    .csv("html", "markdown")
    .tickerFile()
    .runs(() => import("../commands/analyze.js"));

  program
    .subcommand("screen", "rank many listings by the thesis, the score and value, with no model call")
    .argument("[tickers...]", "or give --file, --members, --screener or a pipe")
    .option("--screener <name>", "add one of Yahoo's lists, such as undervalued_large_caps")
    .members()
    .option("--count <n>", "how many to take from the screener (default: 100)", parserOf(whole(1, 1000)))
    .option("--by <name>", "rank by a school, such as value, or by a member, such as greenblatt")
    .option("--top <n>", "then send the best that passed to the council", parserOf(whole(1, 1000)))
    .shared(ANALYSIS)
    .tableOutput("one listing a line")
    .runs(() => import("../commands/screen.js"));

  program
    .subcommand("compare", "rank a few listings side by side, in one currency")
    .argument("[tickers...]", "2 to 20 of them, or give --file or a pipe")
    .shared(ANALYSIS)
    .tableOutput("the comparison on one line")
    .runs(() => import("../commands/compare.js"));

  program
    .subcommand("search", "find a ticker from a company's name or ISIN")
    .argument("<name...>", "such as Toyota or GB0005405286")
    .json("one match a line")
    .runs(() => import("../commands/search.js"));

  program
    .subcommand("demo", "analyse three fictional companies, with no network or key")
    .argument("[tickers...]", "KESTREL.L, LUMENWERK.DE or HALCYON.AX (default: all three)")
    .option("--model <name>", "let a model take the seats", "rules")
    .pageOutput()
    .runs(() => import("../commands/analyze.js"), "demo");
}
