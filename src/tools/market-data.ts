import type { DataOptions, MarketData } from "../domain/contracts/market-data.js";
import type { Http, Source } from "../domain/contracts/source.js";
import { sourceName } from "../domain/display-names.js";
import { CouncilError } from "../domain/errors.js";
import { parseTicker } from "../domain/listing/symbols.js";
import { plainText } from "../domain/text.js";
import { unlessAborted } from "../domain/waiting.js";
import { Histories } from "./gather/histories.js";
import { gatherPortfolio } from "./gather/holdings.js";
import { fromHistories, inPages } from "./gather/listings.js";
import { gatherRates } from "./gather/markets.js";
import { parsePeers } from "./gather/peers.js";
import { withRun } from "./gather/run.js";
import { gatherSnapshot } from "./gather/snapshot.js";
import { SourceSet } from "./gather/source-set.js";
import { createHttp, type HttpOptions } from "./http.js";

const MAX_SEARCH_LENGTH = 100;
const MAX_MATCHES = 25;
const MAX_SCREENED = 1000;

interface MarketDataOptions extends HttpOptions {
  /** In order of preference. */
  sources: readonly Source[];
}

/** All the sources as one, with the requests, limits and caches that a council's runs share. */
export function createMarketData({ sources, ...options }: MarketDataOptions): MarketData {
  const sourceSet = new SourceSet(sources, createHttp(options), options.secrets ?? []);
  const histories = new Histories(sourceSet);

  /** The first list that a source with this ability gives. */
  function lookUp<Item>(
    ability: "search" | "screener" | "listings",
    dataOptions: DataOptions,
    ask: (source: Source, http: Http) => Promise<Item[]> | undefined,
  ): Promise<Item[]> {
    return withRun(dataOptions, async (run) => {
      const able = sources.filter((source) => source[ability]);
      if (!able.length)
        throw new CouncilError("BAD_OPTION", `None of the sources has a ${ability}. Add Yahoo.`);
      let failure: string | undefined;
      for (const source of able) {
        try {
          const found = await unlessAborted(
            Promise.resolve(ask(source, sourceSet.http.for(run))),
            run.signal,
          );
          if (found?.length) return found;
        } catch (error) {
          if (error instanceof CouncilError || run.signal.aborted) throw error;
          failure ??= `${sourceName(source.name)} is unavailable (${sourceSet.causeOf(error)})`;
        }
      }
      if (!failure) return [];
      throw new CouncilError(
        "SOURCE_UNAVAILABLE",
        `The ${ability === "listings" ? "check of its listings" : ability} failed: ${failure}. Check the network, or try again in a few minutes.`,
      );
    });
  }

  return {
    async snapshot(ticker, request) {
      const [symbol, peers] = [parseTicker(ticker), parsePeers(request.peers)];
      return withRun(request, (run) =>
        gatherSnapshot(sourceSet, histories, symbol, { ...request, peers }, run),
      );
    },

    prices: (ticker, dataOptions = {}) =>
      withRun(dataOptions, async (run) => {
        const symbol = parseTicker(ticker);
        const { history, fault } = await histories.read(symbol, run, {});
        if (!history.bars.length) {
          const message = `${symbol} has no prices on or before ${run.asOf}. Check the ticker and the day.`;
          throw new CouncilError("NO_PRICES", message);
        }
        return fault ? { ...history, bars: history.bars.filter(({ date }) => date < fault.date) } : history;
      }),

    rates: (currencies, dataOptions = {}) =>
      withRun(dataOptions, async (run) => (await gatherRates(histories, currencies, run)).rates),

    holdings: (tickers, currencies, dataOptions = {}) =>
      withRun(dataOptions, (run) => gatherPortfolio(sourceSet, histories, tickers, currencies, run)),

    listings: (symbols, dataOptions = {}) =>
      withRun(dataOptions, (run) =>
        sources.some((source) => source.listings)
          ? inPages(symbols, (page) =>
              lookUp("listings", run, (source, http) => source.listings?.(page, http)),
            )
          : fromHistories(histories, symbols, run),
      ),

    async search(text, dataOptions = {}) {
      const words = plainText(text, MAX_SEARCH_LENGTH + 1);
      if (!words || words.length > MAX_SEARCH_LENGTH) {
        throw new CouncilError(
          "BAD_OPTION",
          `Search for a company's name or ISIN, of 1 to ${MAX_SEARCH_LENGTH} characters.`,
        );
      }
      const matches = await lookUp("search", dataOptions, (source, http) => source.search?.(words, http));
      return matches.slice(0, MAX_MATCHES).map(({ symbol, name, exchange, kind }) => ({
        symbol: plainText(symbol, 40),
        name: plainText(name, 120),
        exchange: plainText(exchange, 40),
        kind: plainText(kind, 40),
      }));
    },

    async screener(id, count, dataOptions = {}) {
      if (!Number.isInteger(count) || count < 1 || count > MAX_SCREENED) {
        throw new CouncilError("BAD_OPTION", `A screener gives 1 to ${MAX_SCREENED} symbols, not ${count}.`);
      }
      const symbols = await lookUp("screener", dataOptions, (source, http) =>
        source.screener?.(id, count, http),
      );
      return [...new Set(symbols.slice(0, count).map((symbol) => plainText(symbol, 40)))];
    },
  };
}
