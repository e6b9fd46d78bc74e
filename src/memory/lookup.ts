import type { Store } from "../domain/contracts/store.js";
import { CouncilError } from "../domain/errors.js";
import type { AnalysisRecord } from "../domain/record/record.js";
import { listOf, plainText } from "../domain/text.js";

/** The stored id that a person meant by typing it, whole or just its start. No record is read. */
export async function findId(store: Store, typed: string): Promise<string> {
  const id = typed.trim();
  const starts = id ? [id, id.toLowerCase()] : [];
  const ids = (await store.ids()).filter((one) => starts.some((start) => one.startsWith(start)));
  const found = starts.find((start) => ids.includes(start)) ?? (ids.length === 1 ? ids[0] : undefined);
  if (found) return found;
  const shown = plainText(id, 70);
  throw new CouncilError(
    "NOT_FOUND",
    ids.length > 1
      ? `${ids.length} ids begin with "${shown}", such as ${listOf(ids.slice(0, 2))}. Give more of the id.`
      : `No stored analysis has the id "${shown}". The history command lists the ids.`,
  );
}

/** The record with an id that a person typed. */
export async function findRecord(store: Store, typed: string): Promise<AnalysisRecord> {
  // Records are never removed, so one that is listed is there.
  return (await store.get(typed.trim())) ?? ((await store.get(await findId(store, typed))) as AnalysisRecord);
}
