import { exact } from "../../domain/account/ticks.js";
import { majorUnit } from "../../domain/listing/money.js";
import { sum } from "../../domain/statistics.js";
import { amountReader, readsAsAmount } from "./amounts.js";
import { type Header, headerOf, isRemark, isTotal } from "./columns.js";
import { datedBy, daysIn } from "./days.js";
import { cashBalanceOf, type Dialect, entryOf, isCashEntry } from "./entries.js";
import { type Positions, type WrittenLot, withoutParts, withoutSums, writtenLotOf } from "./lots.js";
import { type FileTable, type Row, tableIn } from "./rows.js";
import { refuseSales } from "./sales.js";
import { fromStatement, isStatementHeader } from "./statement.js";
import { at, badFile, quoted, type Warn } from "./text.js";

const TRANSACTIONS =
  "It lists transactions, not positions. Export your positions (holdings) from the broker instead.";
const NO_HEADER = 'No row names a ticker and a quantity column. Start the file with "ticker,shares".';
const EVENT = /^(sell|sold|short|cover|dividend|deposit|withdrawal)$/i;
const YAHOO_CASH = "$$CASH_TX";
const HEADING =
  /^(stocks|equities|bonds|options|(mutual )?funds|etfs?( .*)?|core account|other|chess|[a-z]?\d{7,})$/i;
const US_BROKER = /^(cash & cash investments|pending activity|[a-z]+\*\*)$/i;
const OTHER_DOLLARS = /\.(TO|V|NE|CN|AX|NZ|SI|HK|TWO?|MX)$|^(CAD|AUD|NZD|SGD|HKD|TSX|ASX)$/i;
const CASH_ABOVE = /^(total cash|cash( balance)?):?$/i;

/** The header that a row is, of positions or of transactions. */
function headerIn(cells: string[]): Header | undefined {
  if (cells.some((cell) => /^[\d.,]+$/.test(cell))) return undefined;
  const header = headerOf(cells);
  const { ticker, isin, description, shares, price } = header.columns;
  const isNamed = (ticker ?? isin) !== undefined || (description !== undefined && price !== undefined);
  return header.isTransactions || (isNamed && shares !== undefined) ? header : undefined;
}

function dialectOf({ above, rows }: FileTable, { layout }: Header): Dialect {
  const cells = rows.flatMap((row) => row.cells);
  const currency = layout?.currency ?? (cells.some((cell) => US_BROKER.test(cell)) ? "USD" : undefined);
  const dollar = cells.some((cell) => OTHER_DOLLARS.test(cell)) ? undefined : "USD";
  const remarks = rows.map((row) => row.cells).filter((row) => row.filter(Boolean).length <= 2);
  return {
    amount: amountReader(cells),
    dollar: currency?.endsWith("D") ? currency : dollar,
    currency,
    days: datedBy([...above, ...remarks]),
  };
}

/** An unquoted 1,234 becomes two cells, and moves the rest of its row to the right. */
function spills({ cells }: Row, header: Header, usualWidth: number): boolean {
  if (cells.slice(header.cells.findLastIndex(Boolean) + 1).some(Boolean)) return true;
  return (
    cells.length > usualWidth &&
    cells.some((cell, at) => readsAsAmount(cell) && /^\d/.test(cells[at + 1] ?? ""))
  );
}

/** The balance that a line above the table gives, as in "Total cash:, 3,210.55". */
function cashAbove({ above }: FileTable, dialect: Dialect): Positions["cash"] {
  const [, cell = ""] = above.find(([label = ""]) => CASH_ABOVE.test(label)) ?? [];
  const amount = readsAsAmount(cell) ? dialect.amount(cell, "cash") : undefined;
  const code = amount?.currency === "$" ? dialect.dollar : (amount?.currency ?? dialect.currency);
  if (!amount || code?.length !== 3) return undefined;
  const { currency, divisor } = majorUnit(code);
  return { [currency]: amount.value / divisor };
}

