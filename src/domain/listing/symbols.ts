import { CouncilError } from "../errors.js";
import { listOf, plainText } from "../text.js";
import { BLOOMBERG, FOREIGN_SUFFIXES, PREFIXES } from "./exchange-codes.js";
import { EXCHANGES } from "./exchanges.js";

const MAX_LENGTH = 40;
const CODE = /^[A-Z0-9][A-Z0-9&]*(-[A-Z0-9&]+)*$/;
const INDEX_OR_CONTRACT = /^(\^[A-Z0-9][A-Z0-9.-]*|[A-Z0-9]+=[XF])$/;
const BARE_NUMBER = /^(\d{1,6}|\d{3}[A-Z])$/;
const PREFERRED = /^[A-Z]+[./ -]PR[./ -]?[A-Z]$/;
export const ISIN = /^[A-Z]{2}[A-Z0-9]{9}\d$/;
const DIGITS: Readonly<Record<string, number>> = { HK: 4, KS: 6, KQ: 6, SS: 6, SZ: 6, KL: 4 };
const SEARCH = "find it with `stock-council search NAME`";

/** Trading 212 names the exchange with a small letter or a country: `HSBAl_EQ`, `AAPL_US_EQ`. */
// biome-ignore format: a table
const TRADING_212: Readonly<Record<string, string>> = {
  _US: "", _CA: "TO", _BE: "BR", _AT: "VI", _PT: "LS", l: "L", d: "DE", p: "PA", a: "AS", e: "MC", s: "SW", m: "MI",
};

const chineseVenue = (code: string): string => (/^[569]/.test(code) ? "SS" : "SZ");

/** Without its series. TradingView writes "_" for both "-" and "&", of which only "&" stands beside initials. */
const indianCode = (code: string): string =>
  code.replace(/-(EQ|BE)$/, "").replace(/(?<=^[A-Z]{1,2})_|_(?=[A-Z]{1,2}$)/, "&");

/** A code in Yahoo's spelling on one exchange: a hyphen before the share class, and numbers padded. */
export function spell(code: string, suffix: string): string | undefined {
  const joined = (suffix === "NS" || suffix === "BO" ? indianCode(code) : code)
    .replace(/[./]$/, "")
    .replace(/[./ _]/g, "-")
    .replace(/-PR-?([A-Z])$/, "-P$1");
  if (!CODE.test(joined) || (!suffix && BARE_NUMBER.test(joined))) return undefined;
  const width = /^\d+$/.test(joined) ? DIGITS[suffix] : undefined;
  const padded = width ? joined.replace(/^0+/, "").padStart(width, "0") : joined;
  return suffix ? `${padded}.${suffix}` : padded;
}

function venuesOfNumber(code: string): string[] {
  if (/\D/.test(code)) return ["T", "AX"];
  if (code.length === 6) return [chineseVenue(code), "KS", "KQ", "BO"];
  return code.length === 4 && !code.startsWith("0") ? ["T", "HK", "TW", "KL"] : ["HK", "KS"];
}

/** The code and every exchange that the text may mean, if it names one. */
function withVenue(text: string): [code: string, suffixes: readonly string[]] | undefined {
  const [, left = "", right = ""] = /^(.+?) ?: ?(.+)$/.exec(text) ?? [];
  // Tokyo and Toronto are both "TSE", and only Tokyo's codes are numbers.
  if (left === "TSE") return [right, [BARE_NUMBER.test(right) ? "T" : "TO"]];
  // Google Finance puts the exchange last.
  if (left) return PREFIXES.has(left) ? [right, PREFIXES.get(left) ?? []] : [left, PREFIXES.get(right) ?? []];

  // The series of shares on India's National Stock Exchange.
  if (/^[A-Z\d&-]+-EQ$/.test(text)) return [text, ["NS"]];

  const [, venue, number = ""] = /^(SH|SZ|HK)\.?(\d{4,6})$/.exec(text) ?? [];
  if (venue) return [number, [venue === "SH" ? "SS" : venue]];

  const [, beforeSpace = "", word = ""] = /^(.+) ([A-Z]{2})$/.exec(text) ?? [];
  if (word === "CH" && /^\d{6}$/.test(beforeSpace)) return [beforeSpace, [chineseVenue(beforeSpace)]];
  if (word) return [beforeSpace, BLOOMBERG.get(word) ?? []];

  const [, code = "", suffix = ""] = /^(.+)\.([A-Z]{1,5})$/.exec(text) ?? [];
  // A preferred share's series and a Canadian trust's units look like suffixes.
  if (PREFERRED.test(text) || suffix === "UN") return undefined;
  if (suffix && EXCHANGES.has(suffix)) return [code, [suffix]];
  if (FOREIGN_SUFFIXES.has(suffix)) return [code, FOREIGN_SUFFIXES.get(suffix) ?? []];
  // One letter that names no exchange is a share class; more is an exchange that we do not know.
  return suffix.length > 1 ? [code, suffix.length <= 3 ? [suffix] : []] : undefined;
}

