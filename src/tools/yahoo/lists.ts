import { z } from "zod";
import type { Match } from "../../domain/contracts/market-data.js";
import { daysBetween } from "../../domain/dates.js";
import { majorUnit } from "../../domain/listing/money.js";
import type { OptionChain } from "../../domain/snapshot/company.js";
import type { Headline } from "../../domain/snapshot/press.js";
import { instrumentKindOf } from "./chart.js";
import { unreadable } from "./reply.js";
import { day, figure, group, rows, source, text } from "./wire.js";

/** Options nearest to a month out say most about the volatility that the market expects. */
const EXPIRY_DAYS = 30;

const contracts = rows({
  strike: z.number(),
  impliedVolatility: figure,
  volume: figure,
  openInterest: figure,
});

const newsSchema = group({
  news: rows({
    title: z.string(),
    publisher: text,
    providerPublishTime: day,
    relatedTickers: z.array(z.string()).optional().catch(undefined),
  }),
});
const matchesSchema = group({
  quotes: rows({
    symbol: z.string(),
    longname: text,
    shortname: text,
    exchDisp: text,
    exchange: text,
    quoteType: text,
  }),
});
const screenerSchema = group({ quotes: rows({ symbol: z.string() }) });
const optionsSchema = group({
  quote: group({ currency: text }),
  expirationDates: z.array(day).catch([]),
  options: rows({ expirationDate: day, calls: contracts, puts: contracts }),
});

export function parseHeadlines(result: unknown): Headline[] | undefined {
  if (result === undefined) return undefined;
  const news = newsSchema.parse(result)?.news;
  if (!news) throw unreadable();
  return news.flatMap(({ title, publisher, providerPublishTime: date, relatedTickers: symbols }) =>
    date ? [{ source, date, title, publisher, symbols }] : [],
  );
}

export function parseMatches(result: unknown): Match[] {
  const quotes = result === undefined ? [] : matchesSchema.parse(result)?.quotes;
  if (!quotes) throw unreadable();
  return quotes.map((quote) => ({
    symbol: quote.symbol,
    name: quote.longname ?? quote.shortname ?? quote.symbol,
    exchange: quote.exchDisp ?? quote.exchange ?? "unknown",
    kind: instrumentKindOf(quote.quoteType ?? "unknown"),
  }));
}

export function parseScreener(result: unknown): string[] | undefined {
  return screenerSchema.parse(result)?.quotes?.map((row) => row.symbol);
}

/** The chain in a reply, and the listed expiry that would be the best one to ask for. */
export function parseOptions(result: unknown, today: string): { chain?: OptionChain; bestExpiry?: string } {
  const reply = optionsSchema.parse(result);
  const { expirationDate: expiry, calls = [], puts = [] } = reply?.options?.[0] ?? {};
  const { divisor } = majorUnit(reply?.quote?.currency ?? "");
  const inMajorUnits = (side: typeof calls): typeof calls =>
    side.map((one) => ({ ...one, strike: one.strike / divisor }));
  const distance = (date: string): number => Math.abs(daysBetween(today, date) - EXPIRY_DAYS);
  return {
    chain: expiry ? { source, expiry, calls: inMajorUnits(calls), puts: inMajorUnits(puts) } : undefined,
    bestExpiry: reply?.expirationDates
      .filter((date) => date !== undefined)
      .sort((a, b) => distance(a) - distance(b))[0],
  };
}
