import { dividendsIn, roundMoney, tradesIn } from "../domain/account/account.js";
import { type Estimate, meanOf } from "../domain/outcomes/intervals.js";
import { MIN_CASES } from "../domain/outcomes/sample.js";
import { type Performance, performanceOf } from "../domain/simulation/performance.js";
import { OWN } from "./events.js";
import type { BookState, Track } from "./state.js";

/** With fewer months than this, no difference from a control is given an interval. */
export const MIN_MONTHS = 12;

/** The book or one of its controls. */
export interface Entrant extends Performance {
  /** `own`, or a control's. */
  id: string;
  label: string;
  dividends: number;
  /** What the starting money had become on each of the book's `days`. */
  values: (number | null)[];
  /** For a control: the book's mean monthly return less its own. The interval is null while the sample can tell nothing. */
  lead: Estimate | null;
}

function monthlyReturns({ values }: Track): Map<string, number> {
  const ends = values.filter(({ date }, at) => !at || date.slice(0, 7) !== values[at + 1]?.date.slice(0, 7));
  return new Map(
    ends.slice(1).map(({ date, worth }, at) => [date.slice(0, 7), worth / (ends[at]?.worth ?? worth) - 1]),
  );
}

function leadOver(control: Track, own: Track): Estimate | null {
  const theirs = monthlyReturns(control);
  const rows = [...monthlyReturns(own)].flatMap(([month, gain], period) => {
    const other = theirs.get(month);
    return other === undefined ? [] : { period, value: gain - other };
  });
  const lead = meanOf(rows);
  const isEnough = rows.length >= MIN_MONTHS && tradesIn(own.movements).length >= MIN_CASES;
  return lead && (isEnough ? lead : { ...lead, interval: null });
}

/** The book and then its controls, on the book's `days`. */
export function comparisonOf({ own, tracks }: BookState, days: readonly string[]): Entrant[] {
  const { account } = own.ledger;
  return [...(days.length ? tracks : [])].map(([id, track]): Entrant => {
    const worthOn = new Map(
      track.values.map(({ date, worth }) => [date, roundMoney(worth, account.decimals)]),
    );
    return {
      id,
      label: track.label,
      ...performanceOf(track.values, tradesIn(track.movements)),
      dividends: roundMoney(dividendsIn(track.movements), account.decimals),
      values: days.map((day) => worthOn.get(day) ?? null),
      lead: id === OWN ? null : leadOver(track, own),
    };
  });
}
