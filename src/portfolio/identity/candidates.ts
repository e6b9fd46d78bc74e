import { refuseOption } from "../../domain/errors.js";
import { suffixesOf } from "../../domain/listing/exchange-codes.js";
import { EXCHANGES } from "../../domain/listing/exchanges.js";
import { majorUnit } from "../../domain/listing/money.js";
import { parseTicker, spell, splitTicker } from "../../domain/listing/symbols.js";
import { plainText } from "../../domain/text.js";
import type { Clues } from "../files/entries.js";

/** The listings that a row may be, before the market is asked. */
export interface Candidates {
  /** The likeliest first. */
  symbols: string[];
  /**
   * What names the exchange: the user, in the `ticker` or the option; the `row`, in a column; a `hint`, which is a
   * currency or an ISIN's country; or `nothing`, which leaves the US.
   */
  by: "ticker" | "row" | "hint" | "nothing";
  /** The US listing, where the hints point elsewhere: a broker may show Apple in euros. */
  abroad?: string;
  /** A country is the only hint, and may be no more than the home of a company that is held in the US. */
  maybeDomicile?: boolean;
}

/** A receipt for a US share, which has its ticker and name. */
const RECEIPT = /\b(CDR|BDR|CEDEAR)\b/i;

/** The suffix of `--exchange`, which is empty for the US. */
export function parseExchange(text: string): string {
  const name = String(text).trim().replace(/^\./, "").toUpperCase();
  const [suffix, other] = name && EXCHANGES.has(name) ? [name] : suffixesOf(name);
  if (suffix !== undefined && other === undefined) return suffix;
  return refuseOption(
    `"${plainText(name, 40)}" does not name one exchange. Give a ticker's suffix, such as L, PA or NS, or US.`,
  );
}

const suffixesWith = (field: "currency" | "countryCode", value: string): string[] =>
  [...EXCHANGES.values()].flatMap((exchange) => (exchange[field] === value ? exchange.suffix : []));

/** @throws for a ticker that is none, or that only a guess could place. */
export function candidatesFor(
  { ticker, exchange, currency, isin, name, country }: Clues,
  chosen?: string,
): Candidates {
  if (!ticker && (isin || name)) return { symbols: [], by: "hint" };
  const stated = suffixesOf(exchange);
  const parts = splitTicker(ticker);
  // "NDA SE" in Stockholm is a code, and not Bloomberg's for Switzerland.
  const isWhole =
    ticker.includes(" ") && stated.length > 0 && !stated.some((one) => parts.suffixes.includes(one));
  const { code, suffixes, bare } = isWhole
    ? { code: ticker.toUpperCase(), suffixes: stated, bare: true }
    : parts;
  const on = (venues: readonly string[]): string[] => [
    ...new Set(venues.flatMap((one) => spell(code, one) ?? [])),
  ];
  const byCurrency = suffixesWith("currency", majorUnit(currency ?? "").currency);
  const byCountry = suffixesWith("countryCode", isin.slice(0, 2) || (country ?? ""));
  const narrowed = (venues: readonly string[]): readonly string[] =>
    [byCurrency, byCountry].reduce((left: readonly string[], hint) => {
      const both = left.filter((one) => hint.includes(one));
      return both.length ? both : left;
    }, venues);
  const named = bare ? stated : suffixes;
  const hinted = narrowed(currency ? byCurrency : byCountry);
  const parsed = (): Candidates => ({ symbols: [parseTicker(ticker)], by: bare ? "nothing" : "ticker" });

  if (suffixes.length < (bare ? 1 : 2)) return parsed();
  if (chosen !== undefined && (named.length === 0 || (named.length > 1 && named.includes(chosen)))) {
    const others = currency && !byCurrency.includes(chosen) ? hinted : [];
    const symbols = on([chosen, ...others]);
    return symbols.length ? { symbols, by: "ticker" } : parsed();
  }
  const symbols = on(named.length ? narrowed(named) : hinted);
  if (symbols.length && (named.length || currency === "USD")) return { symbols, by: "row" };
  if (!symbols.length && (!(exchange || currency || isin || country) || !on(suffixes).length))
    return parsed();
  const abroad = RECEIPT.test(name) ? undefined : on([""]).find((symbol) => !symbols.includes(symbol));
  return { symbols, by: "hint", abroad, maybeDomicile: Boolean(country) && !currency && !isin };
}
