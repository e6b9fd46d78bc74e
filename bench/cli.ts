/** Whole CLI runs against the time to import the three libraries that no run can do without. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { median } from "../src/domain/statistics.js";
import { BARE_ENV } from "./fresh.js";

const ROUNDS = 11;
const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const PRELOAD = new URL("stand-ins/preload.js", import.meta.url).href;
const IMPORTS = ["@langchain/langgraph", "zod", "yahoo-finance2"]
  .map((name) => `import ${JSON.stringify(import.meta.resolve(name))};`)
  .join("");

function timeNode(folder: string, args: string[], expected: RegExp): number {
  const env = { ...BARE_ENV, STOCK_COUNCIL_HOME: folder };
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: folder,
    env,
    encoding: "utf8",
  });
  const ms = performance.now() - started;
  if (status !== 0 || !expected.test(stdout)) throw new Error(`The command failed. ${stderr}${stdout}`);
  return ms;
}

/** Medians, from rounds that run each command in turn so that a busy spell slows all alike. */
export function benchCli(): { importMs: number; runMs: number; helpMs: number; ratio: number } {
  const rounds = Array.from({ length: ROUNDS }, () => {
    // An empty home each time: the run makes its store, and finds nothing cached.
    const folder = mkdtempSync(join(tmpdir(), "stock-council-bench-"));
    try {
      const importMs = timeNode(folder, ["--input-type=module", "--eval", IMPORTS], /^$/);
      const runMs = timeNode(folder, ["--import", PRELOAD, MAIN, "analyze", "FIRST.L"], /BUY|HOLD|SELL/);
      return {
        importMs,
        runMs,
        helpMs: timeNode(folder, [MAIN, "--help"], /Usage/),
        ratio: runMs / importMs,
      };
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  });
  const typical = (name: keyof (typeof rounds)[number]): number =>
    median(rounds.map((round) => round[name])) as number;
  return {
    importMs: typical("importMs"),
    runMs: typical("runMs"),
    helpMs: typical("helpMs"),
    ratio: typical("ratio"),
  };
}
