import { majorUnit } from "../../domain/listing/money.js";
import { ISIN } from "../../domain/listing/symbols.js";
import { type Amount, currencyIn, isBlank, isCurrency, type ReadAmount, readsAsAmount } from "./amounts.js";
import { countryIn, type Header, isCash } from "./columns.js";
import { daysIn } from "./days.js";
import { type Field, TITLES } from "./layouts.js";
import { badFile } from "./text.js";

/** One row of a table, by field. A field that the table lacks is empty. */
export interface Entry extends Record<Field, string> {
  /** The currency that the titles, or a column beside it, give a field. */
  unitOf(field: Field): string | undefined;
}

/** All that a row says of which listing it is. A text that it lacks is empty. */
export interface Clues {
  /** Such as "Line 3". */
  place: string;
  ticker: string;
  name: string;
  isin: string;
  exchange: string;
  /** The code of one outside the US: where it is listed, or only where the company is at home. */
  country?: string;
  currency?: string;
  /** Of one share. */
  price?: Amount;
  /** The price is titled so that it may be what was paid. */
  maybePaid?: boolean;
  /** The days that the row may be of; none when the file has no date. */
  days: string[];
}

/** What holds for the whole of a file. */
export interface Dialect {
  amount: ReadAmount;
  /** What a bare "$" means, when nothing in the file suggests another dollar. */
  dollar?: string;
  /** Of an amount that names none. */
  currency?: string;
  /** The days that the file may be of. */
  days: string[];
}

const FIELDS = Object.keys(TITLES) as Field[];
const OPTION =
  /^-?[A-Z.]+ *\d{6}[CP][\d.]+$|^\S+ (\d\d\/\d\d\/\d{4}|\d\d[A-Z]{3}\d\d) [\d.]+ [CP]$|^(CALL|PUT) .*\d|\d (CALL|PUT)$/i;
/** A coupon and the day that it ends, as in "APPLE INC 3.35% 02/09/2027". */
const BOND = /\d ?% (\w+ ){0,3}\d\d?[-/.]\d\d?[-/.]\d\d|\d ?% (\w+ ){0,3}due\b/i;
const SWEEP = /\b(sweep|deposits?|savings)\b/i;
const CUSIP = /^\d{3}[A-Z\d]{5}\d$/i;
/** What has no listing of its own among shares, by the words of a column of types. */
const OTHER_ASSETS = Object.entries({
  option: /^(opt|fop|((stock|equity|equity and index) ?)?options?|(call|put)s?( options?)?|opt(stk|idx))$/i,
  future: /^(fut(stk|idx)?|futures?|forwards?|cfds?|swaps?)$/i,
  bond: /^(((corporate|government|municipal) )?bonds?|gilts?|bill|treasury bills|fixed income|anleihe)$/i,
  derivative: /^(war|warrants?|certificate|zertifikat|optionsschein)$/i,
  coin: /^crypto/i,
});
const CASH_KIND = /^(cash|currency|forex|fx)\b|money market/i;

export function entryOf({ columns, units, layout, cells: titles }: Header, cells: readonly string[]): Entry {
  const cellOf = (field: Field): string => {
    const at = columns[field] ?? -1;
    const cell = cells[at] ?? "";
    const next = cells[at + 1] ?? "";
    // DEGIRO puts an amount in a column with no title, after its currency.
    const isSplit = titles[at + 1] === "" && /^[A-Z]{3}$/.test(cell) && isCurrency(cell);
    return isSplit && readsAsAmount(next) ? `${cell} ${next}` : cell;
  };
  const entry = Object.fromEntries(FIELDS.map((field) => [field, cellOf(field)])) as Record<Field, string>;
  const ticker = /^-+$/.test(entry.ticker) ? "" : entry.ticker;
  const inName = /\(([A-Z]+:[\w.]+)\)$/.exec(entry.description)?.[1] ?? "";
  const isIsin = ISIN.test(ticker.toUpperCase());
  return {
    ...entry,
    ticker: isIsin ? "" : ticker || inName,
    isin: [entry.isin, ticker].map((cell) => cell.toUpperCase()).find((cell) => ISIN.test(cell)) ?? "",
    description: entry.description.replace(`(${inName})`, "").trim(),
    currency: entry.currency.replace(/^([A-Z]{3}) [-\d].*/, "$1"),
    unitOf(field) {
      const unit = units[columns[field] ?? -1];
      if (typeof unit === "number") return currencyIn(cells[unit] ?? "");
      return unit ?? (field === "value" ? (layout?.valueIn ?? currencyIn(entry.baseCurrency)) : undefined);
    },
  };
}

const isCode = (unit?: string): boolean => /^[A-Z]{3}$/i.test(unit ?? "");

