import { CouncilError } from "./errors.js";
import { BLOOMBERG, FOREIGN_SUFFIXES, PREFIXES } from "./exchange-codes.js";
import { EXCHANGES } from "./exchanges.js";
import { listOf, plainText } from "./text.js";

const MAX_LENGTH = 40;
const CODE = /^[A-Z0-9][A-Z0-9&_]*(-[A-Z0-9&_]+)*$/;
const INDEX_OR_CONTRACT = /^(\^[A-Z0-9][A-Z0-9.-]*|[A-Z0-9]+=[XF])$/;
const BARE_NUMBER = /^(\d{1,6}|\d{3}[A-Z])$/;
const ISIN = /^[A-Z]{2}[A-Z0-9]{9}\d$/;
const DIGITS: Readonly<Record<string, number>> = { HK: 4, KS: 6, KQ: 6, SS: 6, SZ: 6, KL: 4 };
const SEARCH = "find it with `stock-council search NAME`";

const chineseVenue = (code: string): string => (/^[569]/.test(code) ? "SS" : "SZ");

/** A code in Yahoo's spelling on one exchange: a hyphen before the share class, and numbers padded. */
function spell(code: string, suffix: string): string | undefined {
  const joined = code.replace(/[./]$/, "").replace(/[./ ]/g, "-");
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

/** The code, and every exchange that the text may mean. */
function read(text: string): [code: string, suffixes: readonly string[]] {
  const [, left = "", right = ""] = /^(.+?) ?: ?(.+)$/.exec(text) ?? [];
  // Google Finance puts the exchange last.
  if (left) return PREFIXES.has(left) ? [right, PREFIXES.get(left) ?? []] : [left, PREFIXES.get(right) ?? []];

  const [, venue, number = ""] = /^(SH|SZ|HK)\.?(\d{4,6})$/.exec(text) ?? [];
  if (venue) return [number, [venue === "SH" ? "SS" : venue]];

  const [, beforeSpace = "", word = ""] = /^(.+) ([A-Z]{2})$/.exec(text) ?? [];
  if (word === "CH" && /^\d{6}$/.test(beforeSpace)) return [beforeSpace, [chineseVenue(beforeSpace)]];
  if (word) return [beforeSpace, BLOOMBERG.get(word) ?? []];

  const [, code = "", suffix = ""] = /^(.+)\.([A-Z]{1,5})$/.exec(text) ?? [];
  if (suffix && EXCHANGES.has(suffix)) return [code, [suffix]];
  if (FOREIGN_SUFFIXES.has(suffix)) return [code, FOREIGN_SUFFIXES.get(suffix) ?? []];
  // One letter that names no exchange is a US share class; more is an exchange that we do not know.
  if (suffix.length > 1) return [code, suffix.length <= 3 ? [suffix] : []];

  if (BARE_NUMBER.test(text)) return [text, venuesOfNumber(text)];
  // London pads a short code with a stop, and `RR.` there is another company than `RR` in the US.
  if (/^[A-Z]{2}[./]$/.test(text)) return [text, ["L", ""]];
  // `VOLV B` names a share class in the Nordic way, and `BRK B` in a US broker's.
  if (/^[A-Z]+ [A-Z]$/.test(text)) return [text, text.indexOf(" ") > 3 ? ["ST", "CO", ""] : [""]];
  return [text, text.includes(" ") ? [] : [""]];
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
  const text = (typed.length > MAX_LENGTH * 4 ? "" : typed)
    .normalize("NFKC")
    .trim()
    .toUpperCase()
    .replace(/\s+/g, " ")
    .replace(/^\$ ?| EQUITY$/g, "")
    .replace(/ \. ?(?=[A-Z]+$)/, ".");
  if (ISIN.test(text)) {
    throw new CouncilError(
      "BAD_TICKER",
      `${shown} is an ISIN: \`stock-council search ${text}\` finds its ticker.`,
    );
  }
  if (text.length <= MAX_LENGTH && INDEX_OR_CONTRACT.test(text)) return text;

  const [code, suffixes] = read(text);
  const candidates = suffixes.flatMap((suffix) => spell(code, suffix) ?? []);
  const [symbol] = candidates;
  if (!symbol || text.length > MAX_LENGTH) {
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
