import { lstat, mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { CouncilError, messageOf, parseInput } from "../domain/errors.js";
import { type ForwardRecord, forwardRecordSchema } from "../domain/outcomes/published.js";
import { jsonIn } from "../domain/text.js";
import { replaceFile } from "../memory/replace-file.js";
import { DATA_FILE, PAGE_MARK, publishedPages } from "../report/published.js";
import { renderHtml } from "../report/render/html.js";

/** A call takes about a thousand. */
const MAX_BYTES = 200_000_000;
const PAGE = /^(index|\d{4}-\d\d)\.html$/;

/** One of a site's files, if it is there. */
export async function readIfThere(folder: string, name: string): Promise<string | undefined> {
  const path = join(folder, name);
  try {
    const found = await lstat(path);
    if (!found.isFile()) throw new Error("it is not a plain file");
    if (found.size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 1e6} MB`);
    // Git on Windows changes the ends of lines.
    return (await readFile(path, "utf8")).replaceAll("\r\n", "\n");
  } catch (error) {
    if (Object(error).code === "ENOENT") return undefined;
    throw new CouncilError("BAD_FILE", `Cannot read ${path}: ${messageOf(error)}.`);
  }
}

export function parseRecord(text: string): ForwardRecord {
  const data = jsonIn(text);
  if (data === undefined) throw new CouncilError("BAD_FILE", `${DATA_FILE} is not JSON.`);
  return parseInput(forwardRecordSchema, data, DATA_FILE, "BAD_FILE");
}

export const recordJsonOf = (record: ForwardRecord): string => `${JSON.stringify(record, null, 1)}\n`;

export const pagesOf = (record: ForwardRecord): Map<string, string> =>
  new Map([...publishedPages(record)].map(([name, page]) => [name, renderHtml(page)]));

export async function ownPagesIn(folder: string): Promise<string[]> {
  const own: string[] = [];
  for (const name of await readdir(folder))
    if (PAGE.test(name) && (await readIfThere(folder, name))?.includes(PAGE_MARK)) own.push(name);
  return own;
}

/** Writes each file whole and the data last, or nothing at all if another's file is in the way. */
export async function writeSite(folder: string, record: ForwardRecord): Promise<void> {
  const pages = pagesOf(record);
  for (const name of pages.keys()) {
    if ((await readIfThere(folder, name))?.includes(PAGE_MARK) === false)
      throw new CouncilError(
        "BAD_FILE",
        `${join(folder, name)} was not written by publish, so nothing was published. Choose another folder.`,
      );
  }
  try {
    await mkdir(folder, { recursive: true });
    for (const name of await ownPagesIn(folder)) if (!pages.has(name)) await rm(join(folder, name));
    for (const [name, text] of [...pages, [DATA_FILE, recordJsonOf(record)] as const])
      await replaceFile(join(folder, name), text, { mode: 0o666 });
  } catch (error) {
    throw new CouncilError("BAD_FILE", `Cannot publish in ${folder}: ${messageOf(error)}.`);
  }
}
