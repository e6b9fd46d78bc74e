import type { Analysis } from "../domain/analysis.js";
import { pageOf } from "./analysis/page.js";
import { renderHtml } from "./render/html.js";

/** The whole analysis as one self-contained page, which loads nothing and runs no script. */
export function toHtml(analysis: Analysis): string {
  return renderHtml(pageOf(analysis));
}
