import { expect, it } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { chosen } from "../../src/cli/settings/options.js";
import { parseSettings } from "../../src/cli/settings/parse.js";
import { createCouncil } from "../../src/council.js";
import { termsSchema } from "../../src/mcp/tool.js";
import { OPTIONS } from "../../src/options/command.js";

function flagsOf(...args) {
  const analyze = createProgram().commands.find((command) => command.name() === "analyze");
  analyze?.parseOptions(args);
  return analyze?.opts() ?? {};
}

it("every declared flag is some command's", () => {
  const taken = createProgram().commands.flatMap(({ options }) => options.map(({ flags }) => flags));
  expect(Object.values(OPTIONS).filter(({ flag }) => flag && !taken.includes(flag))).toEqual([]);
});

it("a flag and a setting reach their option, whatever they are called, and the flag wins", () => {
  const settings = parseSettings(
    '{"debateRounds": 2, "models": {"budgetUsd": 5, "timeoutSeconds": 9}}',
    "a.json",
  );
  const flags = flagsOf("--rounds", "3", "--budget", "0.5", "--horizon", "30", "--as-of", "2024-02-29");
  expect(chosen(flags, settings)).toMatchObject({
    debateRounds: 3,
    budgetUsd: 0.5,
    timeoutSeconds: 9,
    horizonDays: 30,
    asOf: "2024-02-29",
  });
});

it("one bound holds as a flag, a setting, an MCP argument and in the library", async () => {
  expect(flagsOf("--horizon", "1825")).toEqual({ horizonDays: 1825 });
  expect(() => flagsOf("--horizon", "1826")).toThrow("from 1 to 1825");
  expect(() => parseSettings('{"account": {"horizonDays": 1826}}', "a.json")).toThrow("<=1825");
  expect(() => termsSchema.parse({ horizonDays: 1826 })).toThrow("<=1825");
  const council = createCouncil({ env: {}, sources: [] });
  await expect(council.analyze("AAPL", { horizonDays: 1826 })).rejects.toThrow("<=1825");
});

it("an MCP call that names no terms leaves the server's alone", () => {
  expect(termsSchema.parse({})).toEqual({});
});

it.each([
  [{ timeoutSeconds: 0 }, "timeoutSeconds"],
  [{ rateLimit: { concurrency: 0 } }, "rateLimit.concurrency"],
])("a council refuses %j at once", (options, words) => {
  expect(() => createCouncil(options)).toThrow(
    expect.objectContaining({ code: "BAD_OPTION", message: expect.stringContaining(words) }),
  );
});
