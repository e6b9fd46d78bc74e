import { daysBetween } from "../dates.js";
import type { Gap } from "../facts.js";
import { formatPercent, formatValue } from "../format.js";
import type { Financials } from "./financials.js";
import { insuresLives } from "./kind.js";
import { has, type LineItem, type Lines, type Period, yearsBefore } from "./periods.js";
import { type Measure, type Measures, WITHOUT_GAINS } from "./ratios.js";
import { agree } from "./subject.js";

/** One way to measure a quantity. Both periods are always measured in the same way. */
interface Formula {
  lines: readonly LineItem[];
  of(figures: Lines): number;
  /** False where two periods that have the lines still cannot be compared in this way. */
  fits?(before: Lines, after: Lines): boolean;
}

const line = (name: LineItem): Formula => ({ lines: [name], of: (figures) => figures[name] ?? Number.NaN });

const change = (before: Lines, after: Lines, name: LineItem): number =>
  (after[name] ?? Number.NaN) / (before[name] ?? Number.NaN);

const sameShares = (before: Lines, after: Lines): boolean =>
  agree(change(before, after, "sharesOutstanding"), 1, 1.01);

/** With the same shares at both years' ends, an average count or an EPS that says otherwise is a source's error. */
const bearsOut = (before: Lines, after: Lines, countChange: number): boolean =>
  !sameShares(before, after) || agree(countChange, 1, 1.05);

const perShare = (name: LineItem): Formula[] =>
  (["dilutedShares", "sharesOutstanding"] as const).map((count) => ({
    lines: [name, count],
    of: (figures) => (figures[name] ?? Number.NaN) / (figures[count] ?? Number.NaN),
    fits: (before, after) => bearsOut(before, after, change(before, after, count)),
  }));

const UNDERLYING_EPS: Formula = {
  lines: ["dilutedEps", "netIncome", "underlyingIncome"],
  of: ({ dilutedEps = 0, netIncome = 0, underlyingIncome = 0 }) =>
    (dilutedEps * underlyingIncome) / netIncome,
  fits: (before, after) =>
    bearsOut(before, after, change(before, after, "netIncome") / change(before, after, "dilutedEps")),
};

const countOf = ({ dilutedShares, sharesOutstanding }: Lines): number =>
  dilutedShares ?? sharesOutstanding ?? Number.NaN;

/** For a year with no EPS. Its closing count stands in for its average, if that is not given either. */
const BY_COUNT: Formula = {
  lines: ["underlyingIncome"],
  of: (figures) => (figures.underlyingIncome ?? Number.NaN) / countOf(figures),
  fits: (before, after) =>
    countOf(before) * countOf(after) > 0 &&
    (!after.dilutedShares || bearsOut(before, after, countOf(after) / countOf(before))),
};

/** Where the count moved in the year, its close is no average, and is compared with the close before. */
const BY_CLOSING_COUNT: Formula = {
  lines: BY_COUNT.lines,
  of: (figures) => (figures.underlyingIncome ?? Number.NaN) / (figures.sharesOutstanding ?? Number.NaN),
  fits: (before, after) =>
    !after.dilutedShares && change(before, after, "sharesOutstanding") > 0 && !sameShares(before, after),
};

/** Last year's growth says nothing about this year's, so it never stands in for it. */
const MAX_LAG_DAYS = 300;

/** Underlying growth that is this far above the reported is given beside it. */
const FLATTERED = 0.05;

/** Growth a year between two positive figures. From or to a loss, a percentage means nothing. */
function compound(
  before: Period,
  period: Period,
  years: number,
  { lines, of }: Formula,
): Measure | undefined {
  const [from, to] = [of(before.figures), of(period.figures)];
  const restated = lines.includes("underlyingIncome") && (before.oneOffs ?? period.oneOffs);
  const estimated = lines === BY_COUNT.lines && !period.figures.dilutedShares;
  const basis = estimated && !sameShares(before.figures, period.figures) && "on year-end shares";
  if (!(from > 0 && to > 0)) return undefined;
  const value = (to / from) ** (1 / years) - 1;
  const gains =
    change(before.figures, period.figures, "netIncome") /
    change(before.figures, period.figures, "underlyingIncome");
  const reported = ((to / from) * gains) ** (1 / years) - 1;
  // One-off losses are not added back, so a base year without its gains may be too low.
  const beside =
    restated &&
    value - reported > FLATTERED &&
    `and a ${reported < 0 ? "fall" : "rise"} of ${formatPercent(Math.abs(reported))} with them`;
  const note = [restated && WITHOUT_GAINS, basis, beside].filter(Boolean).join(", ") || undefined;
  return { value, period, note };
}

function yearOnYear(
  { current, history, subject: { firstSession, asOf } }: Financials,
  formulas: readonly Formula[],
  stated?: "revenueGrowth" | "epsGrowth",
): Measure | undefined {
  for (const period of current) {
    if ((current[0]?.day ?? 0) - period.day > MAX_LAG_DAYS) continue;
    for (const formula of formulas) {
      const before = has(period, formula.lines) && yearsBefore(history, period, 1, formula.lines);
      if (before && formula.fits?.(before.figures, period.figures) !== false)
        return compound(before, period, 1, formula);
    }
    const value = stated && period.vendor?.ratios[stated];
    const quarter = period.vendor?.growthSpan === "quarter";
    // A vendor's growth in EPS has the one-off gains in it, and one quarter's is mostly noise.
    if (value === undefined || (stated === "epsGrowth" && (period.oneOffs || quarter))) continue;
    // A company listed within the year has published no quarter of a year ago for the vendor to compare with.
    if (quarter && firstSession && daysBetween(firstSession, asOf) < 365) continue;
    return { value, period, note: quarter ? "latest quarter only" : undefined };
  }
  return undefined;
}

