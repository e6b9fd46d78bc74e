import { refuseOption } from "../domain/errors.js";
import { validTicker } from "../domain/listing/symbols.js";
import { complain, notifyAll } from "./output.js";

/**
 * The tickers of a command, each listing once: its arguments ("-" is stdin) and then its `--file`. With neither,
 * they are read from a pipe, unless they are `optional`.
 */
export async function tickersFrom(
  args: readonly string[],
  { file, exchange }: { file?: string; exchange?: string },
  { optional = false } = {},
): Promise<string[]> {
  const typed = args.filter((arg) => arg !== "-").flatMap((arg) => arg.match(/[^,]+/g) ?? [arg]);
  const paths = new Set([...args.filter((arg) => arg === "-"), ...(file === undefined ? [] : [file])]);
  if (!typed.length && !paths.size && !optional) {
    if (process.stdin.isTTY) refuseOption("Give tickers as arguments, with --file, or through a pipe.");
    paths.add("-");
  }
  const read = [...paths].map(async (path) => {
    // It brings every layout of file, which typed tickers do without.
    const { readTickers } = await import("../portfolio/read-tickers.js");
    return readTickers(path, { exchange, warn: (message) => complain(message, 2), onRead: notifyAll });
  });
  const all = [...typed, ...(await Promise.all(read)).flat()];
  return [...new Set(all.map((ticker) => validTicker(ticker) ?? ticker))];
}
