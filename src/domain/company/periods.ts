import { DAY_MS } from "../dates.js";
import type { Figures, Metrics, Statement } from "../snapshot/accounts.js";
import { sum } from "../statistics.js";

/** The reported lines, and two that follow from them. */
export type Lines = Figures & {
  /** Net profit without one-off gains. */
  underlyingIncome?: number;
  /** What is left for the owners after capital spending, interest and leases, without released working capital. */
  freeCashFlow?: number;
};
export type LineItem = keyof Lines;

/** What one source says of one date: the twelve months' flows up to it, and the balance sheet on it. */
export interface Period {
  source: string;
  currency: string | undefined;
  end: string;
  /** `end` in days since 1970. */
  day: number;
  figures: Lines;
  /** What the one-off gains in its profit are, when it has any. */
  oneOffs?: string[];
  /** True when it is a financial year. */
  year: boolean;
  /** Present when these are a vendor's totals, and not statements. */
  vendor?: Metrics;
}

/** A period that is known to have these lines. */
export type PeriodWith<Known extends LineItem> = Period & { figures: Record<Known, number> };

const BALANCES = new Set<string>([
  "assets",
  "currentAssets",
  "currentLiabilities",
  "inventory",
  "receivables",
  "cash",
  "cashEquivalents",
  "fixedAssets",
  "debt",
  "longTermDebt",
  "leases",
  "leasesDue",
  "investments",
  "associates",
  "goodwill",
  "minorities",
  "equity",
  "sharesOutstanding",
] satisfies LineItem[]);

/** A quarter that has none of these does not give the line. */
const OCCASIONAL = ["unusualItems", "otherGains", "discontinuedIncome"] as const;

/** One source ends a year on the last Saturday of a month, and another on its last day. */
export const SAME_PERIOD_DAYS = 10;

export const dayNumber = (day: string): number => Date.parse(day) / DAY_MS;

type Dated = Statement & { day: number };

/** The flows of four quarters in a row, of which `last` is the latest. A line that one lacks is unknown. */
function fourQuarters(quarters: readonly Dated[], last: Dated): Figures {
  const run = [last];
  for (let later = last; run.length < 4; run.push(later)) {
    const { day } = later;
    const before = quarters.find((one) => day - one.day >= 75 && day - one.day <= 120);
    if (!before) return {};
    later = before;
  }
  const flows: Figures = {};
  for (const line of Object.keys(last.figures) as (keyof Figures)[]) {
    if (BALANCES.has(line)) continue;
    const total = sum(run.map((one) => one.figures[line] ?? Number.NaN));
    if (!Number.isNaN(total)) flows[line] = line === "dilutedShares" ? total / 4 : total;
  }
  for (const line of OCCASIONAL) {
    const amounts = run.flatMap((one) => one.figures[line] ?? []);
    if (amounts.length) flows[line] = sum(amounts);
  }
  return flows;
}

function fill(into: Figures, from: Figures, balancesOnly = false): void {
  for (const line of Object.keys(from) as (keyof Figures)[]) {
    if (from[line] !== undefined && (!balancesOnly || BALANCES.has(line))) into[line] ??= from[line];
  }
}

/** Lines that follow from others of the same period. */
function complete(figures: Figures): Figures {
  const { revenue, costOfRevenue, operatingIncome, depreciation } = figures;
  const ebit = figures.ebit ?? operatingIncome;
  if (ebit !== undefined) figures.ebit = ebit;
  if (ebit !== undefined && depreciation !== undefined) figures.ebitda ??= ebit + depreciation;
  if (revenue !== undefined && costOfRevenue !== undefined) figures.grossProfit ??= revenue - costOfRevenue;
  return figures;
}

/** The periods of one source in one currency, from its statements, newest first. */
function periodsOfSeries(series: readonly Dated[]): Period[] {
  const quarters = series.filter((one) => one.span === "quarter");
  const periods: Period[] = [];
  for (const { source, currency, periodEnd: end, day } of series) {
    if ((periods.at(-1)?.day ?? Number.POSITIVE_INFINITY) - day <= SAME_PERIOD_DAYS) continue;
    const ending = series.filter((one) => one.day <= day && day - one.day <= SAME_PERIOD_DAYS);
    const figures: Figures = {};
    for (const span of ["year", "trailing", "quarter"]) {
      for (const one of ending.filter((statement) => statement.span === span)) {
        fill(figures, one.figures, span === "quarter");
        if (span === "quarter") fill(figures, fourQuarters(quarters, one));
      }
    }
    const year = ending.some((one) => one.span === "year");
    periods.push({ source, currency, end, day, year, figures: complete(figures) });
  }
  return periods;
}

/** Every period in the statements of the five years to `asOf`, in the sources' order. */
export function statementPeriods(statements: readonly Statement[], asOf: string): Period[] {
  const today = dayNumber(asOf);
  const bySeries = new Map<string, Dated[]>();
  for (const statement of statements) {
    const day = dayNumber(statement.periodEnd);
    if (!(day <= today && today - day <= 5 * 366)) continue;
    const key = `${statement.source} ${statement.currency}`;
    const series = bySeries.get(key) ?? [];
    bySeries.set(key, series);
    series.push({ ...statement, day });
  }
  return [...bySeries.values()].flatMap((series) => periodsOfSeries(series.sort((a, b) => b.day - a.day)));
}

/** Newest first. Of those that end together, the one given first stays first. */
export function newestFirst(periods: readonly Period[]): Period[] {
  const rank = (period: Period): number =>
    (periods.find((other) => Math.abs(other.day - period.day) <= SAME_PERIOD_DAYS) ?? period).day;
  return periods
    .map((period) => ({ period, day: rank(period) }))
    .sort((a, b) => b.day - a.day)
    .map(({ period }) => period);
}

export function has<Known extends LineItem>(
  period: Period,
  lines: readonly Known[],
): period is PeriodWith<Known> {
  return lines.every((line) => period.figures[line] !== undefined);
}

/** The newest period that has all these lines, whatever their signs: a loss never falls back on an old profit. */
export function latest<Known extends LineItem>(
  periods: readonly Period[],
  ...lines: Known[]
): PeriodWith<Known> | undefined {
  return periods.find((period) => has(period, lines));
}

/** The same source's period some whole years before this one, in the same currency. */
export function yearsBefore<Known extends LineItem>(
  history: readonly Period[],
  period: Period,
  years: number,
  lines: readonly Known[],
): PeriodWith<Known> | undefined {
  return history.find(
    (other): other is PeriodWith<Known> =>
      Math.abs(period.day - other.day - years * 365.25) <= 20 &&
      other.source === period.source &&
      other.currency === period.currency &&
      !other.vendor === !period.vendor &&
      has(other, lines),
  );
}
