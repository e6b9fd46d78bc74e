import { createReadStream } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Identity } from "age-encryption";
import type { Store } from "../../domain/contracts/store.js";
import { DAY_MS, dayOf } from "../../domain/dates.js";
import { CouncilError, messageOf } from "../../domain/errors.js";
import { hashOf } from "../../domain/hash.js";
import { exportStore } from "../export.js";
import { importStore } from "../import.js";
import { replaceFile } from "../replace-file.js";
import { openStore } from "../store.js";
import { webStream } from "./read.js";

const KEEP_DAYS = 30;

/** A backup that has been restored once. */
export interface Backup {
  file: string;
  records: number;
  /** Of its records, as `verify` prints it. */
  digest: string;
  /** The older backups that were deleted. */
  removed: string[];
}

/** With it comes the one file's own key, by which a job that holds no identity can read back what it wrote. */
async function encrypterFor(recipients: readonly string[]) {
  const encrypter = new (await import("age-encryption")).Encrypter();
  try {
    for (const recipient of recipients.length ? recipients : [""]) encrypter.addRecipient(recipient.trim());
  } catch {
    // It is not quoted, since it may be a secret key that was given by mistake.
    throw new CouncilError(
      "BAD_OPTION",
      "A backup's recipient must be an age public key, which starts with age1. `age-keygen -y FILE` prints it.",
    );
  }
  let fileKey: Uint8Array | null = null;
  encrypter.addRecipient({
    wrapFileKey(key) {
      fileKey = key;
      return [];
    },
  });
  return { encrypter, ownKey: { unwrapFileKey: () => fileKey } satisfies Identity };
}

/** Restores a file into an empty store, and gives the line that closes that store's export, with its digests. */
async function closingOnceRestored(file: string, key: Identity): Promise<string> {
  const decrypter = new (await import("age-encryption")).Decrypter();
  decrypter.addIdentity(key);
  const empty = await openStore(":memory:");
  try {
    await importStore(empty, await decrypter.decrypt(webStream(createReadStream(file))));
    let closing = "";
    for await (const line of exportStore(empty)) closing = line;
    return closing;
  } finally {
    await empty.close();
  }
}

/** Writes an encrypted export, which takes the name `file` only once it has been restored with the same digests. */
export async function writeBackup(
  store: Store,
  file: string,
  recipients: readonly string[],
): Promise<Backup> {
  const { encrypter, ownKey } = await encrypterFor(recipients);
  let closing = "";
  async function* bytes(): AsyncGenerator<Uint8Array> {
    for await (closing of exportStore(store)) yield Buffer.from(closing);
  }
  async function check(draft: string): Promise<void> {
    if ((await closingOnceRestored(draft, ownKey)) !== closing)
      throw new Error("restored, it has another digest");
  }
  try {
    await replaceFile(file, await encrypter.encrypt(webStream(bytes())), { check });
  } catch (error) {
    const cause = messageOf(error).replace(/\.$/, "");
    throw new CouncilError("STORE_FAILED", `Cannot back up to ${file}: ${cause}. Older backups are kept.`);
  }
  const { records, digest } = JSON.parse(closing) as Backup;
  return { file, records, digest, removed: [] };
}

/**
 * Adds a dated backup to a folder, encrypted to age recipients. Once it has been restored into an empty store and
 * compared by digest, this store's backups of over 30 days ago are deleted. It needs no secret.
 *
 * @throws `BAD_OPTION` for a bad recipient, or `STORE_FAILED`. Nothing is then deleted.
 * @example
 * const { file } = await backUp(store, { folder: "backups", recipients: ["age1…"] });
 */
export async function backUp(
  store: Store,
  { folder, recipients }: { folder: string; recipients: readonly string[] },
): Promise<Backup> {
  // A new or mistaken store must never age out the backups of the real one.
  const prefix = `council-${hashOf(await store.cases.storeId()).slice(0, 8)}-`;
  const now = Date.now();
  const time = new Date(now).toISOString().replace(/[:.]/g, "");
  const backup = await writeBackup(store, join(folder, `${prefix}${time}.jsonl.age`), recipients);
  const own = new RegExp(`^${prefix}([\\d-]{10})T\\d{9}Z\\.jsonl\\.age$`);
  const oldestKept = dayOf(now - KEEP_DAYS * DAY_MS);
  const removed = (await readdir(folder))
    .filter((name) => (own.exec(name)?.[1] ?? oldestKept) < oldestKept)
    .map((name) => join(folder, name));
  for (const file of removed) await rm(file, { force: true });
  return { ...backup, removed };
}
