import { createHash } from "node:crypto";
import type { Store } from "../domain/contracts/store.js";
import { CouncilError } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import { recordHash, type StoredRecord } from "../domain/record/record.js";
import { listOf, plainText } from "../domain/text.js";

const MOST_NAMED = 20;

/** True if a record still gives the hash that it was sealed with. */
export function isIntact(record: StoredRecord): boolean {
  return recordHash(record) === record.analysis.hash;
}

/** The sentence that names records which were left out. */
export function alteredNotice(ids: readonly string[]): string {
  const named = ids.slice(0, MOST_NAMED).map((id) => plainText(String(id), 100));
  const more = ids.length > MOST_NAMED ? [`${ids.length - MOST_NAMED} more`] : [];
  return `Left out as damaged or altered: ${ids.length === 1 ? "record" : "records"} ${listOf([...named, ...more])}. \`stock-council verify\` says how.`;
}

/** Undefined if what is read is damaged or altered, so that the other records can still be reached. A store that has gone away throws. */
export async function unlessDamaged<Value>(
  store: Store,
  reading: Promise<Value>,
): Promise<Value | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (error instanceof CouncilError && error.code !== "STORE_FAILED") throw error;
    await store.cases.storeId();
    return undefined;
  }
}

/** One SHA-256 for a set of records: that of their hashes, sorted, each on a line of its own. */
export function digestOf(hashes: Iterable<string>): string {
  const digest = createHash("sha256");
  for (const hash of [...hashes].sort()) digest.update(`${hash}\n`);
  return digest.digest("hex");
}

/** The same for notes, each hashed as the JSON `[key, value]`. */
export function digestOfNotes(notes: readonly [key: string, value: string][]): string {
  return digestOf(notes.map(hashOf));
}
