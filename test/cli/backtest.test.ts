import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { createProgram } from "../../src/cli/program.js";

const run = (...args) =>
  createProgram().parseAsync(["backtest", ...args, "--from", "2020-01-01", "--model", "rules"], {
    from: "user",
  });

afterEach(() => vi.unstubAllEnvs());

it("refuses --weighted, whose weights know later outcomes", async () => {
  await expect(run("AAPL", "--weighted")).rejects.toMatchObject({ code: "commander.unknownOption" });
});

it("counts the tickers of --file with its arguments", async () => {
  const home = mkdtempSync(join(tmpdir(), "backtest-"));
  vi.stubEnv("STOCK_COUNCIL_HOME", home);
  const file = join(home, "tickers.txt");
  writeFileSync(file, Array.from({ length: 500 }, (_, at) => `CO${at}`).join("\n"));
  await expect(run("AAPL", "--file", file)).rejects.toThrow(/1 to 500 tickers/);
  rmSync(home, { recursive: true });
}, 30_000);
