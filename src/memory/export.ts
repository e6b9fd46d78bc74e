import type { Store } from "../domain/contracts/store.js";
import { digestOf } from "./digest.js";

/**
 * A store as JSON Lines, each with its newline: every record, oldest first; every note; then the count and
 * digest of the records, by which an import can tell that none is missing. Caches are left out.
 *
 * @example
 * await pipeline(exportStore(store), createWriteStream("backup.jsonl"));
 */
export async function* exportStore(store: Store): AsyncGenerator<string> {
  const hashes: string[] = [];
  for await (const record of store.records()) {
    hashes.push(record.analysis.hash);
    yield `${JSON.stringify(record)}\n`;
  }
  for await (const [note, value] of store.notes.entries()) yield `${JSON.stringify({ note, value })}\n`;
  yield `${JSON.stringify({ records: hashes.length, digest: digestOf(hashes) })}\n`;
}
