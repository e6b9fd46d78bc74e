import { z } from "zod";
import type { Listing, Match } from "../../domain/contracts/market-data.js";
import type { Http, Query } from "../../domain/contracts/source.js";
import { DAY_MS, daysBetween, HOUR_MS } from "../../domain/dates.js";
import { CouncilError } from "../../domain/errors.js";
import { lenient } from "../../domain/lenient.js";
import { majorUnit } from "../../domain/listing/money.js";
import type { OptionChain } from "../../domain/snapshot/company.js";
import type { Headline } from "../../domain/snapshot/press.js";
import { listOf, plainText } from "../../domain/text.js";
import { dayField, numberField, parseShape, rowsOf, sectionOf, textField, unreadable } from "../fields.js";
import { getInSession, getJson, instrumentKindOf, QUERY_2, remembered, source, today } from "./client.js";

const FRESH_MS = HOUR_MS / 4;
/** Options nearest to a month out say most about the volatility that the market expects. */
const EXPIRY_DAYS = 30;
export const SCREENER_PAGE = 250;
const LOCALE = { lang: "en-US", region: "US" };
/** As Yahoo's own pages search. */
const SEARCH = {
  ...LOCALE,
  enableFuzzyQuery: "false",
  quotesQueryId: "tss_match_phrase_query",
  newsQueryId: "news_cie_vespa",
  enableEnhancedTrivialQuery: "true",
};

/** Yahoo's preset screeners of shares. */
const SCREENERS = [
  "aggressive_small_caps",
  "day_gainers",
  "day_losers",
  "growth_technology_stocks",
  "most_actives",
  "most_shorted_stocks",
  "small_cap_gainers",
  "undervalued_growth_stocks",
  "undervalued_large_caps",
];

const text = textField();
const quotes = rowsOf({
  symbol: z.string(),
  longName: text,
  shortName: text,
  currency: text,
  marketCap: numberField,
  regularMarketPrice: numberField,
  regularMarketVolume: numberField,
  averageDailyVolume3Month: numberField,
});
const quotesSchema = z.object({ quoteResponse: z.object({ result: quotes }) });
const screenerSchema = z.object({ finance: z.object({ result: rowsOf({ quotes }) }) });
const newsSchema = z.object({
  news: rowsOf({
    title: z.string(),
    publisher: text,
    providerPublishTime: dayField.nonoptional(),
    relatedTickers: lenient(z.array(z.string())),
  }),
});
const matchesSchema = z.object({
  quotes: rowsOf({
    symbol: z.string(),
    longname: text,
    shortname: text,
    exchDisp: text,
    exchange: text,
    quoteType: text,
  }),
});
const contracts = rowsOf({
  strike: z.number(),
  impliedVolatility: numberField,
  volume: numberField,
  openInterest: numberField,
}).catch([]);
const chainSchema = sectionOf({
  quote: sectionOf({ currency: text }),
  expirationDates: z.array(dayField).catch([]),
  options: rowsOf({ expirationDate: dayField, calls: contracts, puts: contracts }).catch([]),
});
const optionsSchema = z.object({ optionChain: z.object({ result: z.array(chainSchema) }) });

const find = (http: Http, q: string, quotesCount: string, newsCount: string): Promise<unknown> =>
  getJson(http, `${QUERY_2}/v1/finance/search`, { ...SEARCH, q, quotesCount, newsCount });

export const fetchHeadlines = ({ symbol, http }: Query): Promise<Headline[] | undefined> =>
  remembered(http, `headlines ${symbol}`, FRESH_MS, async (shared) => {
    const reply = await find(shared, symbol, "0", "20");
    if (reply === undefined) return undefined;
    const { news } = parseShape(newsSchema, reply);
    return news.map(({ providerPublishTime: date, relatedTickers: symbols, ...story }) => ({
      source,
      date,
      symbols,
      ...story,
    }));
  });

