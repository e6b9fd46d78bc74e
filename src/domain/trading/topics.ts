import type { Claim } from "../reports.js";

/** Facts that make one point, whichever of them a sentence quotes. */
const TOPICS = Object.entries({
  value: /^valuation\./,
  multiple: /\.(pe|underlyingPe|midCyclePe|peg|evToEbitda|ps)$/,
  returns: /\.ro[ea](Year\d)?$/,
  margin: /Margin(Year\d)?$/,
  sales: /\.revenue(Growth|Trend|Year\d)$/,
  earnings: /\.(epsGrowth|profitTrend|netIncome(Year\d)?)$/,
  debt: /\.(netDebt\w*|debtToEquity|interestCover)$/,
  cash: /\.(freeCashFlow|fcfYield|operatingCashFlow|cashConversion|cashYears)$/,
  trend: /^market\.(vsSma|sma)/,
});

export function topicOf(id: string): string {
  return TOPICS.find(([, ids]) => ids.test(id))?.[0] ?? id;
}

/** Whether an earlier claim has made this one's point, in any words. Its point is the first fact that it cites. */
export function repeats({ evidence }: Pick<Claim, "evidence">, earlier: readonly Claim[]): boolean {
  const lead = evidence.find((id) => id !== "market.close");
  if (!lead) return false;
  const topic = topicOf(lead);
  return earlier.some((claim) => claim.evidence.some((id) => topicOf(id) === topic));
}
