import { z } from "zod";
import { parseInput } from "../../domain/errors.js";
import { splitTicker } from "../../domain/listing/symbols.js";
import { amountReader } from "./amounts.js";
import { headerOf, isCash, isRemark, isTotal } from "./columns.js";
import { datedBy } from "./days.js";
import { type Clues, cluesIn, type Entry, entryOf, otherAsset } from "./entries.js";
import { type FileTable, linesOf, tableIn } from "./rows.js";
import { at, badFile, parseJson } from "./text.js";

export const MAX_TICKERS = 100_000;
/** The forms in which one ticker has spaces: "VOLV B.ST", and "700 HK Equity" or "LON: VOD". */
const WITH_CLASS = /^[A-Z]+ [A-Z](\.[A-Z]+)?$/i;
const WITH_VENUE = /^\S+( [A-Z])? [A-Z]{2}( equity)?$|^[A-Z]+ ?: ?\S+$/i;
const SEPARATOR = /[,;|\t]/;
const BULLET_OR_QUOTE = /^[-*•] |^=?["'“‘]|["'”’]$/g;

/** What a list's file says. `others` counts the rows of cash and of what is no share. */
interface List {
  rows: Clues[];
  others: number;
}

const NO_CLUES = { name: "", isin: "", exchange: "", days: [] };
const plain = (ticker: string, place: string): Clues => ({ ...NO_CLUES, ticker, place });

/** "VOD LN" is one ticker and "AAPL MSFT" two, but "My watch list" above others is none. */
function wordsOf(cell: string, onlyLine: boolean): string[] {
  const words = cell.split(/\s+/, MAX_TICKERS + 1);
  const asTickers = onlyLine || words.every((word) => word === word.toUpperCase() || word.includes("."));
  const single = WITH_CLASS.test(cell) || (WITH_VENUE.test(cell) && splitTicker(cell).suffixes.length);
  return asTickers && !single ? words : [cell];
}

/** Whether lines of cells are a table, of which one column at most is tickers: another has names, or repeats itself. */
function isTable(lines: readonly string[][]): boolean {
  const [first = []] = lines;
  const rows = lines.filter((cells) => cells.length > 1);
  if (lines.length > 1 && first.some((cell) => /^(company|security|(company |security )?name)$/i.test(cell)))
    return true;
  if (rows.length < 2) return false;
  const columns = (rows[0] ?? []).slice(0, 20).map((_, at) => rows.flatMap((cells) => cells[at] || []));
  const isName = (cell: string): boolean => /\p{Lu}\p{Ll}| \p{L}{3}/u.test(cell) && !WITH_VENUE.test(cell);
  const named = columns
    .filter((cells) => cells.length > 1)
    .map((cells) => cells.filter(isName).length > cells.length / 2);
  const repeats = (cells: string[]): boolean => cells.length > 1 && new Set(cells).size <= cells.length / 2;
  return (
    (named.includes(true) && named.includes(false)) || (columns.some(repeats) && !columns.every(repeats))
  );
}

function listed(text: string): Clues[] {
  // TradingView puts its sections' titles among the tickers, as "###BANKS".
  const lines = linesOf(text).map((line) =>
    line
      .replace(/(^|,)###[^,]*(?=,[A-Z_\d]+:|,###|$)/g, "")
      .replace(/(^|\s)#.*|^sep=.$/, "")
      .trim(),
  );
  const onlyLine = lines.filter(Boolean).length === 1;
  const typed = (cell: string): string => cell.trim().replace(BULLET_OR_QUOTE, "").trim();
  const cells = lines.map((line) => line.split(SEPARATOR).map(typed).filter(Boolean));
  if (isTable(cells.filter((line) => line.length)))
    throw badFile(
      'It is a table with no column of tickers that is known. Put the title "Ticker" above that column.',
    );
  return cells.flatMap((line, index) =>
    line.flatMap((cell) => wordsOf(cell, onlyLine)).map((cell) => plain(cell, `Line ${index + 1}`)),
  );
}

/** "CODE" and "STOCK" could be tickers, and "STOCK.L" is one. */
function isHeader(cells: string[]): boolean {
  const { ticker, isin } = headerOf(cells).columns;
  const title = cells[ticker ?? isin ?? -1];
  const isTitled = cells.some(
    (cell) => /^(name|exchange|company|sector)$/i.test(cell) || /^[A-Z][a-z]/.test(cell),
  );
  return (
    title !== undefined &&
    !cells[0]?.startsWith("#") &&
    // "Ticker Symbol:, SPY" is a fact about the fund.
    !(title.endsWith(":") && cells.some((cell) => cell && !cell.endsWith(":"))) &&
    (isTitled || !/^(CODE|STOCK|EPIC|RIC)$|[.\d]/.test(title))
  );
}

const isNoShare = (entry: Entry): boolean =>
  isCash(entry.ticker || entry.description) ||
  /^(cash|money market|fx|currency)\b/i.test(entry.kind) ||
  otherAsset(entry) !== undefined;

/** A label and its value, such as "Ticker, SPY", are no header where a wider one follows. */
function fromWidestHeader(table: FileTable): FileTable {
  const { above, rows } = table;
  const width = (cells: string[]): number => cells.filter(Boolean).length;
  if (width(rows[0].cells) !== 2) return table;
  const start = rows.slice(0, 20).findIndex(({ cells }) => width(cells) > 2 && isHeader(cells));
  const header = rows[start];
  if (!header) return table;
  const titles = rows.slice(0, start).map(({ cells }) => cells);
  return { above: [...above, ...titles], rows: [header, ...rows.slice(start + 1)] };
}

function tabled({ above, rows: [titles, ...body] }: FileTable): List {
  const header = headerOf(titles.cells);
  const column = header.columns.ticker ?? header.columns.isin ?? 0;
  const beside = titles.cells.filter(Boolean).length > 1;
  const dialect = {
    amount: amountReader(body.flatMap(({ cells }) => cells)),
    currency: header.layout?.currency,
    days: datedBy(above),
  };
  const list: List = { rows: [], others: 0 };
  for (const { cells, line } of body) {
    const [first = "", second] = cells.filter(Boolean);
    const entry = entryOf(header, cells);
    if (first.startsWith("#") || cells[column] === titles.cells[column]) continue;
    if (beside && (isTotal(entry.ticker || first) || (!second && isRemark(first) && first.length > 20)))
      continue;
    // A fund gives its prices in its own currency, so a price is heard only where there is no name.
    const said = entry.description ? { ...entry, price: "" } : entry;
    if (beside && isNoShare(entry)) list.others++;
    else list.rows.push(at(`Line ${line}`, () => cluesIn(said, `Line ${line}`, dialect)));
  }
  return list;
}

/** The rows of a plain list, a JSON array, or a table with a column of tickers or ISINs. */
export async function parseList(text: string): Promise<List> {
  if (/^\s*\[/.test(text)) {
    const tickers = parseInput(z.array(z.string()), parseJson(text), "list of tickers");
    return { rows: tickers.map((ticker, index) => plain(ticker, `Item ${index + 1}`)), others: 0 };
  }
  const table = await tableIn(text, isHeader);
  return table ? tabled(fromWidestHeader(table)) : { rows: listed(text), others: 0 };
}
