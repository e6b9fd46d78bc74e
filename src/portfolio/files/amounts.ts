import { EXCHANGES } from "../../domain/listing/exchanges.js";
import { majorUnit } from "../../domain/listing/money.js";
import { badFile, quoted } from "./text.js";

type DecimalMark = "." | ",";

/** A number as it was written. `currency` is a code, or a sign that several currencies share, such as "$". */
export interface Amount {
  value: number;
  currency?: string;
}

/** Reads a cell: undefined when it is blank, and an error that names `what` when it is not one clear number. */
export type ReadAmount = (cell: string, what: string) => Amount | undefined;

// biome-ignore format: a table
const SIGNS: Readonly<Record<string, string>> = {
  "€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "₺": "TRY", "₪": "ILS", p: "GBp", US$: "USD", C$: "CAD",
  CA$: "CAD", A$: "AUD", AU$: "AUD", NZ$: "NZD", HK$: "HKD", S$: "SGD", NT$: "TWD", R$: "BRL",
};
const UNIT = String.raw`[A-Z]{0,2}\p{Sc}|[A-Z]{2}[A-Zpc]|p|kr\.?`;
const WRITTEN = new RegExp(
  String.raw`^([-+(]?) ?(${UNIT})? ?([-+(]?)([\d.,](?:[\d.,' ]*[\d.,])?(?:[eE][-+]?\d+)?) ?(${UNIT})?([-)]?)$`,
  "u",
);
/** What brokers and spreadsheets write for a figure that they do not have. */
const BLANK =
  /^(|[-–—]+|#?n[/.]?a\.?|null|none|incomplete|unknown|unavailable|not available|pending|various|multiple)$/i;

/** Groups are of three digits, or in India of two before the last. */
const FORMS: Readonly<Record<DecimalMark, RegExp>> = {
  ".": /^(\d*|[1-9]\d{0,2}(([,' ]\d{3})+|(,\d\d)+,\d{3}))(\.\d+)?(e[-+]?\d+)?$/i,
  ",": /^(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?(e[-+]?\d+)?$/i,
};

/** The value under each decimal mark with which the cell is a number. */
function readingsOf(cell: string): (Amount & { mark: DecimalMark })[] {
  const text =
    cell.length > 60 ? "" : cell.normalize("NFKC").trim().replace(/[−–]/g, "-").replaceAll("’", "'");
  const [, opening, before, inner, digits, after, closing] = WRITTEN.exec(text) ?? [];
  if (!digits || (before && after)) return [];
  const sign = /[-(]/.test(`${opening}${inner}${closing}`) ? -1 : 1;
  const unit = before ?? after;
  return ([".", ","] as const).flatMap((mark) => {
    const plain = digits.replace(mark === "." ? /[,' ]/g : /[.' ]/g, "").replace(",", ".");
    const value = sign * Number(plain) + 0;
    const valid = FORMS[mark].test(digits) && Number.isFinite(value);
    return valid ? [{ mark, value, currency: unit && (SIGNS[unit] ?? unit) }] : [];
  });
}

export const isBlank = (cell: string): boolean => BLANK.test(cell);

export const readsAsAmount = (cell: string): boolean => readingsOf(cell).length > 0;

/**
 * A reader for the numbers of one file. "1,234" is read only when the file's other `cells` agree on the decimal
 * mark: neither the separator nor the size of a value says which it is.
 */
export function amountReader(cells: Iterable<string>): ReadAmount {
  const marks = new Set<DecimalMark>();
  for (const cell of cells) {
    const [only, other] = readingsOf(cell);
    if (only && !other) marks.add(only.mark);
  }
  return (cell, what) => {
    if (BLANK.test(cell.trim())) return undefined;
    const readings = readingsOf(cell);
    const [first, second] = readings;
    if (!first) throw badFile(`The ${what} ${quoted(cell)} is not a number. Write it like 1250.50.`);
    if (!second || first.value === second.value) return first;
    if (marks.size === 1) return marks.has(first.mark) ? first : second;
    const [small, large] = readings.map(({ value }) => value).sort((a, b) => Math.abs(a) - Math.abs(b));
    throw badFile(
      `The ${what} ${quoted(cell)} could be ${large} or ${small}, and the other numbers do not settle which. Write ${large} or ${small?.toFixed(4)}.`,
    );
  };
}

/** A currency cell as a code, in which "GBp" and "ZAc" keep the case that makes them hundredths. */
export function currencyIn(cell: string): string | undefined {
  if (BLANK.test(cell)) return undefined;
  if (/^(pence|gbx)$/i.test(cell)) return "GBp";
  return SIGNS[cell] ?? (/^(GBp|ZAc)$/.test(cell) ? cell : cell.toUpperCase());
}

const CURRENCIES = new Set([...EXCHANGES.values()].map(({ currency }) => currency));

/** Whether a code is that of an exchange's currency, or of its hundredths. */
export const isCurrency = (code = ""): boolean => CURRENCIES.has(majorUnit(code).currency);
