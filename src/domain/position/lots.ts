import { type Exits, exitIn, levelsRatio } from "../account/exits.js";
import { exact } from "../account/ticks.js";
import { roundPrice } from "../bars/history.js";
import { YEAR_SESSIONS } from "../bars/repair.js";
import { addDays } from "../dates.js";
import type { Condition } from "../decision.js";
import type { Facts, Gap } from "../facts.js";
import { formatMoney } from "../format.js";
import type { Holding } from "../mandate.js";
import type { HeldLot, PastOrder, Position } from "../position.js";
import { ratioSince } from "../simulation/market.js";
import type { Bar, PriceHistory } from "../snapshot/prices.js";
import { sum } from "../statistics.js";
import { checkConditions } from "./conditions.js";
import { matchRows, type OrderMatch, type Why } from "./match.js";
import { fillIn, follow, windowOf } from "./orders.js";

const FIELDS = ["stop", "target", "until"] as const;
/** A level of the portfolio's own that is passed by this multiple is in another unit, or from before a split. */
const FAR = 1.25;

/** A row that gives every exit, as a book's does, needs no order of ours. */
export const hasOwnExits = (row: Holding): boolean => FIELDS.every((field) => row[field] !== undefined);

/** So long after a dividend, a stop in a portfolio file may still be from before it. */
const DAYS_TO_RESTATE = 30;

/** The row's stop less the large dividends that may have come since it was set: lately, or since a close was above it. */
function netOfDividends(
  { stop = 0, opened = "" }: Holding,
  { bars, payouts, dividends = [] }: PriceHistory,
): number {
  const above = bars.findLast(({ date, close }) => close * ratioSince(payouts, date) > stop)?.date ?? "9";
  const lately = addDays((bars.at(-1) as Bar).date, -DAYS_TO_RESTATE);
  const since = [above, lately].sort()[0] as string;
  const from = since > opened ? since : opened;
  const ordinary = dividends.map(({ date, amount }) => ({
    date,
    ratio: levelsRatio({ amount, close: bars.findLast((bar) => bar.date < date)?.close ?? 0 }),
  }));
  return stop / ratioSince(payouts, from) / ratioSince(ordinary, from);
}

/** The row's own exits, without a level that cannot be a price of these shares. */
function ownExits(row: Holding, prices: PriceHistory, gaps: Gap[]): Exits {
  const { bars, splits, currency } = prices;
  const doubt = (field: "stop" | "target", why: string, remedy: string): void => {
    const reason = `The portfolio's ${field} of ${formatMoney(row[field] ?? 0, currency)} ${why}.`;
    gaps.push({ topic: "portfolio", reason, remedy, serious: false });
  };
  const year = bars.slice(-YEAR_SESSIONS);
  // A level from before a split can lie among the restated prices of months ago.
  const eve = year.findLastIndex(({ date }) => splits.some((split) => date < split.date));
  const [known, span] = eve < 0 ? [year, "of the last year"] : [year.slice(eve), "since its split"];
  const isAstray = {
    stop: known.every(({ high }) => (row.stop ?? 0) > high * FAR),
    target: known.every(({ low }) => (row.target ?? low) < low / FAR),
    until: false,
  };
  for (const field of (["stop", "target"] as const).filter((one) => isAstray[one]))
    doubt(field, `is far from every price ${span}, so it is not used`, "Check its unit, and any split.");
  const own: Exits = Object.fromEntries(
    FIELDS.flatMap((field) => (row[field] && !isAstray[field] ? [[field, row[field]]] : [])),
  );
  const { low } = bars.at(-1) as Bar;
  const stop = own.stop && own.stop >= low ? roundPrice(netOfDividends(row, prices)) : low;
  if (stop >= low) return own;
  const why = `is passed only because of a dividend, so it is taken as ${formatMoney(stop, currency)}`;
  doubt("stop", why, "Put the stop that you want in the portfolio.");
  return { ...own, stop };
}

