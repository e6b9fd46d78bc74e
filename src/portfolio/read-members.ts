import { compareDays } from "../domain/dates.js";
import type { Members, Spell } from "../domain/listing/members.js";
import { parseTicker } from "../domain/listing/symbols.js";
import { isBlank } from "./files/amounts.js";
import { daysIn } from "./files/days.js";
import { type Row, tableIn } from "./files/rows.js";
import { at, badFile, type FileSource, parseFile, quoted } from "./files/text.js";

/** A removal may be announced ahead, and a year of two digits must still be of the past. */
const LATEST = "2049-12-31";
const SPELLS = [/^(ticker|symbol)$/, /^(start|from|added)/, /^(end|to|until|removed)/];
const CHANGES = [/^date$/, /^add/, /^remove/];

interface Change {
  day: string;
  added: string[];
  removed: string[];
}

const columnsOf = (titles: readonly RegExp[], cells: readonly string[]): number[] =>
  titles.map((title) => cells.findIndex((cell) => title.test(cell.toLowerCase())));

/** Reads 01/02/2024 in the order that the file's other days settle. */
function dayReader(rows: readonly Row[]): (cell: string) => string {
  const settling = rows
    .flatMap(({ cells }) => cells)
    .flatMap((cell) => {
      const [, first, second] = /^(\d\d?)[-/](\d\d?)[-/]\d/.exec(cell) ?? [];
      return Number(first) > 12 ? 0 : Number(second) > 12 ? 1 : [];
    });
  const [order, rival] = new Set(settling);
  return (cell) => {
    const days = daysIn(cell, LATEST);
    const day = days.length < 2 ? days[0] : rival === undefined && days[order ?? -1];
    if (day) return day;
    throw badFile(
      `${quoted(cell)} ${days.length ? "could be either of two days" : "is not a day"}. Write it like 2020-12-21.`,
    );
  };
}

async function parseMembers(text: string): Promise<{ spells: Spell[]; changes: Change[]; days: string[] }> {
  const has = (titles: readonly RegExp[], cells: string[]): boolean => !columnsOf(titles, cells).includes(-1);
  const table = await tableIn(text, (cells) => has(SPELLS, cells) || has(CHANGES, cells));
  if (!table)
    throw badFile("It needs the columns ticker, start_date and end_date, or else date, add and remove.");
  const [header, ...rows] = table.rows;
  const isSpells = has(SPELLS, header.cells);
  const columns = columnsOf(isSpells ? SPELLS : CHANGES, header.cells);
  const readDay = dayReader(rows);
  const [spells, changes, days]: [Spell[], Change[], string[]] = [[], [], []];
  const dayIn = (cell: string): string => days[days.push(readDay(cell)) - 1] as string;
  const tickersIn = (cell: string): string[] => (cell.match(/[^,;\s][^,;\n]*/g) ?? []).map(parseTicker);
  for (const { line, cells } of rows) {
    const [first = "", second = "", third = ""] = columns
      .map((column) => cells[column] ?? "")
      .map((cell) => (isBlank(cell) ? "" : cell));
    if (first === header.cells[columns[0] ?? 0]) continue;
    at(`Line ${line}`, () => {
      if (cells.slice(header.cells.length).some(Boolean))
        throw badFile("It has more cells than the header. Put a list of tickers in quotation marks.");
      if (!isSpells) changes.push({ day: dayIn(first), added: tickersIn(second), removed: tickersIn(third) });
      else if (!second && /^\d{4}-/.test(first)) dayIn(first);
      else {
        const [ticker, from, until] = [parseTicker(first), dayIn(second), third ? dayIn(third) : undefined];
        if (until && until < from) throw badFile(`${ticker} leaves on ${until}, before it joins on ${from}.`);
        spells.push({ ticker, from, until });
      }
    });
  }
  return { spells, changes, days };
}

/**
 * An index's members over time, from a table of `ticker,start_date,end_date` and any tables of `date,add,remove`.
 * Changes count from the last day of the spells on. The last day in any of the files is the last that is known.
 *
 * @throws `BAD_FILE`, naming the line.
 */
export async function readMembers(files: FileSource | readonly FileSource[]): Promise<Members> {
  const read = await Promise.all([files].flat().map((file) => parseFile(file, undefined, parseMembers)));
  const spells = read.flatMap((one) => one.spells);
  const days = spells.flatMap(({ from, until }) => [from, until ?? from]).sort();
  const [from, last] = [days[0], days.at(-1)];
  if (!from || !last)
    throw badFile(
      "The members need a file with rows of ticker, start_date and end_date. Changes go on top of that.",
    );
  const changes = read.flatMap((one) => one.changes).filter(({ day }) => day >= last);
  for (const { day, added, removed } of changes.sort((a, b) => compareDays(a.day, b.day))) {
    const current = spells.filter(({ until }) => !until);
    for (const spell of current) if (removed.includes(spell.ticker)) spell.until = day;
    for (const ticker of added)
      if (!current.some((spell) => spell.ticker === ticker && !spell.until))
        spells.push({ ticker, from: day });
  }
  const known = read.flatMap((one) => one.days).sort();
  return { from, to: known.at(-1) ?? last, spells };
}
