import { INSIDERS } from "../catalogue/extras.js";
import { addDays } from "../dates.js";
import { FactSheet, type Facts, type Findings, numberOf } from "../facts.js";
import { formatMoney, formatNumber } from "../format.js";
import { sourcesOf } from "../press/headlines.js";
import type { InsiderTrade } from "../snapshot/company.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { sum } from "../statistics.js";
import { plainText } from "../text.js";

const DAYS = 180;
const TRADES_SHOWN = 3;

const people = (trades: readonly InsiderTrade[]): number => new Set(trades.map((trade) => trade.name)).size;
const shares = (trades: readonly InsiderTrade[]): number => sum(trades.map((trade) => trade.shares));
/** One trade without a price would make the sum an understatement. */
const worth = (trades: readonly InsiderTrade[]): number | undefined =>
  trades.every((trade) => trade.value) ? sum(trades.map((trade) => trade.value ?? 0)) : undefined;

function describe({ name, side, shares, value }: InsiderTrade, currency: string): string {
  const price = value ? ` for ${formatMoney(value, currency)}` : "";
  return `${plainText(name, 60)} ${side === "buy" ? "bought" : "sold"} ${formatNumber(shares, 0)} shares${price}`;
}

/** Insiders' open-market purchases and sales of the last 180 days, as far as they had been filed. */
export function insiderFacts({ insiderTrades, asOf, prices }: Snapshot, known: Facts): Findings {
  const since = addDays(asOf, -DAYS);
  const trades = (insiderTrades ?? []).filter(({ date, filedOn = date }) => date > since && filedOn <= asOf);
  const sheet = new FactSheet(INSIDERS, { asOf, source: sourcesOf(trades), currency: prices.currency });
  if (trades.length === 0) {
    const reason = insiderTrades
      ? `No open-market trade by an insider was found in the last ${DAYS} days.`
      : "No source gave insiders' trades for this listing.";
    sheet.gap("insiders", reason);
    return sheet;
  }
  const buys = trades.filter((trade) => trade.side === "buy");
  const sales = trades.filter((trade) => trade.side === "sell");
  const outstanding = numberOf(known, "fundamentals.shares");
  sheet.add("insiders.buyers", people(buys));
  sheet.add("insiders.sellers", people(sales));
  sheet.add("insiders.bought", worth(buys));
  sheet.add("insiders.sold", worth(sales));
  sheet.add("insiders.netShare", outstanding ? (shares(buys) - shares(sales)) / outstanding : undefined);
  const largest = trades.sort((a, b) => b.shares - a.shares).slice(0, TRADES_SHOWN);
  sheet.addEach("insiders.tradeN", largest, (trade) => describe(trade, prices.currency));
  return sheet;
}
