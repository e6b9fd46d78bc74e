import { refuseOption } from "../domain/errors.js";
import { distinctTickers, readTickers } from "../portfolio/read-tickers.js";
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
  const read = await Promise.all(
    [...paths].map((path) =>
      readTickers(path, { exchange, warn: (message) => complain(message, 2), onRead: notifyAll }),
    ),
  );
  return distinctTickers([...typed, ...read.flat()]);
}
