import type { Metrics } from "../../domain/snapshot/accounts.js";
import { dayField, hasAny, positiveOf } from "../fields.js";
import { source } from "./client.js";
import type { Modules } from "./summary.js";

/** A larger change comes from a base near zero or from a split that only one estimate reflects. */
function change(from: number | undefined, to = Number.NaN): number | undefined {
  const ratio = to / (positiveOf(from) ?? Number.NaN);
  return ratio > 1 / 3 && ratio < 3 ? ratio - 1 : undefined;
}

/** Yahoo's view of a company, in which it writes 0 for what it does not know. `divisor` is that of its price. */
export function metricsOf(modules: Modules, currency?: string, divisor?: number): Metrics | undefined {
  const {
    price,
    summaryDetail: detail,
    defaultKeyStatistics: statistics,
    financialData: financial,
  } = modules;
  const [thisYear, nextYear] = ["0y", "+1y"].map(
    (year) => modules.earningsTrend.trend.find(({ period }) => period === year)?.epsTrend,
  );
  // Either zero alone is often false. Both, with no dividend declared, mean that none is paid.
  const paysNothing =
    detail.trailingAnnualDividendRate === 0 && detail.payoutRatio === 0 && !detail.dividendRate;
  const metrics: Metrics = {
    source,
    currency,
    periodEnd: dayField.parse(statistics.mostRecentQuarter),
    // Left out: grossProfits can be of another period, and freeCashflow follows another definition.
    totals: {
      revenue: positiveOf(financial.totalRevenue),
      ebitda: financial.ebitda || undefined,
      netIncome: statistics.netIncomeToCommon || undefined,
      operatingCashFlow: financial.operatingCashflow || undefined,
      cash: positiveOf(financial.totalCash),
      debt: positiveOf(financial.totalDebt),
      sharesOutstanding: positiveOf(statistics.sharesOutstanding),
    },
    bookValuePerShare: statistics.bookValue || undefined,
    marketValue: positiveOf(price.marketCap) ?? positiveOf(detail.marketCap),
    // Only prices come in pence or cents. Market value, EPS and dividends are in major units.
    price: divisor && positiveOf(price.regularMarketPrice ?? financial.currentPrice, divisor),
    eps: statistics.trailingEps || undefined,
    dividendPerShare: positiveOf(detail.dividendRate),
    lastDividend: positiveOf(statistics.lastDividendValue),
    trailingDividend: positiveOf(detail.trailingAnnualDividendRate),
    impliedShares: positiveOf(statistics.impliedSharesOutstanding),
    ratios: {
      pe: positiveOf(detail.trailingPE),
      pb: positiveOf(statistics.priceToBook),
      ps: positiveOf(detail.priceToSalesTrailing12Months),
      debtToEquity: positiveOf(financial.debtToEquity, 100),
      currentRatio: positiveOf(financial.currentRatio),
      quickRatio: positiveOf(financial.quickRatio),
      grossMargin: financial.grossMargins || undefined,
      operatingMargin: financial.operatingMargins || undefined,
      roe: financial.returnOnEquity || undefined,
      revenueGrowth: financial.revenueGrowth || undefined,
      epsGrowth: financial.earningsGrowth || undefined,
      dividendYield: positiveOf(detail.dividendYield) ?? (paysNothing ? 0 : undefined),
      payout: positiveOf(detail.payoutRatio),
    },
    growthSpan: "quarter",
    expectedEpsGrowth: change(thisYear?.current, nextYear?.current),
    estimateRevision: change(thisYear?.["90daysAgo"], thisYear?.current),
  };
  return metrics.marketValue || hasAny(metrics.totals) || hasAny(metrics.ratios) ? metrics : undefined;
}
