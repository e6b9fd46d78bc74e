import { setImmediate } from "node:timers/promises";
import { addDays } from "../../domain/dates.js";
import type { Order } from "../../domain/decision.js";
import { CouncilError } from "../../domain/errors.js";
import { numberOf } from "../../domain/facts.js";
import type { Portfolio } from "../../domain/mandate.js";
import { type Round, shuffled } from "../../domain/simulation/baselines.js";
import { Book } from "../../domain/simulation/book.js";
import type { Listing } from "../../domain/simulation/market.js";
import { seededRandom } from "../../domain/statistics.js";
import { Coverage } from "./coverage.js";
import type { Judge } from "./judges.js";
import type { Terms } from "./options.js";
import type { DatedDecision } from "./result.js";
import { isLackOfData, type Market } from "./tapes.js";

/** One strategy's way through the dates. */
export interface Walk {
  book: Book;
  decisions: Omit<DatedDecision, "contaminated">[];
  rounds: Round[];
  coverage: Coverage;
}

/** Holdings are heard first, and the rest by lot, so that no ticker always has first call on the cash. */
function orderOfHearing(book: Book, { listings }: Market, random: () => number): Listing[] {
  const held = new Set(book.parcels.map(({ listing }) => listing));
  return shuffled([...listings.values()], random).sort((a, b) => Number(held.has(b)) - Number(held.has(a)));
}

/** Decides on every listing on each date, with the account as it then stands, and trades the orders. */
export async function walk(strategy: string, judge: Judge, market: Market, terms: Terms): Promise<Walk> {
  const { dates, currency, horizonDays, policy, signal } = terms;
  const book = new Book(terms.capital, market.days);
  const result: Walk = { book, decisions: [], rounds: [], coverage: new Coverage() };
  for (const [done, date] of dates.entries()) {
    book.advance(date).cancelOrders();
    const until = addDays(date, horizonDays);
    const choices: Round["choices"][number][] = [];
    const purchases: Round["purchases"][number][] = [];
    // A purchase counts as made from when it is ordered: its cash is gone, and it weighs on the caps.
    let { cash } = book;
    const holdings: NonNullable<Portfolio["holdings"]> = book.parcels.map(({ listing, shares, paid }) => ({
      ticker: listing.symbol,
      shares,
      purchasePrice: paid,
    }));

    for (const listing of orderOfHearing(book, market, seededRandom(terms.seed + Date.parse(date) / 1e5))) {
      const { symbol } = listing;
      const portfolio = { holdings, cash: { [currency]: Math.max(0, cash) } };
      const options = { asOf: date, currency, horizonDays, policy, portfolio };
      const judged = await judge(symbol, options, signal).catch((error: unknown) => {
        if (!isLackOfData(error)) throw error;
        result.coverage.skip(symbol, error.message);
      });
      if (!judged) continue;
      const { action, conviction, order } = judged.decision;
      const close = numberOf(judged.dossier.facts, "market.close") as number;
      result.coverage.count(judged);
      result.decisions.push({ date, symbol, action, conviction, order });
      choices.push({ listing, close });
      if (!order) continue;

      const { side, shares, entry, stop, target } = order;
      const limit = order.type === "limit" ? entry : undefined;
      book.place({
        listing,
        side,
        shares,
        limit,
        stop: stop ?? undefined,
        target: target ?? undefined,
        until,
      });
      if (side === "sell") continue;
      cash -= shares * entry * (judged.dossier.account.fxRate ?? 0) + order.costs;
      holdings.push({ ticker: symbol, shares, purchasePrice: entry });
      purchases.push({ ...relativeTo(close, order), until });
    }
    result.rounds.push({ date, choices, purchases });
    terms.onProgress?.({ strategy, done: done + 1, total: dates.length });
    // The twins never wait for anything, so without this Ctrl-C would not be heard.
    await setImmediate();
    if (signal?.aborted) throw new CouncilError("ABORTED", "The backtest was stopped.");
  }
  book.advance();
  return result;
}

function relativeTo(close: number, order: Order): Omit<Round["purchases"][number], "until"> {
  return {
    size: order.allocation,
    limit: order.type === "limit" ? order.entry / close : undefined,
    stop: (order.stop ?? 0) / close,
    target: (order.target ?? Number.POSITIVE_INFINITY) / close,
  };
}
