import type { Analysis } from "../domain/analysis.js";
import { pageOf } from "./analysis/page.js";
import { renderMarkdown } from "./render/markdown.js";

/** The whole analysis as Markdown, with the content of `toHtml`. It holds no HTML and no links. */
export function toMarkdown(analysis: Analysis): string {
  return renderMarkdown(pageOf(analysis));
}
