import { majorUnit } from "../../domain/listing/money.js";
import type { Metrics } from "../../domain/snapshot/accounts.js";
import { dayField, known } from "../fields.js";

function at(value: unknown, ...path: string[]): unknown {
  return path.reduce<unknown>((inner, key) => (inner as Record<string, unknown> | undefined)?.[key], value);
}

function anyNumber(field: unknown): number | undefined {
  const value = at(field, "raw") ?? field;
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/** Yahoo writes 0 for what it does not know. */
const figure = (field: unknown): number | undefined => anyNumber(field) || undefined;

function positive(field: unknown, divisor = 1): number | undefined {
  const value = figure(field);
  return value !== undefined && value > 0 ? value / divisor : undefined;
}

function expectations(trend: unknown): Pick<Metrics, "expectedEpsGrowth" | "estimateRevision"> {
  const year = (period: string): unknown =>
    Array.isArray(trend) ? trend.find((row) => at(row, "period") === period) : undefined;
  const change = (from: unknown, to: unknown): number | undefined => {
    const ratio = (figure(to) ?? Number.NaN) / (positive(from) ?? Number.NaN);
    // A larger change comes from a base near zero or from a split that only one estimate reflects.
    return ratio > 1 / 3 && ratio < 3 ? ratio - 1 : undefined;
  };
  const [current, next] = [at(year("0y"), "epsTrend"), at(year("+1y"), "epsTrend")];
  return {
    expectedEpsGrowth: change(at(current, "current"), at(next, "current")),
    estimateRevision: change(at(current, "90daysAgo"), at(current, "current")),
  };
}

/** Yahoo's view of a company, from a quoteSummary result that was not validated. Any module may be missing. */
export function parseMetrics(summary: unknown): Metrics | undefined {
  const module = (name: string) => (field: string) => at(summary, name, field);
  const price = module("price");
  const detail = module("summaryDetail");
  const statistics = module("defaultKeyStatistics");
  const financial = module("financialData");
  const quarterEnd = statistics("mostRecentQuarter");
  const quotedIn = price("currency") ?? detail("currency");
  const currency = financial("financialCurrency");
  // Either zero alone is often false. Both, with no dividend declared, mean that none is paid.
  const paysNothing =
    anyNumber(detail("trailingAnnualDividendRate")) === 0 &&
    anyNumber(detail("payoutRatio")) === 0 &&
    !figure(detail("dividendRate"));
  const metrics: Metrics = known({
    source: "yahoo",
    currency: typeof currency === "string" && /^[A-Z]{3}$/.test(currency) ? currency : undefined,
    periodEnd: dayField.parse(at(quarterEnd, "raw") ?? quarterEnd),
    // Left out: grossProfits can be of another period, and freeCashflow follows another definition.
    totals: known({
      revenue: positive(financial("totalRevenue")),
      ebitda: figure(financial("ebitda")),
      netIncome: figure(statistics("netIncomeToCommon")),
      operatingCashFlow: figure(financial("operatingCashflow")),
      cash: positive(financial("totalCash")),
      debt: positive(financial("totalDebt")),
      sharesOutstanding: positive(statistics("sharesOutstanding")),
    }),
    bookValuePerShare: figure(statistics("bookValue")),
    marketValue: positive(price("marketCap")) ?? positive(detail("marketCap")),
    // Only prices come in pence or cents. Market value, EPS and dividends are in major units.
    price:
      typeof quotedIn === "string"
        ? positive(price("regularMarketPrice") ?? financial("currentPrice"), majorUnit(quotedIn).divisor)
        : undefined,
    eps: figure(statistics("trailingEps")),
    dividendPerShare: positive(detail("dividendRate")),
    lastDividend: positive(statistics("lastDividendValue")),
    trailingDividend: positive(detail("trailingAnnualDividendRate")),
    impliedShares: positive(statistics("impliedSharesOutstanding")),
    ratios: known({
      pe: positive(detail("trailingPE")),
      pb: positive(statistics("priceToBook")),
      ps: positive(detail("priceToSalesTrailing12Months")),
      debtToEquity: positive(financial("debtToEquity"), 100),
      currentRatio: positive(financial("currentRatio")),
      quickRatio: positive(financial("quickRatio")),
      grossMargin: figure(financial("grossMargins")),
      operatingMargin: figure(financial("operatingMargins")),
      roe: figure(financial("returnOnEquity")),
      revenueGrowth: figure(financial("revenueGrowth")),
      epsGrowth: figure(financial("earningsGrowth")),
      dividendYield: positive(detail("dividendYield")) ?? (paysNothing ? 0 : undefined),
      payout: positive(detail("payoutRatio")),
    }),
    growthSpan: "quarter",
    ...expectations(at(summary, "earningsTrend", "trend")),
  });
  const { marketValue, totals, ratios } = metrics;
  return marketValue || Object.keys({ ...totals, ...ratios }).length ? metrics : undefined;
}
