import type { MarketData } from "../domain/contracts/market-data.js";
import type { Source } from "../domain/contracts/source.js";
import { CouncilError } from "../domain/errors.js";
import { parseTicker } from "../domain/listing/symbols.js";
import { findHistory, noHistory } from "./gather/histories.js";
import { gatherHoldings } from "./gather/holdings.js";
import { gatherListings, gatherMatches, gatherScreened } from "./gather/listings.js";
import { gatherRates } from "./gather/markets.js";
import { withRun } from "./gather/run.js";
import { gatherSnapshot } from "./gather/snapshot.js";
import { SourceSet } from "./gather/source-set.js";
import { createHttp, type HttpOptions } from "./http.js";

/** The sources, in order of preference, as one: with the requests, limits and caches that a council's runs share. */
export function createMarketData(setup: HttpOptions & { sources: readonly Source[] }): MarketData {
  const sources = new SourceSet(setup.sources, createHttp(setup), setup.secrets ?? []);
  return {
    snapshot: (ticker, request) => withRun(sources, request, (run) => gatherSnapshot(ticker, request, run)),

    prices: (ticker, options) =>
      withRun(sources, options, async (run) => {
        const symbol = parseTicker(ticker);
        const { found, answers } = await findHistory(symbol, run, {});
        if (!found) throw noHistory(symbol, answers, run);
        const { history, fault } = found;
        if (!history.bars.length) {
          const message = `${symbol} has no prices on or before ${run.asOf}. Check the ticker and the day.`;
          throw new CouncilError("NO_PRICES", message);
        }
        return fault ? { ...history, bars: history.bars.filter(({ date }) => date < fault.date) } : history;
      }),

    holdings: (tickers, currencies, options) =>
      withRun(sources, options, async (run) => {
        const held = await gatherHoldings(tickers, run);
        const wanted = [...currencies, ...held.priced.map(({ currency }) => currency)];
        const { rates, lacks, notes } = await gatherRates(wanted, run);
        return { ...held, rates, notes: [...held.notes, ...notes], lacks: [...held.lacks, ...lacks] };
      }),

    rates: (codes, options) =>
      withRun(sources, options, async (run) => (await gatherRates(codes, run)).rates),
    listings: (symbols, options) => withRun(sources, options, (run) => gatherListings(symbols, run)),
    search: (text, options) => withRun(sources, options, (run) => gatherMatches(text, run)),
    screener: (id, count, options) => withRun(sources, options, (run) => gatherScreened(id, count, run)),
  };
}
