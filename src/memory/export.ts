import type { Store } from "../domain/contracts/store.js";
import { CouncilError } from "../domain/errors.js";
import type { AnalysisRecord } from "../domain/record/record.js";
import { plainText } from "../domain/text.js";
import { digestOf, digestOfNotes, isIntact, unlessDamaged } from "./integrity.js";

function closingLine(records: number, hashes: readonly string[], notes: [string, string][]): string {
  return `${JSON.stringify({ formatVersion: 1, records, digest: digestOf(hashes), notes: digestOfNotes(notes) })}\n`;
}

/** One record as a whole export. Exports can be joined end to end. */
export function exportOne(record: AnalysisRecord): string {
  return `${JSON.stringify(record)}\n${closingLine(1, [record.analysis.hash], [])}`;
}

/**
 * A store as JSON Lines, each with its newline: every record, oldest first; every note; then the count and
 * digests, by which an import can tell that nothing is missing or changed. Caches are left out.
 * It has every scope, or one customer's for a view, and an import keeps them apart.
 *
 * @throws `STORE_FAILED` if a record is damaged or altered, once all the sound ones have been given.
 * @example
 * await pipeline(exportStore(store), createWriteStream("backup.jsonl"));
 */
export async function* exportStore(from: Store): AsyncGenerator<string> {
  const store = from.whole();
  const ids = await store.ids();
  const hashes: string[] = [];
  const unsound: string[] = [];
  for (const id of ids) {
    const record = await unlessDamaged(store, store.inspect(id));
    if (record && isIntact(record)) {
      hashes.push(record.analysis.hash);
      yield `${JSON.stringify(record)}\n`;
    } else unsound.push(id);
  }
  const notes: [string, string][] = [];
  for await (const [note, value] of store.notes.entries()) {
    notes.push([note, value]);
    yield `${JSON.stringify({ note, value })}\n`;
  }
  // The count includes the unsound records, so that a file which lacks them never passes for a whole one.
  yield closingLine(ids.length, hashes, notes);

  const [first] = unsound;
  if (first === undefined) return;
  const others = unsound.length > 1 ? ` (${unsound.length} in all, which \`verify\` lists)` : "";
  throw new CouncilError(
    "STORE_FAILED",
    `The stored record ${plainText(first)} is damaged or altered${others}, so there is no whole export. \`export\` to standard output gives the other ${hashes.length}: import your last backup into a new store, and then those.`,
  );
}
