import { createWriteStream } from "node:fs";
import { mkdir, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { CouncilError, messageOf } from "../../domain/errors.js";
import { exportStore } from "../../memory/export.js";
import { storeLocation } from "../environment.js";
import { notify } from "../output.js";
import { withStore } from "../with-store.js";

/** An earlier backup at `file` is replaced only by a whole new one. */
async function writeWhole(file: string, lines: AsyncIterable<string>): Promise<void> {
  const found = await stat(file).catch(() => undefined);
  // A pipe or a device is written to, and never replaced.
  if (found && !found.isFile()) return pipeline(lines, createWriteStream(file));
  const path = found ? await realpath(file) : file;
  if (path === (await realpath(storeLocation()).catch(() => undefined))) {
    throw new CouncilError("BAD_OPTION", `${file} is the store itself. Export to another file.`);
  }
  const draft = `${path}.${process.pid}.part`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await pipeline(lines, createWriteStream(draft, { mode: 0o600, flush: true }));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

export async function exportTo(file: string | undefined): Promise<void> {
  await withStore(async (store) => {
    let closing = "";
    async function* lines(): AsyncGenerator<string> {
      for await (closing of exportStore(store)) yield closing;
    }
    if (file === undefined || file === "-") await pipeline(lines(), process.stdout, { end: false });
    else {
      await writeWhole(file, lines()).catch((error: unknown) => {
        if (error instanceof CouncilError) throw error;
        throw new CouncilError(
          "STORE_FAILED",
          `Cannot write ${file}: ${messageOf(error)}. Choose another place.`,
        );
      });
    }
    const { records, digest } = JSON.parse(closing) as { records: number; digest: string };
    notify(`Exported ${records} ${records === 1 ? "record" : "records"}. Digest ${digest}`);
  });
}
