import { CouncilError } from "../../domain/errors.js";
import { formatMoney, formatNumber } from "../../domain/format.js";
import { exchangeOf } from "../../domain/listing/exchanges.js";
import { majorUnit } from "../../domain/listing/money.js";
import { spell, splitTicker } from "../../domain/listing/symbols.js";
import { listOf, plainText } from "../../domain/text.js";
import type { Clues } from "../files/entries.js";
import { type Candidates, candidatesFor } from "./candidates.js";
import { each, type ListingLookup } from "./market.js";
import { compareRow, isSame, nameWords, type RowMatch } from "./match.js";

/** Which listing a row is. With no `symbol`, `doubt` says why not and what to do; beside one, it is a warning. */
interface Identity {
  symbol?: string;
  match?: RowMatch;
  doubt?: string;
  /** The row names no exchange, and has no price or name to check. */
  assumed?: boolean;
  /** No source has a listing that is like it, as with an insurer's fund. */
  unlisted?: boolean;
}

interface Inquiry extends Candidates {
  row: Clues;
  matches: RowMatch[];
  fits: RowMatch[];
  /** Set when the market has nothing to add. */
  settled?: Identity;
}

export const REMEDY = "Write its ticker with a suffix, as in HSBA.L or C.US, or give --exchange SUFFIX.";

const countryOf = (symbol: string): string | undefined => exchangeOf(symbol)?.countryCode;

function rowText({ ticker, name, isin, price }: Clues): string {
  const at = price && ` at ${[price.currency, formatNumber(price.value, 4)].join(" ").trim()}`;
  return `"${plainText([ticker || isin, name].filter(Boolean).join(", "), 80)}"${at ?? ""}`;
}

const listingText = ({ listing: { symbol, name, price, currency } }: RowMatch): string =>
  `${symbol} (${name ? `${name}, ` : ""}${formatMoney(price, currency)})`;

const described = (matches: readonly RowMatch[]): string =>
  listOf(matches.slice(0, 4).map(listingText), "or");

const eitherOf = (row: Clues, matches: readonly RowMatch[]): Identity => ({
  doubt: `${rowText(row)} could be ${described(matches)}. ${REMEDY}`,
});

/** Compares a row with some of its own candidates. */
async function weigh(inquiry: Inquiry, symbols: readonly string[], market: ListingLookup): Promise<void> {
  const { row, by, abroad } = inquiry;
  for (const symbol of symbols) {
    const listing = market.listing(symbol);
    if (!listing || (inquiry.fits.length && by === "ticker")) continue;
    const match = await compareRow(row, listing, by === "ticker" || by === "row", market);
    const { byName, byPrice } = match;
    // A company's name changes, and people have their own for it.
    const excused = by === "ticker" || (by === "row" && byPrice);
    const confirmed = symbol !== abroad || byName || row.isin.startsWith("US") || (byPrice && !row.currency);
    inquiry.matches.push(match);
    if (byPrice !== false && (byName !== false || excused) && confirmed) inquiry.fits.push(match);
  }
}

interface Search {
  inquiry: Inquiry;
  found: string[];
  byIsin: boolean;
}

/** What a search finds for the row: by its ISIN, which is proof, or else by its name, which is not. */
async function lookFor(inquiry: Inquiry, market: ListingLookup): Promise<Search> {
  const { row, by, matches } = inquiry;
  const found = row.isin ? await market.search(row.isin) : [];
  const words = nameWords(row.name).slice(0, 2).join(" ");
  const byIsin = found.length > 0 || !words || (by === "row" && (matches.length > 0 || !row.isin));
  return { inquiry, found: byIsin ? found : await market.search(words), byIsin };
}

