#!/usr/bin/env node
import module from "node:module";
import { setFlagsFromString } from "node:v8";
import { type Command, CommanderError } from "commander";
import { hasCode, isInputError, messageOf } from "../domain/errors.js";
import type { Flags } from "./flags.js";
import { nobodyReads, notify, outliveClosedPipes } from "./output.js";
import { createProgram } from "./program.js";
import { loadDotEnv, tellOfDatabaseUrl } from "./settings/dot-env.js";

// Most of a short run is spent loading modules. From Node 22.8, their compiled code is kept between runs.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();

// By default V8 lets the heap reach four times what is live, which a long batch would spend on garbage.
// Not at once: after any change of flags, Node compiles its own modules anew, and `fetch` alone takes 30 ms more.
setTimeout(() => setFlagsFromString("--heap-growing-percent=50"), 1000).unref();

/** Commands that open no store. */
const STORELESS = ["demo", "init", "search"];
/** Commands that write a report for each ticker, and check those names themselves. */
const BY_TICKER = ["analyze", "demo"];

let writesReports = false;
outliveClosedPipes(() => writesReports);

/** For one listing most code runs once, so compiling it takes longer than running it. */
async function loadForOneListing(): Promise<void> {
  // zod would compile a parser for each schema. It reads this as it loads.
  Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
  // Node's `fetch` is loaded before any flag changes.
  await Promise.all([import("./with-store.js"), Response]);
  // Optimising what is about to end would take a core from it. A long document is read later than this.
  setFlagsFromString("--no-opt");
  setTimeout(() => setFlagsFromString("--opt"), 1000).unref();
  // V8 would skim each function now, and parse it again when the data is waiting for it.
  setFlagsFromString("--no-lazy");
  await import("../domain/derive.js").finally(() => setFlagsFromString("--lazy"));
}

async function prepare(_program: Command, command: Command): Promise<void> {
  await loadDotEnv();
  if (command.name() === "analyze" && command.args.length === 1) await loadForOneListing();
  if (!STORELESS.includes(command.name())) tellOfDatabaseUrl();
  const files = command.opts<Flags>();
  writesReports = Boolean(files.html || files.markdown);
  if (!writesReports || BY_TICKER.includes(command.name())) return;
  const { checkReports } = await import("./report-files.js");
  await checkReports(files);
}

try {
  await createProgram().hook("preAction", prepare).parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) {
    const isUnread = nobodyReads.aborted && hasCode(error, "ABORTED");
    if (!isUnread) {
      notify(messageOf(error));
      process.exitCode = isInputError(error) ? 2 : 1;
    }
  } else if (error.exitCode !== 0) {
    const cause = error.message.replace(/^error: (.)/, (_, letter: string) => letter.toUpperCase());
    if (error.code !== "commander.help") notify(`${cause.replace(/\w$|'$/, "$&.")} See --help.`);
    process.exitCode = 2;
  }
}
