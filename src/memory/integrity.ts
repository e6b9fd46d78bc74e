import type { Store } from "../domain/contracts/store.js";
import { CouncilError } from "../domain/errors.js";
import { type AnalysisRecord, recordHash } from "../domain/record.js";

/** True if a record still gives the hash that it was sealed with. */
export function isIntact(record: AnalysisRecord): boolean {
  return recordHash(record) === record.analysis.hash;
}

/** Every id in a store, oldest first. */
export async function idsIn(store: Store): Promise<string[]> {
  return (await store.history()).map(({ id }) => id).reverse();
}

/** Undefined if what is read is damaged, so that the other records can still be reached. A store that has gone away throws. */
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
