import type { Store } from "../../domain/contracts/store.js";
import type { AnalysisRecord } from "../../domain/record.js";
import { plainText } from "../../domain/text.js";
import { isIntact } from "../../memory/integrity.js";
import { findRecord } from "../../memory/lookup.js";
import type { OutputFlags } from "../flags.js";
import { failLater, notify } from "../output.js";
import { present } from "../present.js";
import { withStore } from "../with-store.js";

/** An altered record can still be looked at, but never passes for the one whose hash it prints. */
export async function readRecord(store: Store, id: string): Promise<AnalysisRecord> {
  const record = await findRecord(store, id);
  if (!isIntact(record)) {
    notify(
      `The record ${plainText(id.trim())} has been altered: it no longer matches its hash. Do not rely on it, and run \`stock-council verify\`.`,
    );
    failLater(1);
  }
  return record;
}

export async function show(id: string, flags: OutputFlags): Promise<void> {
  await withStore(async (store) => present((await readRecord(store, id)).analysis, flags));
}
