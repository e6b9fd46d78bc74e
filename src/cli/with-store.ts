import type { Store } from "../domain/contracts/store.js";
import { makeFolderPrivate } from "../memory/privacy.js";
import { openStore } from "../memory/store.js";
import { homeFolder, storeLocation } from "./paths.js";

export function openOwnStore(): Promise<Store> {
  // It holds settings and keys even when the store is in Postgres.
  makeFolderPrivate(homeFolder());
  return openStore(storeLocation());
}

/** Runs `work` on the CLI's store, for a command that needs no council. */
export async function withStore<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
  const store = await openOwnStore();
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
