import { validTicker } from "../../listing/symbols.js";
import type { AnalysisRecord } from "../../record/record.js";
import { exchangeRate } from "../../snapshot/prices.js";
import { sum } from "../../statistics.js";

/** The account as a record's mandate and snapshot give it, in the account's currency. */
export interface AuditedFunds {
  /** Absent when the mandate has neither a capital nor anything to add up. */
  capital?: number;
  /** The most that could be spent, for a given capital. */
  cash(capital: number): number;
  fxRate: number | null;
  heldShares: number;
  /** The value already held in this company, its sector and its country. */
  held: Record<"position" | "sector" | "country", number>;
}

/** Worked out apart from `valueAccount`, whose rules change between releases: none counts less as held, or more as cash. */
export function auditedFundsOf({ snapshot, mandate }: AnalysisRecord): AuditedFunds {
  const { symbol, prices, profile, rates } = snapshot;
  const { portfolio, currency, otherHoldings: others } = mandate;
  const rateOf = (from: string): number => exchangeRate(rates, from, currency) ?? 0;
  const own = { ...profile, symbol, currency: prices.currency, closes: prices.bars };
  const listings = new Map([...snapshot.holdings, own].map((listing) => [listing.symbol, listing]));
  const lots = (portfolio?.holdings ?? []).flatMap(({ ticker, shares }) => {
    const listing = listings.get(validTicker(ticker) ?? "");
    if (!listing) return [];
    return {
      ...listing,
      shares,
      value: shares * (listing.closes.at(-1)?.close ?? 0) * rateOf(listing.currency),
    };
  });
  const sharing = (field: "symbol" | "sector" | "country") =>
    lots.filter((lot) => own[field] && lot[field] === own[field]);
  const worth = (chosen: typeof lots): number => sum(chosen.map(({ value }) => value));
  const stated = sum(
    (portfolio?.holdings ?? []).map(({ ticker, value = 0, currency: code = currency }) => {
      const held = validTicker(ticker) ?? ticker;
      const isCounted = !listings.has(held) && !snapshot.holdingLacks?.some((lack) => lack.symbol === held);
      return isCounted ? value * rateOf(code) : 0;
    }),
  );
  const invested = worth(lots) + stated + (others?.value ?? 0);
  const balance =
    portfolio?.cash && sum(Object.entries(portfolio.cash).map(([held, amount]) => amount * rateOf(held)));
  const listed = balance !== undefined || portfolio?.holdings.length || others?.value;
  return {
    capital: mandate.capital ?? (listed ? Math.max(0, invested + (balance ?? 0)) : undefined),
    cash: (capital) =>
      Math.max(0, Math.min(balance ?? capital, capital - invested) - (mandate.committedCash ?? 0)),
    fxRate: rateOf(prices.currency) || null,
    heldShares: sum(sharing("symbol").map(({ shares }) => shares)),
    held: {
      position: worth(sharing("symbol")),
      sector: worth(sharing("sector")) + (others?.sector.known ?? 0),
      country: worth(sharing("country")) + (others?.country.known ?? 0),
    },
  };
}
