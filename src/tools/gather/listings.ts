import PQueue from "p-queue";
import type { Listing, Match } from "../../domain/contracts/market-data.js";
import type { Http, Source } from "../../domain/contracts/source.js";
import { sourceName } from "../../domain/display-names.js";
import { CouncilError } from "../../domain/errors.js";
import { plainText } from "../../domain/text.js";
import { unlessAborted } from "../../domain/waiting.js";
import { findHistory, noHistory } from "./histories.js";
import type { Run } from "./run.js";

const MAX_SEARCH_LENGTH = 100;
const MAX_MATCHES = 25;
const MAX_SCREENED = 1000;
const PER_REQUEST = 100;
const AT_ONCE = 4;
const MONTH_DAYS = 31;

/** The first list that a source with this ability gives. */
async function lookUp<Item>(
  ability: "search" | "screener" | "listings",
  run: Run,
  ask: (source: Source, http: Http) => Promise<Item[]> | undefined,
): Promise<Item[]> {
  const { sources, signal } = run;
  const able = sources.having(ability);
  if (!able.length) throw new CouncilError("BAD_OPTION", `None of the sources has a ${ability}. Add Yahoo.`);
  let failure: string | undefined;
  for (const source of able) {
    try {
      const found = await unlessAborted(Promise.resolve(ask(source, sources.http.for(run))), signal);
      if (found?.length) return found;
    } catch (error) {
      if (error instanceof CouncilError || signal.aborted) throw error;
      failure ??= `${sourceName(source.name)} is unavailable (${sources.causeOf(error)})`;
    }
  }
  if (!failure) return [];
  const message = `The ${ability === "listings" ? "check of its listings" : ability} failed: ${failure}. Check the network, or try again in a few minutes.`;
  throw new CouncilError("SOURCE_UNAVAILABLE", message);
}

export async function gatherMatches(text: string, run: Run): Promise<Match[]> {
  const words = plainText(text, MAX_SEARCH_LENGTH + 1);
  if (!words || words.length > MAX_SEARCH_LENGTH) {
    const message = `Search for a company's name or ISIN, of 1 to ${MAX_SEARCH_LENGTH} characters.`;
    throw new CouncilError("BAD_OPTION", message);
  }
  const matches = await lookUp("search", run, (source, http) => source.search?.(words, http));
  return matches.slice(0, MAX_MATCHES).map(({ symbol, name, exchange, kind }) => ({
    symbol: plainText(symbol, 40),
    name: plainText(name, 120),
    exchange: plainText(exchange, 40),
    kind: plainText(kind, 40),
  }));
}

export async function gatherScreened(id: string, count: number, run: Run): Promise<string[]> {
  if (!Number.isInteger(count) || count < 1 || count > MAX_SCREENED) {
    throw new CouncilError("BAD_OPTION", `A screener gives 1 to ${MAX_SCREENED} symbols, not ${count}.`);
  }
  const symbols = await lookUp("screener", run, (source, http) => source.screener?.(id, count, http));
  return [...new Set(symbols.slice(0, count).map((symbol) => plainText(symbol, 40)))];
}

async function fromHistory(symbol: string, run: Run): Promise<Listing[]> {
  const { found, answers } = await findHistory(symbol, run, { days: MONTH_DAYS, aside: true });
  if (!found) {
    const error = noHistory(symbol, answers, run);
    if (error.code === "SOURCE_UNAVAILABLE") throw error;
    return [];
  }
  const { name, currency, bars } = found.history;
  return bars.slice(-1).map(({ close, volume }) => ({ symbol, name, currency, price: close, volume }));
}

/** The listings that are known: from a source that answers for many at once, or else each from its own prices. */
export async function gatherListings(symbols: readonly string[], run: Run): Promise<Listing[]> {
  const pages = Array.from({ length: Math.ceil(symbols.length / PER_REQUEST) }, (_, at) =>
    symbols.slice(at * PER_REQUEST, (at + 1) * PER_REQUEST),
  );
  const tasks = run.sources.having("listings").length
    ? pages.map((page) => () => lookUp("listings", run, (source, http) => source.listings?.(page, http)))
    : symbols.map((symbol) => () => fromHistory(symbol, run));
  const queue = new PQueue({ concurrency: AT_ONCE });
  const found = await queue.addAll(tasks).finally(() => queue.clear());
  return found.flat().map((listing) => ({ ...listing, name: listing.name && plainText(listing.name, 120) }));
}
