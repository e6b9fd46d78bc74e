import { MARKET } from "../catalogue/market.js";
import { addDays, daysBetween } from "../dates.js";
import { seriesName } from "../display-names.js";
import { FactSheet, type Findings, numberOf } from "../facts.js";
import { formatPercent } from "../format.js";
import { exchangeOf } from "../listing/exchanges.js";
import { type Bar, exchangeRate } from "../snapshot/prices.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { covariance, deviation, mean, median } from "../statistics.js";
import { listOf } from "../text.js";
import {
  atr,
  bollinger,
  HOLIDAY_DAYS,
  macd,
  onSameDays,
  pairedReturns,
  rsi,
  SESSIONS_A_YEAR,
  sma,
  trailingReturn,
  volatility,
} from "./indicators.js";

type Sheet = FactSheet<typeof MARKET>;

/** Earlier sessions move the slowest smoothing here by less than one part in 10^16. */
const SESSIONS_READ = 520;

/** Spreads narrow with the root of turnover. The widest that is believed is 5% at USD 1 million a day, 0.5% at 100 million. */
const SPREAD_AT_A_MILLION = 0.05;
/** A coarse tick alone can make a spread this wide. */
const TICK_SPREAD = 0.003;

/** What a young listing lacks, and the sessions that each needs. */
const NEEDS = [
  ["ATR", 15],
  ["RSI", 15],
  ["volatility", 21],
  ["MACD", 26],
  ["50-day average", 50],
  ["200-day average", 200],
] as const;

/** Trend, momentum, range and liquidity, from the bars, the quote and the local index. */
export function marketFacts(snapshot: Snapshot): Findings {
  const { source, currency } = snapshot.prices;
  const bars = snapshot.prices.bars.slice(-SESSIONS_READ);
  const last = bars.at(-1);
  if (!last) return { facts: {}, gaps: [] };
  const sheet = new FactSheet(MARKET, { asOf: last.date, source, currency });
  addIndicators(sheet, bars, last);
  addReturns(sheet, bars, last);
  addBenchmarkFacts(sheet, snapshot, last);
  addLiquidity(sheet, bars, snapshot);
  addSpread(sheet, snapshot);
  const lacking = NEEDS.filter(([, sessions]) => bars.length < sessions).map(([name]) => name);
  if (lacking.length) {
    const sessions = bars.length === 1 ? "1 session" : `${bars.length} sessions`;
    const reason = `The price history has only ${sessions}, so there is no ${listOf(lacking, "or")}.`;
    sheet.gap("market", reason, bars.length < 50);
  }
  return { facts: sheet.facts, gaps: sheet.gaps };
}

function addIndicators(sheet: Sheet, bars: readonly Bar[], { close }: Bar): void {
  const closes = bars.map((bar) => bar.close);
  const [sma50, sma200] = [sma(closes, 50), sma(closes, 200)];
  const { line, signal } = macd(closes);
  const bands = bollinger(closes);
  sheet.add("market.close", close);
  sheet.add("market.sma20", sma(closes, 20));
  sheet.add("market.sma50", sma50);
  sheet.add("market.sma200", sma200);
  sheet.add("market.vsSma50", sma50 && close / sma50 - 1);
  sheet.add("market.vsSma200", sma200 && close / sma200 - 1);
  sheet.add("market.rsi14", rsi(closes));
  sheet.add("market.macd", line);
  sheet.add("market.macdSignal", signal);
  sheet.add("market.atr14", atr(bars));
  sheet.add("market.bollingerUpper", bands?.upper);
  sheet.add("market.bollingerLower", bands?.lower);
  sheet.add("market.volatility", volatility(closes));
  if (bars.length < 20) return;
  sheet.add("market.support", Math.min(...bars.slice(-60).map((bar) => bar.low)));
  sheet.add("market.resistance", Math.max(...bars.slice(-60).map((bar) => bar.high)));
}

function addReturns(sheet: Sheet, bars: readonly Bar[], last: Bar): void {
  const yearAgo = addDays(last.date, -365);
  const year = bars.filter(({ date }) => date >= yearAgo);
  const young = year.length === bars.length ? { label: "Close against its highest so far" } : {};
  sheet.add("market.fromHigh", last.close / Math.max(...year.map((bar) => bar.close)) - 1, young);
  sheet.add("market.return1m", trailingReturn(bars, 30));
  sheet.add("market.return3m", trailingReturn(bars, 91));
  sheet.add("market.return12m", trailingReturn(bars, 365));
}

function addLiquidity(sheet: Sheet, bars: readonly Bar[], { prices, rates }: Snapshot): void {
  const recent = bars.slice(-60);
  if (!recent.some((bar) => bar.volume > 0)) {
    const reason = `No volume is reported for the last ${recent.length} sessions, so turnover is unknown.`;
    sheet.gap("market.turnover", reason, true);
    return;
  }
  const volumes = bars.slice(-80).map((bar) => bar.volume);
  const [now, before] = [sma(volumes, 20), mean(volumes.slice(0, -20))];
  if (volumes.length === 80 && now !== undefined && before) sheet.add("market.volumeTrend", now / before - 1);
  const turnover = median(recent.map((bar) => bar.close * bar.volume)) as number;
  const toUsd = exchangeRate(rates, prices.currency, "USD");
  sheet.add("market.turnover", turnover);
  if (toUsd) sheet.add("market.turnoverUsd", turnover * toUsd, { currency: "USD" });
  else {
    const reason = `No exchange rate from ${prices.currency} to USD is known, so turnover in USD is unknown.`;
    sheet.gap("market.turnoverUsd", reason);
  }
}

function addSpread(sheet: Sheet, { quote, asOf }: Snapshot): void {
  if (!(quote && quote.bid > 0 && quote.ask >= quote.bid)) return;
  const spread = (2 * (quote.ask - quote.bid)) / (quote.ask + quote.bid);
  const millions = (numberOf(sheet.facts, "market.turnoverUsd") ?? 0) / 1e6;
  if (spread <= Math.max(TICK_SPREAD, SPREAD_AT_A_MILLION / Math.sqrt(millions))) {
    sheet.add("market.spread", spread, { asOf, source: quote.source });
    return;
  }
  const reason = `The quoted spread of ${formatPercent(spread)} is ignored as stale: it is too wide for a share with this turnover.`;
  sheet.gap("market.spread", reason);
}

const MIN_BETA_RETURNS = 60;

/** Adds the beta and the returns against the local index, or the gap that says why there are none. */
function addBenchmarkFacts(sheet: Sheet, snapshot: Snapshot, last: Bar): void {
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
