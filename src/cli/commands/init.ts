import { Command } from "commander";

export function initCommand(): Command {
  return new Command("init")
    .description("write a settings file, and the schema from which an editor completes it")
    .argument("[folder]", "where to write them", ".")
    .action(async (folder: string) => {
      const { init } = await import("../actions/init.js");
      await init(folder);
    });
}
