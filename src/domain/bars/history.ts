import { compareDays, daysBetween } from "../dates.js";
import type { Gap } from "../facts.js";
import type { Bar, Doubt, PriceHistory } from "../snapshot/prices.js";
import { allowForDividends } from "./dividends.js";
import { fillFromQuote, holdToQuote, isConfirmed } from "./quote.js";
import { type Repair, rescale } from "./repair.js";
import { repairSplits } from "./splits.js";
import { doubtSteps, dropEarlierListing, repairSpikes } from "./steps.js";
import { repairInversions, repairUnits } from "./units.js";

/** Longer than any exchange's holiday: Taiwan's New Year takes up to twelve days. */
export const STALE_DAYS = 14;
const SUSPENDED_SESSIONS = 10;
/** With no quote to confirm it, a step may be a spike until it has lasted longer than this. */
const UNSETTLED_SESSIONS = 5;

/**
 * Vendors keep prices as 32-bit floats, so digits past the sixth (the seventh, from 10,000) are noise.
 * The nudge sends a tie the same way whichever side of it the noise fell.
 */
export function roundPrice(price: number): number {
  let scale = price >= 1e6 ? 1 : price >= 1e5 ? 10 : 100;
  while (price * scale < 1e5 && scale < 1e20) scale *= 10;
  return Math.round(price * scale * (price >= 1e4 ? 1 + 1e-12 : 1 + 2e-7)) / scale;
}

/** Rounded, with a range that holds the open and the close. A bar that is so already is not copied. */
function tidy(bar: Bar): Bar {
  const [open, close] = [roundPrice(bar.open), roundPrice(bar.close)];
  const high = Math.max(roundPrice(bar.high), open, close);
  const low = Math.min(roundPrice(bar.low), open, close);
  const volume = Math.round(bar.volume);
  const same =
    open === bar.open && close === bar.close && high === bar.high && low === bar.low && volume === bar.volume;
  return same ? bar : { date: bar.date, open, high, low, close, volume };
}

/** A checked history, with a note for each repair. What could not be repaired is in its `doubts`. */
export interface RepairedHistory {
  history: PriceHistory;
  notes: Gap[];
  /** The doubt that leaves the last close unknown. The bars from its date on can value nothing. */
  fault?: Doubt;
}

/** The source's data from `since` as it stood on `day`: later bars, events and quotes are gone, and later splits undone. */
function cutAt({ lastSession, lastQuote, ...full }: PriceHistory, day: string, since: string): PriceHistory {
  const within = ({ date }: { date: string }): boolean => date <= day && date >= since;
  const later = full.splits.filter((split) => split.date > day);
  // A later split can only be undone on bars that it was applied to.
  const bars = repairSplits(full.bars, later).bars.filter(within);
  const ratio = later.reduce((product, split) => product * split.ratio, 1);
  return {
    ...full,
    bars: ratio === 1 ? bars : bars.map((bar) => rescale(bar, ratio)),
    splits: full.splits.filter(within),
    dividends: full.dividends
      ?.filter(within)
      .map(({ date, amount }) => ({ date, amount: roundPrice(amount * ratio) })),
    ...(lastSession && lastSession <= day && { lastSession, lastQuote: ratio === 1 ? lastQuote : undefined }),
  };
}

/**
 * The one check of a price series. It gives the history from `since` as it stood on `day`, repaired with no
 * knowledge of what came after, so that the last close is the price that was traded.
 */
export function historyOn(full: PriceHistory, day: string, since = ""): RepairedHistory {
  const given = cutAt(full, day, since);
  const { dividends = [], lastQuote: _quote, ...listing } = given;
  const notes: Gap[] = [];
  const doubts: Doubt[] = [];
  let bars: readonly Bar[] = given.bars;
  const apply = <Made extends Repair>(made: Made): Made => {
    bars = made.bars;
    notes.push(...(made.notes ?? []));
    doubts.push(...(made.doubts ?? []));
    return made;
  };

  // Whatever has a known cause is mended first, and what is still out of line after that is doubted.
  apply(dropEarlierListing(bars, given));
  apply(fillFromQuote(bars, given));
  const lastGiven = bars.at(-1);
  if (given.kind === "currency") apply(repairInversions(bars));
  apply(repairSplits(bars, given.splits));
  apply(repairUnits(bars));
  apply(repairSpikes(bars, given.kind));
  apply(holdToQuote(bars, given));
  const { payouts, ordinary } = apply(allowForDividends(bars, dividends));
  apply(doubtSteps(bars, given.kind));

  const confirmed = isConfirmed(bars, given);
  if (lastGiven && lastGiven.close !== bars.at(-1)?.close && !confirmed) {
    const cause = `the close of ${lastGiven.date} had to be repaired, and no quote confirms it`;
    doubts.push({ kind: "estimate", date: lastGiven.date, cause });
  }
  doubts.sort((a, b) => compareDays(a.date, b.date));
  const unsettled = bars.at(-UNSETTLED_SESSIONS)?.date ?? "";
  return {
    history: {
      ...listing,
      bars: bars.map(tidy),
      ...(ordinary.length > 0 && { dividends: ordinary }),
      ...(payouts.length > 0 && { payouts }),
      ...(doubts.length > 0 && { doubts }),
    },
    notes,
    fault: confirmed ? undefined : doubts.find(({ kind, date }) => kind !== "estimate" && date >= unsettled),
  };
}

/** Why these bars give no price for `day`, as the end of a sentence about the listing; undefined if they do. */
export function whyNotTrading(bars: readonly Bar[], day: string): string | undefined {
  const last = bars.at(-1);
  if (!last) return `has no prices on or before ${day}`;
  const age = daysBetween(last.date, day);
  if (age > STALE_DAYS) return `was last priced on ${last.date}, ${age} days before ${day}`;
  const recent = bars.slice(-SUSPENDED_SESSIONS);
  const frozen =
    recent.length === SUSPENDED_SESSIONS &&
    recent.every((bar) => bar.volume === 0 && bar.close === last.close);
  return frozen ? `has not traded in the ${SUSPENDED_SESSIONS} sessions to ${last.date}` : undefined;
}