/** The lots and cash of a table of positions, or of several. A section of transactions is passed over. */
export async function parsePositions(text: string, warn: Warn): Promise<Positions> {
  const found = await tableIn(text, (cells) => isStatementHeader(cells) || headerIn(cells) !== undefined);
  const table = found && isStatementHeader(found.rows[0].cells) ? fromStatement(found) : found;
  const headers = table?.rows.map(({ cells }) => headerIn(cells)) ?? [];
  const first = headers.find((header) => header && !header.isTransactions);
  if (!table || !first) throw badFile(headers.some(Boolean) ? TRANSACTIONS : NO_HEADER);
  const dialect = dialectOf(table, first);
  const usualWidth = commonestWidth(table.rows);
  const lots: WrittenLot[] = [];
  const balances: Record<string, number> = {};
  const totals: Record<string, number> = {};

  function take(row: Row, header: Header, titlesNext: boolean): void {
    const place = `Line ${row.line}`;
    const note = (message: string): void => warn(`${place}: ${message}`);
    const [first = "", second] = row.cells.filter(Boolean);
    const entry = entryOf(header, row.cells);
    const label = entry.ticker || entry.description;
    if (isTotal(entry.ticker || first)) return;
    const isSum = row.cells.some(isTotal);
    const titlesAccount = titlesNext && /\s/.test(first) && !isCashEntry(entry);
    if (!entry.shares && !entry.value && (HEADING.test(first) || titlesAccount)) return;
    // A lot under its summary has a date where that has a ticker, or nothing there.
    if (lots.length && !entry.isin && daysIn(label || entry.traded).length && /^$|^\d+[-/]/.test(label))
      return;
    if (first.startsWith("#") || (!second && isRemark(first))) {
      if (!datedBy([[first]]).length) note(`${quoted(first)} is not a holding, so it is left out.`);
    } else if (entry.ticker === YAHOO_CASH) {
      note(
        "Yahoo's deposits and withdrawals name no currency, so this one is left out. Give --capital to count cash.",
      );
    } else if (EVENT.test(entry.kind) && !(header.layout?.trades && /^s[eo]l/i.test(entry.kind))) {
      throw badFile(TRANSACTIONS);
    } else if (spills(row, header, Math.max(header.cells.length, usualWidth))) {
      throw badFile(
        "The row has more cells than the header. Put a number that has a comma in quotation marks.",
      );
    } else if (isCashEntry(entry)) {
      const balance = cashBalanceOf(entry, dialect);
      const into = isSum ? totals : balances;
      if (balance) into[balance.currency] = exact((into[balance.currency] ?? 0) + balance.value);
      else note("The cash row has no amount, so no cash is counted from it.");
    } else {
      const more = header.alsoHeld.map(
        (column) => dialect.amount(row.cells[column] ?? "", "quantity")?.value ?? 0,
      );
      const lot = writtenLotOf(entry, place, header, dialect, sum(more));
      if (lot) lots.push({ ...lot, isSum });
      else note(`No shares of ${quoted(label)} are held, so it is left out.`);
    }
  }

  const starts = [...headers.entries()].flatMap(([start, header]) => (header ? { start, header } : []));
  const sections = starts.map(({ start, header }, index) => ({
    header,
    line: table.rows[start]?.line,
    rows: table.rows.slice(start + 1, starts[index + 1]?.start),
  }));
  for (const { header, rows } of sections) if (!header.isTransactions) refuseSales(header, rows);
  for (const section of sections) {
    const { header, line, rows } = section;
    const beforeTitles = section === sections.at(-1) ? undefined : rows.at(-1);
    if (header.isTransactions)
      warn(`Line ${line}: The transactions in this section are left out, since the positions count them.`);
    else for (const row of rows) at(`Line ${row.line}`, () => take(row, header, row === beforeTitles));
  }
  const cash = { ...totals, ...balances };
  return {
    lots: withoutSums(withoutParts(lots)),
    cash: Object.keys(cash).length ? cash : cashAbove(table, dialect),
    days: dialect.days,
  };
}

/** Of equally common widths, the narrowest. */
function commonestWidth(rows: readonly Row[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0]?.[0] ?? 0;
}
