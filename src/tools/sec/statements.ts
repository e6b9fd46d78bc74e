import { daysBetween } from "../../domain/dates.js";
import type { Figures, Statement } from "../../domain/snapshot/accounts.js";
import { sum } from "../../domain/statistics.js";
import { known } from "../fields.js";
import {
  type CompanyFacts,
  endBefore,
  type FiledFacts,
  type FiledValue,
  type FiscalPeriod,
  factsFiledBy,
  QUARTER_DAYS,
} from "./company-facts.js";
import { balancesOf, flowsOf, type Read } from "./figures.js";
import { TAGS, type TaggedItem } from "./tags.js";

const YEARS = 5;
const QUARTERS = 5;

/** The last five years and quarters, and the twelve months to the latest period and to a year before it. */
export function statementsOf(companyFacts: CompanyFacts, asOf: string): Statement[] {
  const facts = factsFiledBy(companyFacts, asOf);
  const latest = facts?.periodEnds[0];
  if (!facts || !latest) return [];
  return [
    trailing(facts, latest),
    trailing(facts, endBefore(facts, latest, 4)),
    ...facts.yearEnds.slice(0, YEARS).map((end) => year(facts, end)),
    ...facts.periodEnds.slice(0, QUARTERS).map((end) => quarter(facts, end)),
  ].filter((statement): statement is Statement => statement?.figures.netIncome !== undefined);
}

function year(facts: FiledFacts, end: string): Statement {
  const period = { end, quarters: 4 };
  const page = draft(facts, end);
  return page.finish("year", (line) => page.amount(line, period), page.shares(period));
}

/** Cash flows are filed for the year to date, and a fourth quarter only within its year. */
function quarter(facts: FiledFacts, end: string): Statement {
  const period = { end, quarters: 1 };
  const page = draft(facts, end);
  const toDate = yearToDate(facts, end);
  const previous = endBefore(facts, end, 1);
  const derived: Read = (line) =>
    toDate && previous && toDate.quarters > 1
      ? page.difference(line, toDate, { end: previous, quarters: toDate.quarters - 1 })
      : undefined;
  return page.finish("quarter", (line) => page.amount(line, period) ?? derived(line), page.shares(period));
}

/** The last year, plus the year to date, less the same period a year before. */
function trailing(facts: FiledFacts, end: string | undefined): Statement | undefined {
  if (!end) return undefined;
  if (facts.yearEnds.includes(end)) return { ...year(facts, end), span: "trailing" };
  const toDate = yearToDate(facts, end);
  const yearAgo = endBefore(facts, end, 4);
  if (!toDate || !yearAgo) return undefined;

  const lastYear = { end: toDate.after, quarters: 4 };
  const before = { end: yearAgo, quarters: toDate.quarters };
  const page = draft(facts, end);
  const read: Read = (line) => {
    const [base, change] = [page.amount(line, lastYear), page.difference(line, toDate, before)];
    return base === undefined || change === undefined ? undefined : base + change;
  };
  const shares = page.shares(toDate);
  const dilutedEps =
    shares &&
    trailingEps(shares, filedSharesOf(facts, lastYear), filedSharesOf(facts, before), read("netIncome"));
  return page.finish("trailing", read, shares && { ...shares, dilutedEps });
}

function yearToDate(facts: FiledFacts, end: string): (FiscalPeriod & { after: string }) | undefined {
  const after = facts.yearEnds.find((yearEnd) => yearEnd < end);
  if (!after) return undefined;
  const quarters = Math.round(daysBetween(after, end) / QUARTER_DAYS);
  return quarters <= 4 ? { end, quarters, after } : undefined;
}

/** A statement in the making, which notes the day by which every amount that it reads was public. */
function draft(facts: FiledFacts, end: string) {
  let filedOn = "";

  function firstTagged(line: TaggedItem, ...periods: FiscalPeriod[]): number[] {
    const tag = TAGS[line].find((name) => periods.every((period) => facts.copies(name, period).length));
    if (!tag) return [];
    return periods.flatMap((period) => {
      const copies = facts.copies(tag, period);
      const original = copies.find(({ value }) => value === copies.at(-1)?.value);
      if (original && original.filed > filedOn) filedOn = original.filed;
      return original?.value ?? [];
    });
  }

  const yearBefore = facts.periodEnds.filter((other) => other < end && daysBetween(other, end) < 380);
  const usual = (line: TaggedItem) =>
    TAGS[line].some((tag) =>
      yearBefore.some((other) =>
        [0, 4].some((quarters) => facts.copies(tag, { end: other, quarters }).at(-1)?.value),
      ),
    );

  return {
    amount: (line: TaggedItem, period: FiscalPeriod) => firstTagged(line, period)[0],
    /** Under one tag, since two tags for a line may differ in what they include. */
    difference(line: TaggedItem, period: FiscalPeriod, less: FiscalPeriod) {
      const [whole, part] = firstTagged(line, period, less);
      return whole === undefined || part === undefined ? undefined : whole - part;
    },
    shares: (period: FiscalPeriod) => filedSharesOf(facts, period, end === facts.periodEnds[0]),
    finish(span: Statement["span"], read: Read, shares: FiledShares | undefined): Statement {
      const { filed: sharesAsOf, averageCount: _averageCount, ...perShare } = shares ?? {};
      const balances = balancesOf((line) => firstTagged(line, { end, quarters: 0 })[0], usual);
      const figures = known({ ...flowsOf(read, usual), ...balances, ...perShare });
      const { currency } = facts;
      return known({ source: "sec", periodEnd: end, span, currency, filedOn, sharesAsOf, figures });
    },
  };
}