/** A first year's rise beyond this, at over twice the later pace, is a recovery from a trough. */
const REBOUND = 0.5;

/** Revenue that doubles in a year on few more assets was counted in another way, or bought in to be sold on. */
export const isBreak = (before: Lines, after: Lines): boolean =>
  change(before, after, "revenue") > 2 * Math.max(change(before, after, "assets"), 1);

/** A finance arm's interest, on borrowed money, turned an operating loss into a profit. A year later it is in revenue. */
export function movedIntoRevenue(before: Lines, after: Lines): boolean {
  const {
    revenue = 0,
    operatingIncome = 0,
    pretaxIncome = 0,
    interestIncome = 0,
    interestExpense = 0,
  } = before;
  const lent = interestIncome > revenue / 20 && interestExpense > interestIncome / 4;
  return lent && operatingIncome < 0 && pretaxIncome > 0 && (after.operatingIncome ?? 0) > pretaxIncome;
}

function hasBreak(history: readonly Period[], last: Period, years: number): boolean {
  const run = Array.from(
    { length: years + 1 },
    (_, back) => yearsBefore(history, last, back, ["revenue"])?.figures ?? {},
  );
  return run
    .slice(1)
    .some((before, at) => [isBreak, movedIntoRevenue].some((test) => test(before, run[at] ?? {})));
}

/** Over the longest run of up to four financial years, and at least three, that does not start in a trough. */
function trend({ current, history }: Financials, name: LineItem): Measure | undefined {
  for (const period of current.filter((one) => one.year && has(one, [name]))) {
    for (const years of [3, 2]) {
      const first = yearsBefore(history, period, years, [name]);
      if (!first) continue;
      const second = yearsBefore(history, period, years - 1, [name]);
      const leap = second ? change(first.figures, second.figures, name) - 1 : 0;
      const since = (second && compound(second, period, years - 1, line(name))?.value) ?? 0;
      if (!(leap > Math.max(REBOUND, 2 * since))) {
        if (name === "revenue" && hasBreak(history, period, years)) return undefined;
        const rate = compound(first, period, years, line(name));
        const span = `over ${years === 3 ? "three" : "two"} years`;
        return rate && { ...rate, note: rate.note ? `${span}, ${rate.note}` : span };
      }
      // The year after the leap was a peak, which is no better a base.
      if (since < 0 || years === 2) return undefined;
    }
  }
  return undefined;
}

/** EPS that more than trebled is growth, though no rate to project. */
const LEAP = 2;

/** Where EPS leapt, the profits of the two years in a gap, which stands in for the rate. */
export function profitLeap({ history, rates }: Financials, { epsGrowth }: Measures): Gap | undefined {
  if (!epsGrowth || epsGrowth.value <= LEAP) return undefined;
  const { period } = epsGrowth;
  const from = yearsBefore(history, period, 1, ["underlyingIncome"])?.figures.underlyingIncome ?? 0;
  const to = period.figures.underlyingIncome ?? 0;
  const unit = period.currency;
  if (!unit || !rates.has(unit) || from <= 0 || to <= from) return undefined;
  const [before, after] = [from, to].map((value) => formatValue({ value, unit }));
  const reason = `"EPS growth" is left out: underlying profit rose from ${before} to ${after} in a year, a leap that is no rate to project.`;
  return { topic: "fundamentals.epsGrowth", reason, serious: false, minor: true };
}

/** A source gives the years before a flotation the share count that followed it, which hides the new shares. */
function epsGrowthOf(financials: Financials): Measure | undefined {
  const growth = yearOnYear(financials, [UNDERLYING_EPS, BY_CLOSING_COUNT, BY_COUNT], "epsGrowth");
  const { history, subject } = financials;
  const before = growth && yearsBefore(history, growth.period, 1, ["sharesOutstanding"]);
  if (!before || before.end >= (subject.firstSession ?? "")) return growth;
  if (change(before.figures, growth.period.figures, "sharesOutstanding") !== 1) return growth;
  return {
    ...growth,
    note: [growth.note, "before any dilution by its flotation"].filter(Boolean).join(", "),
  };
}

/** Growth rates, each between two periods of one source in one currency. */
export function readGrowth(financials: Financials): Measures {
  const sells = !insuresLives(financials);
  return {
    revenueGrowth: sells ? yearOnYear(financials, [line("revenue")], "revenueGrowth") : undefined,
    epsGrowth: epsGrowthOf(financials),
    dividendGrowth: yearOnYear(financials, perShare("dividendsPaid")),
    shareGrowth: yearOnYear(financials, [line("sharesOutstanding"), line("dilutedShares")]),
    bookGrowth: yearOnYear(financials, perShare("equity").reverse()),
    assetGrowth: yearOnYear(financials, [line("assets")]),
    revenueTrend: sells ? trend(financials, "revenue") : undefined,
    profitTrend: trend(financials, "underlyingIncome"),
  };
}
