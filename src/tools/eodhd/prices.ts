import { z } from "zod";
import { compareDays } from "../../domain/dates.js";
import { lenient } from "../../domain/lenient.js";
import { EXCHANGES, exchangeOf } from "../../domain/listing/exchanges.js";
import { majorUnit } from "../../domain/listing/money.js";
import type { Bar, PriceHistory, Split } from "../../domain/snapshot/prices.js";
import { dayField, latestOf, numberField, parseShape, positiveOf, rowsOf, textField } from "../fields.js";

/** By Yahoo's suffix. EODHD lacks Tokyo, India, Singapore and Milan. */
const VENUES: ReadonlyMap<string, string> = new Map([
  ...Object.entries({
    "": "US",
    L: "LSE",
    DE: "XETRA",
    AX: "AU",
    SS: "SHG",
    SZ: "SHE",
    KS: "KO",
    KL: "KLSE",
    JO: "JSE",
    WA: "WAR",
  }),
  ..."TO V MX SA IR F PA AS BR LS MC SW VI ST OL HE CO AT TA KQ TW TWO BK JK HK"
    .split(" ")
    .map((suffix) => [suffix, suffix] as const),
]);

/** These venues quote some listings in hundredths and others in whole units or another currency. */
const MIXED_UNITS = new Set(["LSE", "JSE", "TA"]);

/** What EODHD calls a symbol. */
export interface Code {
  ticker: string;
  venue: string;
  kind: "share" | "index" | "currency";
  /** Absent where the venue does not settle it. */
  quotedIn?: string;
}

/** `undefined` for a symbol on a venue that EODHD does not cover. */
export function codeOf(symbol: string): Code | undefined {
  const [, base = "USD", quoted] = symbol.match(/^([A-Z]{3})?([A-Z]{3})=X$/) ?? [];
  if (quoted) return { ticker: base + quoted, venue: "FOREX", kind: "currency", quotedIn: quoted };

  const home = [...EXCHANGES.values()].find(({ index }) => index === symbol);
  if (home && /^\^\w+$/.test(symbol)) {
    return { ticker: symbol.slice(1), venue: "INDX", kind: "index", quotedIn: home.currency };
  }

  const ticker = symbol.match(/^([\w&-]+)(\.[A-Z]+)?$/)?.[1];
  const exchange = exchangeOf(symbol);
  const venue = exchange && VENUES.get(exchange.suffix);
  if (home || !ticker || !venue) return undefined;
  return { ticker, venue, kind: "share", quotedIn: MIXED_UNITS.has(venue) ? undefined : exchange.currency };
}

const price = numberField.transform((value) => positiveOf(value));
const barsSchema = rowsOf({
  date: dayField,
  open: price,
  high: price,
  low: price,
  close: price,
  volume: numberField,
});
const splitsSchema = rowsOf({ date: dayField, split: z.string() });
const listingsSchema = rowsOf({
  Code: z.string(),
  Exchange: z.string(),
  Name: textField(),
  Type: textField(),
  Currency: lenient(z.string().length(3)),
}).catch([]);

/** Joins three replies, since the bars come as traded and with no currency. */
export function readPrices(
  code: Code,
  replies: { bars: unknown; splits?: unknown; search?: unknown },
): PriceHistory | undefined {
  const rows = parseShape(barsSchema, replies.bars);
  const lastDay = latestOf(rows.map(({ date }) => date));
  if (!lastDay) return undefined;

  const listing = listingsSchema
    .parse(replies.search)
    .find((found) => found.Code === code.ticker && found.Exchange === code.venue);
  const quotedIn = listing?.Currency?.replace("GBX", "GBp").replace("ZAC", "ZAc") ?? code.quotedIn;
  if (!quotedIn) throw new Error("it did not say which unit the prices are in");
  const { currency, divisor } = majorUnit(quotedIn);
  const splits = readSplits(replies.splits ?? []).filter(({ date }) => date <= lastDay);

  const bars = rows.flatMap<Bar>(({ date, open, high, low, close, volume = 0 }) => {
    if (!date || !open || !high || !low || !close) return [];
    const scale = splits.reduce(
      (product, split) => (split.date > date ? product * split.ratio : product),
      divisor,
    );
    // The volume arrives already adjusted for splits.
    return { date, open: open / scale, high: high / scale, low: low / scale, close: close / scale, volume };
  });
  bars.sort((a, b) => compareDays(a.date, b.date));

  const kind = listing?.Type && !/stock/i.test(listing.Type) ? listing.Type : code.kind;
  return { source: "eodhd", currency, quotedIn, kind, name: listing?.Name, bars, splits };
}

/** A 4:1 split is written "4.000000/1.000000". */
function readSplits(reply: unknown): Split[] {
  return parseShape(splitsSchema, reply).flatMap(({ date, split }) => {
    const [after, before] = split.split("/").map((part) => price.parse(part));
    return date && after && before ? { date, ratio: after / before } : [];
  });
}
