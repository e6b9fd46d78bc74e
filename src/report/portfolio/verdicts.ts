import type { Unjudged, Verdict } from "../../portfolio/verdict.js";
import { amountOf } from "../analysis/wording.js";
import { table, tickerLink } from "../blocks.js";
import { toCsv } from "../csv.js";
import { type Cell, right, type Table } from "../document.js";
import { actionOf, boardLotCell, figureCell, orderOf } from "./cells.js";

/** One line for each analysis of a batch. */
export function verdictTable(results: readonly (Verdict | Unjudged)[]): Table {
  const rows = results.map((result): Cell[] => {
    if ("ticker" in result) return [result.ticker, { text: "failed", tone: "bad" }];
    if (result.lacks)
      return [[result.instrument.symbol, { text: " (degraded)", tone: "warn" }], actionOf(result)];
    const { instrument, intent, conviction, score, order, account } = result;
    return [
      tickerLink(instrument.symbol),
      ...[actionOf(result), intent, conviction, figureCell(score, "number"), orderOf(result)],
      order && amountOf(order.shares * order.entry * (account.fxRate ?? 0), account.currency),
    ];
  });
  return table(
    ["Ticker", "Action", "Intent", "Conviction", right("Score"), "Order", right("Order value")],
    rows,
  );
}

/** A verdict's fields in a spreadsheet, by title. */
const VERDICT_FIELDS: Readonly<Record<string, (verdict: Verdict) => Cell>> = {
  action: ({ action }) => action,
  intent: ({ intent }) => intent,
  conviction: ({ conviction }) => conviction,
  merits: ({ merits }) => merits,
  side: ({ order }) => order?.side,
  orderShares: ({ order }) => order?.shares,
  entry: ({ order }) => order?.entry,
  stop: ({ order }) => order?.stop,
  target: ({ order }) => order?.target,
  priceCurrency: ({ instrument }) => instrument.currency,
  allocation: ({ order }) => order?.allocation,
  status: ({ status }) => status,
  id: ({ id }) => id,
  boardLot: ({ instrument }) => boardLotCell(instrument),
};
export const VERDICT_TITLES = Object.keys(VERDICT_FIELDS);

/** A row of a spreadsheet, by title. A cell that it lacks is empty. */
type CsvRow = Readonly<Record<string, Cell | boolean>>;

export function verdictRow(verdict: Verdict): CsvRow {
  const { instrument, asOf, score, reason } = verdict;
  const fields = Object.entries(VERDICT_FIELDS).map(([title, field]) => [title, field(verdict)]);
  return {
    symbol: instrument.symbol,
    name: instrument.name,
    asOf,
    score,
    reason,
    ...Object.fromEntries(fields),
  };
}

export const failureRow = ({ ticker, reason }: Unjudged): CsvRow => ({ symbol: ticker, reason });

/** A spreadsheet with a `symbol` column. Where the contrarian warned against a verdict, a last column says so. */
export function csvOf(
  titles: readonly string[],
  rows: readonly CsvRow[],
  verdicts: readonly Verdict[],
): string {
  const warned = verdicts.filter(({ contrarian }) => contrarian);
  const warnings = new Map<unknown, Cell>(warned.map((one) => [one.instrument.symbol, one.contrarian]));
  const cells = rows.map((row) => [...titles.map((title) => row[title]), warnings.get(row.symbol)]);
  return toCsv(warnings.size ? [...titles, "contrarian"] : titles, cells);
}

export function verdictsCsv(results: readonly (Verdict | Unjudged)[]): string {
  return csvOf(
    ["symbol", "name", "asOf", "score", "reason", ...VERDICT_TITLES],
    results.map((result) => ("ticker" in result ? failureRow(result) : verdictRow(result))),
    results.filter((result) => "id" in result),
  );
}
