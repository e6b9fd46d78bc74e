import { addDays, dayOf } from "../../domain/dates.js";

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const MONTH = `(${MONTHS.join("|")})[a-z]*\\.?`;
const WRITTEN = new RegExp(
  [
    String.raw`(?<![\d.,])(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)(?!\d)`,
    String.raw`(?<!\d)(\d\d?)([-/.]) ?(\d\d?)\5 ?(\d{4}|\d\d)(?!\d)`,
    String.raw`(?<!\d)(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]${MONTH}[-/, ]+(\d{4}|\d\d)(?![\d:])`,
    String.raw`\b${MONTH}[-/ ](\d\d?)(?:st|nd|rd|th)?[-/, ]+(\d{4})`,
  ].join("|"),
  "gi",
);
/** Words that put a date on a whole export, and not on its small print. */
const DATING =
  /\bas (of|at|on)\b|created at|generated|downloaded|exported|valuation|valued|\bdated?\b|\b(stand|stichtag|datum)\b|^(holdings|positions)\b/i;
/** Day 0 of a spreadsheet's dates. */
const SERIAL_EPOCH = "1899-12-30";

function dayUpTo(latest: string, year = "", month = "", day = ""): string[] {
  const century = year.length > 2 ? "" : `20${year}` > latest.slice(0, 4) ? "19" : "20";
  const number = MONTHS.indexOf(month.toLowerCase()) + 1 || month;
  const text = `${century}${year}-${String(number).padStart(2, "0")}-${day.padStart(2, "0")}`;
  return dayOf(Date.parse(text) || 0) === text && text >= "1950" && text <= latest ? [text] : [];
}

/**
 * The days that the last date in a text may mean: two for 01/02/2024. None is after `latest`, which by default is
 * tomorrow, as it is already east of UTC.
 */
export function daysIn(text: string, latest = addDays(dayOf(Date.now()), 1)): string[] {
  const dayFrom = (...parts: (string | undefined)[]): string[] => dayUpTo(latest, ...parts);
  if (/^[2-5]\d{4}$/.test(text)) return dayFrom(...addDays(SERIAL_EPOCH, Number(text)).split("-"));
  const [, ...parts] = [...text.slice(0, 300).matchAll(WRITTEN)].at(-1) ?? [];
  const [y, m, d, first, mark, second, year, ...named] = parts;
  if (y) return dayFrom(y, m, d);
  if (year && mark === ".") return dayFrom(year, second, first);
  if (year) return [...new Set([...dayFrom(year, second, first), ...dayFrom(year, first, second)])];
  return named[0] ? dayFrom(named[2], named[1], named[0]) : dayFrom(named[5], named[3], named[4]);
}

/** The days that a file may be of, by the latest date that its titles and footers give it. */
export function datedBy(lines: readonly string[][]): string[] {
  const latest = (days: string[]): string => days.toSorted().at(-1) ?? "";
  return lines
    .map((cells) => cells.join(" "))
    .filter((line) => DATING.test(line))
    .map((line) => daysIn(line))
    .reduce((best, days) => (latest(days) > latest(best) ? days : best), []);
}
