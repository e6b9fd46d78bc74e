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

/** A listing that could be bought on a date, with its last close and its usual daily range. */
export interface Choice {
  listing: Listing;
  close: number;
  atr: number;
}

/** An order apart from its listing: a fraction of the account, and levels in ATRs from the last close. */
export interface Purchase {
  size: number;
  limit?: number;
  stop: number;
  target: number;
  until: string;
}

/** What was ordered on one date, and what could have been. */
export interface Round {
  date: string;
  choices: Choice[];
  purchases: Purchase[];
}

export function shuffled<Item>(items: readonly Item[], random: () => number): Item[] {
  return items
    .map((item) => ({ item, rank: random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** The same purchases on the same dates, each of a listing drawn by lot, in fractions of a share. */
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
      const { listing, close, atr } = drawn[at] as Choice;
      const level = (atrs: number): number => Math.max(0, close + atrs * atr);
      book.place({
        listing,
        side: "buy",
        shares: (size * worth) / (level(limit ?? 0) * (listing.rateOn(date) ?? Number.NaN)),
        limit: limit === undefined ? undefined : level(limit),
        stop: level(stop),
        target: level(target),
        until,
      });
    }
  }
  return book.advance();
}