/** The exchanges that a code alone may be on. */
function venuesOf(code: string): string[] {
  if (BARE_NUMBER.test(code)) return venuesOfNumber(code);
  // London pads a short code with a stop, and `RR.` there is another company than `RR` in the US.
  if (/^[A-Z]{2}[./]$/.test(code)) return ["L", ""];
  // `VOLV B` names a share class in the Nordic way, and `BRK B` in a US broker's.
  if (/^[A-Z]+ [A-Z]$/.test(code)) return code.indexOf(" ") > 3 ? ["ST", "CO", ""] : [""];
  return code.includes(" ") && !PREFERRED.test(code) ? [] : [""];
}

/** A ticker's parts. `suffixes` are the exchanges that it may be on, and `bare` says that it names none. */
export function splitTicker(typed: string): { code: string; suffixes: readonly string[]; bare: boolean } {
  const text = (typed.length > MAX_LENGTH * 4 ? "" : typed)
    .normalize("NFKC")
    .trim()
    .toUpperCase()
    .replace(/\s+/g, " ")
    .replace(/^\$ ?| EQUITY$/g, "")
    .replace(/ \. ?(?=[A-Z]+$)/, ".");
  if (text.length > MAX_LENGTH) return { code: "", suffixes: [], bare: false };
  if (INDEX_OR_CONTRACT.test(text)) return { code: text, suffixes: [""], bare: false };
  const [, own, venue = ""] = /^([A-Z\d_.]+?)(_[A-Z]{2}|[a-z])_EQ$/.exec(typed.trim()) ?? [];
  if (own) return { code: own, suffixes: [TRADING_212[venue] ?? []].flat(), bare: false };
  const named = withVenue(text);
  const [code, suffixes] = named ?? [text, venuesOf(text)];
  return { code, suffixes, bare: !named };
}

/**
 * A ticker as people type it, in Yahoo's spelling. It never guesses an exchange.
 *
 * @example parseTicker("tyo:7203") // "7203.T"
 * @throws `BAD_TICKER`, or `AMBIGUOUS_TICKER` with the candidates.
 */
export function parseTicker(input: string): string {
  const typed = typeof input === "string" ? input : "";
  const shown = `"${plainText(typed, MAX_LENGTH)}"`;
  const { code, suffixes } = splitTicker(typed);
  if (ISIN.test(code)) {
    throw new CouncilError(
      "BAD_TICKER",
      `${shown} is an ISIN: \`stock-council search ${code}\` finds its ticker.`,
    );
  }
  if (INDEX_OR_CONTRACT.test(code)) return code;

  const candidates = suffixes.flatMap((suffix) => spell(code, suffix) ?? []);
  const [symbol] = candidates;
  if (!symbol) {
    throw new CouncilError(
      "BAD_TICKER",
      `${shown} is not a ticker. Write it like AAPL, HSBA.L or 7203.T, or ${SEARCH}.`,
    );
  }
  if (suffixes.length > 1) {
    throw new CouncilError(
      "AMBIGUOUS_TICKER",
      `${shown} does not say which exchange. Write ${listOf(candidates, "or")}, or ${SEARCH}.`,
    );
  }
  return symbol;
}

/** A ticker in Yahoo's spelling, or undefined for what is not one. */
export function validTicker(ticker: string): string | undefined {
  try {
    return parseTicker(ticker);
  } catch {
    return undefined;
  }
}

/** A US listing's common stock, in Yahoo's spelling: not a preferred share, warrant, index or currency pair. */
export function isUsShare(symbol: string): boolean {
  return /^[A-Z]{1,5}(-[ABCV])?$/.test(symbol);
}
