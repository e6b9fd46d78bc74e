import { sum } from "../../domain/statistics.js";
import type { Cell, Column } from "../document.js";
import { alignsRight, titleOf } from "./content.js";
import { gap, type Line, lineOf, lineWidth, paintRows, widestWord, wrap } from "./terminal.js";

const GUTTER = 2;
/** Columns of text are not squeezed below this, even if the table then runs past the screen. */
const NARROWEST = 10;
/** No ticker is longer, with the punctuation round it. */
const LONGEST_WORD = 24;

/** The rows of a table, for a renderer that has more to put round them. */
export function tableLines(
  columns: readonly Column[],
  rows: readonly (readonly Cell[])[],
  width: number,
): Line[] {
  const head = columns.map((column) => lineOf({ text: titleOf(column), tone: "muted" }));
  const body = rows.map((row) => columns.map((_, index) => lineOf(row[index])));
  const grid = columns.some(titleOf) ? [head, ...body] : body;
  const widest = (lines: Line[][], index: number) =>
    lines.reduce((most, row) => Math.max(most, lineWidth(row[index] ?? [])), 0);
  const widths = columns.map((_, index) => widest(grid, index));
  const longestWord = (index: number) =>
    grid.reduce((most, row) => Math.max(most, widestWord(row[index] ?? [])), 0);
  // A figure is never broken, though its title may be, and nor is a word, which may be a ticker.
  const floors = columns.map((column, index) =>
    Math.max(
      alignsRight(column) ? widest(body, index) : NARROWEST,
      Math.min(longestWord(index), LONGEST_WORD),
    ),
  );
  for (let excess = sum(widths) + GUTTER * (columns.length - 1) - width; excess > 0; excess--) {
    const yielding = widths.map((size, index) => (size > (floors[index] ?? 0) ? size : 0));
    const most = Math.max(...yielding);
    if (!most) break;
    widths[yielding.indexOf(most)] = most - 1;
  }
  return grid.flatMap((row) => {
    const cells = row.map((cell, index) => wrap(cell, widths[index] ?? 0));
    return Array.from({ length: Math.max(0, ...cells.map((cell) => cell.length)) }, (_, depth) =>
      cells.flatMap((cell, index) => {
        const line = cell[depth] ?? [];
        const padding = gap((widths[index] ?? 0) - lineWidth(line));
        return alignsRight(columns[index])
          ? [padding, ...line, gap(GUTTER)]
          : [...line, padding, gap(GUTTER)];
      }),
    );
  });
}

/**
 * An aligned table for a terminal, with no final newline. Cells are escaped here. Given a `width`, the widest
 * columns of text wrap to fit it.
 *
 * @example drawTable(["Ticker", { title: "P/E", align: "right" }], [["HSBA.L", 8.1], ["OCDO.L", null]])
 */
export function drawTable(
  columns: readonly Column[],
  rows: readonly (readonly Cell[])[],
  options: { colour?: boolean; width?: number } = {},
): string {
  return paintRows(
    tableLines(columns, rows, options.width ?? Number.POSITIVE_INFINITY),
    options.colour ?? false,
  );
}
