import type { Analysis } from "../domain/analysis.js";
import { briefOf } from "../report/analysis/brief.js";
import type { Document } from "../report/document.js";
import { renderText } from "../report/render/text.js";
import type { Flags } from "./flags.js";
import { print, stdoutLayout } from "./output.js";

/** Where a page will be read. */
export interface Presentation {
  screen: boolean;
  /** On a screen, unless `--verbose`. */
  brief: boolean;
  /** In HTML, which can draw charts. */
  drawn: boolean;
}

type PageOf = (view: Presentation) => Document | Promise<Document>;

/** Prints results as the flags ask: a line of JSON each, their `csv` or their page. Then it writes that page's files. */
export async function present(
  results: readonly unknown[],
  pageOf: PageOf,
  flags: Flags,
  csv?: string,
): Promise<void> {
  if (flags.json) for (const result of results) print(JSON.stringify(result));
  else if (flags.csv && csv) print(csv);
  else print(renderText(await pageOf({ screen: true, brief: !flags.verbose, drawn: false }), stdoutLayout()));
  await writePages(pageOf, flags);
}

/** Writes a page to the files that the flags name. It is made only if one does. */
export async function writePages(pageOf: PageOf, flags: Flags): Promise<void> {
  for (const format of ["html", "markdown"] as const) {
    if (!flags[format]) continue;
    const { writeReport } = await import("./report-files.js");
    await writeReport(
      flags[format],
      format,
      await pageOf({ screen: false, brief: false, drawn: format === "html" }),
    );
  }
}

export function presentAnalysis(analysis: Analysis, flags: Flags): Promise<void> {
  const pageOf: PageOf = async (view) =>
    view.screen
      ? briefOf(analysis, !view.brief)
      : (await import("../report/analysis/page.js")).pageOf(analysis, view);
  return present([analysis], pageOf, flags);
}
