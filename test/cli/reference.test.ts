import { expect, it } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { listOf } from "../../src/domain/text.js";
import { OPTIONS } from "../../src/options/command.js";
import { helpOf } from "../../src/options/option.js";
import { VARIABLES } from "../../src/options/variables.js";

const OPENING = `# CLI

Results go to stdout; progress and errors go to stderr. The exit code is 0, or 2 for a mistake in the input, or 1
for any other failure.

<!-- Made from src/options and src/cli. To update it: npx vitest run test/cli/reference.test.ts --update -->`;

/** A flag that this many commands take is listed once, among the shared. */
const SHARED_FROM = 4;

const cell = (text) => text.replaceAll("|", "\\|").replaceAll("\n", " ");
const table = (heads, rows) =>
  [
    `| ${heads.join(" | ")} |`,
    `|${"---|".repeat(heads.length)}`,
    ...rows.map((row) => `| ${row.map(cell).join(" | ")} |`),
  ].join("\n");
const code = (text) => (text ? `\`${text}\`` : "");

const leavesOf = (parent, path = []) =>
  parent.commands.flatMap((command) =>
    command.commands.length
      ? leavesOf(command, [...path, command.name()])
      : [{ name: [...path, command.name()].join(" "), command }],
  );
const commands = leavesOf(createProgram());
const takersOf = (flags) =>
  commands
    .filter(({ command }) => command.options.some((one) => one.flags === flags))
    .map(({ name }) => name);
const isShared = ({ flags }) => takersOf(flags).length >= SHARED_FROM;
const meaningOf = ({ description, argChoices }) =>
  argChoices ? `${argChoices.join(", ")}: ${description}` : description;

/** A command's row, and under it those of the flags that it does not share. */
function commandRows({ name, command }) {
  const operands = command.registeredArguments.map((one) => {
    const operand = `${one.name().toUpperCase()}${one.variadic ? "..." : ""}`;
    return one.required ? operand : `[${operand}]`;
  });
  const own = command.options.filter((option) => !isShared(option));
  return [
    [`**${code([name, ...operands].join(" "))}**`, command.description()],
    ...own.map((option) => [`&emsp;${code(option.flags)}`, meaningOf(option)]),
  ];
}

const declarations = Object.values(OPTIONS);
const declarationOf = (flags) => declarations.find(({ flag }) => flag === flags);

/** As the first command that takes each one words it. */
const shared = commands
  .flatMap(({ command }) => command.options.filter(isShared))
  .filter((option, index, all) => all.findIndex(({ flags }) => flags === option.flags) === index);
const inGroup = (group) => shared.filter(({ flags }) => declarationOf(flags)?.group === group);

/** The commands that take most of a group are named once, and each row says only how its flag differs. */
function groupSection(title, options) {
  const takers = options.map(({ flags }) => takersOf(flags));
  const usual = commands
    .map(({ name }) => name)
    .filter((name) => takers.filter((names) => names.includes(name)).length > options.length / 2);
  const rows = options.map((option, index) => {
    const also = takers[index].filter((name) => !usual.includes(name));
    const not = usual.filter((name) => !takers[index].includes(name));
    const exceptions = [also.length && `also ${also.join(", ")}`, not.length && `not ${not.join(", ")}`];
    return [code(option.flags), meaningOf(option), exceptions.filter(Boolean).join("; ")];
  });
  return `### ${title}\n\nFor ${listOf(usual.map(code))}.\n\n${table(["Flag", "Meaning", "Exceptions"], rows)}`;
}

function otherShared(option) {
  const takers = takersOf(option.flags);
  const rest = commands.map(({ name }) => name).filter((name) => !takers.includes(name));
  const who = rest.length < takers.length ? `all but ${rest.join(", ")}` : takers.join(", ");
  return [code(option.flags), meaningOf(option), who];
}

function settingsSection() {
  const settings = declarations.filter(({ setting }) => setting);
  const flagged = settings
    .filter(({ flag }) => flag)
    .map(({ setting, flag }) => [setting, flag.split(" ")[0]])
    .sort()
    .map(([key, flag]) => (flag === `--${key}` ? code(key) : `${code(key)} (${code(flag)})`));
  const others = settings.filter(({ flag }) => !flag).map((one) => [code(one.setting), helpOf(one)]);
  const limits = settings
    .filter(({ tightest, setting }) => tightest !== undefined || /^(risk|policy)$/.test(setting))
    .map(({ setting }) => code(setting));
  return [
    `These keys of the [settings file](settings.md) give a flag its default: ${listOf(flagged)}. The rest have no flag.`,
    table(["Key", "Meaning"], others.sort()),
    `A working folder's file can only tighten ${listOf(limits.sort())}.`,
  ].join("\n\n");
}

const variables = (inFolder) =>
  table(
    ["Variable", "Gives"],
    Object.entries(VARIABLES)
      .filter(([, variable]) => Boolean(variable.inFolder) === inFolder)
      .map(([name, { gives, holds }]) => [code(name), holds ? `${gives}; it holds ${holds}` : gives]),
  );
const openToMcp = Object.keys(OPTIONS).filter((name) => OPTIONS[name].mcp);

const page = [
  OPENING,
  "## Commands",
  table(["Command, and its own flags", "Does"], commands.flatMap(commandRows)),
  "## Shared flags",
  groupSection("The council", inGroup("council")),
  groupSection("The account and the policy", inGroup("account")),
  "### Input and output",
  table(["Flag", "Meaning", "Commands"], inGroup(undefined).map(otherShared)),
  "## Settings",
  settingsSection(),
  "## Environment",
  "None is required. These can be set in the shell or in any [`.env` file](settings.md#secrets):",
  variables(true),
  "These are never read from a working folder's `.env`:",
  variables(false),
  "## Calls",
  `Beside its tickers, an MCP call may set ${listOf(openToMcp.map(code))}.\n`,
].join("\n\n");

it("docs/cli.md lists the commands, flags, settings and variables as they are", async () => {
  await expect(page).toMatchFileSnapshot("../../docs/cli.md");
});

it("no command has a flag that the page leaves out", () => {
  const flags = commands.flatMap(({ command }) => command.options.map((option) => code(option.flags)));
  expect(flags).toContain("`--sell-all`");
  expect(flags.filter((flag) => !page.includes(flag))).toEqual([]);
});
