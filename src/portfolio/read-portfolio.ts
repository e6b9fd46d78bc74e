import type { Portfolio } from "../domain/mandate.js";
import { parsePositions } from "./files/positions-csv.js";
import { parsePositionsJson } from "./files/positions-json.js";
import { badFile, parseFile } from "./files/text.js";

/**
 * Holdings and cash from a CSV or JSON file of at most 20 MB, or from a broker's export of positions. `warn`
 * hears of each row that is understood but not counted in full, such as an option.
 *
 * @throws `BAD_FILE`, naming the line that cannot be understood.
 */
export function readPortfolio(path: string, warn?: (message: string) => void): Promise<Portfolio> {
  return parseFile(path, warn, async (text, note) => {
    const portfolio = /^\s*(\/\/.*\n\s*)?[[{]/.test(text)
      ? parsePositionsJson(text)
      : await parsePositions(text, note);
    if (portfolio.holdings?.length || portfolio.cash) return portfolio;
    throw badFile("It lists no holdings and no cash. Add a row for each.");
  });
}
