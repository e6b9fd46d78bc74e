import { counted, formatMoney, formatNumber } from "../../domain/format.js";
import { groupBy } from "../../domain/group-by.js";
import { exchangeOf } from "../../domain/listing/exchanges.js";
import type { Portfolio } from "../../domain/mandate.js";
import { sum } from "../../domain/statistics.js";
import { listOf } from "../../domain/text.js";
import type { ListingLookup } from "./market.js";

const SHOWN = 12;

const money = (amount: number, currency = ""): string => formatMoney(amount, currency).trim();

const amounts = (totals: Iterable<[string, number]>): string =>
  listOf([...totals].map(([currency, amount]) => money(amount, currency)));

const firstOf = (lines: readonly string[]): string[] =>
  lines.length > SHOWN ? [...lines.slice(0, SHOWN - 2), `${lines.length - SHOWN + 2} more`] : [...lines];

/** A portfolio in a few lines: each holding with its lots added up, their worth where it is known, and the cash. */
export function portfolioSummary(
  name: string,
  days: readonly string[],
  { holdings = [], cash }: Portfolio,
  market: ListingLookup,
): string[] {
  const totals = new Map<string, number>();
  let valued = 0;
  const lines = [...groupBy(holdings, ({ ticker }) => ticker)].map(([ticker, rows]) => {
    const listing = market.listing(ticker);
    const shares = sum(rows.map((row) => row.shares));
    const cost = sum(rows.map((row) => row.shares * (row.purchasePrice ?? Number.NaN))) / shares;
    const worth = listing ? shares * listing.price : sum(rows.map((row) => row.value ?? Number.NaN));
    const currency = listing?.currency ?? rows[0].currency ?? "";
    if (!Number.isNaN(worth)) {
      valued++;
      totals.set(currency, (totals.get(currency) ?? 0) + worth);
    }
    return [
      `${formatNumber(shares, 6)} ${ticker}${listing?.name ? ` (${listing.name})` : ""}`,
      !Number.isNaN(cost) && `bought at ${money(cost, listing?.currency ?? exchangeOf(ticker)?.currency)}`,
      !Number.isNaN(worth) && `worth ${money(worth, currency)}${listing ? "" : " by the file"}`,
    ]
      .filter(Boolean)
      .join(", ");
  });
  const dated = days.length ? `, dated ${listOf(days, "or")}` : "";
  const worth = valued
    ? `${valued < lines.length ? `, ${valued} of them` : ""} worth ${amounts(totals)}`
    : "";
  const balance = cash ? `cash of ${amounts(Object.entries(cash))}` : "no cash";
  return [
    `Read ${name}${dated}: ${counted(lines.length, "holding")}${worth}; ${balance}.`,
    ...firstOf(lines).map((line) => `- ${line}`),
  ];
}

export function listSummary(name: string, symbols: readonly string[], others: number): string[] {
  const left = others ? ` Left out as cash or not shares: ${counted(others, "row")}.` : "";
  return [`Read ${name}: ${counted(symbols.length, "listing")}, ${listOf(firstOf(symbols))}.${left}`];
}
