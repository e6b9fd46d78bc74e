import { messageOf } from "../../domain/errors.js";
import { plainText } from "../../domain/text.js";
import { badFile } from "./text.js";

const SEPARATORS = [",", ";", "\t", "|"];
const HEADER_WITHIN_LINES = 100;
const MAX_LINES = 100_000;
const MAX_LINE_LENGTH = 1_000_000;

export interface Row {
  line: number;
  cells: string[];
}

/** Without a spreadsheet's wrapping for text that looks like a number: `="0700.HK"` or `'0700.HK`. */
const bare = (cell: string): string =>
  cell
    .normalize("NFKC")
    .trim()
    .replace(/^="(.*)"$|^'(.*?)'?$/, "$1$2");

async function split(text: string, delimiter: string): Promise<Row[]> {
  const { parse } = await import("csv-parse/sync");
  const rows: Row[] = [];
  parse(text, {
    delimiter,
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    skip_empty_lines: true,
    on_record: (record: string[], { lines }) => {
      const cells = record.map(bare);
      if (cells.some(Boolean)) rows.push({ line: lines, cells });
      return null;
    },
  });
  return rows;
}

/** None for a line that is not CSV, as a title need not be. */
const cellsIn = async (line: string, delimiter: string): Promise<string[]> =>
  (await split(line, delimiter).catch(() => []))[0]?.cells ?? [];

/** The lines of a text that is within the limits. */
export function linesOf(text: string): string[] {
  const lines = text.trimEnd().split("\n", MAX_LINES + 1);
  if (lines.length > MAX_LINES) throw badFile("It has more than the limit of 100,000 lines. Split it up.");
  const long = lines.findIndex((line) => line.length > MAX_LINE_LENGTH);
  if (long >= 0) throw badFile(`Line ${long + 1}: It is longer than the limit of a million characters.`);
  return lines;
}

export interface FileTable {
  /** The cells of each title line. */
  above: string[][];
  /** From the first header on. */
  rows: [Row, ...Row[]];
}

/** The rows from the first header on, split at whichever separator gives that header the most cells. */
export async function tableIn(
  text: string,
  isHeader: (cells: string[]) => boolean,
): Promise<FileTable | undefined> {
  const lines = linesOf(text);
  for (const [index, line] of lines.slice(0, HEADER_WITHIN_LINES).entries()) {
    const readings = await Promise.all(
      SEPARATORS.map(async (separator) => ({
        separator,
        cells: await cellsIn(line.slice(0, 5000), separator),
      })),
    );
    const [best] = readings
      .filter(({ cells }) => isHeader(cells))
      .sort((a, b) => b.cells.length - a.cells.length);
    if (!best) continue;
    // Blank lines stand in for the title, so that line numbers stay true.
    const table = "\n".repeat(index) + lines.slice(index).join("\n");
    const [header, ...rows] = await split(table, best.separator).catch((error: unknown) => {
      throw badFile(`It is not valid CSV (${plainText(messageOf(error), 120)}). Check its quotation marks.`);
    });
    const above = await Promise.all(lines.slice(0, index).map((title) => cellsIn(title, best.separator)));
    return header && { above, rows: [header, ...rows] };
  }
  return undefined;
}
