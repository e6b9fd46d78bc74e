import { Argument, InvalidArgumentError, Option } from "commander";
import { APPROVAL_NAMES, BROKER_NAMES } from "../../domain/book/names.js";
import { aboveZero, isoDay, itemsOf, whole } from "../../options/values.js";
import { ANALYSIS, type CliCommand, parserOf } from "./command.js";

const UNIT_SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

const amount = parserOf(aboveZero());

function seconds(text: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?) ?([smhd])$/.exec(text.trim()) ?? [];
  const value = Number(count) * (UNIT_SECONDS[unit] ?? 0);
  if (value >= 1 && value <= 7 * 86_400) return value;
  throw new InvalidArgumentError("Give a time with its unit, from 1s to 7d, such as 30m or 6h.");
}

function bookCommands(book: CliCommand): void {
  const load = () => import("../commands/book.js");
  // These need a council, which takes far longer to load than a book takes to show.
  const loadTrading = () => import("../commands/book-trading.js");
  const named = (name: string, description: string): CliCommand =>
    book.subcommand(name, description).argument("<name>", "the book's name");
  const paged = { verbose: "show the curves and more rows", json: "print JSON" };

  named("open", "start a book from cash, a --portfolio or the account at a broker")
    .choice("--broker <name>", "who fills its orders (default: local)", BROKER_NAMES)
    .strategy()
    .shared(["settings", "capital", "currency", "portfolio", "exchange", "asOf"])
    .json()
    .runs(loadTrading, "open");

  named("run", "settle its fills, review its holdings and any tickers, and order")
    .argument("[tickers...]", "listings that may be bought")
    .tickerFile()
    .choice(
      "--approval <how>",
      "who approves the orders (default: none, or terminal for Alpaca)",
      APPROVAL_NAMES,
    )
    .option(
      "--approval-timeout <seconds>",
      "how long an approval is awaited and holds (default: 1800)",
      amount,
    )
    .option("--sell-all", "sell every holding, even when the book is halted")
    .shared(ANALYSIS, ["capital", "currency", "portfolio"])
    .pageOutput()
    .reword(paged)
    .runs(loadTrading, "run");

  const idea = new Option("--idea <id>", "the card of a swing idea, such as AAPL-2025-02-24");
  named("show", "show a book beside its controls, or one --cycle or --idea")
    .option("--cycle <n>", "counted from 1", parserOf(whole(1, 1e9)))
    .addOption(idea.conflicts("cycle"))
    .pageOutput()
    .reword(paged)
    .runs(load, "show");

  book.subcommand("list", "list the books").json().runs(load, "list");

  named("fill", "record a trade that you really made")
    .addArgument(new Argument("<side>").choices(["buy", "sell"]))
    .argument("<shares>", "how many", amount)
    .argument("<ticker>", "such as HSBA.L")
    .argument("<price>", "of one share, in the listing's currency: pounds, not pence", amount)
    .option("--costs <amount>", "fees and taxes, in the book's currency (default: 0)", Number)
    .option("--date <date>", "the day of the trade (default: today)", parserOf(isoDay))
    .json()
    .runs(loadTrading, "fill");

  named("halt", "stop its new orders; its exits go on").json().runs(load, "halt");
  named("resume", "lift a halt, or a stop on new entries").json().runs(load, "resume");
}

export function portfolioCommands(program: CliCommand): void {
  program
    .subcommand("rebalance", "review a --portfolio and any candidates, and propose one list of orders")
    .argument("[candidates...]", "listings that may be bought")
    .option("--min-order <amount>", "leave out smaller changes (default: 0.5% of capital)", amount)
    .option("--trim", "sell companies down to the caps on a position, a sector and a country")
    .shared(ANALYSIS)
    .tableOutput("the whole result on one line")
    .runs(() => import("../commands/rebalance.js"));

  const addWords = (text: string, earlier: string[] = []): string[] => [...earlier, ...itemsOf(text)];
  program
    .subcommand("watch", "analyse listings again when something happens to them")
    .argument("[tickers...]", "with none and no --file, the portfolio's holdings")
    .tickerFile()
    .option("--every <time>", "repeat, such as every 30m or 6h (default: one pass)", seconds)
    .option(
      "--match <words>",
      "words or phrases, separated by commas, that make a headline an event",
      addWords,
    )
    .json("one result a line")
    .shared([...ANALYSIS, "webhook"], ["asOf"])
    .runs(() => import("../commands/watch.js"));

  const book = program.subcommand("book", "keep a paper book: open, run, show, list, fill, halt or resume");
  bookCommands(book.helpCommand(false));

  program
    .subcommand(
      "nightly",
      "for cron: screen, analyse, cycle the books, score, learn, back up, publish and send a digest",
    )
    .shared(["settings"])
    .json()
    .runs(() => import("../commands/nightly.js"));
}
