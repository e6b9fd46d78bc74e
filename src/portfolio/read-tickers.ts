import { validTicker } from "../domain/listing/symbols.js";
import { MAX_TICKERS, parseList } from "./files/list.js";
import { badFile, type FileSource, fileNameOf, parseFile, type Warn } from "./files/text.js";
import { identify } from "./identity/identify.js";
import { type ReadOptions, readerFor } from "./identity/options.js";
import { listSummary } from "./identity/summary.js";
import { asList } from "./pool.js";

/** Each listing once, in Yahoo's spelling and first place. What is not a ticker stays as it was typed. */
export function distinctTickers(tickers: Iterable<string>): string[] {
  return [...new Set(Array.from(asList(tickers), (ticker) => validTicker(ticker) ?? ticker))];
}

/**
 * The distinct tickers in a file of at most 20 MB, or on stdin for "-": a plain list, a JSON array, or a table
 * such as an index fund's holdings. An entry that is in doubt is named to `warn`, or without one is a `BAD_FILE`.
 *
 * @param options The options, or `warn` alone.
 * @throws `SOURCE_UNAVAILABLE` when the rows need a check that cannot be made.
 */
export async function readTickers(file: FileSource, options?: Warn | ReadOptions): Promise<string[]> {
  const { market, exchange, warn, onRead } = readerFor(options);
  return parseFile(file, warn, async (text, note) => {
    const { rows, others } = await parseList(text);
    if (rows.length > MAX_TICKERS)
      throw badFile("It has more than the limit of 100,000 tickers. Split it up.");
    const identities = await identify(rows, market, { exchange, trusted: true });
    for (const [index, { symbol, doubt }] of identities.entries()) {
      if (symbol) continue;
      const fault = badFile(`${rows[index]?.place}: ${doubt}`);
      if (!note) throw fault;
      note(fault.message);
    }
    const symbols = [...new Set(identities.flatMap(({ symbol }) => symbol ?? []))];
    if (!symbols.length) throw badFile("It has no tickers. Write one on each line, such as AAPL or HSBA.L.");
    const asTyped = rows.every(({ ticker }, index) => ticker.toUpperCase() === identities[index]?.symbol);
    if (others || !asTyped) onRead?.(listSummary(fileNameOf(file), symbols, others));
    return symbols;
  });
}
