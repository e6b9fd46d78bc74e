import type { Query, Source } from "../../domain/contracts/source.js";
import { fetchPrices } from "./chart.js";
import { source, today } from "./client.js";
import { fetchHeadlines, fetchListings, fetchMatches, fetchOptions, fetchScreener } from "./lists.js";
import { findPeers } from "./peers.js";
import { fetchStatements } from "./statements.js";
import { quoteSummaryOf, type Summary } from "./summary.js";

/** Yahoo keeps only the latest of these, so what it has of a past day depends on when it is asked. */
const liveOnly =
  <Value>(part: (query: Query) => Promise<Value>) =>
  async (query: Query): Promise<Value | undefined> =>
    query.asOf < today() ? undefined : part(query);

const fromSummary =
  <Name extends keyof Summary>(name: Name) =>
  async (query: Query): Promise<Summary[Name]> =>
    (await quoteSummaryOf(query))[name];

/** Yahoo Finance: every exchange, with no key. */
export function yahoo(): Source {
  return {
    name: source,
    essential: true,
    prices: fetchPrices,
    profile: fromSummary("profile"),
    quote: fromSummary("quote"),
    metrics: fromSummary("metrics"),
    coverage: fromSummary("coverage"),
    ownership: fromSummary("ownership"),
    calendar: fromSummary("calendar"),
    shortInterest: fromSummary("shortInterest"),
    ratingChanges: liveOnly(fromSummary("ratingChanges")),
    insiderTrades: liveOnly(fromSummary("insiderTrades")),
    peers: liveOnly(findPeers),
    headlines: liveOnly(fetchHeadlines),
    statements: fetchStatements,
    options: fetchOptions,
    listings: fetchListings,
    search: fetchMatches,
    screener: fetchScreener,
  };
}