/** These filers count ordinary shares, and do not tag how many of them one listed receipt stands for. */
const FOREIGN_REPORT = /^(20-F|6-K)/;

/** Average counts further apart than this may lie on either side of a split. */
const SAME_BASIS = 0.05;

/** Under this, an EPS rounded to cents says too little about the count behind it. */
const PRECISE_EPS = 0.25;

/** A cover page with less than this part of the diluted count shows one class of several. */
const ALL_CLASSES = 0.75;

/** Share figures that all come from the filing of one day, so that no split lies between them. */
interface FiledShares extends Pick<Figures, "dilutedEps" | "dilutedShares" | "sharesOutstanding"> {
  filed: string;
  /** The count that `dilutedEps` was worked out on. With several classes of share it is often not tagged. */
  averageCount?: number;
}

/** A period's share figures from the last filing that has them. The `latest` takes its cover page's count. */
function filedSharesOf(facts: FiledFacts, period: FiscalPeriod, latest = false): FiledShares | undefined {
  const copies = (line: TaggedItem, unit: string, of = period) =>
    TAGS[line].flatMap((tag) => facts.copies(tag, of, unit));
  const eps = copies("dilutedEps", `${facts.currency}/shares`);
  const counts = copies("dilutedShares", "shares");
  const filing = lastFiled([...eps, ...counts]) ?? lastFiled(copies("netIncome", facts.currency));
  if (!filing || FOREIGN_REPORT.test(filing.form)) return undefined;

  const { filed } = filing;
  const valueIn = (entries: FiledValue[]) => entries.find((entry) => entry.filed === filed)?.value;
  const dilutedShares = valueIn(counts) || undefined;
  const dilutedEps = valueIn(eps);
  const profit = valueIn(copies("netIncome", facts.currency));
  const implied =
    profit && dilutedEps && Math.abs(dilutedEps) >= PRECISE_EPS ? Math.abs(profit / dilutedEps) : undefined;
  const averageCount = dilutedShares ?? implied;
  const classes = new Set(latest ? facts.coverShares(filed).map(({ value }) => value) : []);
  const cover = sum([...classes]);
  const onBalanceSheet =
    valueIn(copies("balanceSheetShares", "shares", { end: period.end, quarters: 0 })) ?? 0;
  const sharesOutstanding = [cover, onBalanceSheet].find(
    (count) => count > ALL_CLASSES * (averageCount ?? 0),
  );
  return { filed, dilutedEps, dilutedShares, sharesOutstanding, averageCount };
}

/**
 * Twelve months' earnings a share, on the basis of the year-to-date filing: the sum of the filed figures
 * where their share counts agree, and otherwise the twelve months' profit over that filing's count.
 */
function trailingEps(
  toDate: FiledShares,
  year: FiledShares | undefined,
  before: FiledShares | undefined,
  netIncome: number | undefined,
): number | undefined {
  if (year && before && sameBasis(year, before) && (sameBasis(toDate, before) || sameBasis(toDate, year))) {
    const [base, now, then] = [year.dilutedEps, toDate.dilutedEps, before.dilutedEps];
    if (base !== undefined && now !== undefined && then !== undefined)
      return Number((base + now - then).toFixed(6));
  }
  const count = toDate.averageCount ?? toDate.sharesOutstanding;
  return netIncome !== undefined && count ? netIncome / count : undefined;
}

function sameBasis(a: FiledShares, b: FiledShares): boolean {
  if (a.filed === b.filed) return true;
  return Boolean(
    a.averageCount && b.averageCount && Math.abs(a.averageCount / b.averageCount - 1) <= SAME_BASIS,
  );
}

function lastFiled(entries: FiledValue[]): FiledValue | undefined {
  return entries.toSorted((a, b) => Date.parse(b.filed) - Date.parse(a.filed))[0];
}
