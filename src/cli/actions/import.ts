import { createReadStream } from "node:fs";
import { CouncilError, messageOf } from "../../domain/errors.js";
import { importStore } from "../../memory/import.js";
import { print } from "../output.js";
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

export async function importFrom(file: string, { json }: { json?: boolean }): Promise<void> {
  await withStore(async (store) => {
    const result = await importStore(store, chunksOf(file));
    const { added, present, digest } = result;
    const already = present ? ` The store already had ${present}.` : "";
    print(
      json
        ? JSON.stringify(result)
        : `Imported ${added} ${added === 1 ? "record" : "records"}.${already}\nDigest ${digest}`,
    );
  });
}
