import { Command } from "commander";
import { print, stdoutLayout } from "../output.js";
import { withStore } from "../with-store.js";

export function diffCommand(): Command {
  return new Command("diff")
    .description("show what changed between two analyses, and why the decision did")
    .argument("<from>", "an id, or the start of it")
    .argument("<to>", "another")
    .option("--json", "print JSON")
    .action(diff);
}

async function diff(from: string, to: string, { json }: { json?: boolean }): Promise<void> {
  const { diffRecords } = await import("../../domain/record/diff.js");
  const { findRecord } = await import("../../memory/lookup.js");
  const { diffPage } = await import("../../report/analysis/diff.js");
  const { renderText } = await import("../../report/render/text.js");
  await withStore(async (store) => {
    const before = await findRecord(store, from);
    const after = await findRecord(store, to);
    const changes = diffRecords(before, after);
    print(
      json
        ? JSON.stringify(changes)
        : renderText(diffPage(before.analysis, after.analysis, changes), stdoutLayout()),
    );
  });
}
