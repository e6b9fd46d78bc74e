import { Command } from "commander";
import { ENGINE_VERSION } from "../domain/version.js";
import { analyzeCommand } from "./commands/analyze.js";
import { demoCommand } from "./commands/demo.js";
import { diffCommand } from "./commands/diff.js";
import { doctorCommand } from "./commands/doctor.js";
import { exportCommand } from "./commands/export.js";
import { historyCommand } from "./commands/history.js";
import { importCommand } from "./commands/import.js";
import { searchCommand } from "./commands/search.js";
import { showCommand } from "./commands/show.js";
import { verifyCommand } from "./commands/verify.js";

const COMMANDS: Readonly<Record<string, readonly (() => Command)[]>> = {
  "Research:": [analyzeCommand, searchCommand, demoCommand],
  "Records:": [historyCommand, showCommand, diffCommand, verifyCommand, exportCommand, importCommand],
  "Set-up:": [doctorCommand],
};

/** Every command. Each loads its own code when it runs, so that `--help` is instant. */
export function createProgram(): Command {
  const program = new Command("stock-council")
    .description(
      "A council of agents that turns a ticker into a sized, sourced BUY, SELL or HOLD.\nResearch software: it places no orders and claims no returns.",
    )
    .version(ENGINE_VERSION)
    .helpCommand(false)
    // `main` prints errors, each as one line.
    .configureOutput({ outputError: () => undefined })
    .exitOverride();
  for (const [group, commands] of Object.entries(COMMANDS)) {
    for (const make of commands) program.addCommand(make().copyInheritedSettings(program).helpGroup(group));
  }
  return program;
}
