import { Command } from "commander";
import { type OutputFlags, withOutputFlags } from "../flags.js";

export function showCommand(): Command {
  const command = new Command("show")
    .description("print a stored analysis")
    .argument("<id>", "its id, or the start of it");
  return withOutputFlags(command).action(async (id: string, flags: OutputFlags) => {
    await (await import("../actions/show.js")).show(id, flags);
  });
}