export const fetchMatches = (words: string, http: Http): Promise<Match[]> =>
  remembered(http, `search ${words}`, DAY_MS, async (shared) => {
    const reply = await find(shared, words, "10", "0");
    if (reply === undefined) return [];
    return parseShape(matchesSchema, reply).quotes.map((quote) => ({
      symbol: quote.symbol,
      name: quote.longname ?? quote.shortname ?? quote.symbol,
      exchange: quote.exchDisp ?? quote.exchange ?? "unknown",
      kind: instrumentKindOf(quote.quoteType ?? "unknown"),
    }));
  });

/** Many symbols' quotes in one request. */
export async function fetchListings(symbols: readonly string[], http: Http): Promise<Listing[]> {
  const reply = await getInSession(http, `${QUERY_2}/v7/finance/quote`, { symbols: symbols.join(",") });
  return parseShape(quotesSchema, reply).quoteResponse.result.flatMap((quote) => {
    const { symbol, longName, shortName, regularMarketPrice: price, regularMarketVolume: volume } = quote;
    const { currency, divisor } = majorUnit(quote.currency ?? "");
    return price && currency
      ? { symbol, name: longName ?? shortName, price: price / divisor, currency, volume }
      : [];
  });
}

/** One page of a preset or a custom screener. */
export function screenedIn(reply: unknown): z.output<typeof quotes> {
  const [page] = parseShape(screenerSchema, reply).finance.result;
  if (!page) throw unreadable();
  return page.quotes;
}

export async function fetchScreener(id: string, count: number, http: Http): Promise<string[]> {
  if (!SCREENERS.includes(id)) {
    const choices = listOf(SCREENERS, "or");
    throw new CouncilError("BAD_OPTION", `Yahoo has no screener "${plainText(id, 40)}". Choose ${choices}.`);
  }
  return remembered(http, `screener ${id} ${count}`, FRESH_MS, async (shared) => {
    const symbols: string[] = [];
    while (symbols.length < count) {
      const size = Math.min(SCREENER_PAGE, count - symbols.length);
      const page = { ...LOCALE, scrIds: id, count: `${size}`, start: `${symbols.length}` };
      const found = screenedIn(
        await getInSession(shared, `${QUERY_2}/v1/finance/screener/predefined/saved`, page),
      );
      symbols.push(...found.map(({ symbol }) => symbol));
      if (found.length < size) break;
    }
    return symbols;
  });
}

/** The chain of one expiry, the next by default, and all the expiries that are listed. */
async function chainOf(http: Http, symbol: string, day?: string) {
  const query = { formatted: "false", ...LOCALE, ...(day && { date: `${Date.parse(day) / 1000}` }) };
  const reply = await getInSession(http, `${QUERY_2}/v7/finance/options/${symbol}`, query);
  const [found] = reply === undefined ? [] : parseShape(optionsSchema, reply).optionChain.result;
  const { expirationDate: expiry, calls = [], puts = [] } = found?.options[0] ?? {};
  const { divisor } = majorUnit(found?.quote.currency ?? "");
  const inMajorUnits = (side: typeof calls) => side.map((one) => ({ ...one, strike: one.strike / divisor }));
  return {
    chain: expiry ? { source, expiry, calls: inMajorUnits(calls), puts: inMajorUnits(puts) } : undefined,
    expiries: found?.expirationDates.filter((date) => date !== undefined) ?? [],
  };
}

export const fetchOptions = ({ symbol, http }: Query): Promise<OptionChain | undefined> =>
  remembered(http, `options ${symbol}`, FRESH_MS, async (shared) => {
    const { chain, expiries } = await chainOf(shared, symbol);
    const distance = (date: string): number => Math.abs(daysBetween(today(), date) - EXPIRY_DAYS);
    const [best] = expiries.sort((a, b) => distance(a) - distance(b));
    if (!best || best === chain?.expiry) return chain;
    return (await chainOf(shared, symbol, best)).chain ?? chain;
  });
