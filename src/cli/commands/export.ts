import { createReadStream, existsSync, statSync } from "node:fs";
import { z } from "zod";
import { CouncilError, messageOf, refuseOption } from "../../domain/errors.js";
import { counted } from "../../domain/format.js";
import { isNestedTooDeep } from "../../domain/nesting.js";
import { backUp, writeBackup } from "../../memory/backup/write.js";
import { exportStore } from "../../memory/export.js";
import { numberedLines } from "../../memory/lines.js";
import { notify } from "../output.js";
import { storeLocation } from "../paths.js";
import { withStore } from "../with-store.js";
import { cannotWrite, checkTarget, isStream, pour, writeWhole } from "../write-whole.js";

/** What a line of an export holds that a later one must hold too. Locks, and requests for approval, come and go. */
const entrySchema = z.union([
  z
    .object({ analysis: z.object({ hash: z.string() }), snapshot: z.object({}) })
    .transform(({ analysis }) => `record ${analysis.hash}`),
  z
    .object({ note: z.string(), value: z.string() })
    .transform(({ note }) =>
      / lease( after |$)|(^|:)(lease:book|ticket):/.test(note) ? "" : `note ${note}`,
    ),
  z.object({ records: z.number(), digest: z.string() }).transform(() => ""),
]);

async function entriesIn(file: string): Promise<Set<string>> {
  const entries = new Set<string>();
  try {
    for await (const [, line] of numberedLines(createReadStream(file)))
      entries.add(entrySchema.parse(isNestedTooDeep(line) ? undefined : JSON.parse(line)));
  } catch {
    throw cannotWrite(file, "a file is there that is not an export, or is a damaged one");
  }
  entries.delete("");
  return entries;
}

/** The lines, and then an error if they lack any of `earlier`. */
async function* covering(lines: AsyncIterable<string>, earlier: Set<string>, file: string) {
  for await (const line of lines) {
    if (earlier.size) earlier.delete(entrySchema.parse(JSON.parse(line)));
    yield line;
  }
  if (!earlier.size) return;
  const notes = [...earlier].filter((entry) => entry.startsWith("note ")).length;
  throw new CouncilError(
    "BAD_FILE",
    `${file} is kept: it has ${counted(earlier.size - notes, "record")} and ${counted(notes, "note")} that this store lacks. Check STOCK_COUNCIL_HOME, import it first, or choose another name.`,
  );
}

async function exportEncrypted(target: string, recipients: string[]): Promise<void> {
  if (target === "-" || (await isStream(target)))
    refuseOption("An encrypted export is read back, so name a file or a folder for it.");
  const isFolder = /[\\/]$/.test(target) || (existsSync(target) && statSync(target).isDirectory());
  if (!isFolder && (await checkTarget(target))) throw cannotWrite(target, "a file is there");
  await withStore(async (store) => {
    const { file, records, digest, removed } = await (isFolder
      ? backUp(store, { folder: target, recipients })
      : writeBackup(store, target, recipients));
    notify(`Exported ${counted(records, "record")} to ${file}, and restored it as a check. Digest ${digest}`);
    if (removed.length) notify(`Deleted ${counted(removed.length, "backup")} of over 30 days ago.`);
  });
}

export async function action(file = "-", { recipient }: { recipient?: string }): Promise<void> {
  const location = storeLocation();
  if (!location.includes("://") && !existsSync(location)) {
    throw new CouncilError(
      "BAD_FILE",
      `There is no store at ${location}, so nothing was exported. Check STOCK_COUNCIL_HOME.`,
    );
  }
  if (recipient !== undefined) return exportEncrypted(file, recipient.split(","));
  const earlier = file !== "-" && (await checkTarget(file)) ? await entriesIn(file) : new Set<string>();
  await withStore(async (store) => {
    let closing = "";
    async function* lines(): AsyncGenerator<string> {
      for await (closing of covering(exportStore(store), earlier, file)) yield closing;
    }
    const writing = file === "-" ? pour(lines(), process.stdout) : writeWhole(file, lines());
    const isWhole = await writing.catch((error: unknown) => {
      if (error instanceof CouncilError) throw error;
      throw new CouncilError(
        "STORE_FAILED",
        `Cannot write ${file}: ${messageOf(error)}. Choose another place.`,
      );
    });
    if (!isWhole) return;
    const { records, digest } = JSON.parse(closing) as { records: number; digest: string };
    notify(`Exported ${records} ${records === 1 ? "record" : "records"}. Digest ${digest}`);
  });
}
