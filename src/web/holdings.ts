import { dayOf } from "../domain/dates.js";
import { whyUnchecked } from "../domain/lacks.js";
import type { Portfolio } from "../domain/mandate.js";
import type { Trigger } from "../domain/watch/triggers.js";
import { checkPosition } from "../portfolio/check-position.js";
import { Pool, type PoolOptions } from "../portfolio/pool.js";
import { readPortfolio } from "../portfolio/read-portfolio.js";
import { distinctTickers } from "../portfolio/read-tickers.js";
import { unjudged } from "../portfolio/verdict.js";
import type { Desk } from "./desk.js";

const CHECK_KEY = "web:holdings";
const PORTFOLIO_NOTE = "web:portfolio";

/** A portfolio with what was understood of its file, for a person to check. */
interface Imported {
  portfolio: Portfolio;
  summary: string[];
  warnings: string[];
  importedOn: string;
}

export async function importedPortfolio({ store }: Desk): Promise<Imported | undefined> {
  const text = await store.notes.get(PORTFOLIO_NOTE);
  return text === undefined ? undefined : JSON.parse(text);
}

/** Reads a file in the place of any portfolio before it. One that cannot be read changes nothing. */
export async function importPortfolio(
  { council, store }: Desk,
  file: File,
  options: { exchange?: string; signal: AbortSignal },
): Promise<Portfolio> {
  const read: Omit<Imported, "portfolio"> = { summary: [], warnings: [], importedOn: dayOf(Date.now()) };
  const portfolio = await readPortfolio(file, {
    ...options,
    council,
    warn: (warning) => read.warnings.push(warning),
    onRead: (lines) => read.summary.push(...lines),
  });
  await store.notes.set(PORTFOLIO_NOTE, JSON.stringify({ ...read, portfolio }));
  await forgetCheck(store);
  return portfolio;
}

export async function forgetPortfolio({ store }: Desk): Promise<void> {
  await store.notes.remove(PORTFOLIO_NOTE);
  await forgetCheck(store);
}

/** The holdings against their exits and conditions, on one day's prices. */
export interface HoldingsCheck {
  asOf: string;
  createdAt: string;
  holdings: { symbol: string; alerts: Trigger[]; unchecked?: string }[];
}

export const tickersIn = ({ holdings = [] }: Portfolio): string[] =>
  distinctTickers(holdings.map(({ ticker }) => ticker));

/** Checks each holding with no model, for the home page to show. */
export async function checkHoldings(
  { council, store }: Desk,
  portfolio: Portfolio,
  options: PoolOptions,
): Promise<void> {
  const pool = new Pool(options);
  const checks = pool.map(tickersIn(portfolio), async (ticker, signal) => {
    const { symbol, alerts, lacks } = await checkPosition(council, ticker, { portfolio, signal });
    return { symbol, alerts, unchecked: lacks.length ? whyUnchecked(lacks) : undefined };
  });
  const holdings: HoldingsCheck["holdings"] = [];
  for await (const check of checks) {
    if (!("error" in check)) holdings.push(check);
    else if (unjudged(check).code !== "NOT_A_SHARE")
      holdings.push({ symbol: check.ticker, alerts: [], unchecked: check.error.message });
  }
  const now = new Date();
  const check: HoldingsCheck = { asOf: dayOf(now), createdAt: now.toISOString(), holdings };
  await store.cache.set(CHECK_KEY, JSON.stringify(check));
}

export async function lastCheck({ store }: Desk): Promise<HoldingsCheck | undefined> {
  const text = await store.cache.get(CHECK_KEY);
  return text ? JSON.parse(text) : undefined;
}

/** For when the portfolio is no longer the one that was checked. */
const forgetCheck = (store: Desk["store"]): Promise<void> => store.cache.set(CHECK_KEY, "");
