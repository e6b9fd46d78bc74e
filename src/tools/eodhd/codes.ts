import { EXCHANGES, exchangeOf } from "../../domain/listing/exchanges.js";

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
