import type { Store } from "../domain/contracts/store.js";
import { CouncilError } from "../domain/errors.js";
import type { AnalysisRecord } from "../domain/record.js";
import { listOf, plainText } from "../domain/text.js";

/** The record with an id that a person typed, whole or just its start. */
export async function findRecord(store: Store, typed: string): Promise<AnalysisRecord> {
  const id = typed.trim();
  const record = (await store.get(id)) ?? (await store.get(id.toLowerCase()));
  if (record) return record;
  const ids = (await store.history())
    .map((one) => one.id)
    .filter((one) => id && one.startsWith(id.toLowerCase()));
  const shown = plainText(id, 70);
  throw new CouncilError(
    "NOT_FOUND",
    ids.length > 1
      ? `${ids.length} ids begin with "${shown}", such as ${listOf(ids.slice(0, 2))}. Give more of the id.`
      : `No stored analysis has the id "${shown}". The history command lists the ids.`,
  );
}
