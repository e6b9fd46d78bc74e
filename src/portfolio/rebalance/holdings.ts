import { GROUPS, isUnplaced } from "../../domain/account/exposure.js";
import {
  type Funds,
  fundsOf,
  type Holdings,
  symbolOf,
  valueHoldings,
  withoutValue,
} from "../../domain/account/valuation.js";
import type { DataOptions, MarketData } from "../../domain/contracts/market-data.js";
import { validTicker } from "../../domain/listing/symbols.js";
import { currenciesIn, type Mandate } from "../../domain/mandate.js";
import { exchangeRate } from "../../domain/snapshot/prices.js";
import { sum } from "../../domain/statistics.js";
import { listOf } from "../../domain/text.js";

export interface PricedPortfolio extends Holdings, Pick<Funds, "capital" | "balance"> {
  unpriced: { ticker: string; reason: string }[];
  /** Balances that have no known rate, by currency. */
  unconverted: Record<string, number>;
  gaps: string[];
}

/** The portfolio at the last closes and the day's rates. Whatever has no price or rate is named. */
export async function pricePortfolio(
  data: MarketData,
  mandate: Mandate,
  options: DataOptions,
): Promise<PricedPortfolio> {
  const { portfolio: { holdings = [], cash = {} } = {}, currency } = mandate;
  const tickers = holdings.map(({ ticker }) => validTicker(ticker) ?? ticker);
  const found = await data.holdings(tickers, [currency, ...currenciesIn(mandate.portfolio)], options);
  const { priced, rates } = found;
  const balances = Object.keys(cash).filter((code) => cash[code]);
  const hasRate = (code: string): boolean => Boolean(exchangeRate(rates, code, currency));
  const valued = valueHoldings(mandate, found);
  const stated = new Set(valued.positions.flatMap(({ symbol, closes }) => (closes.length ? [] : symbol)));
  const funds = fundsOf(mandate, rates, sum(valued.positions.map(({ value }) => value)), valued.unvalued);
  const foreign = balances.filter((code) => code !== currency && hasRate(code));
  const unplaced = valued.positions.filter((position) => GROUPS.some((group) => isUnplaced(position, group)));
  const gaps = [
    funds.unvalued.length && `Nothing is bought. ${withoutValue(funds.unvalued)}`,
    ...(mandate.portfolio?.cash ? funds.notes : []),
    !mandate.portfolio?.cash &&
      (funds.balance
        ? "The portfolio lists no cash, so its cash is taken to be the capital less the holdings."
        : "The portfolio lists no cash, so only sales fund purchases."),
    ...found.notes,
    stated.size &&
      `No source prices ${listOf([...stated])}, so the value that the portfolio states is counted.`,
    foreign.length &&
      `Cash in ${listOf(foreign)} is counted as ${currency} at the day's rate, with no cost for changing it.`,
    unplaced.length &&
      `The sector or country of ${listOf(unplaced.map(({ symbol }) => symbol))} is not known, so that value counts against every such cap.`,
  ];
  return {
    ...valued,
    capital: funds.capital,
    balance: funds.balance,
    unpriced: [
      ...found.unpriced
        .map(({ ticker, reason }) => ({ ticker: symbolOf(ticker), reason }))
        .filter(({ ticker }) => !stated.has(ticker)),
      ...priced
        .filter((one) => !hasRate(one.currency))
        .map((one) => ({
          ticker: one.symbol,
          reason: `No rate from ${one.currency} to ${currency} is known.`,
        })),
    ],
    unconverted: Object.fromEntries(Object.entries(cash).filter(([code]) => !hasRate(code))),
    gaps: gaps.filter((gap) => typeof gap === "string"),
  };
}
