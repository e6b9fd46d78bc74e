/** Days are `YYYY-MM-DD` strings throughout, so they sort and compare as text. */

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** Days already written out, by their number: every history and statement names the same few thousand. */
const calendar = new Map<number, string>();

export function dayOf(time: Date | number): string {
  const day = Math.floor(Math.trunc(Number(time)) / DAY_MS);
  if (!calendar.has(day)) calendar.set(day, new Date(time).toISOString().slice(0, 10));
  return calendar.get(day) as string;
}

/** For a sort, earliest first. `localeCompare` would load the rules of a language for it. */
export const compareDays = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

export function addDays(day: string, days: number): string {
  return dayOf(Date.parse(day) + days * DAY_MS);
}

/** Calendar days from one day to another; negative when `to` comes first. */
export function daysBetween(from: string, to: string): number {
  return Math.round((Date.parse(to) - Date.parse(from)) / DAY_MS);
}

/** With neither end counted. */
export function weekdaysBetween(from: string, to: string): number {
  const days = Array.from({ length: daysBetween(from, to) - 1 }, (_, at) => addDays(from, at + 1));
  return days.filter((day) => new Date(day).getUTCDay() % 6 !== 0).length;
}

/** How many of these entries, which are in order, are dated before a day. */
export function countBefore(entries: readonly { date: string }[], day: string): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((entries[middle] as { date: string }).date < day) low = middle + 1;
    else high = middle;
  }
  return low;
}