async function weighFound({ inquiry, found, byIsin }: Search, market: ListingLookup): Promise<void> {
  const { row, by, symbols } = inquiry;
  const { code } = splitTicker(row.ticker);
  // No exchange knows the code, so it is the broker's own.
  const isOwnCode = !inquiry.matches.length;
  for (const listing of found.flatMap((symbol) => market.listing(symbol) ?? [])) {
    const { symbol, name, currency } = listing;
    const isHome = row.isin !== "" && countryOf(symbol) === row.isin.slice(0, 2);
    // The US listing of its code has been weighed already, by stricter rules.
    const hasCode = symbol.includes(".") && splitTicker(symbol).code === code.replace(/[. ]/g, "-");
    const isPlausible = row.ticker
      ? hasCode || (isOwnCode && isHome && row.price !== undefined)
      : isHome || (row.price !== undefined && currency === majorUnit(row.currency ?? currency).currency);
    if (!byIsin && !(isPlausible && isSame(row.name, name))) continue;
    if ((by === "row" || by === "ticker") && !symbols.some((one) => countryOf(one) === countryOf(symbol)))
      continue;
    const match = await compareRow(row, listing, byIsin, market);
    inquiry.matches = [...inquiry.matches.filter((one) => one.listing.symbol !== symbol), match];
    if (match.byPrice !== false) inquiry.fits.push(match);
  }
}

const isAmerican = ({ fits, symbols }: Inquiry): boolean =>
  fits.some(({ listing }) => listing.symbol === symbols[0]);

/** Where some rows proved to be abroad, a name does not tell VOD in New York from VOD in London. */
async function addTwins(assumed: readonly Inquiry[], market: ListingLookup): Promise<void> {
  const found = assumed.filter((one) => !isAmerican(one)).flatMap(({ fits }) => fits);
  const suffixes = [...new Set(found.flatMap(({ listing }) => exchangeOf(listing.symbol)?.suffix || []))];
  const twinsOf = ({ symbols: [code = ""] }: Inquiry): string[] =>
    suffixes.flatMap((suffix) => spell(code, suffix) ?? []);
  const unpriced = assumed.filter((one) => isAmerican(one) && !one.row.price);
  await market.learn(unpriced.flatMap(twinsOf));
  for (const inquiry of unpriced) {
    const { row, fits } = inquiry;
    const twins = twinsOf(inquiry)
      .flatMap((symbol) => market.listing(symbol) ?? [])
      .filter(({ name }) => isSame(row.name, name));
    if (twins.length) inquiry.settled = eitherOf(row, [...fits, ...twins.map((listing) => ({ listing }))]);
  }
}

/** Of one company's listings, that in the row's currency and at home, and then the most traded. */
function choose({ row, fits }: Inquiry): Identity {
  const rank = ({ listing, byName }: RowMatch): number =>
    (byName ? 4 : 0) +
    (listing.currency === majorUnit(row.currency ?? "").currency ? 2 : 0) +
    (countryOf(listing.symbol) === row.isin.slice(0, 2) ? 1 : 0);
  const top = Math.max(...fits.map(rank));
  const equals = fits.filter((one) => rank(one) === top);
  const [match, ...others] = equals.toSorted((a, b) => (b.listing.volume ?? 0) - (a.listing.volume ?? 0));
  if (!match) return {};
  const { symbol, name } = match.listing;
  const isRival = ({ listing }: RowMatch): boolean =>
    exchangeOf(listing.symbol) === exchangeOf(symbol) || !isSame(listing.name, name);
  if (others.some(isRival)) return eitherOf(row, equals);
  const doubt = `${rowText(row)} is taken to be ${described([match])}, whose name differs. Check that it is.`;
  return { symbol, match, ...(match.byName === false && { doubt }) };
}

