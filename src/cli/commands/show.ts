import { Command } from "commander";
import { type OutputFlags, withOutputFlags } from "../flags.js";

export function showCommand(): Command {
  const command = new Command("show")
    .description("print a stored analysis")
    .argument("<id>", "its id, or the start of it");
  return withOutputFlags(command).action(async (id: string, flags: OutputFlags) => {
    const { withStore } = await import("../with-store.js");
    const { findRecord } = await import("../../memory/lookup.js");
    const { present } = await import("../present.js");
    await withStore(async (store) => present((await findRecord(store, id)).analysis, flags));
  });
}
