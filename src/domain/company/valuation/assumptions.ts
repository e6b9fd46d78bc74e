import type { ValuationPolicy } from "../../policy/valuation.js";
import { clamp, mean } from "../../statistics.js";
import { isFinancial, type Kind } from "../kind.js";
import type { Outlook } from "./discounting.js";

/** The rates behind one company's value, all nominal and in the currency of its statements. */
export interface Assumptions extends Outlook {
  riskFree: number;
  /** Early growth in the base case. */
  growth: number;
}

interface Circumstances {
  kind: Kind;
  sector: string;
  /** Of the statements' currency, and of the dollar on the same day. */
  riskFree: number;
  dollarRate: number;
  revenueUsd: number | undefined;
  netDebtToEbitda: number | undefined;
  /** Of revenue: a year over the record, and in the latest year. */
  trend: number | undefined;
  latestGrowth: number | undefined;
}

/** What people buy in good years and bad. */
const STEADY = /defensive|staples|utilities|health/i;

export const lends = (kind: Kind): boolean => kind === "bank" || kind === "lender";

/** Risk is read from the business. A beta, or a weight by market value, would bring the price in. */
function costOfEquityOf(given: Circumstances, terms: ValuationPolicy): number {
  const { kind, riskFree, revenueUsd = Number.POSITIVE_INFINITY, netDebtToEbitda = 0 } = given;
  const geared = isFinancial(kind) || kind === "cyclical" || netDebtToEbitda > terms.gearedAbove;
  const risk = Number(geared) - Number(STEADY.test(given.sector));
  const usual = Math.max(riskFree + terms.marketPremium, terms.minDiscountRate);
  const floor = Math.max(terms.minDiscountRate, lends(kind) ? terms.minLenderRate : 0);
  const large = Math.max(usual + risk * terms.riskStep, floor);
  const size = revenueUsd < terms.smallRevenueUsd ? terms.sizePremium : 0;
  return Math.min(large + size, terms.maxDiscountRate);
}

export function assume(given: Circumstances, terms: ValuationPolicy): Assumptions {
  const { kind, riskFree, dollarRate, trend, latestGrowth } = given;
  const { growthYears, fadeYears, lastingExcessReturn } = terms;
  const costOfEquity = costOfEquityOf(given, terms);
  // Higher rates mean higher inflation, which is in the discount rate and so must be in growth too.
  const inflation = clamp(riskFree - dollarRate, 0, costOfEquity - terms.minDiscountRate);
  const terminalGrowth = Math.min(terms.terminalGrowth + inflation, riskFree);
  // A cyclical's latest year tells where the cycle stands, so it counts only where there is no trend.
  const past = [trend, kind === "cyclical" && trend !== undefined ? undefined : latestGrowth].flatMap(
    (rate) =>
      rate === undefined ? [] : clamp(rate, terms.minGrowth + inflation, terms.maxGrowth + inflation),
  );
  // Growth seldom persists, so the record is drawn towards the economy's, which the risk-free rate stands for.
  const growth = terms.growth ?? mean([...past, riskFree]) ?? riskFree;
  return { riskFree, costOfEquity, growth, terminalGrowth, growthYears, fadeYears, lastingExcessReturn };
}
