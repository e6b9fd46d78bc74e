import { Command } from "commander";

export function diffCommand(): Command {
  return new Command("diff")
    .description("show what changed between two analyses, and why the decision did")
    .argument("<from>", "an id, or the start of it")
    .argument("<to>", "another")
    .option("--json", "print JSON")
    .action(async (from: string, to: string, flags: { json?: boolean }) => {
      const { diff } = await import("../actions/diff.js");
      await diff(from, to, flags);
    });
}
