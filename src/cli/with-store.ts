import type { Store } from "../domain/contracts/store.js";
import { openStore } from "../memory/store.js";
import { storeLocation } from "./environment.js";

/** Runs `work` on the CLI's store, for a command that needs no council. */
export async function withStore(work: (store: Store) => Promise<void>): Promise<void> {
  const store = await openStore(storeLocation());
  try {
    await work(store);
  } finally {
    await store.close();
  }
}
