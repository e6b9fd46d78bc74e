import { roundToLots } from "../trading/ticks.js";
import { Book } from "./book.js";
import type { Listing } from "./market.js";

/** An equal part of the capital goes into each at its first open, in fractions of a share, and stays there. */
export function buyAndHold(listings: readonly Listing[], capital: number, days: readonly string[]): Book {
  const book = new Book(capital, days);
  for (const listing of new Set(listings)) {
    const budget = (capital * listings.filter((one) => one === listing).length) / listings.length;
    book.place({ listing: { ...listing, lot: 0 }, side: "buy", shares: Number.POSITIVE_INFINITY, budget });
  }
  return book.advance();
}

/** What was ordered on one date, apart from which listings it was for. */
export interface Round {
  date: string;
  /** The listings that could be judged, each with its last close. */
  choices: readonly { listing: Listing; close: number }[];
  /** A fraction of the account, with levels as multiples of the last close. */
  purchases: readonly { size: number; limit?: number; stop: number; target: number; until: string }[];
}

export function shuffled<Item>(items: readonly Item[], random: () => number): Item[] {
  return items
    .map((item) => ({ item, rank: random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** The same purchases on the same dates, each of a listing drawn by lot. */
export function randomPicks(
  rounds: readonly Round[],
  capital: number,
  days: readonly string[],
  random: () => number,
): Book {
  const book = new Book(capital, days);
  for (const { date, choices, purchases } of rounds) {
    book.advance(date).cancelOrders();
    const worth = book.equity.at(-1) ?? capital;
    const drawn = shuffled(choices, random);
    for (const [at, { size, limit, stop, target, until }] of purchases.entries()) {
      const { listing, close } = drawn[at] as Round["choices"][number];
      const price = close * (limit ?? 1) * (listing.rateOn(date) ?? Number.NaN);
      book.place({
        listing,
        side: "buy",
        shares: roundToLots((size * worth) / price, listing.lot),
        limit: limit && limit * close,
        stop: stop * close,
        target: target * close,
        until,
      });
    }
  }
  return book.advance();
}
