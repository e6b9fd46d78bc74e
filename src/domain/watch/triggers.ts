import { exitsOf } from "../account/exits.js";
import { addDays, compareDays, daysBetween } from "../dates.js";
import type { Condition, Order } from "../decision.js";
import type { Facts } from "../facts.js";
import { formatMoney, formatPercent } from "../format.js";
import { hashOf } from "../hash.js";
import { checkConditions } from "../position/conditions.js";
import { follow } from "../position/orders.js";
import { brokenText, exitText } from "../position/wording.js";
import type { Position } from "../position.js";
import { nameTokensOf } from "../press/names.js";
import type { Bar } from "../snapshot/prices.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { deviation } from "../statistics.js";
import { plainText } from "../text.js";

/** A reason to analyse a listing again. Later releases may add kinds. */
export interface Trigger {
  kind: "first" | "results" | "filing" | "headline" | "move" | "stop" | "target" | "horizon" | "condition";
  /** The same whenever, and by whomever, this event of this listing is seen. */
  id: string;
  reason: string;
}

/** An earlier analysis, with what it was shown. */
export interface Precedent {
  id: string;
  snapshot: Snapshot;
  horizonDays: number;
  order: Pick<Order, "stop" | "target"> | null;
  conditions?: readonly Condition[];
}

interface Watched {
  last?: Precedent;
  /** The analyses whose purchases stand, however many others have followed them. */
  purchases?: readonly Precedent[];
  /** A holding's own exits and conditions. With any lot, they are watched in place of the purchases'. */
  position?: Position;
  /** Today's, for the purchases' conditions. */
  facts?: Facts;
  /** The first day whose press an outage kept from being read, when that is before the last analysis. */
  unreadSince?: string;
  /** The ids of the triggers that have been dealt with. */
  fired: readonly string[];
  /** Words or phrases, of which a headline must have one. */
  match: readonly string[];
}

/** A move is unusual at this many deviations of the daily returns before it, and never under `LEAST_MOVE`. */
const DEVIATIONS = 3;
const LEAST_MOVE = 0.03;
const USUAL_SESSIONS = 60;
/** Vendors put the end of one period up to a fortnight apart. */
const SAME_PERIOD_DAYS = 20;

const lastBarDay = ({ prices, asOf }: Snapshot): string => prices.bars.at(-1)?.date ?? asOf;
const phraseOf = (text: string): string => ` ${nameTokensOf(text).join(" ").toLowerCase()} `;

/** The end of each period reported, with the series that it is part of. */
function periodsOf({ statements, metrics }: Snapshot): { series: string; end: string }[] {
  return [
    ...statements.map(({ source, span, periodEnd }) => ({ series: `${source} ${span}`, end: periodEnd })),
    ...metrics.flatMap(({ source, periodEnd }) => (periodEnd ? [{ series: source, end: periodEnd }] : [])),
  ].sort((a, b) => compareDays(a.end, b.end));
}

function results(now: Snapshot, then: Snapshot): Trigger[] {
  const before = periodsOf(then);
  const known = before.at(-1)?.end;
  // A series that was missing then, as in an outage, may have had its figures all along.
  const period = periodsOf(now).findLast(
    ({ series, end }) => end >= then.asOf || before.some((old) => old.series === series),
  )?.end;
  if (period && (!known || daysBetween(known, period) > SAME_PERIOD_DAYS)) {
    return [
      { kind: "results", id: `results ${period}`, reason: `Figures for the period to ${period} are out.` },
    ];
  }
  // Vendors can take days to carry the figures, while the price and the press do not wait.
  const due = then.calendar?.nextResults;
  // Without the calendar, nothing shows that the day was not put off.
  if (!due || due <= then.asOf || due >= now.asOf || now.lacks?.length) return [];
  const next = now.calendar?.nextResults ?? due;
  const isPostponed = next >= now.asOf && daysBetween(due, next) <= SAME_PERIOD_DAYS;
  if (isPostponed) return [];
  return [{ kind: "results", id: `due ${due}`, reason: `Results were due on ${due}.` }];
}

function press(
  { filings = [], headlines = [] }: Snapshot,
  match: readonly string[],
  since: string,
): Trigger[] {
  const phrases = match.map(phraseOf);
  const matching = headlines.filter(({ title }) => phrases.some((one) => phraseOf(title).includes(one)));
  const filed = filings
    .filter(({ date }) => date >= since)
    .map(({ date, form, title }): Trigger => {
      const what = plainText(title ? `${form}, ${title}` : form, 200);
      return {
        kind: "filing",
        id: `filing ${hashOf([date, what]).slice(0, 12)}`,
        reason: `Filed on ${date}: ${what}.`,
      };
    });
  const printed = matching
    .filter(({ date }) => date >= since)
    .map(({ date, title }): Trigger => {
      const reason = `A headline of ${date}: "${plainText(title, 200)}"`;
      return { kind: "headline", id: `headline ${hashOf(phraseOf(title)).slice(0, 12)}`, reason };
    });
  return [...filed, ...printed];
}

function unseenPress(now: Snapshot, then: Snapshot, match: readonly string[], since: string): Trigger[] {
  const seen = new Set(press(then, match, "").map(({ id }) => id));
  // Searches turn up old stories at random. A day's grace covers time zones and slow feeds.
  return press(now, match, addDays(since, -1)).filter(({ id }) => !seen.has(id));
}

