import { dayOf } from "../../domain/dates.js";
import { formatNumber } from "../../domain/format.js";
import { QUOTED_IN_HUNDREDTHS } from "../../domain/listing/money.js";
import type { Split } from "../../domain/snapshot/prices.js";
import { listOf } from "../../domain/text.js";
import type { WrittenLot } from "../files/lots.js";
import { badFile } from "../files/text.js";
import { REMEDY } from "./identify.js";
import type { ListingLookup } from "./market.js";
import { PRICE_AGE_YEARS, type RowMatch } from "./match.js";
import {
  combinedRatio,
  distinctReadings,
  isNear,
  splitReadingsOf,
  splitsAfter,
  splitText,
} from "./splits.js";

/** A cost outside these multiples of the latest price may be from before a split or a consolidation. */
const USUAL_COST = { least: 0.25, most: 1.25 };

/** A cost of this many times the highest known price is in another unit, or is that of the whole lot. */
const IMPOSSIBLE_COST = 10;

const TODAYS = "Give today's number of shares and cost with no date";

/** A lot whose listing is known. `paid` is for each share, in the listing's major unit. */
export interface IdentifiedLot {
  lot: WrittenLot;
  symbol: string;
  match?: RowMatch;
  /** Nothing in the row says that it is in the US. */
  assumed?: boolean;
  paid?: number;
  /** The splits that its shares do not allow for, once those are known. */
  missed?: Split[];
}

function unclear({ lot, symbol }: IdentifiedLot, splits: readonly Split[]): Error {
  const shares = (ratio: number): string => formatNumber(Math.abs(lot.shares) * ratio, 6);
  return badFile(
    `${lot.place}: The shares of ${symbol} may be from before ${listOf(splits.slice(-3).map(splitText))}. They are ${shares(combinedRatio(splits))} today if so, and ${shares(1)} if not. ${TODAYS}, or the trade date and the price that was paid then.`,
  );
}

function only(placed: IdentifiedLot, readings: Split[][]): Split[] {
  const [missed = [], other] = readings.toSorted((a, b) => b.length - a.length);
  if (other) throw unclear(placed, missed);
  return missed;
}

/** Refuses a lot from before a step in the prices that looks like a split, of which the ratio is not known. */
async function checkSteps({ lot, symbol, match, paid }: IdentifiedLot, market: ListingLookup): Promise<void> {
  const price = match?.divisor && lot.price && lot.price.value / match.divisor;
  if (match?.isCurrent && (lot.value || !lot.traded.length)) return;
  const [day] = (lot.traded.length ? lot.traded : lot.days).toSorted();
  if (day ? day >= dayOf(Date.now()) : !price) return;
  const { doubts = [], bars = [] } = (await market.history(symbol)) ?? {};
  const step = doubts.findLast(({ kind, date }) => kind === "step" && date > (day ?? ""));
  const figure = lot.traded.length ? paid : price;
  if (!step || (figure && bars.some(({ date, low, high }) => date >= step.date && isNear(figure, low, high))))
    return;
  throw badFile(`${lot.place}: The shares of ${symbol} may be out of date, as ${step.cause}. ${TODAYS}.`);
}

/**
 * The splits that a lot's shares do not allow for. A price shows whether they have been restated, so a broker's
 * current positions are left alone; without one, the file's date decides.
 */
export async function missedBy(placed: IdentifiedLot, market: ListingLookup): Promise<Split[]> {
  const { lot, symbol, match, paid } = placed;
  await checkSteps(placed, market);
  // A value that was checked was worked out by the broker, from the shares as they were on the file's day.
  const isCounted = match?.readings && lot.value;
  if (lot.traded.length) {
    const history = await market.history(symbol);
    const since = history ? splitsAfter(history, lot.traded.toSorted()[0] ?? "") : [];
    if (!history || !since.length) return [];
    const readings = paid ? splitReadingsOf(paid, lot.traded, history, PRICE_AGE_YEARS.sure) : [];
    const [own] = readings;
    if (own && !(isCounted && !own.length)) return only(placed, readings);
    if (!isCounted) throw unclear(placed, since);
  }
  if (match?.readings) return only(placed, match.readings);
  const isOld = lot.days.some((day) => day < dayOf(Date.now()));
  const history = isOld ? await market.history(symbol) : undefined;
  return history ? only(placed, distinctReadings(lot.days.map((day) => splitsAfter(history, day)))) : [];
}

/** Whether a cost is the only figure by which a lot can be checked, or is far above its price. */
export const hasCostInDoubt = ({ lot, paid = 0, match }: IdentifiedLot): boolean =>
  paid > (lot.price ? (match?.listing.price ?? Infinity) * IMPOSSIBLE_COST : 0);

/**
 * Refuses a cost that the listing has never come near, and an undated one that could only have
 * been paid before a split, since nothing says whether the shares are as old.
 */
export async function checkCost(placed: IdentifiedLot, market: ListingLookup): Promise<void> {
  const { lot, symbol, assumed, paid = 0 } = placed;
  const { price, currency = "" } = market.listing(symbol) ?? {};
  if (!price || (paid >= price * USUAL_COST.least && paid <= price * USUAL_COST.most)) return;
  const history = await market.history(symbol);
  if (!history) return;
  const readings = splitReadingsOf(paid, [], history, PRICE_AGE_YEARS.sure);
  const isUndated = !lot.price && !lot.traded.length && !lot.days.length;
  if (isUndated && readings.length && readings.every((missed) => missed.length))
    throw unclear(placed, readings.at(-1) ?? []);
  const isAbove = (times: number): boolean =>
    history.bars.every(
      ({ date, high }) => paid > high * Math.max(1, combinedRatio(splitsAfter(history, date))) * times,
    );
  if (assumed && isAbove(USUAL_COST.most))
    throw badFile(
      `${lot.place}: The US listing ${symbol} has never cost as much as ${formatNumber(paid)}. ${REMEDY}`,
    );
  if (!history.bars.length || !isAbove(IMPOSSIBLE_COST)) return;

  const unit = QUOTED_IN_HUNDREDTHS.has(currency) ? " If it is in hundredths, divide it by 100." : "";
  throw badFile(
    `${lot.place}: The purchase price of ${symbol}, ${currency} ${formatNumber(paid)}, is over ${IMPOSSIBLE_COST} times its highest known price.${unit} Give what one share cost, or leave it blank.`,
  );
}
