import type { MARKET } from "../catalogue/market.js";
import { daysBetween } from "../dates.js";
import { seriesName } from "../display-names.js";
import type { FactSheet } from "../facts.js";
import { exchangeOf } from "../listing/exchanges.js";
import type { Bar } from "../snapshot/prices.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { covariance, deviation } from "../statistics.js";
import { SESSIONS_A_YEAR } from "./indicators.js";
import { HOLIDAY_DAYS, onSameDays, pairedReturns, trailingReturn } from "./returns.js";

const MIN_BETA_RETURNS = 60;

/** Adds the beta and the returns against the local index, or the gap that says why there are none. */
export function addBenchmarkFacts(sheet: FactSheet<typeof MARKET>, snapshot: Snapshot, last: Bar): void {
  const { symbol, index, prices } = snapshot;
  const recent = SESSIONS_A_YEAR + 60;
  const [own, market] = onSameDays(prices.bars.slice(-recent), index?.closes.slice(-2 * recent) ?? []);
  const asOf = own.at(-1)?.date;
  const indexEnds = index?.closes.at(-1)?.date;
  if (!index || !indexEnds) {
    const usual = exchangeOf(symbol)?.index;
    const cause = usual
      ? `No source has prices for the ${seriesName(usual)}`
      : `${symbol} has no benchmark index`;
    sheet.gap(
      "market.excess3m",
      `${cause}, so there is no beta, market regime or return against the market.`,
    );
    return;
  }
  const stamp = { asOf: asOf ?? last.date, source: prices.source };
  const pairs = pairedReturns(own, market).slice(-SESSIONS_A_YEAR);
  const swing = deviation(pairs.map(([, ofIndex]) => ofIndex));
  if (pairs.length >= MIN_BETA_RETURNS && swing) {
    sheet.add("market.beta", (covariance(pairs) as number) / swing ** 2, stamp);
  }
  if (!asOf || daysBetween(asOf, last.date) > HOLIDAY_DAYS) {
    sheet.gap(
      "market.excess3m",
      `The ${seriesName(index.symbol)} has no close near ${last.date} (its last is of ${indexEnds}), so the market regime and returns against it are withheld.`,
    );
    return;
  }
  const excess = (days: number): number | undefined => {
    const [ofShare, ofIndex] = [trailingReturn(own, days), trailingReturn(market, days)];
    return ofShare === undefined || ofIndex === undefined ? undefined : ofShare - ofIndex;
  };
  sheet.add("market.excess3m", excess(91), stamp);
  sheet.add("market.excess12m", excess(365), stamp);
}
