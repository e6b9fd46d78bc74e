import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";

const MAIN = fileURLToPath(new URL("../../src/cli/main.ts", import.meta.url));
const asModule = (source: string) => `data:text/javascript,${encodeURIComponent(source)}`;

const HOOKS = asModule(`
  export function resolve(specifier, context, next) {
    if (["@langchain", "zod", "yahoo-finance2"].includes(specifier.split("/")[0]))
      throw new Error("It imported " + specifier);
    return next(specifier, context);
  }`);
const REGISTER = asModule(`import { register } from "node:module"; register(${JSON.stringify(HOOKS)});`);

const withoutLibraries = (...args: string[]) =>
  spawnSync(process.execPath, ["--import", "tsx", "--import", REGISTER, MAIN, ...args], { encoding: "utf8" });

describe("with LangGraph, zod and yahoo-finance2 barred from loading", { timeout: 60_000 }, () => {
  it.each(["--help", "analyze --help"])("%s works", (command) => {
    const { status, stdout, stderr } = withoutLibraries(...command.split(" "));
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(stdout).toContain("Usage: stock-council");
  });

  it("a command that needs them does not", () => {
    expect(withoutLibraries("demo").stderr).toContain("It imported");
  });
});
