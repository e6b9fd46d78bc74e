import { addDays, dayOf } from "../dates.js";

/** How often decisions are made: by name, or as a number of days. */
export type Interval = "week" | "month" | "quarter" | number;

/** The same day of a later month, or that month's last where it has no such day. */
export function addMonths(day: string, months: number): string {
  const start = new Date(day);
  const [year, month] = [start.getUTCFullYear(), start.getUTCMonth() + months];
  return dayOf(Math.min(Date.UTC(year, month, start.getUTCDate()), Date.UTC(year, month + 1, 0)));
}

/** `from`, and each interval after it that comes before `to`. */
export function scheduleOf(from: string, to: string, every: Interval): string[] {
  const nth = (count: number): string =>
    every === "month" || every === "quarter"
      ? addMonths(from, count * (every === "month" ? 1 : 3))
      : addDays(from, count * (every === "week" ? 7 : every));
  const dates: string[] = [];
  for (let date = from; date < to; date = nth(dates.length)) dates.push(date);
  return dates;
}
