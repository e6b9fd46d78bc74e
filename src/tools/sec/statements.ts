import { daysBetween } from "../../domain/dates.js";
import type { Statement } from "../../domain/snapshot/accounts.js";
import { known } from "../fields.js";
import { type Books, endBefore, openBooks } from "./books.js";
import { balancesOf, flowsOf, type Read } from "./figures.js";
import { type Ledger, type Period, QUARTER_DAYS } from "./ledger.js";
import { type Shares, sharesOf, trailingEps } from "./shares.js";
import { type Line, TAGS } from "./tags.js";

const YEARS = 5;
const QUARTERS = 5;

/** The last five years and quarters, and the twelve months to the latest period and to a year before it. */
export function statementsOf(ledger: Ledger, asOf: string): Statement[] {
  const books = openBooks(ledger, asOf);
  const latest = books?.periodEnds[0];
  if (!books || !latest) return [];
  return [
    trailing(books, latest),
    trailing(books, endBefore(books, latest, 4)),
    ...books.yearEnds.slice(0, YEARS).map((end) => year(books, end)),
    ...books.periodEnds.slice(0, QUARTERS).map((end) => quarter(books, end)),
  ].filter((statement): statement is Statement => statement?.figures.netIncome !== undefined);
}

function year(books: Books, end: string): Statement {
  const period = { end, quarters: 4 };
  const page = draft(books, end);
  return page.finish("year", (line) => page.amount(line, period), page.shares(period));
}

/** Cash flows are filed for the year to date, and a fourth quarter only within its year. */
function quarter(books: Books, end: string): Statement {
  const period = { end, quarters: 1 };
  const page = draft(books, end);
  const toDate = yearToDate(books, end);
  const previous = endBefore(books, end, 1);
  const derived: Read = (line) =>
    toDate && previous && toDate.quarters > 1
      ? page.difference(line, toDate, { end: previous, quarters: toDate.quarters - 1 })
      : undefined;
  return page.finish("quarter", (line) => page.amount(line, period) ?? derived(line), page.shares(period));
}

/** The last year, plus the year to date, less the same period a year before. */
function trailing(books: Books, end: string | undefined): Statement | undefined {
  if (!end) return undefined;
  if (books.yearEnds.includes(end)) return { ...year(books, end), span: "trailing" };
  const toDate = yearToDate(books, end);
  const yearAgo = endBefore(books, end, 4);
  if (!toDate || !yearAgo) return undefined;

  const lastYear = { end: toDate.after, quarters: 4 };
  const before = { end: yearAgo, quarters: toDate.quarters };
  const page = draft(books, end);
  const read: Read = (line) => {
    const [base, change] = [page.amount(line, lastYear), page.difference(line, toDate, before)];
    return base === undefined || change === undefined ? undefined : base + change;
  };
  const shares = page.shares(toDate);
  const dilutedEps =
    shares && trailingEps(shares, sharesOf(books, lastYear), sharesOf(books, before), read("netIncome"));
  return page.finish("trailing", read, shares && { ...shares, dilutedEps });
}

function yearToDate(books: Books, end: string): (Period & { after: string }) | undefined {
  const after = books.yearEnds.find((yearEnd) => yearEnd < end);
  if (!after) return undefined;
  const quarters = Math.round(daysBetween(after, end) / QUARTER_DAYS);
  return quarters <= 4 ? { end, quarters, after } : undefined;
}

/** A statement in the making, which notes the day by which every amount that it reads was public. */
function draft(books: Books, end: string) {
  let filedOn = "";

  function firstTagged(line: Line, ...periods: Period[]): number[] {
    const tag = TAGS[line].find((name) => periods.every((period) => books.copies(name, period).length));
    if (!tag) return [];
    return periods.flatMap((period) => {
      const copies = books.copies(tag, period);
      const original = copies.find(({ value }) => value === copies.at(-1)?.value);
      if (original && original.filed > filedOn) filedOn = original.filed;
      return original?.value ?? [];
    });
  }

  const yearBefore = books.periodEnds.filter((other) => other < end && daysBetween(other, end) < 380);
  const usual = (line: Line) =>
    TAGS[line].some((tag) =>
      yearBefore.some((other) =>
        [0, 4].some((quarters) => books.copies(tag, { end: other, quarters }).at(-1)?.value),
      ),
    );

  return {
    amount: (line: Line, period: Period) => firstTagged(line, period)[0],
    /** Under one tag, since two tags for a line may differ in what they include. */
    difference(line: Line, period: Period, less: Period) {
      const [whole, part] = firstTagged(line, period, less);
      return whole === undefined || part === undefined ? undefined : whole - part;
    },
    shares: (period: Period) => sharesOf(books, period, end === books.periodEnds[0]),
    finish(span: Statement["span"], read: Read, shares: Shares | undefined): Statement {
      const { filed: sharesAsOf, dilutedEps, dilutedShares, sharesOutstanding } = shares ?? {};
      const balances = balancesOf((line) => firstTagged(line, { end, quarters: 0 })[0], usual);
      const figures = known({
        ...flowsOf(read, usual),
        ...balances,
        dilutedEps,
        dilutedShares,
        sharesOutstanding,
      });
      return known({
        source: "sec",
        periodEnd: end,
        span,
        currency: books.currency,
        filedOn,
        sharesAsOf,
        figures,
      });
    },
  };
}
