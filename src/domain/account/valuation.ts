import type { PricedHoldings } from "../contracts/market-data.js";
import type { AccountSummary } from "../dossier.js";
import type { Gap } from "../facts.js";
import { formatMoney } from "../format.js";
import { groupBy } from "../group-by.js";
import type { Lack } from "../lacks.js";
import { validTicker } from "../listing/symbols.js";
import { DEFAULT_CAPITAL, type Mandate, type OtherHoldings } from "../mandate.js";
import { exchangeRate, type Rates } from "../snapshot/prices.js";
import type { HeldListing, Snapshot } from "../snapshot/snapshot.js";
import { sum } from "../statistics.js";
import { plainText, someOf } from "../text.js";
import { correlationWith } from "./correlation.js";
import { type CapGroup, exposureOf, isUnplaced } from "./exposure.js";
import { exact } from "./ticks.js";

type Rows = NonNullable<Mandate["portfolio"]>["holdings"];

/** A holding with its value in the account's currency, and the portfolio's rows for it. */
export interface ValuedHolding extends HeldListing {
  shares: number;
  value: number;
  rows: Rows;
}

export interface Holdings {
  positions: ValuedHolding[];
  /** Those with no price or rate, each with what it lacks. */
  unvalued: string[];
  lacks: Lack[];
}

export interface Funds {
  capital: number;
  /** The cash that is listed, or else implied. Negative for a debt. */
  balance: number;
  /** The part of it that may be spent. */
  cash: number;
  /** Holdings and balances. */
  unvalued: string[];
  /** Why the cash is less than the terms suggest. */
  notes: string[];
}

export interface ValuedAccount {
  account: AccountSummary;
  /** This listing's rows in the portfolio, and their value, which is 0 without a rate. */
  own: Pick<ValuedHolding, "rows" | "value">;
  others: OtherHoldings;
  gaps: Gap[];
}

/**
 * Each holding at its last close and the day's rate. One that no source prices has the value that its rows state,
 * and like a fund no sector or country; but not in an outage, which must not take a share out of its sector.
 */
export function valueHoldings(
  { portfolio, currency }: Mandate,
  { priced, rates, lacks }: Omit<PricedHoldings, "unpriced" | "notes">,
): Holdings {
  const bySymbol = new Map(priced.map((listing) => [listing.symbol, listing]));
  const failed = new Set(lacks.map(({ symbol }) => symbol));
  const rateOf = (from = currency): number => exchangeRate(rates, from, currency) ?? Number.NaN;
  const holdings: Holdings = {
    positions: [],
    unvalued: [],
    lacks: lacks.map(({ symbol: _, ...lack }) => lack),
  };
  // Rows that spell one listing differently (700.HK, 0700.HK) are one holding.
  for (const [symbol, rows] of groupBy(portfolio?.holdings ?? [], ({ ticker }) => symbolOf(ticker))) {
    const listing = bySymbol.get(symbol);
    const close = listing?.closes.at(-1)?.close;
    const shares = sharesIn(rows);
    if (listing && close) {
      const value = shares * close * rateOf(listing.currency);
      if (value) holdings.positions.push({ ...listing, rows, shares, value });
      else holdings.unvalued.push(`${symbol} (no rate for ${listing.currency})`);
      continue;
    }
    const value = sum(rows.map((row) => (row.value ?? Number.NaN) * rateOf(row.currency)));
    if (failed.has(symbol) || Number.isNaN(value)) holdings.unvalued.push(`${symbol} (no price)`);
    else holdings.positions.push({ symbol, currency, fund: true, closes: [], rows, shares, value });
  }
  return holdings;
}

/** Gives, for any listing, what the rest of these holdings mean for it. */
export function otherHoldingsIn({
  positions,
  unvalued,
  lacks,
}: Holdings): (snapshot: Snapshot) => OtherHoldings {
  const correlationOf = correlationWith(positions);
  return ({ symbol, profile, prices }) => {
    const others = positions.filter((position) => position.symbol !== symbol);
    const exposure = (group: CapGroup): OtherHoldings[CapGroup] => {
      const [first, ...rest] = others.filter((position) => isUnplaced(position, group));
      return {
        ...exposureOf({ symbol, [group]: profile?.[group] }, group, others),
        ...(first && { unplaced: { first: first.symbol, count: rest.length + 1 } }),
      };
    };
    const correlation = correlationOf(symbol, prices.bars);
    return {
      value: sum(others.map(({ value }) => value)),
      sector: exposure("sector"),
      country: exposure("country"),
      ...(correlation !== undefined && { correlation }),
      unvalued,
      lacks,
    };
  };
}

