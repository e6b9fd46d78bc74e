import type { Analysis } from "../domain/analysis.js";
import { briefOf } from "./analysis/brief.js";
import { renderText } from "./render/text.js";

/**
 * An analysis on one terminal screen, with no final newline. `verbose` adds every seat and every gap.
 * It has no colour and is 100 columns wide unless told otherwise.
 */
export function toText(
  analysis: Analysis,
  options: { verbose?: boolean; colour?: boolean; width?: number } = {},
): string {
  return renderText(briefOf(analysis, options.verbose ?? false), options);
}
