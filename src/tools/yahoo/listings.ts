import { z } from "zod";
import type { Listing } from "../../domain/contracts/market-data.js";
import type { Http } from "../../domain/contracts/source.js";
import { majorUnit } from "../../domain/listing/money.js";
import type { YahooCall } from "./client.js";
import { unreadable } from "./reply.js";
import { figure, rows, text } from "./wire.js";

const quotesSchema = rows({
  symbol: z.string(),
  longName: text,
  shortName: text,
  currency: text,
  regularMarketPrice: figure,
  regularMarketVolume: figure,
});

/** Many symbols' quotes in one request. */
export async function yahooListings(
  call: (http: Http, call: YahooCall) => Promise<unknown>,
  symbols: readonly string[],
  http: Http,
): Promise<Listing[]> {
  // Loaded here, so that a run that checks no file does not pay for its schema.
  const { default: quote } = await import("yahoo-finance2/modules/quote");
  const quotes = quotesSchema.parse(
    await call(http, (client, options) => Reflect.apply(quote, client, [symbols, {}, options])),
  );
  if (!quotes) throw unreadable();
  return quotes.flatMap(
    ({ symbol, longName, shortName, regularMarketPrice: price, regularMarketVolume: volume, ...rest }) => {
      const { currency, divisor } = majorUnit(rest.currency ?? "");
      return price && currency
        ? { symbol, name: longName ?? shortName, price: price / divisor, currency, volume }
        : [];
    },
  );
}
