import PQueue from "p-queue";
import { whyNotTrading } from "../../domain/bars/history.js";
import type { PricedHoldings } from "../../domain/contracts/market-data.js";
import { CouncilError } from "../../domain/errors.js";
import type { Lack } from "../../domain/lacks.js";
import { parseTicker } from "../../domain/listing/symbols.js";
import type { HeldListing } from "../../domain/snapshot/snapshot.js";
import type { Histories } from "./histories.js";
import { gatherRates } from "./markets.js";
import { lacksIn } from "./outages.js";
import type { Run } from "./run.js";
import { foundIn, type SourceSet } from "./source-set.js";

const HALF_YEAR_DAYS = 190;
const AT_ONCE = 25;

async function price(
  sourceSet: SourceSet,
  histories: Histories,
  ticker: string,
  run: Run,
  onOutage: (lacks: Lack[]) => void,
): Promise<HeldListing & { notes: string[] }> {
  const symbol = parseTicker(ticker);
  const [prices, profiles] = await Promise.all([
    histories.look(symbol, run, { days: HALF_YEAR_DAYS, aside: true }),
    sourceSet.inTurn("profile", { ...run, symbol, aside: true, revisited: true }),
  ]);
  if (!("history" in prices)) {
    const error = histories.whyNot(symbol, prices.answers);
    if (error.code === "SOURCE_UNAVAILABLE")
      onOutage(lacksIn(prices.answers, `prices for the holding ${symbol}`));
    throw error;
  }
  const { history, fault, notes, closes } = prices;
  const problem = fault
    ? `has no price that can be trusted: ${fault.cause}`
    : whyNotTrading(history.bars.slice(-1), run.asOf);
  if (problem) throw new CouncilError("NO_PRICES", `${symbol} ${problem}.`);
  const { sector, country } = foundIn(profiles) ?? {};
  // A fund's profile can name a sector too, and an outage must not take the fund out of it.
  const failed = profiles.filter(({ source, failure }) => failure && sourceSet.isEssential(source));
  if (!(sector && country)) onOutage(lacksIn(failed, `profile of the holding ${symbol}`));
  const { lastSession = "", doubts = [] } = history;
  const priced = history.bars.at(-1)?.date ?? "";
  return {
    notes: [
      ...notes.map(({ reason }) => reason),
      ...doubts.flatMap(({ kind, cause }) =>
        kind === "step" ? `Check the number of shares: ${cause}.` : [],
      ),
      ...(lastSession > priced
        ? [`It is valued at the close of ${priced}, though it traded on ${lastSession}.`]
        : []),
    ].map((note) => `${symbol}: ${note}`),
    symbol,
    currency: history.currency,
    ...(sector && { sector }),
    ...(country && { country }),
    ...(history.kind !== "share" && !failed.length && { fund: true }),
    closes: closes(),
  };
}

/** Prices each holding once, whatever its kind, and says why for each one that cannot be priced. */
export async function gatherHoldings(
  sourceSet: SourceSet,
  histories: Histories,
  tickers: readonly string[],
  run: Run,
): Promise<Omit<PricedHoldings, "rates">> {
  const lacks = new Map<string, Lack[]>();
  const results = await new PQueue({ concurrency: AT_ONCE }).addAll(
    [...new Set(tickers)].map(
      (ticker) => () =>
        price(sourceSet, histories, ticker, run, (found) => lacks.set(parseTicker(ticker), found)).catch(
          (error: unknown) => {
            if (!(error instanceof CouncilError)) throw error;
            return { ticker, reason: error.message };
          },
        ),
    ),
  );
  const priced = [
    ...new Map(results.filter((result) => "symbol" in result).map((one) => [one.symbol, one])).values(),
  ];
  return {
    priced: priced.map(({ notes: _notes, ...holding }) => holding),
    notes: priced.flatMap(({ notes }) => notes),
    unpriced: results.filter((result) => "reason" in result),
    lacks: [...lacks.keys()]
      .sort()
      .flatMap((symbol) => lacks.get(symbol)?.map((lack) => ({ ...lack, symbol })) ?? []),
  };
}

/** As `gatherHoldings`, with the rates of their currencies and of `currencies`. */
export async function gatherPortfolio(
  sourceSet: SourceSet,
  histories: Histories,
  tickers: readonly string[],
  currencies: readonly string[],
  run: Run,
): Promise<PricedHoldings> {
  const held = await gatherHoldings(sourceSet, histories, tickers, run);
  const { rates, lacks, notes } = await gatherRates(
    histories,
    [...currencies, ...held.priced.map(({ currency }) => currency)],
    run,
  );
  return {
    ...held,
    rates,
    notes: [...held.notes, ...notes.map(({ reason }) => reason)],
    lacks: [...held.lacks, ...lacks],
  };
}
