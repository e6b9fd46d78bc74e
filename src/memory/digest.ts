import { createHash } from "node:crypto";

/** One SHA-256 for a set of records: that of their hashes, sorted, each on a line of its own. */
export function digestOf(hashes: Iterable<string>): string {
  const digest = createHash("sha256");
  for (const hash of [...hashes].sort()) digest.update(`${hash}\n`);
  return digest.digest("hex");
}
