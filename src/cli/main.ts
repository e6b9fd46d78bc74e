#!/usr/bin/env node
import module from "node:module";
import { CommanderError } from "commander";
import { isInputError, messageOf } from "../domain/errors.js";
import { loadDotEnv } from "./environment.js";
import { limitHeapGrowth } from "./heap.js";
import { notify } from "./output.js";
import { createProgram } from "./program.js";

// Most of a short run is spent loading modules. From Node 22.8, their compiled code is kept between runs.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();

limitHeapGrowth();

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") notify(`Cannot write the output: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

try {
  loadDotEnv();
  await createProgram().parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) {
    notify(messageOf(error));
    process.exitCode = isInputError(error) ? 2 : 1;
  } else if (error.exitCode !== 0) {
    const cause = error.message.replace(/^error: (.)/, (_, letter: string) => letter.toUpperCase());
    if (error.code !== "commander.help") notify(`${cause.replace(/\w$|'$/, "$&.")} See --help.`);
    process.exitCode = 2;
  }
}