/** A field's amount, in the currency that its cell, its column, its row or the file gives it. */
export function moneyIn(entry: Entry, field: Field, dialect: Dialect): Amount | undefined {
  const amount = dialect.amount(entry[field], field === "purchasePrice" ? "purchase price" : field);
  const stated = [amount?.currency, entry.unitOf(field), currencyIn(entry.currency), dialect.currency];
  return amount && { value: amount.value, currency: stated.find(isCode) };
}

/** The same, with words passed over: a price or a value only checks a row. */
export const figureIn = (entry: Entry, field: Field, dialect: Dialect): Amount | undefined =>
  readsAsAmount(entry[field]) ? moneyIn(entry, field, dialect) : undefined;

/** Cash is never priced, except at 1 or at its own amount. */
export function hasPrice({ shares, price, purchasePrice }: Entry): boolean {
  return [price, purchasePrice].some(
    (cell) => readsAsAmount(cell) && cell !== shares && !/^\D*[01]([.,]0+)?\D*$/.test(cell),
  );
}

/** US money-market funds have five letters, which end in XX. */
const isUsMoneyFund = (ticker: string): boolean => /^[A-Z]{3}XX\**$/i.test(ticker);

export function isCashEntry(entry: Entry): boolean {
  const { ticker, description, shares, kind } = entry;
  // CASH is also a US bank's ticker, whose row has a price.
  if (ticker === "CASH" && hasPrice(entry) && readsAsAmount(shares) && !readsAsAmount(description))
    return false;
  if (isCash(ticker || description) || (CASH_KIND.test(kind) && isCurrency(ticker))) return true;
  const moneyFund = /money market/i.test(`${kind} ${description}`) && (readsAsAmount(entry.price) || !ticker);
  const isAtPar = /^\D*1([.,]0+)?\D*$/.test(entry.price);
  const sweep = isAtPar && (SWEEP.test(description) || CASH_KIND.test(kind));
  return (
    !hasPrice(entry) && (isUsMoneyFund(ticker) || moneyFund || sweep || (!ticker && CASH_KIND.test(kind)))
  );
}

/** A cash row's balance in major units, or undefined when it gives none. */
export function cashBalanceOf(entry: Entry, dialect: Dialect): Required<Amount> | undefined {
  // Fidelity's statement leaves out the description of its cash, so the balance stands in that column.
  const field = readsAsAmount(entry.description) ? "description" : isBlank(entry.shares) ? "value" : "shares";
  const amount = dialect.amount(entry[field], "cash");
  if (!amount) return undefined;
  const label = /^([a-z]{3})(?: cash)?$|^cash\b.*?\W([a-z]{3})\)?$/i.exec(entry.ticker || entry.description);
  const named = currencyIn(label?.[1] ?? label?.[2] ?? "");
  const converted = field === "value" && !isCode(amount.currency) && entry.unitOf(field);
  const stated = converted
    ? [converted]
    : [isUsMoneyFund(entry.ticker) ? "USD" : named, currencyIn(entry.currency), amount.currency];
  const [code = stated.includes("$") ? dialect.dollar : dialect.currency, other] = new Set(
    stated.filter(isCode),
  );
  if (other) throw badFile(`The cash is in both ${code} and ${other}. Give one currency.`);
  if (!code)
    throw badFile('The cash has no clear currency. Name it, as in "Cash USD", or add a currency column.');
  const { currency, divisor } = majorUnit(code);
  return { currency, value: amount.value / divisor };
}

/** What the row holds, if no source of share prices can price it. */
export function otherAsset(entry: Entry): string | undefined {
  const { ticker, description, kind, strike, right, expiry, maturity } = entry;
  const hasTerms = /[1-9]/.test(strike) || /^(c|p|call|put|ce|pe)$/i.test(right);
  if (hasTerms || OPTION.test(ticker) || OPTION.test(description)) return "option";
  if (/^\/[A-Z\d]{2,4}[FGHJKMNQUVXZ]\d\d?$/.test(ticker)) return "future";
  const [named] = OTHER_ASSETS.find(([, words]) => words.test(kind)) ?? [];
  if (named) return named;
  if (CUSIP.test(ticker) || /[1-9]/.test(maturity) || (!kind && BOND.test(description))) return "bond";
  return /[1-9]/.test(expiry) ? "derivative" : undefined;
}

/** All that a row says of which listing it is. */
export function cluesIn(entry: Entry, place: string, dialect: Dialect): Clues {
  const price = figureIn(entry, "price", dialect);
  const days = daysIn(entry.dated);
  const units = [price?.currency, currencyIn(entry.currency), dialect.currency];
  return {
    place,
    ticker: entry.ticker,
    name: isBlank(entry.description) ? "" : entry.description,
    isin: entry.isin,
    exchange: isBlank(entry.exchange) ? "" : entry.exchange,
    country: countryIn(entry.country),
    currency: units.find(isCode),
    price: price?.value ? price : undefined,
    days: days.length && (price || entry.value) ? days : dialect.days,
  };
}
