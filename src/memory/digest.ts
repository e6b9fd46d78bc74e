import { createHash } from "node:crypto";
import { hashOf } from "../domain/hash.js";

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
