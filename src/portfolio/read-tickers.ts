import { z } from "zod";
import { CouncilError, messageOf, parseInput } from "../domain/errors.js";
import { parseTicker } from "../domain/symbols.js";
import { columnsOf, isCash, isTotal } from "./files/columns.js";
import { linesOf, tableIn } from "./files/rows.js";
import { badFile, parseFile, parseJson } from "./files/text.js";
import { asList } from "./pool.js";

const MAX_TICKERS = 100_000;
/** The forms in which one ticker has spaces: "VOLV B.ST", and "700 HK Equity" or "LON: VOD". */
const WITH_CLASS = /^[A-Z]+ [A-Z](\.[A-Z]+)?$/i;
const WITH_VENUE = /^\S+( [A-Z])? [A-Z]{2}( equity)?$|^[A-Z]+ ?: ?\S+$/i;

interface Item {
  text: string;
  line?: number;
}

/** A ticker in Yahoo's spelling, or undefined for what is not one. */
export function spelling(ticker: string): string | undefined {
  try {
    return parseTicker(ticker);
  } catch {
    return undefined;
  }
}

/** Each listing once, in Yahoo's spelling and first place. What is not a ticker stays as it was typed. */
export function distinctTickers(tickers: Iterable<string>): string[] {
  return [...new Set(Array.from(asList(tickers), (ticker) => spelling(ticker) ?? ticker))];
}

/** "VOD LN" is one ticker and "AAPL MSFT" two, but "My watch list" above others is none. */
function wordsOf(cell: string, onlyLine: boolean): string[] {
  const words = cell.split(/\s+/, MAX_TICKERS + 1);
  const asTickers = onlyLine || words.every((word) => word === word.toUpperCase() || word.includes("."));
  const single = WITH_CLASS.test(cell) || (WITH_VENUE.test(cell) && spelling(cell));
  return asTickers && !single ? words : [cell];
}

function listed(text: string): Item[] {
  const lines = linesOf(text).map((line) => line.replace(/(^|\s)#.*|^sep=.$/, "").trim());
  const onlyLine = lines.filter(Boolean).length === 1;
  return lines.flatMap((line, index) =>
    line
      .split(/[,;|\t]/)
      .map((cell) =>
        cell
          .trim()
          .replace(/^[-*•] |^=?["'“‘]|["'”’]$/g, "")
          .trim(),
      )
      .filter(Boolean)
      .flatMap((cell) => wordsOf(cell, onlyLine))
      .map((cell) => ({ text: cell, line: index + 1 })),
  );
}

async function itemsOf(text: string): Promise<Item[]> {
  if (/^\s*\[/.test(text))
    return parseInput(z.array(z.string()), parseJson(text), "list of tickers").map((one) => ({ text: one }));
  const table = await tableIn(text, (cells) => !cells[0]?.startsWith("#") && isHeader(cells));
  if (!table) return listed(text);
  const [header, ...rows] = table;
  const { ticker: column = 0 } = columnsOf(header.cells);
  const beside = header.cells.filter(Boolean).length > 1;
  return rows
    .filter(({ cells }) => !cells[0]?.startsWith("#") && cells[column] !== header.cells[column])
    .map(({ cells, line }) => ({ text: cells[column] ?? "", line }))
    .filter(({ text: cell }) => !(beside && (isTotal(cell) || isCash(cell))));
}

/** "CODE" and "STOCK" could be tickers, and "STOCK.L" is one. */
function isHeader(cells: string[]): boolean {
  const title = cells[columnsOf(cells).ticker ?? -1];
  return title !== undefined && !/^(CODE|STOCK)$|[.\d]/.test(title);
}

/**
 * The distinct tickers in a file of at most 20 MB, or on stdin for "-": a plain list, a JSON array, or a table
 * with a ticker or symbol column. An entry that is no ticker is named to `warn`, or without one is a `BAD_FILE`.
 */
export function readTickers(path: string, warn?: (message: string) => void): Promise<string[]> {
  return parseFile(path, warn, async (text, note) => {
    const items = await itemsOf(text);
    if (items.length > MAX_TICKERS)
      throw badFile("It has more than the limit of 100,000 tickers. Split it up.");
    const symbols = new Set<string>();
    for (const item of items) {
      try {
        symbols.add(parseTicker(item.text));
      } catch (error) {
        const fault = badFile(messageOf(error), item.line);
        if (!note || !(error instanceof CouncilError)) throw fault;
        note(fault.message);
      }
    }
    if (!symbols.size) throw badFile("It has no tickers. Write one on each line, such as AAPL or HSBA.L.");
    return [...symbols];
  });
}
