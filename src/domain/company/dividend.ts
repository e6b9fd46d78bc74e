import { sourceName } from "../display-names.js";
import type { Gap } from "../facts.js";
import { formatMoney } from "../format.js";
import { per } from "../statistics.js";
import { listOf } from "../text.js";
import type { Financials } from "./financials.js";
import { dayNumber, latest, type Period } from "./periods.js";
import type { Measure, Measures } from "./ratios.js";
import { agree } from "./subject.js";

/** A year's rise in the dividend parts two sound figures by up to this factor. */
const NEAR = 1.15;
/** A rate that is this many times under what was paid may be a cut. */
const CUT = 1.35;
/** A higher yield is a wrong unit, or a payment that will not recur. */
const MAX_YIELD = 0.3;

/** One way to tell a year's dividend a share, in the listing's currency. */
interface Reading extends Measure {
  /** For a sentence: "by its payout ratio". */
  by: string;
}

/**
 * The most current first. Each can mislead alone: a vendor's rate is often the last payment times two or four, its
 * total may be in another currency, and the cash paid out has minorities' dividends in it.
 */
function readingsOf({ subject, current, shares, rates }: Financials): Record<"rate" | "past", Reading[]> {
  const { metrics, close, asOf } = subject;
  const vendor = metrics.find((one) => (one.ratios.dividendYield ?? one.trailingDividend) !== undefined);
  const {
    source = "",
    currency,
    price = close,
    eps = 0,
    ratios,
    trailingDividend = Number.NaN,
  } = vendor ?? {};
  const today: Period = {
    source,
    currency,
    end: asOf,
    day: dayNumber(asOf),
    year: false,
    figures: {},
    vendor,
  };
  const known = (...readings: Reading[]): Reading[] => readings.filter(({ value }) => value >= 0);
  const stated = (ratios?.dividendYield ?? Number.NaN) * price;
  const perShare = vendor?.dividendPerShare ?? stated;
  // A yield in the wrong unit shows against the vendor's own rate a share.
  const isSound = !perShare || agree(stated, perShare, 1.5);
  // That rate is rounded to cents, so of a small dividend the yield says more.
  const rate = perShare && Math.abs(stated - perShare) <= 0.005 ? stated : perShare;
  const paid = latest(current, "dividendsPaid");
  return {
    rate: known({
      value: isSound ? rate : Number.NaN,
      period: today,
      by: `at ${sourceName(source)}'s yearly rate`,
    }),
    past: known(
      {
        value: currency === subject.currency ? trailingDividend : Number.NaN,
        period: today,
        note: "on the last year's dividends",
        by: "by its total for the last year",
      },
      {
        value: per(
          paid && paid.figures.dividendsPaid * (rates.get(paid.currency) ?? Number.NaN),
          shares?.count,
        ),
        period: paid ?? today,
        note: `on dividends paid in the year to ${paid?.end.slice(0, 7)}`,
        by: "by the cash paid out",
      },
      {
        value: (ratios?.payout ?? 0) * Math.max(eps, 0) || Number.NaN,
        period: today,
        note: "on its payout ratio",
        by: "by its payout ratio",
      },
    ),
  };
}

/** The first reading that stands alone or that another bears out, unless the vendor's rate hints at a cut. */
function settle({ rate: [rate], past }: ReturnType<typeof readingsOf>): Reading | undefined {
  const { trailingDividend, lastDividend = 0 } = rate?.period.vendor ?? {};
  // With no total against it, a rate of nothing, or of one real payment, is what the company has declared.
  if (rate && !trailingDividend && (rate.value === 0 || agree(rate.value, lastDividend, NEAR))) return rate;
  const all = rate ? [rate, ...past] : past;
  const found = all.find(
    (one) => all.length === 1 || all.some((other) => other !== one && agree(one.value, other.value, NEAR)),
  );
  return found && rate && found.value > rate.value * CUT ? undefined : found;
}

/** Sets the yield, and a payout ratio that agrees with it. Where the figures for the dividend differ, says so. */
export function readDividend(financials: Financials, measures: Measures): Gap[] {
  const { close, currency } = financials.subject;
  const readings = readingsOf(financials);
  const all = [...readings.rate, ...readings.past];
  const dividend = settle(readings);
  if (!dividend || dividend.value > close * MAX_YIELD) {
    const figures = listOf(all.map(({ value, by }) => `${formatMoney(value, currency)} ${by}`));
    const doubt = dividend ? "is too much of the price to recur" : "is in doubt";
    const reason = `The yield is withheld, as the dividend a share ${doubt}: it is ${figures}.`;
    if (all.length) measures.payout = measures.dividendGrowth = undefined;
    return all.length ? [{ topic: "fundamentals.dividendYield", reason, serious: false }] : [];
  }
  const { period, note } = dividend;
  const value = dividend.value / close;
  measures.dividendYield = { value, period, note: value ? note : undefined };
  const { payout, pe } = measures;
  // The cash paid out can be an earlier year's dividend, or minorities'.
  if (!value && payout?.value) measures.payout = measures.dividendGrowth = undefined;
  else if (value && payout && pe && !agree(payout.value, value * pe.value, 1.5))
    measures.payout = { value: value * pe.value, period, note: "its yield times its P/E" };
  return [];
}