/** Both ends of a move come from today's bars, which are on one basis whatever has split since. */
function moves({ prices: { bars } }: Snapshot, then: Snapshot): Trigger[] {
  const base = bars.findLastIndex(({ date }) => date <= lastBarDay(then));
  const change = (from: number, to: number): number => (bars[to] as Bar).close / (bars[from] as Bar).close;
  const before = Array.from({ length: Math.min(base, USUAL_SESSIONS) }, (_, ago) => base - ago);
  const usual = deviation(before.map((at) => Math.log(change(at - 1, at))));
  if (usual === undefined) return [];
  const isUnusual = (from: number, to: number): boolean =>
    Math.abs(Math.log(change(from, to))) > DEVIATIONS * usual * Math.sqrt(to - from) &&
    Math.abs(change(from, to) - 1) >= LEAST_MOVE;
  for (let at = bars.length - 1; at > base; at--) {
    const from = [at - 1, base].find((start) => isUnusual(start, at));
    if (from === undefined) continue;
    const [size, { date }] = [change(from, at) - 1, bars[at] as Bar];
    const span = from === at - 1 ? `on ${date}` : `in the ${at - from} sessions to ${date}`;
    const reason = `The price ${size > 0 ? "rose" : "fell"} ${formatPercent(Math.abs(size))} ${span}; a usual day moves it ${formatPercent(usual)}.`;
    return [{ kind: "move", id: `move ${date}`, reason }];
  }
  return [];
}

function levels({ prices }: Snapshot, { id, order, horizonDays, snapshot: then }: Precedent): Trigger[] {
  const since = lastBarDay(then);
  const cause = prices.splits.some(({ date }) => date > since) ? "a split" : "a special dividend";
  const set = exitsOf(order, then.asOf, horizonDays);
  const terms = { asOf: then.asOf, session: since, close: (then.prices.bars.at(-1) as Bar).close };
  // Each is looked for alone: the user may not have sold at the first.
  return (["stop", "target"] as const).flatMap((kind) => {
    const { exits, exit } = follow([{ ...terms, [kind]: set[kind] }], prices);
    const level = exits[kind];
    if (!level || !exit) return [];
    const price =
      formatMoney(level, prices.currency) + (level === set[kind] ? "" : ` (adjusted for ${cause})`);
    const doubt = prices.doubts?.find(({ date }) => date > since && date <= exit.date);
    const caution = doubt ? ` Check it with your broker: ${doubt.cause}.` : "";
    const reason = `The ${kind} of ${price}, set on ${then.asOf}, was reached on ${exit.date}.${caution}`;
    return [{ kind, id: `${kind} ${id}`, reason }];
  });
}

function broken(conditions: Position["conditions"]): Trigger[] {
  return conditions
    .filter((one) => one.broken)
    .map((one) => ({
      kind: "condition",
      id: `condition ${one.fact} ${one.min ?? one.max}`,
      reason: brokenText(one),
    }));
}

/** The exits that a position has reached, and its conditions that are broken. */
export function alertsOf({ lots, conditions }: Position, currency: string): Trigger[] {
  const reached = lots.flatMap((lot): Trigger[] => {
    if (!lot.reached) return [];
    const kind = lot.reached.cause;
    const field = kind === "horizon" ? "until" : kind;
    const id = lot.own.includes(field) ? lot[field] : (lot.renewal ?? lot.order)?.id;
    return [{ kind, id: `${kind} ${id}`, reason: exitText(lot, currency) }];
  });
  return distinctTriggers([...reached, ...broken(conditions)]);
}

function horizon(now: Snapshot, then: Snapshot, { snapshot, order, horizonDays }: Precedent): Trigger[] {
  const end = exitsOf(order, snapshot.asOf, horizonDays).until;
  if (end > now.asOf || end <= then.asOf) return [];
  const reason = `The ${horizonDays}-day horizon of the decision of ${snapshot.asOf} ended on ${end}.`;
  return [{ kind: "horizon", id: `horizon ${end}`, reason }];
}

/** Each trigger once, in its first place. */
export function distinctTriggers(triggers: readonly Trigger[]): Trigger[] {
  return [...new Map(triggers.map((trigger) => [trigger.id, trigger])).values()];
}

/** A stop or a target that was reached, or a broken condition, which is news whatever the council makes of it. */
export const isAlert = ({ kind }: Pick<Trigger, "kind">): boolean =>
  ["stop", "target", "condition"].includes(kind);

/** What has happened to a listing since its last analysis, and has not fired before. */
export function triggersOf(
  now: Snapshot,
  { last, purchases: all = [], position, facts = {}, unreadSince, fired, match }: Watched,
): Trigger[] {
  const isNew = ({ id }: Trigger): boolean => !fired.includes(id);
  const purchases = position?.lots.length ? [] : all;
  const reached = distinctTriggers([
    ...(position ? alertsOf(position, now.prices.currency) : []),
    ...purchases.flatMap((one) => [
      ...levels(now, one),
      ...broken(checkConditions(one.conditions ?? [], facts)),
    ]),
  ]).filter(isNew);
  if (!last) return [...reached, { kind: "first", id: "first", reason: "It has not been analysed before." }];
  const then = last.snapshot;
  return distinctTriggers([
    ...reached,
    ...results(now, then),
    ...unseenPress(now, then, match, unreadSince ?? then.asOf),
    ...moves(now, then),
    ...[last, ...purchases].flatMap((precedent) => horizon(now, then, precedent)),
  ]).filter(isNew);
}
