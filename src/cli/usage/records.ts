import { whole } from "../../options/values.js";
import { type CliCommand, parserOf } from "./command.js";

export function recordCommands(program: CliCommand): void {
  program
    .subcommand("history", "list stored analyses, newest first")
    .argument("[ticker]", "only this listing's")
    .option("--limit <n>", "the most to list", parserOf(whole(1, 1_000_000)), 20)
    .json("one analysis a line")
    .runs(() => import("../commands/history.js"));

  program
    .subcommand("show", "print a stored analysis")
    .argument("<id>", "its id, or the start of it")
    .pageOutput()
    .runs(() => import("../commands/show.js"));

  program
    .subcommand("ask", "answer a question from a stored analysis")
    .argument("<id>", "its id, or the start of it")
    .argument("<question...>", 'such as "Is the dividend safe?"')
    .shared(["settings", "mode", "model", "fallbackModel", "language", "timeoutSeconds", "budgetUsd"])
    .pageOutput("list the claims that were struck")
    .option("--fresh", "ask again, even if the reply is in the cache")
    .runs(() => import("../commands/ask.js"));

  program
    .subcommand("diff", "show what changed between two analyses, and why the decision did")
    .argument("<from>", "an id, or the start of it")
    .argument("<to>", "another")
    .json()
    .runs(() => import("../commands/show.js"), "diff");

  program
    .subcommand("verify", "check stored analyses and compute them again, or check a published site, offline")
    .argument(
      "[id]",
      "one analysis, by its id or the start of it, or a site's folder (default: every analysis)",
    )
    .option("--head <hash>", "for a site: a head that you kept, which must still be in its chain")
    .json()
    .runs(() => import("../commands/verify.js"));

  program
    .subcommand("publish", "write the record of live calls as a static site that anyone can verify")
    .argument("<folder>", "where the site is kept")
    .option("--delay <days>", "how long a new call stays sealed (default: 7)", parserOf(whole(1, 365)))
    .json()
    .runs(() => import("../commands/publish.js"));

  program
    .subcommand("export", "back the store up as JSON Lines")
    .argument("[file]", "where to write it (default: standard output)")
    .option(
      "--recipient <key>",
      "encrypt it to this age public key, or to several with commas; a folder keeps 30 days of them",
    )
    .runs(() => import("../commands/export.js"));

  program
    .subcommand("import", "add an export's records to the store")
    .argument("<file>", "a file that export wrote or that a failed save left, or - for standard input")
    .option("--identity <file>", "the age key of an encrypted backup (default: STOCK_COUNCIL_AGE_IDENTITY)")
    .json()
    .runs(() => import("../commands/import.js"));
}
