import PQueue from "p-queue";
import { CHASE_SESSIONS, type Quote } from "../domain/account/brakes.js";
import { costRates } from "../domain/account/costs.js";
import type { Tradable, TradedBar } from "../domain/account/step.js";
import { STALE_DAYS } from "../domain/bars/history.js";
import type { DataOptions, MarketData } from "../domain/contracts/market-data.js";
import { addDays } from "../domain/dates.js";
import { CouncilError, hasCode } from "../domain/errors.js";
import { boardLotOf } from "../domain/listing/exchanges.js";
import { type Policy, policySchema } from "../domain/policy/policy.js";
import { sessionsOf, sessionsUpTo } from "../domain/simulation/market.js";
import type { Close } from "../domain/snapshot/prices.js";
import { pause } from "./pause.js";

const AT_ONCE = 8;

/** One symbol's sessions. */
interface PriceSeries {
  symbol: string;
  currency: string;
  kind: string;
  sessions: TradedBar[];
  /** The days after the first on which the price stepped with no trading to bear it out. */
  steps: string[];
}

/** What to read. */
interface MarketRequest extends Omit<DataOptions, "asOf"> {
  symbols: readonly string[];
  /** The account's. */
  currency: string;
  /** For the costs of a trade. */
  policy?: Policy;
  from: string;
  /** The days as of which each history is read, in order. */
  dates: readonly string[];
  /** For a symbol that was read before: the session with which that ended. */
  seen?: Readonly<Record<string, Close>>;
}

/** Everything that the accounts trade against. */
export interface Market {
  /** Every day on which something traded, from a fortnight before the first. */
  days: string[];
  listings: Map<string, Tradable>;
  /** Of the listings, and then of the exchange rates. */
  series: Map<string, PriceSeries>;
  /** The symbols that cannot be traded on any date, and why. */
  missing: Map<string, CouncilError>;
  quoteOn(symbol: string, day: string): Quote | undefined;
}

/** Whether an error says only that one listing has no data. */
export function isLackOfData(error: unknown): error is CouncilError {
  return hasCode(error, "NO_PRICES", "UNKNOWN_SYMBOL", "NOT_A_SHARE", "SOURCE_UNAVAILABLE");
}

/**
 * A history is fetched once, but read as of each date in turn. Repairs and split adjustments look at later
 * bars, and must not reach back into fills that an earlier decision has already seen.
 */
async function readSeries(
  data: MarketData,
  symbol: string,
  { from, dates, seen, signal, fresh }: MarketRequest,
): Promise<PriceSeries | CouncilError> {
  const since = addDays(from, -STALE_DAYS);
  const series: PriceSeries = { symbol, currency: "", kind: "", sessions: [], steps: [] };
  let problem = new CouncilError("NO_PRICES", `${symbol} has no prices from ${from} to ${dates.at(-1)}.`);
  for (const asOf of dates) {
    await pause(signal);
    try {
      const history = await data.prices(symbol, { asOf, signal, fresh: fresh && asOf === dates[0] });
      const last = series.sessions.at(-1) ?? seen?.[symbol];
      if (last && !series.sessions.length)
        series.sessions = sessionsOf(history, since).filter(({ date }) => date <= last.date);
      series.sessions.push(...sessionsOf(history, since, last));
      series.steps = (history.doubts ?? []).flatMap(({ kind, date }) =>
        kind === "step" && date > from ? date : [],
      );
      [series.currency, series.kind] = [history.currency, history.kind];
    } catch (error) {
      if (!isLackOfData(error)) throw error;
      if (error.code !== "NO_PRICES") return error;
      problem = error;
    }
  }
  return series.sessions.length ? series : problem;
}

/** Reads the listings and their exchange rates. */
export async function readMarket(data: MarketData, reading: MarketRequest): Promise<Market> {
  const { currency, policy = policySchema.parse({}) } = reading;
  const missing = new Map<string, CouncilError>();
  async function read(symbols: readonly string[]): Promise<PriceSeries[]> {
    const distinct = [...new Set(symbols)];
    const queue = new PQueue({ concurrency: AT_ONCE });
    const results = await queue.addAll(distinct.map((symbol) => () => readSeries(data, symbol, reading)));
    return results.flatMap((result, at) => {
      if ("sessions" in result) return result;
      missing.set(distinct[at] as string, result);
      return [];
    });
  }

  const priced = await read(reading.symbols);
  const foreign = priced.map((series) => series.currency).filter((code) => code !== currency);
  const codes = foreign.length ? [...foreign, currency].filter((code) => code !== "USD") : [];
  const pairs = await read(codes.map((code) => `${code}USD=X`));
  const converters = new Map(priced.map((one) => [one.currency, converter(pairs, one.currency, currency)]));
  const listingOf = ({ symbol, sessions, kind, ...one }: PriceSeries): Tradable => ({
    symbol,
    fund: kind !== "share",
    boardLot: kind === "cryptocurrency" ? 0 : (boardLotOf(symbol) ?? 1),
    costs: kind === "index" ? { buy: 0, sell: 0 } : costRates(symbol, policy),
    bars: new Map(sessions.map((session) => [session.date, session])),
    rateOn: converters.get(one.currency) as Tradable["rateOn"],
  });
  const listings = new Map(priced.map((one) => [one.symbol, listingOf(one)]));
  const series = new Map([...priced, ...pairs].map((one) => [one.symbol, one]));
  return {
    days: [...new Set(priced.flatMap(({ sessions }) => sessions.map(({ date }) => date)))].sort(),
    listings,
    series,
    missing,
    quoteOn(symbol, day) {
      const listing = listings.get(symbol);
      const sessions = sessionsUpTo(series.get(symbol)?.sessions ?? [], day, CHASE_SESSIONS + 1);
      const last = sessions.at(-1);
      const rate = last && listing?.rateOn(day);
      if (!listing || !last || !rate) return undefined;
      const { boardLot, costs, fund } = listing;
      return { boardLot, costs, fund, sessions, close: last.close, rate };
    },
  };
}

function converter(pairs: readonly PriceSeries[], from: string, to: string): Tradable["rateOn"] {
  if (from === to) return () => 1;
  const inDollars = (code: string): Tradable["rateOn"] => {
    const sessions = pairs.find(({ symbol }) => symbol === `${code}USD=X`)?.sessions ?? [];
    return (day) => (code === "USD" ? 1 : sessionsUpTo(sessions, day, 1)[0]?.close);
  };
  const [sold, bought] = [inDollars(from), inDollars(to)];
  const known = new Map<string, number | undefined>();
  return (day) => {
    if (!known.has(day)) known.set(day, (sold(day) ?? 0) / (bought(day) ?? Number.NaN) || undefined);
    return known.get(day);
  };
}
