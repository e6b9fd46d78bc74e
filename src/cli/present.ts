import { mkdir, writeFile } from "node:fs/promises";
import { dirname, extname } from "node:path";
import type { Analysis } from "../domain/analysis.js";
import { messageOf } from "../domain/errors.js";
import type { Document } from "../report/document.js";
import { renderHtml } from "../report/render/html.js";
import { renderMarkdown } from "../report/render/markdown.js";
import { renderText } from "../report/render/text.js";
import { toHtml, toMarkdown, toText } from "../report/reports.js";
import type { OutputFlags } from "./flags.js";
import { failLater, notify, print, screen } from "./output.js";

/** Writes a report. A failure is reported and the command goes on, since the result is already printed. */
export async function writeReport(path: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
    notify(`Wrote ${path}`);
  } catch (error) {
    notify(`Cannot write ${path}: ${messageOf(error)}`);
    failLater(1);
  }
}

/** Prints an analysis and writes its pages. As one of `several`, its files have its symbol in their names. */
export async function present(
  analysis: Analysis,
  flags: OutputFlags,
  { several = false } = {},
): Promise<void> {
  if (flags.json) print(JSON.stringify(analysis));
  else
    print(`${toText(analysis, { verbose: flags.verbose, ...screen() }).trimEnd()}${several ? "\n\n" : ""}`);
  const named = (path: string): string => {
    const ending = extname(path);
    return several
      ? `${path.slice(0, path.length - ending.length)}-${analysis.instrument.symbol}${ending}`
      : path;
  };
  if (flags.html) await writeReport(named(flags.html), toHtml(analysis));
  if (flags.markdown) await writeReport(named(flags.markdown), toMarkdown(analysis));
}

/** Prints results that share one page, briefly unless `--verbose`, and writes the whole page to its files. */
export async function presentPage(
  results: readonly unknown[],
  pageOf: (options?: { brief: boolean }) => Document,
  flags: OutputFlags,
): Promise<void> {
  if (flags.json) for (const result of results) print(JSON.stringify(result));
  else print(renderText(pageOf({ brief: !flags.verbose }), screen()));
  await writePages(pageOf, flags);
}

/** Writes a page to the files that the flags name. It is made only if one does. */
export async function writePages(
  pageOf: () => Document,
  { html, markdown }: Pick<OutputFlags, "html" | "markdown">,
): Promise<void> {
  if (html) await writeReport(html, renderHtml(pageOf()));
  if (markdown) await writeReport(markdown, renderMarkdown(pageOf()));
}