/** Shares from our order, with its exits but for those that the row gives. */
function orderedLot(
  { chain, shares, entry }: OrderMatch,
  row: Holding,
  own: Exits,
  prices: PriceHistory,
): HeldLot {
  const [{ id, asOf, session }] = chain;
  const fill = row.opened ? { date: row.opened, close: entry } : fillIn(windowOf(chain[0], prices), entry);
  const waived = FIELDS.filter((field) => field in own);
  const { exits, exit } = follow(chain, prices, fill, waived);
  const step = prices.doubts?.find(
    ({ kind, date }) => kind === "step" && date > session && date <= (exit?.date ?? ""),
  );
  const doubt = exit?.cause !== "horizon" && step?.cause;
  const renewal = chain.findLast((order, at) => at > 0 && (!exit || order.session < exit.date));
  const [stop, target] = [roundPrice(exits.stop ?? 0), roundPrice(exits.target ?? 0)];
  return {
    ...{ shares, order: { id, asOf }, opened: fill?.date ?? asOf, entry: roundPrice(entry) },
    ...(renewal && { renewal: { id: renewal.id, asOf: renewal.asOf } }),
    ...{ stop, target, until: exits.until, ...own, own: waived },
    ...(target !== roundPrice((renewal ?? chain[0]).target) && { restated: true }),
    ...(exit && { reached: { cause: exit.cause, date: exit.date, ...(doubt && { doubt }) } }),
  };
}

/** Nothing says when the portfolio's own exits were set, so only the last session is held against them. */
function withOwnExit(lot: HeldLot, own: Exits, last: Bar): HeldLot {
  const { close } = last;
  const exit = exitIn(
    own,
    (lot.opened ?? "") < last.date ? last : { ...last, open: close, high: close, low: close },
  );
  return exit && (!lot.reached || lot.reached.doubt)
    ? { ...lot, reached: { cause: exit.cause, date: last.date } }
    : lot;
}

/** For each row: its shares that have exits, how many are `left` with none, and why those are from no order. */
export function lotsOfRows(
  rows: readonly Holding[],
  orders: readonly PastOrder[],
  prices: PriceHistory,
): { judged: { lots: HeldLot[]; left: number; why: Why; conditions: Condition[] }[]; gaps: Gap[] } {
  const gaps: Gap[] = [];
  const matches = matchRows(rows, orders, prices);
  const judged = rows.map((row, at) => {
    const match = hasOwnExits(row) ? undefined : matches[at];
    const own = ownExits(row, prices, gaps);
    const given = FIELDS.filter((field) => field in own);
    const ours = typeof match === "object" ? orderedLot(match, row, own, prices) : undefined;
    const rest = exact(row.shares - (ours?.shares ?? 0));
    const { opened, purchasePrice: entry } = row;
    const theirs =
      rest && given.length
        ? { shares: rest, ...(opened && { opened }), ...(entry && { entry }), ...own, own: given }
        : undefined;
    const said = typeof match === "object" ? match.chain.findLast((order) => order.conditions) : undefined;
    return {
      lots: [ours ?? [], theirs ?? []].flat().map((lot) => withOwnExit(lot, own, prices.bars.at(-1) as Bar)),
      left: theirs ? 0 : rest,
      why: typeof match === "string" ? match : ("heldBefore" as const),
      conditions: row.conditions ?? said?.conditions ?? [],
    };
  });
  return { judged, gaps };
}

/** How a holding stands against its exits and conditions. With no exits and no order of ours, there is no position. */
export function positionOf(
  rows: readonly Holding[],
  orders: readonly PastOrder[],
  prices: PriceHistory,
  facts: Facts,
): { position?: Position; gaps: Gap[] } {
  const { judged, gaps } = lotsOfRows(rows, orders, prices);
  const urgency = ({ reached }: HeldLot): number => (reached ? (reached.doubt ? 1 : 2) : 0);
  const lots = judged
    .flatMap((one) => one.lots)
    .sort((a, b) => urgency(b) - urgency(a) || (b.stop ?? 0) - (a.stop ?? 0));
  const latest = orders.findLast(({ purchase, renews }) => purchase && !renews.length);
  const why = judged.find(({ left }) => left)?.why;
  const shares = exact(sum(judged.map(({ left }) => left)));
  const others = latest && why && { shares, order: { id: latest.id, asOf: latest.asOf }, why };
  const conditions = [
    ...new Map(judged.flatMap((one) => one.conditions).map((one) => [one.fact, one])).values(),
  ];
  if (!lots.length && !others && !conditions.length) return { gaps };
  return {
    position: { lots, ...(others && { others }), conditions: checkConditions(conditions, facts) },
    gaps,
  };
}
