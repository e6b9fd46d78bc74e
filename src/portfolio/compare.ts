import { type Council, engineOf } from "../council.js";
import { exact } from "../domain/account/ticks.js";
import type { Analysis } from "../domain/analysis.js";
import type { DataOptions, MarketData } from "../domain/contracts/market-data.js";
import { CouncilError, refuseOption } from "../domain/errors.js";
import type { Facts } from "../domain/facts.js";
import { lacksData, uncheckedError } from "../domain/lacks.js";
import { type Close, exchangeRate, type Rates } from "../domain/snapshot/prices.js";
import { analyzeMany, type BatchOptions } from "./batch.js";
import { distinctTickers } from "./read-tickers.js";
import { byStanding, type Unjudged, unjudged, type Verdict, verdictOf } from "./verdict.js";

/** What 100 of one currency, put into each listing on the first day, was worth on each later day. */
interface RebasedPrices {
  dates: string[];
  series: { symbol: string; values: number[] }[];
}

/** Exchanges keep different holidays, so a day's value is the last one known by then. */
function onDays(dates: readonly string[], closes: readonly Close[]): number[] {
  let at = -1;
  return dates.map((date) => {
    while ((closes[at + 1]?.date ?? "9999") <= date) at += 1;
    return closes[at]?.close ?? Number.NaN;
  });
}

/**
 * The listings' closes in `currency`, over the days that they all cover. `inDollars` has the history of each
 * currency but the dollar; a listing that needs one that is missing is left out.
 */
export function rebasedPricesOf(
  listings: readonly Pick<Analysis, "instrument" | "chart">[],
  currency: string,
  inDollars: ReadonlyMap<string, readonly Close[]>,
): RebasedPrices {
  const paths = listings.flatMap(({ instrument, chart }) => {
    const rates = (code: string): number[] =>
      code === "USD" || instrument.currency === currency
        ? chart.date.map(() => 1)
        : onDays(chart.date, inDollars.get(code) ?? []);
    const [from, to] = [rates(instrument.currency), rates(currency)];
    const closes = chart.date
      .map((date, at) => ({ date, close: (Number(chart.close[at]) * Number(from[at])) / Number(to[at]) }))
      .filter(({ close }) => Number.isFinite(close));
    return closes.length > 1 ? [{ symbol: instrument.symbol, closes }] : [];
  });
  const firsts = paths.map(({ closes }) => closes[0]?.date ?? "");
  const start = firsts.sort().at(-1) ?? "";
  const days = new Set(paths.flatMap(({ closes }) => closes.map(({ date }) => date)));
  const dates = [...days].filter((date) => date >= start).sort();
  const series = paths.map(({ symbol, closes }) => {
    const values = onDays(dates, closes);
    return { symbol, values: values.map((value) => exact((100 * value) / Number(values[0]))) };
  });
  return { dates, series };
}

const MAX_COMPARED = 20;

/** The facts that are set side by side. */
export const COMPARED = [
  "market.close",
  "fundamentals.marketValue",
  "fundamentals.revenue",
  "fundamentals.netIncome",
  "market.turnover",
  "fundamentals.pe",
  "fundamentals.underlyingPe",
  "fundamentals.pb",
  "fundamentals.evToEbitda",
  "fundamentals.fcfYield",
  "fundamentals.dividendYield",
  "fundamentals.roe",
  "fundamentals.operatingMargin",
  "fundamentals.revenueGrowth",
  "fundamentals.epsGrowth",
  "fundamentals.debtToEquity",
  "valuation.low",
  "valuation.high",
  "valuation.upside",
  "valuation.impliedGrowth",
  "market.volatility",
] as const;

export interface ComparisonRow extends Verdict {
  rank: number;
  /** Those of the compared facts that are known, with money in the comparison's currency. */
  facts: Facts;
}

