import { ENGINE_VERSION } from "../domain/version.js";
import { whole } from "../options/values.js";
import { CliCommand, parserOf } from "./usage/command.js";
import { evaluationCommands } from "./usage/evaluation.js";
import { portfolioCommands } from "./usage/portfolio.js";
import { recordCommands } from "./usage/records.js";
import { researchCommands } from "./usage/research.js";

function servingCommands(program: CliCommand): void {
  program
    .subcommand("serve", "open the store as a web app, on this machine alone")
    .option("--port <n>", "the port, or 0 for any that is free", parserOf(whole(0, 65_535)), 4747)
    .option("--demo", "show a few months of fictional history, with no key, network or settings")
    .shared(["settings", "council", "account"])
    .runs(() => import("./commands/serve.js"));

  program
    .subcommand("mcp", "serve the council to an AI assistant, as an MCP server on stdio")
    .shared(["settings", "council", "account"])
    .runs(() => import("./commands/mcp.js"));

  program
    .subcommand("enqueue", "queue tickers for the workers of the Postgres at STOCK_COUNCIL_DATABASE_URL")
    .argument("[tickers...]", 'such as AAPL or HSBA.L, or "-" for stdin')
    .tickerFile()
    .option("--wait", "show each result as it comes, until all are in")
    .option("--json", "print JSON: the counts, or with --wait one analysis a line")
    .shared(["settings", "account", "asOf"])
    .runs(() => import("./commands/queue.js"), "enqueueTickers");

  program
    .subcommand("worker", "analyse queued tickers until stopped")
    .shared(["settings", "council", "concurrency"])
    .runs(() => import("./commands/queue.js"), "work");
}

function setUpCommands(program: CliCommand): void {
  program
    .subcommand("init", "write a settings file, and the schema from which an editor completes it")
    .argument("[folder]", "where to write them", ".")
    .runs(() => import("./commands/init.js"));

  program
    .subcommand("doctor", "check the sources, models and store, and show what each missing key would add")
    .shared(["settings", "model", "mode"])
    .json("one check a line")
    .runs(() => import("./commands/doctor.js"));
}

/** Every command's arguments and flags. What a command does is in `commands/`. */
export function createProgram(): CliCommand {
  const program = new CliCommand("stock-council")
    .description(
      "A council of agents that turns a ticker into a sized, sourced BUY, SELL or HOLD.\nResearch software: it trades only on paper and claims no returns.",
    )
    .version(ENGINE_VERSION)
    .helpCommand(false)
    // `main` prints errors, each as one line.
    .configureOutput({ outputError: () => undefined })
    .exitOverride();
  researchCommands(program.commandsGroup("Research:"));
  portfolioCommands(program.commandsGroup("Portfolio:"));
  recordCommands(program.commandsGroup("Records:"));
  evaluationCommands(program.commandsGroup("Evaluation:"));
  servingCommands(program.commandsGroup("Serving:"));
  setUpCommands(program.commandsGroup("Set-up:"));
  return program;
}
