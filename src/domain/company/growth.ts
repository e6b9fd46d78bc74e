import type { Gap } from "../facts.js";
import type { Figures } from "../snapshot/accounts.js";
import { listOf } from "../text.js";
import type { Books } from "./books.js";
import { has, type Line, yearsBefore } from "./periods.js";
import type { Reading, Readings } from "./ratios.js";

/** One way to measure a quantity. Both periods are always measured in the same way. */
interface Measure {
  lines: readonly Line[];
  of(figures: Figures): number;
}

const line = (name: Line): Measure => ({ lines: [name], of: (figures) => figures[name] ?? Number.NaN });
const perShare = (name: Line): Measure[] =>
  (["dilutedShares", "sharesOutstanding"] as const).map((count) => ({
    lines: [name, count],
    of: (figures) => (figures[name] ?? Number.NaN) / (figures[count] ?? Number.NaN),
  }));

/** Last year's growth says nothing about this year's, so it never stands in for it. */
const MAX_LAG_DAYS = 300;

const ONE_QUARTER = "latest quarter only";

/** Growth a year between two positive figures. From or to a loss, a percentage means nothing. */
function compound(before: number, after: number, years: number): number | undefined {
  return before > 0 && after > 0 ? (after / before) ** (1 / years) - 1 : undefined;
}

function yearOnYear(
  { current, history }: Books,
  measures: readonly Measure[],
  stated?: "revenueGrowth" | "epsGrowth",
): Reading | undefined {
  for (const period of current) {
    if ((current[0]?.day ?? 0) - period.day > MAX_LAG_DAYS) continue;
    for (const { lines, of } of measures) {
      const before = has(period, lines) && yearsBefore(history, period, 1, lines);
      if (!before) continue;
      const value = compound(of(before.figures), of(period.figures), 1);
      return value === undefined ? undefined : { value, period };
    }
    const value = stated && period.vendor?.ratios[stated];
    if (value === undefined) continue;
    return {
      value,
      period,
      note: period.vendor?.growthSpan === "quarter" ? ONE_QUARTER : undefined,
    };
  }
  return undefined;
}

/** Over the longest run of up to four financial years, and at least three. */
function trend({ current, history }: Books, name: Line): Reading | undefined {
  for (const period of current.filter((one) => one.year && has(one, [name]))) {
    for (const years of [3, 2]) {
      const first = yearsBefore(history, period, years, [name]);
      if (!first) continue;
      const value = compound(first.figures[name], period.figures[name] ?? 0, years);
      return value === undefined ? undefined : { value, period };
    }
  }
  return undefined;
}

/** A sentence about growth is read as a year's, so one quarter's is named. */
export function quarterlyGrowth({ revenueGrowth, epsGrowth }: Readings): Gap[] {
  const names = Object.entries({ revenue: revenueGrowth, EPS: epsGrowth })
    .filter(([, reading]) => reading?.note === ONE_QUARTER)
    .map(([name]) => name);
  const reason = `Growth in ${listOf(names)} is the latest quarter's on a year before, not a full year's.`;
  return names.length ? [{ topic: "fundamentals.revenueGrowth", reason, serious: false }] : [];
}

/** Growth rates, each between two periods of one source in one currency. */
export function readGrowth(books: Books): Readings {
  return {
    revenueGrowth: yearOnYear(books, [line("revenue")], "revenueGrowth"),
    epsGrowth: yearOnYear(books, [line("dilutedEps"), ...perShare("netIncome")], "epsGrowth"),
    dividendGrowth: yearOnYear(books, perShare("dividendsPaid")),
    shareGrowth: yearOnYear(books, [line("sharesOutstanding"), line("dilutedShares")]),
    assetGrowth: yearOnYear(books, [line("assets")]),
    revenueTrend: trend(books, "revenue"),
    profitTrend: trend(books, "netIncome"),
  };
}
