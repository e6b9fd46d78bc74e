import PQueue from "p-queue";
import type { MarketData } from "../../domain/contracts/market-data.js";
import { CouncilError } from "../../domain/errors.js";
import { groupBy } from "../../domain/group-by.js";
import type { Forecast } from "../../domain/outcomes/forecast.js";
import type { Scored } from "../../domain/outcomes/groups.js";
import {
  followedOf,
  type NotEvaluable,
  notEvaluable,
  outcomeOf,
  type Prices,
} from "../../domain/outcomes/outcome.js";
import type { PriceHistory } from "../../domain/snapshot/prices.js";

const LISTINGS_AT_ONCE = 8;

const FICTION = notEvaluable("demo", "The company is fictional, so there are no real prices to judge it by.");

interface Reading {
  /** No later close is read. */
  asOf?: string;
  signal?: AbortSignal;
}

async function pricesOf(
  data: MarketData,
  symbol: string,
  role: "listing" | "index",
  { asOf: day, signal }: Reading,
): Promise<PriceHistory | NotEvaluable> {
  try {
    const history = await data.prices(symbol, { signal });
    return day ? { ...history, bars: history.bars.filter(({ date }) => date <= day) } : history;
  } catch (error) {
    if (!(error instanceof CouncilError) || error.code === "ABORTED") throw error;
    if (error.code === "SOURCE_UNAVAILABLE") return notEvaluable("unavailable", error.message);
    if (role === "index")
      return notEvaluable("noBenchmark", `No source has usable prices for the index ${symbol}.`);
    return error.code === "UNKNOWN_SYMBOL"
      ? notEvaluable("delisted", `No source knows ${symbol} any more; it may be delisted or renamed.`)
      : notEvaluable("badPrices", error.message);
  }
}

/** As much of a forecast as its outcome depends on. */
type Terms = Pick<
  Forecast,
  "symbol" | "benchmark" | "origin" | "asOf" | "from" | "horizonDays" | "costs" | "order"
>;
type Result = Pick<Scored, "outcome" | "followed">;

/** Each forecast with its outcome. Every history is read once, and only the indices' are held on to. */
export async function withOutcomes<One extends Terms>(
  forecasts: readonly One[],
  data: MarketData,
  today: string,
  reading: Reading,
): Promise<(One & Result)[]> {
  const real = forecasts.filter(({ origin }) => origin !== "demo");
  const indices = new Map<string, Promise<Prices>>();
  const indexOf = (symbol: string): Promise<Prices> => {
    const prices = indices.get(symbol) ?? pricesOf(data, symbol, "index", reading);
    indices.set(symbol, prices);
    return prices;
  };

  const outcomes = new Map<One, Result>();
  await new PQueue({ concurrency: LISTINGS_AT_ONCE }).addAll(
    [...groupBy(real, ({ symbol }) => symbol)].map(([symbol, own]) => async () => {
      const listing = await pricesOf(data, symbol, "listing", reading);
      const orders = own.toSorted((a, b) => a.asOf.localeCompare(b.asOf)).flatMap(({ order }) => order ?? []);
      for (const forecast of own) {
        const index = forecast.benchmark ? await indexOf(forecast.benchmark) : undefined;
        const followed = "status" in listing ? undefined : followedOf(forecast, orders, listing);
        outcomes.set(forecast, { outcome: outcomeOf(forecast, listing, index, today), followed });
      }
    }),
  );
  return forecasts.map((forecast) => ({ ...forecast, outcome: FICTION, ...outcomes.get(forecast) }));
}
