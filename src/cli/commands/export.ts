import { Command } from "commander";

export function exportCommand(): Command {
  return new Command("export")
    .description("back the store up as JSON Lines")
    .argument("[file]", "where to write it (default: standard output)")
    .action(async (file: string | undefined) => {
      const { exportTo } = await import("../actions/export.js");
      await exportTo(file);
    });
}
