import type { Listing } from "../../domain/contracts/market-data.js";
import { dayOf, daysBetween } from "../../domain/dates.js";
import { majorUnit, QUOTED_IN_HUNDREDTHS } from "../../domain/listing/money.js";
import type { Split } from "../../domain/snapshot/prices.js";
import type { Clues } from "../files/entries.js";
import type { ListingLookup } from "./market.js";
import { couldBe } from "./names.js";
import { isNear, splitReadingsOf } from "./splits.js";

/** In a longer time, a rise could hide a split from the latest price. */
const RECENT_DAYS = 31;
/** A gap to the latest price that is too small for a split of three for two. */
const MOVE = 1.4;
/** How many years old an undated price may be: as it stands, and from before a split. */
export const PRICE_AGE_YEARS = {
  /** Only the price tells the listing from others, such as its own receipts. */
  unsure: { current: 2, earlier: 2 },
  maybePaid: { current: 100, earlier: 2 },
  sure: { current: 100, earlier: 10 },
};

/** How a row compares with a listing. What either lacks is undefined. */
export interface RowMatch {
  listing: Listing;
  byName?: boolean;
  byPrice?: boolean;
  /** Its price is the latest, so no history was read. */
  isCurrent?: boolean;
  /** The splits that the row's price does not allow for, in each way that it can be read. */
  readings?: Split[][];
  /** What the row's price is divided by to give major units: 100 for pence. */
  divisor?: number;
}

/** `sure` says that the row names this listing's exchange or ISIN. */
export async function compareRow(
  row: Clues,
  listing: Listing,
  sure: boolean,
  market: ListingLookup,
): Promise<RowMatch> {
  const byName = couldBe(row.name, listing);
  if (!row.price) return { listing, byName };
  const { currency, divisor: stated } = majorUnit(row.price.currency ?? listing.currency);
  const price = row.price.value * (await market.rate(currency, listing.currency));
  // Brokers label pence as GBP, or not at all.
  const divisors = stated === 1 && QUOTED_IN_HUNDREDTHS.has(currency) ? [1, 100] : [stated];
  const isRecent = row.days.every((day) => daysBetween(day, dayOf(Date.now())) <= RECENT_DAYS);
  const current = divisors.find((divisor) => isNear(price / divisor, listing.price));
  const unchanged = { listing, byName, byPrice: true, readings: [[]], divisor: current };
  if (current && isRecent) return { ...unchanged, isCurrent: true };

  const history = await market.history(listing.symbol);
  for (const divisor of divisors) {
    const years = sure
      ? PRICE_AGE_YEARS.sure
      : row.maybePaid && !row.currency
        ? PRICE_AGE_YEARS.maybePaid
        : PRICE_AGE_YEARS.unsure;
    const readings = history ? splitReadingsOf(price / divisor, row.days, history, years) : [];
    if (readings.length) return { listing, byName, byPrice: true, readings, divisor };
  }
  // A sheet's prices may be kept up under an old title, and a source's may lag a sharp move.
  const isClose = (one: number): boolean => Math.abs(Math.log(price / one / listing.price)) < Math.log(MOVE);
  const divisor = current ?? (sure && byName !== false ? divisors.find(isClose) : undefined);
  return divisor ? { ...unchanged, divisor } : { listing, byName, byPrice: false };
}
