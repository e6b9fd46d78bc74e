import { z } from "zod";
import type { Metrics } from "../../domain/snapshot/accounts.js";
import {
  dayField,
  hasAny,
  latestOf,
  numberField,
  numbersField,
  parseShape,
  positiveOf,
  rowsOf,
  sectionOf,
  textField,
} from "../fields.js";

const MILLION = 1e6;

const replySchema = z.object({
  metric: numbersField,
  series: sectionOf({ quarterly: sectionOf({ eps: rowsOf({ period: dayField }).catch([]) }) }),
});
const profileSchema = sectionOf({
  ticker: textField(),
  currency: textField(),
  shareOutstanding: numberField,
});

const fraction = (percent: number | undefined): number | undefined => percent && percent / 100;

/** Finnhub's ratios, and its amounts where its company profile shows them to be dollars for this listing. */
export function readFinnhubMetrics(
  reply: unknown,
  profileReply: unknown,
  symbol: string,
): Metrics | undefined {
  const { metric, series } = parseShape(replySchema, reply);
  if (!hasAny(metric)) return undefined;

  // For a depositary receipt, Finnhub describes the home listing, in its currency and its shares.
  const profile = profileSchema.parse(profileReply);
  const marketValue = positiveOf((metric.marketCapitalization ?? 0) * MILLION);
  const shares = positiveOf((profile.shareOutstanding ?? 0) * MILLION);
  const amounts = profile.ticker === symbol &&
    profile.currency === "USD" && {
      currency: "USD",
      marketValue,
      price: marketValue && shares && marketValue / shares,
      impliedShares: shares,
      eps: metric.epsTTM,
      dividendPerShare: metric.dividendPerShareTTM,
      bookValuePerShare: metric.bookValuePerShareQuarterly,
    };

  return {
    source: "finnhub",
    periodEnd: latestOf(series.quarterly.eps.map(({ period }) => period)),
    totals: {},
    ...amounts,
    ratios: {
      pe: positiveOf(metric.peTTM),
      pb: positiveOf(metric.pb),
      ps: positiveOf(metric.psTTM),
      debtToEquity: metric["totalDebt/totalEquityQuarterly"],
      currentRatio: positiveOf(metric.currentRatioQuarterly),
      quickRatio: positiveOf(metric.quickRatioQuarterly),
      grossMargin: fraction(metric.grossMarginTTM),
      operatingMargin: fraction(metric.operatingMarginTTM),
      roe: fraction(metric.roeTTM),
      roa: fraction(metric.roaTTM),
      revenueGrowth: fraction(metric.revenueGrowthTTMYoy),
      epsGrowth: fraction(metric.epsGrowthTTMYoy),
      dividendYield: fraction(metric.currentDividendYieldTTM),
      payout: fraction(metric.payoutRatioTTM),
    },
  };
}
