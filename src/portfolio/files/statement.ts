import { keyOf } from "./columns.js";
import type { FileTable, Row } from "./rows.js";

// biome-ignore format: a table
const POSITIONS = [
  "Symbol", "Description", "ISIN", "Listing Exch", "DataDiscriminator", "Asset Category", "Currency", "Quantity",
  "Cost Price", "Close Price", "Value",
];

/** Each row of Interactive Brokers' statement starts with its section's name, and whether it is a header or data. */
export const isStatementHeader = (cells: readonly string[]): boolean => cells[1] === "Header";

/** A statement's positions and cash as one plain table. Without a section of positions, it is left as it is. */
export function fromStatement(table: FileTable): FileTable {
  const records: { section: string; line: number; get(title: string): string }[] = [];
  let titles: string[] = [];
  for (const { line, cells } of table.rows) {
    if (isStatementHeader(cells)) titles = cells;
    const own = titles;
    const get = (title: string): string => cells[own.indexOf(title)] ?? "";
    if (cells[1] === "Data") records.push({ section: keyOf(cells[0] ?? ""), line, get });
  }
  const within = (name: string): typeof records => records.filter(({ section }) => section.endsWith(name));
  const fact = (name: string): string =>
    records.find(({ get }) => get("Field Name") === name)?.get("Field Value") ?? "";
  const rowOf = (line: number, get: (title: string) => string | undefined): Row => ({
    line,
    cells: POSITIONS.map((title) => get(title) ?? ""),
  });

  const instruments = new Map(within("instrumentinformation").map(({ get }) => [get("Symbol"), get]));
  const positions = within("openpositions").map(({ line, get }) => {
    const instrument = instruments.get(get("Symbol"));
    return rowOf(line, (title) => get(title) || instrument?.(title.replace("ISIN", "Security ID")));
  });
  if (!positions.length) return table;
  const balances = within("cashreport").filter(({ get }) => get("Currency Summary") === "Ending Cash");
  // The first balance is the sum of the others, and stands alone in an account of one currency.
  const cash = balances.slice(balances.length > 1 ? 1 : 0).map(({ line, get }) => {
    const currency = get("Currency").length === 3 ? get("Currency") : fact("Base Currency");
    return rowOf(line, (title) => ({ Symbol: "Cash", Currency: currency, Value: get("Total") })[title]);
  });
  return {
    above: [["As of", fact("Period")]],
    rows: [{ line: 1, cells: POSITIONS }, ...positions, ...cash],
  };
}
