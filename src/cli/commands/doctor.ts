import { Command } from "commander";

export function doctorCommand(): Command {
  return new Command("doctor")
    .description("check the sources, models and store, and show what each missing key would add")
    .option("--json", "print JSON, one check a line")
    .action(async (flags: { json?: boolean }) => {
      const { doctor } = await import("../actions/doctor.js");
      await doctor(flags);
    });
}
