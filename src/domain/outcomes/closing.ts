import { addDays } from "../dates.js";
import { exchangeOf } from "../listing/exchanges.js";

/** When continuous trading ends, by local time. Where that moves with the season, the earlier time is taken. */
const ZONES_BY_CLOSE: Readonly<Record<string, readonly string[]>> = {
  "13:25": ["Asia/Taipei"],
  "14:00": ["America/Mexico_City"],
  "14:57": ["Asia/Shanghai"],
  "15:00": ["Asia/Riyadh"],
  "15:20": ["Asia/Seoul"],
  "15:25": ["Asia/Tokyo"],
  "15:30": ["Asia/Kolkata"],
  "15:50": ["Asia/Jakarta"],
  "16:00": ["America/New_York", "America/Toronto", "Asia/Hong_Kong", "Australia/Sydney"],
  "16:20": ["Europe/Oslo"],
  "16:28": ["Europe/Dublin"],
  "16:30": ["Europe/London", "Europe/Lisbon", "Asia/Bangkok"],
  "16:45": ["Asia/Kuala_Lumpur", "Pacific/Auckland"],
  "16:50": ["Europe/Warsaw", "Africa/Johannesburg"],
  "16:55": ["Europe/Copenhagen", "America/Sao_Paulo"],
  "17:00": ["Europe/Athens", "Asia/Singapore"],
  "17:14": ["Asia/Jerusalem"],
  "17:20": ["Europe/Zurich"],
  "17:25": ["Europe/Stockholm"],
  "17:30": ["Amsterdam", "Berlin", "Brussels", "Madrid", "Paris", "Rome", "Vienna"].map(
    (city) => `Europe/${city}`,
  ),
  "18:00": ["Europe/Istanbul"],
  "18:25": ["Europe/Helsinki"],
};

/** No clock is further ahead than this one, so no session of a later day has closed anywhere. */
const EARLIEST_ZONE = "Pacific/Kiritimati";

/** When trading starts, where that is not at 09:00 or later. */
const OPENINGS: Readonly<Record<string, string>> = {
  "Europe/London": "08:00",
  "Europe/Dublin": "08:00",
  "Europe/Lisbon": "08:00",
  "America/Mexico_City": "07:30",
  "America/New_York": "09:30",
  "America/Toronto": "09:30",
};

function localTime(symbol: string, time: string): { timeZone: string; day: string; clock: string } {
  const timeZone = exchangeOf(symbol)?.timezone ?? EARLIEST_ZONE;
  // Swedish writes "2025-03-14 16:05:00", which sorts as text.
  const [day = "", clock = ""] = new Date(time).toLocaleString("sv-SE", { timeZone }).split(" ");
  return { timeZone, day, clock };
}

/** The last day, at the listing's exchange, whose opening may have passed at `time`. It may be a holiday. */
export function lastOpeningDay(symbol: string, time: string): string {
  const { timeZone, day, clock } = localTime(symbol, time);
  return clock < (OPENINGS[timeZone] ?? "09:00") ? addDays(day, -1) : day;
}

/**
 * The first day, at the listing's exchange, whose close was still to come at `time`. It may be a holiday.
 * Where the hours are not known, the day's close counts as gone.
 */
export function nextClosingDay(symbol: string, time: string): string {
  const { timeZone, day, clock } = localTime(symbol, time);
  const close = Object.entries(ZONES_BY_CLOSE).find(([, zones]) => zones.includes(timeZone))?.[0];
  return close && clock < close ? day : addDays(day, 1);
}