function conclude(inquiry: Inquiry, someAreAmerican: boolean): Identity {
  const { row, symbols, by, abroad, matches, fits } = inquiry;
  const [symbol] = symbols;
  const isRefuted = ({ listing, byName, byPrice }: RowMatch): boolean =>
    listing.symbol === abroad && (byName === false || byPrice === false);
  const american = matches.find((match) => match.listing.symbol === abroad && !isRefuted(match));
  const atHome = fits.filter((match) => match !== american);
  if (inquiry.maybeDomicile && american && atHome.length) return eitherOf(row, [...atHome, american]);
  if (fits.length) return choose(inquiry);
  const isPlaced =
    by === "nothing"
      ? someAreAmerican || !row.price
      : by === "ticker" || new Set(symbols.map(countryOf)).size === 1;
  // It is on a known exchange where no source prices it, which each report will say.
  if (symbol && isPlaced && matches.every(isRefuted)) return { symbol, unlisted: by === "nothing" };
  if (!matches.length) return { doubt: `No listing is known for ${rowText(row)}. ${REMEDY}`, unlisted: true };
  const contradicted = matches.every(({ byName, byPrice }) => byName === false || byPrice === false);
  const said = [row.exchange, row.country, row.currency, row.isin].filter(Boolean).join(", ");
  const finding = contradicted
    ? `does not match ${described(matches)}`
    : `(${plainText(said, 60)}) may not be the US listing ${described(matches)}`;
  const isNamed = by === "ticker" || by === "row";
  const remedy = isNamed ? "Correct its ticker, or its name, price and shares." : REMEDY;
  const ifAmerican = `If it is, write ${abroad}.US, or give --exchange US for every such row. If not, write its ticker with its own suffix, or give --exchange SUFFIX.`;
  return { doubt: `${rowText(row)} ${finding}. ${american ? ifAmerican : remedy}` };
}

/**
 * Decides which listing each row is, and checks it against the row's price and name. The market is asked about all
 * rows at once, and about one alone only when its answer leaves a question.
 *
 * @param exchange The suffix of rows that name no exchange.
 * @param trusted Rows that name their exchange are taken at their word.
 */
export async function identify(
  rows: readonly Clues[],
  market: ListingLookup,
  { exchange, trusted = false }: { exchange?: string; trusted?: boolean },
): Promise<Identity[]> {
  const inquiries = rows.map((row): Inquiry => {
    const blank = { row, matches: [], fits: [] };
    try {
      const candidates = candidatesFor(row, exchange);
      const { symbols, by } = candidates;
      const [symbol, other] = symbols;
      const unchallenged = !row.price && (by === "ticker" || !row.name);
      const isClear = by !== "hint" && !other && (unchallenged || (trusted && by !== "nothing"));
      return { ...blank, ...candidates, ...(isClear && { settled: { symbol, assumed: by === "nothing" } }) };
    } catch (error) {
      if (!(error instanceof CouncilError)) throw error;
      // A number, or a name in the ticker's column, may still be found.
      if (row.isin || (row.name && error.code === "AMBIGUOUS_TICKER"))
        return { ...blank, symbols: [], by: "hint" };
      return { ...blank, symbols: [], by: "nothing", settled: { doubt: error.message } };
    }
  });
  const open = inquiries.filter(({ settled }) => !settled);
  for (const kind of ["symbols", "abroad"] as const) {
    const wanted = (inquiry: Inquiry): string[] =>
      inquiry.fits.length && !inquiry.maybeDomicile ? [] : [inquiry[kind] ?? []].flat();
    await market.learn(open.flatMap(wanted));
    await each(open, (inquiry) => weigh(inquiry, wanted(inquiry), market));
  }

  const lost = open.filter(
    ({ row, fits, matches, by }) =>
      !fits.length && (by !== "ticker" || (!matches.length && row.isin && splitTicker(row.ticker).bare)),
  );
  const searches = await each(lost, (inquiry) => lookFor(inquiry, market));
  await market.learn(searches.flatMap(({ found }) => found));
  await each(searches, (search) => weighFound(search, market));

  const assumed = open.filter(({ by }) => by === "nothing");
  await addTwins(assumed, market);
  const someAreAmerican = assumed.some(isAmerican);
  return inquiries.map((inquiry) => inquiry.settled ?? conclude(inquiry, someAreAmerican));
}
