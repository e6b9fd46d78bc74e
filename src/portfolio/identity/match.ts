import type { Listing } from "../../domain/contracts/market-data.js";
import { dayOf, daysBetween } from "../../domain/dates.js";
import { majorUnit, QUOTED_IN_HUNDREDTHS } from "../../domain/listing/money.js";
import { nameTokensOf } from "../../domain/press/names.js";
import { LEGAL_FORMS } from "../../domain/press/vocabulary.js";
import type { Split } from "../../domain/snapshot/prices.js";
import type { Clues } from "../files/entries.js";
import type { ListingLookup } from "./market.js";
import { isNear, splitReadingsOf } from "./splits.js";

/** What brokers add to a company's name. */
const FILLER =
  /^(the|of|and|de|com|common|stock|shares?|shs|ord|ordinary|act|aktien?|class|cl|ser|new|adr|ads|spon|sponsored|reg|registered|inh|na|npv|hldgs?|[a-z]|(usd|eur|gbp|eo|dl)?\d+p?)$/;
/** Words that say nothing of which company it is. */
const COMMON =
  /^(bank|banco|banca|capital|energy|financial|first|fund|etf|general|global|industries|international|national|new|resources|services|systems|technologies|technology|trust|united)$/;

/** The words of a name that can be compared, in lower case. */
export function nameWords(name: string): string[] {
  return nameTokensOf(name.slice(0, 200).replace(/['’]/g, ""))
    .map((word) => word.toLowerCase())
    .filter((word) => /^[a-z\d]+$/.test(word) && !FILLER.test(word) && !LEGAL_FORMS.has(word));
}

/** Brokers cut words short, and run them together. */
const isLike = (a: string, b: string): boolean =>
  a === b || (Math.min(a.length, b.length) > 2 && (a.startsWith(b) || b.startsWith(a)));

/** Whether a row's name could be this listing's; undefined when there is nothing to compare. */
function couldBe(
  given: string,
  { symbol, name = "" }: { symbol: string; name?: string },
): boolean | undefined {
  const code = symbol.replace(/[-.].*/, "").toLowerCase();
  const [ours, theirs] = [nameWords(given), nameWords(name)];
  if (!ours.length || !theirs.length) return undefined;
  const initials = (words: string[]): string => words.map((word) => word[0]).join("");
  const known = [...theirs, theirs.join(""), ...(theirs.length > 2 ? [initials(theirs)] : [])];
  if ([...ours, ours.join("")].some((word) => !COMMON.test(word) && known.some((one) => isLike(word, one))))
    return true;
  if (isSame(given, name)) return true;
  // "Google" for GOOGL is no contradiction, but two companies' tickers can both come from their names.
  return ours.length === 1 && ours[0]?.startsWith(code) && (code.length > 3 || ours[0] === code)
    ? undefined
    : false;
}

/** Whether one name has every word of the other, as "Tata Motors" and "Tata Steel" do not. */
export function isSame(one = "", other = ""): boolean {
  const [few = [], many = []] = [nameWords(one), nameWords(other)].sort((a, b) => a.length - b.length);
  return few.length > 0 && few.every((word) => many.some((match) => isLike(word, match)));
}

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
  const age = sure ? "sure" : row.maybePaid && !row.currency ? "maybePaid" : "unsure";
  for (const divisor of divisors) {
    const readings = history ? splitReadingsOf(price / divisor, row.days, history, PRICE_AGE_YEARS[age]) : [];
    if (readings.length) return { listing, byName, byPrice: true, readings, divisor };
  }
  // A sheet's prices may be kept up under an old title, and a source's may lag a sharp move.
  const isClose = (one: number): boolean => Math.abs(Math.log(price / one / listing.price)) < Math.log(MOVE);
  const divisor = current ?? (sure && byName !== false ? divisors.find(isClose) : undefined);
  return divisor ? { ...unchanged, divisor } : { listing, byName, byPrice: false };
}