/** The account as one listing's analysis sees it. What has no price or rate is named in `account.unvalued`. */
export function valueAccount(snapshot: Snapshot, mandate: Mandate): ValuedAccount {
  const { symbol, prices, rates } = snapshot;
  const { currency, portfolio, otherHoldings } = mandate;
  const listing = { symbol, currency: prices.currency, closes: prices.bars };
  const holdings = valueHoldings(mandate, {
    priced: [...snapshot.holdings, listing],
    rates,
    lacks: snapshot.holdingLacks ?? [],
  });
  const others = otherHoldings ?? otherHoldingsIn(holdings)(snapshot);
  const own = {
    rows: portfolioRowsOf(portfolio, symbol),
    value: holdings.positions.find((position) => position.symbol === symbol)?.value ?? 0,
  };
  const lacking = [...new Set([...holdings.unvalued, ...others.unvalued])];
  const { capital, cash, unvalued, notes } = fundsOf(mandate, rates, own.value + others.value, lacking);
  const account = {
    capital: exact(capital),
    currency,
    fxRate: exchangeRate(rates, prices.currency, currency) ?? null,
    cash: exact(Math.max(0, cash - (mandate.committedCash ?? 0))),
    heldShares: sharesIn(own.rows),
    ...(unvalued.length > 0 && { unvalued }),
    ...(others.lacks.length > 0 && { lacks: others.lacks }),
  };
  const reasons = unvalued.length ? [withoutValue(unvalued), ...notes] : notes;
  return {
    account,
    own,
    others,
    gaps: reasons.map((reason) => ({ topic: "portfolio", reason, serious: false })),
  };
}

/** Why an account with these holdings or balances allows no purchase. */
export function withoutValue(unvalued: readonly string[]): string {
  return `The capital and the caps cannot be worked out without a value for ${someOf(unvalued)}.`;
}

const sharesIn = (rows: Rows): number => exact(sum(rows.map(({ shares }) => shares)));

export const portfolioRowsOf = (portfolio: Mandate["portfolio"], symbol: string): Rows =>
  portfolio?.holdings.filter(({ ticker }) => symbolOf(ticker) === symbol) ?? [];

export function symbolOf(ticker: string): string {
  // What is no ticker has no price, and is named among the holdings that could not be valued.
  return validTicker(ticker) ?? plainText(ticker, 30);
}

/** Capital, and the cash before commitments. Where the terms conflict, the smaller amount of cash holds. */
export function fundsOf(
  { capital: stated, portfolio, currency }: Mandate,
  rates: Rates,
  invested: number,
  unvaluedHoldings: readonly string[],
): Funds {
  const money = (amount: number): string => formatMoney(amount, currency);
  const unvalued = [...unvaluedHoldings];
  if (!portfolio?.cash) {
    const capital = stated ?? (invested || unvalued.length ? invested : DEFAULT_CAPITAL);
    const why = unvalued.length
      ? "some holdings have no known value"
      : capital <= invested && `the holdings of ${money(invested)} take up the capital of ${money(capital)}`;
    const cash = why ? 0 : capital - invested;
    const notes = why
      ? [`No cash is counted: the portfolio lists none, and ${why}. List its cash to allow a purchase.`]
      : [];
    return { capital, balance: cash, cash, unvalued, notes };
  }

  let balance = 0;
  let unknownDebt = false;
  for (const [held, amount] of Object.entries(portfolio.cash).sort()) {
    const rate = exchangeRate(rates, held, currency);
    balance += rate ? amount * rate : 0;
    unknownDebt ||= !rate && amount < 0;
    if (amount && !rate) unvalued.push(`cash in ${held} (no rate)`);
  }
  const capital = stated ?? Math.max(0, invested + balance);
  const cash = unknownDebt ? 0 : Math.min(balance, stated === undefined ? balance : stated - invested);
  const notes: string[] = [];
  if (balance < 0) {
    notes.push(`Cash is ${money(balance)}. A debt reduces the account's value and leaves nothing to spend.`);
  } else if (!unknownDebt && balance - cash > capital * 0.001) {
    notes.push(
      `Holdings and cash come to ${money(invested + balance)}, more than the stated capital of ${money(capital)}, so ${money(Math.max(0, cash))} of the cash is counted.`,
    );
  }
  return { capital, balance, cash, unvalued, notes };
}
