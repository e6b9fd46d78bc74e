import { EXCHANGES } from "../../domain/listing/exchanges.js";
import { currencyIn, isCurrency } from "./amounts.js";
import { type Field, LAYOUTS, type Layout, TITLES } from "./layouts.js";

/** Where each field is in a row. */
type Columns = Partial<Record<Field, number>>;

/** What a table's titles say. */
export interface Header {
  cells: readonly string[];
  layout?: Layout;
  columns: Columns;
  alsoHeld: number[];
  /** The currency of each column: in its title, as in "Price (pence)", or in the column of this number. */
  units: (string | number | undefined)[];
  isTransactions: boolean;
}

/** A title without its case, accents, spacing or punctuation. */
export function keyOf(title: string): string {
  return title
    .slice(0, 80)
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^a-z]/g, "");
}

/** "Value in EUR" is "value", in euros. A percentage is none of our fields. */
function readTitle(title: string): { key: string; unit?: string } {
  const [, name = "", sign = ""] =
    /^(.+?)(?: in| en)?[ (_]+([a-z]{3}|pence|p|[a-z]{0,2}\p{Sc})\)?$/iu.exec(title.slice(0, 80)) ?? [];
  const unit = currencyIn(sign);
  return isCurrency(unit) ? { key: keyOf(name), unit } : { key: title.includes("%") ? "%" : keyOf(title) };
}

const wordsIn = (titles = ""): string[] => titles.split(" ").filter(Boolean);
const FIELDS = Object.entries(TITLES).map(([field, titles]) => [field as Field, wordsIn(titles)] as const);

const EVENT =
  /^(action|buysell|bs|side|trans(action)?(type|code)?|settle(ment)?date|orderid|typ|tipo|aktion|sens|kaufverkauf)$|^(transa[ck]ti[oe]|opera[tcz]ion|operacao)/;

export function headerOf(cells: readonly string[]): Header {
  const titles = cells.map(readTitle);
  const keys = titles.map(({ key }) => key);
  const layout = Object.values(LAYOUTS).find(({ marks }) =>
    wordsIn(marks).every((key) => keys.includes(key)),
  );
  // Of "GAV (SEK)" and "GAV", the second is in the listing's own currency.
  const placeOf = (key: string): number => {
    const plain = titles.findIndex((title) => title.key === key && !title.unit);
    return plain < 0 ? keys.indexOf(key) : plain;
  };
  const columns: Columns = {};
  for (const [field, usual] of FIELDS) {
    const own = wordsIn(layout?.titles?.[field]).find((key) => keys.includes(key));
    const free = (key: string): boolean =>
      keys.includes(key) && !Object.values(columns).includes(placeOf(key));
    const title = own ?? usual.find(free);
    if (title) columns[field] = placeOf(title);
  }
  const isUnit = (at: number): boolean => /currency|wahrung/.test(keys[at] ?? "");
  const paired = keys.filter((_, at) => isUnit(at)).length > 1;
  const valued = [columns.price, columns.value, columns.purchasePrice ?? columns.cost].every(
    (at) => at !== undefined,
  );
  return {
    cells,
    layout,
    columns,
    alsoHeld: wordsIn(layout?.alsoHeld).map(placeOf),
    units: titles.map(({ unit }, at) => unit ?? (paired && isUnit(at + 1) ? at + 1 : undefined)),
    // A history of trades has a date, and something that only an event has.
    isTransactions:
      !layout?.trades &&
      !(valued && (layout || !keys.some((key) => /^(action|buysell|trans)/.test(key)))) &&
      keys.some((key) => /dat(e|um)|^(time|data$|dato$|fecha)/.test(key)) &&
      keys.some((key) => EVENT.test(key)),
  };
}

/** Not "Total SA" or "Total System Services", which are companies. */
const TOTAL =
  /^((\w+ )?(sub ?-?)?totals?( (of|for) .*|( (market|account|portfolio|holdings|positions|value|cost))*)|sum(me|ma)?|all accounts|combined|gesamt|depotwert|totaal|total[et]):?$/i;

/** The label of a row that adds up others. */
export function isTotal(label: string): boolean {
  return TOTAL.test(label) && label !== "SUM";
}

/** The label of a cash balance: "Cash", "Cash (EUR)", "USD cash", or a broker's words for it. */
export function isCash(label: string): boolean {
  return /^(([a-z]{3} )?cash([ :(]+[a-z]{3}\)?| balance| (&|and) .+)?|pending activity|[a-z]+\*\*|\$\$cash)[.:]?$/i.test(
    label,
  );
}

/** A line of words, which cannot be a holding that lost its quantity or its separator. */
export const isRemark = (text: string): boolean =>
  /^#|^\S+ \S+ \S|^[a-z]{3,}:? [a-z]{3}/i.test(text) && !/^\S+ [\d.,]+( |$)/.test(text);

const LANGUAGES = ["en", "de", "fr", "es", "it", "nl", "pt", "sv"];
// biome-ignore format: a table
const OTHER_NAMES = {
  GB: "uk gbr greatbritain britain england", CA: "can", MX: "mex", BR: "bra", IE: "irl", DE: "deu ger", FR: "fra",
  NL: "nld holland thenetherlands", BE: "bel", PT: "prt", IT: "ita", ES: "esp", CH: "che", AT: "aut", SE: "swe",
  NO: "nor", DK: "dnk", FI: "fin", PL: "pol", GR: "grc", TR: "tur turkey", IL: "isr", SA: "sau", ZA: "zaf", JP: "jpn",
  HK: "hkg", CN: "chn", TW: "twn", KR: "kor korea koreasouth", IN: "ind", SG: "sgp", MY: "mys", TH: "tha", ID: "idn",
  AU: "aus", NZ: "nzl",
};

function codesByName(): Map<string, string> {
  const names = LANGUAGES.map((language) => new Intl.DisplayNames(language, { type: "region" }));
  const abroad = [...EXCHANGES.values()].filter(({ suffix }) => suffix);
  return new Map([
    ...abroad.flatMap(({ country, countryCode: code }) =>
      [code, country, ...names.map((one) => one.of(code) ?? code)].map(
        (name) => [keyOf(name), code] as const,
      ),
    ),
    ...Object.entries(OTHER_NAMES).flatMap(([code, all]) =>
      all.split(" ").map((name) => [name, code] as const),
    ),
  ]);
}

let codes: Map<string, string> | undefined;

/** The code of the country that a cell names, if it is outside the US and has an exchange. */
export function countryIn(cell: string): string | undefined {
  if (!cell) return undefined;
  codes ??= codesByName();
  return codes.get(keyOf(cell));
}
