import { weekdaysBetween } from "../dates.js";
import { counted } from "../format.js";
import { exchangeOf } from "../listing/exchanges.js";
import type { Bar } from "../snapshot/prices.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { LOOKBACK_SESSIONS, when, YEAR_SESSIONS } from "./repair.js";

/** Sessions in a row without a trade that spoil an order's levels, and that spoil the year's averages. */
const SHORT_HOLE = 3;
const LONG_HOLE = 10;
/** Weekdays in a row on which an exchange may be shut, as at Christmas in Europe. */
const USUAL_CLOSURE = 3;
/** The countries with longer holidays: the lunar and solar new years, Golden Week, Chuseok, the Eids and Sukkot. */
const LONG_CLOSURES: Readonly<Record<string, number>> = {
  CN: 7,
  ID: 8,
  IL: 5,
  JP: 6,
  KR: 6,
  MY: 4,
  SA: 8,
  TH: 4,
  TR: 6,
  TW: 8,
};
const LONGEST_CLOSURE = Math.max(...Object.values(LONG_CLOSURES));

/** What shows that the exchange has had sessions since `last`, as the end of a sentence. */
function sessionsSince(last: string, { symbol, asOf, prices, index }: Snapshot): string | undefined {
  const { lastSession } = prices;
  const missed = index?.closes.slice(-LONGEST_CLOSURE * 2).filter(({ date }) => date > last).length ?? 0;
  // A listing can miss one session of its index, if its own quote says so.
  if (missed > (lastSession === last ? 1 : 0))
    return `the exchange has had ${counted(missed, "session")} since`;
  if (lastSession && lastSession > last) return `it was traded on ${lastSession}`;
  const country = exchangeOf(symbol)?.countryCode;
  const closure = country ? (LONG_CLOSURES[country] ?? USUAL_CLOSURE) : LONGEST_CLOSURE;
  return weekdaysBetween(last, asOf) > closure ? `no holiday lasts from then to ${asOf}` : undefined;
}

/** Why the last close is not current, judged by the index, the source's own quote and the day. */
export function staleCause(snapshot: Snapshot): string | undefined {
  const last = snapshot.prices.bars.at(-1)?.date;
  const since = last && sessionsSince(last, snapshot);
  return since && `the last close is of ${last}, and ${since}`;
}

/** A vendor fills a day without trades with the close before it, or with a copy of that whole bar. */
function isFilled({ open, high, low, close, volume }: Bar, before: Bar | undefined): boolean {
  if (close !== before?.close) return false;
  if (high === low) return volume === 0;
  return open === before.open && high === before.high && low === before.low && volume === before.volume;
}

/**
 * The runs of sessions with no bar, or a filled one, that matter: one that lasts to the last bar, and the latest that
 * an indicator spans. The index says which days were sessions; beyond its reach, the bars do.
 */
export function missedSessions({ prices, index }: Snapshot): { suspension?: string; hole?: string } {
  const bars = prices.bars.slice(-YEAR_SESSIONS);
  if (!bars.some(({ volume }) => volume > 0)) return {};
  const [first, last] = [(bars[0] as Bar).date, (bars.at(-1) as Bar).date];
  const known = (index?.closes.slice(-2 * YEAR_SESSIONS) ?? []).filter(
    ({ date }) => date >= first && date <= last,
  );
  const reach = known.at(-1)?.date ?? "";
  const sessions = [...known, ...bars.filter(({ date }) => date > reach)].slice(-YEAR_SESSIONS);
  const traded = new Set(bars.filter((bar, at) => !isFilled(bar, bars[at - 1])).map(({ date }) => date));

  let [start, hole]: [number, string?] = [0];
  for (const [at, { date }] of sessions.entries()) {
    if (!traded.has(date)) continue;
    if (at - start >= (sessions.length - at < LOOKBACK_SESSIONS ? SHORT_HOLE : LONG_HOLE))
      hole = `there is no trade ${when(sessions.slice(start, at))}, so either bars are missing or it was suspended`;
    start = at + 1;
  }
  const idle = sessions.slice(start);
  // A filled day or two may be a holiday, unless the index traded and the listing did not.
  const isIdle = reach === last && !bars.at(-1)?.volume;
  if (idle.length < (isIdle ? 1 : SHORT_HOLE)) return { hole };
  return {
    suspension: `it has not traded ${when(idle)}, and may be suspended. Its last price is not one to trade at`,
  };
}
