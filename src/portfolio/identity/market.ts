import PQueue from "p-queue";
import { rescale } from "../../domain/bars/repair.js";
import type { Listing, MarketData } from "../../domain/contracts/market-data.js";
import { CouncilError, hasCode } from "../../domain/errors.js";
import { exchangeRate, type PriceHistory, type Rates } from "../../domain/snapshot/prices.js";
import { combinedRatio } from "./splits.js";

const AT_ONCE = 8;

/** Does `work` for each item, a few at a time, and starts no more after one has failed. */
export async function each<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const queue = new PQueue({ concurrency: AT_ONCE });
  return queue.addAll(items.map((item) => () => work(item))).finally(() => queue.clear());
}

/** What the sources say of a file's listings. Whatever they fail to answer is a `SOURCE_UNAVAILABLE`. */
export class ListingLookup {
  private readonly listings = new Map<string, Listing | undefined>();
  private readonly rates = new Map<string, Promise<Rates>>();

  constructor(
    private readonly data: MarketData,
    private readonly signal?: AbortSignal,
  ) {}

  /** Asks for many listings at once, so that `listing` has them. */
  async learn(symbols: readonly string[]): Promise<void> {
    const wanted = [...new Set(symbols)].filter((symbol) => !this.listings.has(symbol));
    const found = await this.data.listings(wanted, { signal: this.signal });
    for (const symbol of wanted) this.listings.set(symbol, undefined);
    for (const listing of found) this.listings.set(listing.symbol, listing);
  }

  listing(symbol: string): Listing | undefined {
    return this.listings.get(symbol);
  }

  /** Adjusted for splits alone: a special dividend changes no one's shares or cost. */
  async history(symbol: string): Promise<PriceHistory | undefined> {
    const history = await this.data
      .prices(symbol, { signal: this.signal })
      .catch(noneOn("UNKNOWN_SYMBOL", "NO_PRICES"));
    const { payouts = [] } = history ?? {};
    if (!history || !payouts.length) return history;
    const bars = history.bars.map((bar) =>
      rescale(bar, combinedRatio(payouts.filter(({ date }) => date > bar.date))),
    );
    return { ...history, bars };
  }

  /** Nothing is found where no source can search. */
  async search(text: string): Promise<string[]> {
    const matches = await this.data.search(text, { signal: this.signal }).catch(noneOn("BAD_OPTION"));
    return matches?.map(({ symbol }) => symbol) ?? [];
  }

  async rate(from: string, to: string): Promise<number> {
    if (from === to) return 1;
    const rates = this.rates.get(from + to) ?? this.data.rates([from, to], { signal: this.signal });
    this.rates.set(from + to, rates);
    const rate = exchangeRate(await rates, from, to);
    if (rate) return rate;
    throw new CouncilError("SOURCE_UNAVAILABLE", `No rate from ${from} to ${to} is known. Try again later.`);
  }
}

const noneOn =
  (...codes: CouncilError["code"][]) =>
  (error: unknown): undefined => {
    if (!hasCode(error, ...codes)) throw error;
  };