export interface Comparison {
  currency: string;
  /** Best first. */
  rows: ComparisonRow[];
  performance: RebasedPrices;
  /** What could not be converted, a sentence each. */
  gaps: string[];
  failures: Unjudged[];
}

const isMoney = (unit: string): boolean => /^[A-Z]{3}$/.test(unit);

function converted({ facts }: Analysis, currency: string, rates: Rates): Facts {
  return Object.fromEntries(
    COMPARED.flatMap((id) => {
      const fact = facts[id];
      if (!fact || !isMoney(fact.unit)) return fact ? [[id, fact]] : [];
      const rate = exchangeRate(rates, fact.unit, currency);
      return rate ? [[id, { ...fact, value: exact(Number(fact.value) * rate), unit: currency }]] : [];
    }),
  );
}

async function dollarHistories(
  data: MarketData,
  rates: Rates,
  reading: DataOptions,
): Promise<Map<string, Close[]>> {
  const histories = Object.keys(rates).map(async (code): Promise<[string, Close[]]> => {
    const history = await data.prices(`${code}USD=X`, reading).catch((error: unknown) => {
      if (!(error instanceof CouncilError) || error.code === "ABORTED") throw error;
    });
    return [code, history?.bars ?? []];
  });
  return new Map(await Promise.all(histories));
}

/** The distinct tickers, unless they are too few or too many to compare. */
export function comparable(tickers: Iterable<string>): string[] {
  const distinct = distinctTickers(tickers);
  if (distinct.length < 2 || distinct.length > MAX_COMPARED) {
    const advice = distinct.length < 2 ? "Add another." : "Screen them first.";
    refuseOption(`A comparison takes 2 to ${MAX_COMPARED} listings, not ${distinct.length}. ${advice}`);
  }
  return distinct;
}

/**
 * Puts 2 to 20 listings before the council and ranks them, with their figures in the account's currency. Their
 * purchases pass the caps together, as a batch's do.
 *
 * @example const { rows } = await compare(council, ["HSBA.L", "BNP.PA", "JPM"], { currency: "EUR" });
 */
export async function compare(
  council: Council,
  tickers: Iterable<string>,
  options: BatchOptions = {},
): Promise<Comparison> {
  const { data } = engineOf(council);
  const { currency = "USD", asOf, fresh, signal } = options;
  const distinct = comparable(tickers);
  const analyses: Analysis[] = [];
  const failures: Unjudged[] = [];
  for await (const result of analyzeMany(council, distinct, options)) {
    if ("error" in result) failures.push(unjudged(result));
    else if (lacksData(result.analysis)) {
      failures.push(unjudged({ ticker: result.ticker, error: uncheckedError(result.analysis.lacks ?? []) }));
    } else analyses.push(result.analysis);
  }
  analyses.sort((a, b) => byStanding(verdictOf(a), verdictOf(b)));

  const units = analyses.flatMap(({ facts }) => COMPARED.map((id) => facts[id]?.unit ?? "")).filter(isMoney);
  const reading = { asOf, fresh, signal };
  const rates = await data.rates([currency, ...units], reading);
  const performance = rebasedPricesOf(analyses, currency, await dollarHistories(data, rates, reading));
  const unconverted = [...new Set(units)].filter((unit) => !exchangeRate(rates, unit, currency));
  const uncharted = analyses
    .map(({ instrument }) => instrument.symbol)
    .filter((symbol) => !performance.series.some((series) => series.symbol === symbol));
  return {
    currency,
    rows: analyses.map((analysis, index) => ({
      rank: index + 1,
      ...verdictOf(analysis),
      facts: converted(analysis, currency, rates),
    })),
    performance,
    gaps: [
      ...unconverted.map(
        (unit) => `No rate from ${unit} to ${currency} is known, so amounts in ${unit} are left out.`,
      ),
      ...uncharted.map(
        (symbol) => `${symbol} has no price history in ${currency}, so it is not in the chart.`,
      ),
    ],
    failures,
  };
}
