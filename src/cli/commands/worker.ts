import { Command } from "commander";
import { concurrencyOption, type Flags, withCouncilFlags } from "../flags.js";

export type WorkerFlags = Flags & { concurrency?: number };

export function workerCommand(): Command {
  const command = new Command("worker").description("analyse queued tickers until stopped");
  return withCouncilFlags(command)
    .addOption(concurrencyOption())
    .action(async (flags: WorkerFlags) => {
      const { runWorker } = await import("../actions/worker.js");
      await runWorker(flags);
    });
}
