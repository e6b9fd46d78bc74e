import { open } from "node:fs/promises";
import { extname } from "node:path";
import { messageOf } from "../domain/errors.js";
import type { Document } from "../report/document.js";
import { renderHtml } from "../report/render/html.js";
import { renderMarkdown } from "../report/render/markdown.js";
import type { Flags } from "./flags.js";
import { complain, notify } from "./output.js";
import { realPath } from "./paths.js";
import { cannotWrite, checkTarget, isStream, writeWhole } from "./write-whole.js";

const RENDERERS = { html: renderHtml, markdown: renderMarkdown };
const FORMATS = ["html", "markdown"] as const;
type Format = (typeof FORMATS)[number];

/** More than a page's style sheet, which stands before its brand. */
const SAMPLE_BYTES = 64_000;

/** The last line of each kind of report. A file with the user's own notes below it is no longer ours. */
const LAST_LINES = [
  /stock-council .+ · research, not investment advice(\s+Hash `\w+`)?$/,
  /A past record is no promise of returns\.$/,
  /\nA simulation of the past, not a forecast of returns\.$/,
  /\nAnswered by .+: \d+ calls, at .+\.$/,
];

const IS_REPORT: Record<Format, (head: string, tail: string) => boolean> = {
  html: (head, tail) =>
    head.startsWith("<!doctype html>") &&
    head.includes('<header><p class="brand">Stock Council</p>') &&
    tail.endsWith("</html>"),
  markdown: (head, tail) => head.startsWith("# ") && LAST_LINES.some((line) => line.test(tail)),
};

async function checkReport(file: string, format: Format): Promise<void> {
  if (!(await checkTarget(file))) return;
  const handle = await open(file);
  try {
    const sample = async (position: number): Promise<string> => {
      const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(SAMPLE_BYTES), position });
      return buffer.toString("utf8", 0, bytesRead).trimEnd();
    };
    const { size } = await handle.stat();
    if (!IS_REPORT[format](await sample(0), await sample(Math.max(0, size - SAMPLE_BYTES))))
      throw cannotWrite(file, `a file is there that --${format} did not write`);
  } finally {
    await handle.close();
  }
}

/** The flags of one listing among several, with its symbol in the files' names. A pipe or a device takes them all. */
export async function filesFor(symbol: string, flags: Flags): Promise<Flags> {
  const named = async (path?: string): Promise<string | undefined> => {
    if (!path || (await isStream(path))) return path;
    const ending = extname(path);
    return `${path.slice(0, path.length - ending.length)}-${symbol}${ending}`;
  };
  return { ...flags, html: await named(flags.html), markdown: await named(flags.markdown) };
}

/** Throws `BAD_FILE` if a report could not be written, or would replace anything but an earlier one. */
export async function checkReports(files: Flags): Promise<void> {
  for (const format of FORMATS) if (files[format]) await checkReport(files[format], format);
  const { html, markdown } = files;
  if (html && markdown && realPath(html) === realPath(markdown) && !(await isStream(html)))
    throw cannotWrite(html, "both --html and --markdown name it");
}

/** Writes a report. A failure is reported and the command goes on, since the result is already printed. */
export async function writeReport(file: string, format: Format, page: Document): Promise<void> {
  const text = RENDERERS[format](page);
  try {
    // Something else may have taken the name since the command began.
    await checkReport(file, format);
    const isWhole = await writeWhole(file, text).catch((error: unknown) => {
      throw cannotWrite(file, messageOf(error));
    });
    if (isWhole) notify(`Wrote ${file}`);
  } catch (error) {
    complain(messageOf(error));
  }
}
