import type { Check } from "../checks.js";
import { formatPercent } from "../format.js";
import { sum } from "../statistics.js";
import type { CompanyFigures } from "./company-figures.js";
import { checkLimit, checkResult, testOf } from "./compare.js";
import type { Financials } from "./financials.js";
import { latest, yearsBefore } from "./periods.js";
import type { Measures } from "./ratios.js";

const LINES = ["revenue", "underlyingIncome"] as const;
const MIN_YEARS = 3;
/** Beyond this the mean margin is next to nothing, and the multiple is noise. */
const MAX_PE = 200;

/** The mean net margin of the years on record, and what the price would be in earnings at that margin. */
export function midCycle(
  { current, history }: Financials,
  { ps, underlyingPe: pe, netMargin }: Measures,
): Measures {
  const last = latest(
    current.filter((period) => period.year),
    ...LINES,
  );
  const years = [0, 1, 2, 3, 4].flatMap(
    (back) => (last && yearsBefore(history, last, back, LINES)?.figures) ?? [],
  );
  // Weighted by revenue, or the margin of a year in which sales collapsed would outweigh the rest.
  const revenue = sum(years.map((year) => year.revenue));
  if (!last || years.length < MIN_YEARS || revenue <= 0) return {};
  const margin = sum(years.map((year) => year.underlyingIncome)) / revenue;
  // Through the P/E where there is one, so that the two rest on one count of shares.
  const toSales = pe && pe.period === netMargin?.period ? pe.value * netMargin.value : ps?.value;
  return {
    meanMargin: { value: margin, period: last },
    midCyclePe:
      ps && toSales && ps.value < margin * MAX_PE
        ? { value: toSales / margin, period: ps.period }
        : undefined,
  };
}

/** A company that earns next to nothing over its cycle has no such P/E, and fails. */
export function checkMidCycle({ facts, measures }: CompanyFigures, maxPe: number): Check {
  const named = testOf("midCyclePe", "P/E at its mean margin");
  const { meanMargin, ps } = measures;
  if (!meanMargin || !ps || ps.value < meanMargin.value * MAX_PE)
    return checkLimit(facts, named, "max", maxPe);
  const detail = `Its net margin has averaged ${formatPercent(meanMargin.value)} over its last years, weighted by revenue, which is too little to support the price.`;
  return checkResult(named, "fail", detail, "meanMargin");
}
