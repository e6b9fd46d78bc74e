import { diffRecords } from "../../domain/record/diff.js";
import { findRecord } from "../../memory/lookup.js";
import { diffPage } from "../../report/analysis/diff.js";
import type { Flags } from "../flags.js";
import { present, presentAnalysis } from "../present.js";
import { withStore } from "../with-store.js";

export async function action(id: string, flags: Flags): Promise<void> {
  await withStore(async (store) => presentAnalysis((await findRecord(store, id)).analysis, flags));
}

export async function diff(from: string, to: string, flags: Flags): Promise<void> {
  await withStore(async (store) => {
    const before = await findRecord(store, from);
    const after = await findRecord(store, to);
    const changes = diffRecords(before, after);
    await present([changes], () => diffPage(before.analysis, after.analysis, changes), flags);
  });
}
