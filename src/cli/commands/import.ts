import { createReadStream } from "node:fs";
import { CouncilError, messageOf } from "../../domain/errors.js";
import { readBackup } from "../../memory/backup/read.js";
import { importStore } from "../../memory/import.js";
import type { Flags } from "../flags.js";
import { print } from "../output.js";
import { readTextFile } from "../settings/text-file.js";
import { withStore } from "../with-store.js";

async function* chunksOf(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* file === "-" ? process.stdin : createReadStream(file);
  } catch (error) {
    throw new CouncilError(
      "BAD_FILE",
      `Cannot read ${file}: ${messageOf(error)}. Give a file that export wrote.`,
    );
  }
}

async function identityIn(file?: string): Promise<string | undefined> {
  if (file === undefined) return process.env.STOCK_COUNCIL_AGE_IDENTITY;
  // The key itself may have been given, so no message quotes it.
  const text = file.includes("AGE-SECRET-KEY-") ? undefined : await readTextFile(file);
  if (text === undefined)
    throw new CouncilError("BAD_FILE", "--identity names no file. Give the file that age-keygen wrote.");
  return text;
}

export async function action(file: string, { json, identity }: Flags & { identity?: string }): Promise<void> {
  const key = await identityIn(identity);
  await withStore(async (store) => {
    const result = await importStore(store, readBackup(chunksOf(file), key));
    const { added, present, digest } = result;
    const already = present ? ` The store already had ${present}.` : "";
    const summary = `Imported ${added} ${added === 1 ? "record" : "records"}.${already}\nDigest ${digest}`;
    print(json ? JSON.stringify(result) : summary);
  });
}
