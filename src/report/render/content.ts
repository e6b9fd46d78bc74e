import { formatNumber } from "../../domain/format.js";
import { plainText } from "../../domain/text.js";
import type { Block, Cell, Column, Section, Span } from "../document.js";

/** Characters; no honest sentence is this long. */
const LONGEST_SPAN = 2000;

const UNKNOWN: Span = { text: "–", tone: "muted" };

/** One bounded line with no control codes. A space at either end stays, because spans are joined as they are. */
export function clean(text: string): string {
  const line = plainText(text, LONGEST_SPAN);
  if (!line) return text && " ";
  return `${text.startsWith(" ") ? " " : ""}${line}${text.endsWith(" ") ? " " : ""}`;
}

/** Any cell or text as cleaned spans. */
export function spansOf(cell: Cell): Span[] {
  if (cell === null || cell === undefined) return [UNKNOWN];
  if (typeof cell === "number") return [Number.isFinite(cell) ? { text: formatNumber(cell) } : UNKNOWN];
  return [cell]
    .flat()
    .map((part) => (typeof part === "string" ? { text: clean(part) } : { ...part, text: clean(part.text) }));
}

/** A cell's words, with no styles. */
export const cellText = (cell: Cell): string => spansOf(cell).reduce((line, span) => line + span.text, "");

/** A command that a sentence quotes in backticks, for a terminal's sake. Split by this, every second part is one. */
export const QUOTED_COMMAND = /`([a-z-]+ [\w .-]+)`/;

export function titleOf(column: Column): string {
  return typeof column === "string" ? column : column.title;
}

export function alignsRight(column: Column | undefined): boolean {
  return typeof column === "object" && column.align === "right";
}

function hasContent(block: Block): boolean {
  switch (block.type) {
    case "paragraph":
      return spansOf(block.text).some((span) => span.text.trim());
    case "list":
      return block.items.length > 0;
    case "figures":
      return block.figures.length > 0;
    case "panels":
      return filled(block.panels).length > 0;
    case "table":
      return block.rows.length > 0;
    case "lineChart":
      return block.dates.length > 1 && block.series.some(({ values }) => values.some(Number.isFinite));
    case "barChart":
      return block.bars.length > 0;
  }
}

export interface FilledSection extends Section {
  blocks: Block[];
}

/** The sections that have something to show, each with only the blocks that do. */
export function filled(sections: readonly Section[]): FilledSection[] {
  return sections
    .map(({ blocks, ...rest }) => ({
      ...rest,
      blocks: blocks.flatMap((block) => (block && hasContent(block) ? [block] : [])),
    }))
    .filter(({ blocks }) => blocks.length > 0);
}
