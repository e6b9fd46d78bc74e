import { z } from "zod";
import { ORDER_SESSIONS } from "../account/step.js";
import { dividendsBetween } from "../bars/dividends.js";
import { STALE_DAYS, whyNotTrading } from "../bars/history.js";
import { addDays, countBefore, daysBetween } from "../dates.js";
import { exitCauseSchema } from "../decision.js";
import { chainOf, fillIn, follow, ratioOf, windowOf } from "../position/orders.js";
import type { PastOrder } from "../position.js";
import {
  type Bar,
  type Close,
  closeSchema,
  type Dividend,
  type Doubt,
  type PriceHistory,
} from "../snapshot/prices.js";
import type { Forecast } from "./forecast.js";

/** An index may be shut on a day when the listing trades, but not for longer than a long weekend. */
const INDEX_LAG_DAYS = 4;

/** Both closes are adjusted for every split up to today. */
const moveSchema = z.object({
  entry: closeSchema,
  exit: closeSchema,
  return: z.number(),
  /** The part of `return` that was paid as dividends, where the source has any. */
  dividends: z.number().optional(),
});
type Move = z.infer<typeof moveSchema>;

const matureSchema = z.object({
  status: z.literal("mature"),
  ...moveSchema.shape,
  indexReturn: z.number(),
  /** `return` less `indexReturn`, before costs. */
  excessReturn: z.number(),
  /** What each call earned against the index, after the costs of opening and of closing it. */
  net: z.object({ BUY: z.number(), SELL: z.number() }),
});
export type Mature = z.infer<typeof matureSchema>;

const unjudgedSchema = z.object({
  status: z.literal("notEvaluable"),
  cause: z.enum(["noBenchmark", "staleIndex", "delisted", "suspended", "badPrices", "unavailable", "demo"]),
  reason: z.string(),
  /** The listing's own move over the horizon, when only its index is wanting. */
  move: moveSchema.optional(),
});
export type NotEvaluable = z.infer<typeof unjudgedSchema>;

export const outcomeSchema = z.discriminatedUnion("status", [
  matureSchema,
  /** `dueOn` is the earliest day on which it can mature. */
  z.object({ status: z.literal("inProgress"), entry: closeSchema.nullable(), dueOn: z.string() }),
  unjudgedSchema,
]);
/** What followed a decision. */
export type Outcome = z.infer<typeof outcomeSchema>;

type History = { bars: readonly Bar[]; doubts?: readonly Doubt[]; dividends?: readonly Dividend[] };
/** A history on today's share basis, or why there is none. */
export type Prices = History | NotEvaluable;

type Terms = Pick<Forecast, "symbol" | "benchmark" | "from" | "horizonDays" | "costs">;

export function notEvaluable(cause: NotEvaluable["cause"], reason: string): NotEvaluable {
  return { status: "notEvaluable", cause, reason };
}

/** The first close on or after `day`; undefined while it is still to come. */
function closeFrom(
  symbol: string,
  bars: readonly Bar[],
  day: string,
  today: string,
): Close | NotEvaluable | undefined {
  const at = countBefore(bars, day);
  const bar = bars[at];
  if (!bar) {
    const why = whyNotTrading(bars, today);
    return why ? notEvaluable("delisted", `${symbol} ${why}; it may be delisted or suspended.`) : undefined;
  }
  const why =
    daysBetween(day, bar.date) > STALE_DAYS
      ? `has no price from ${day} until ${bar.date}`
      : whyNotTrading(bars.slice(Math.max(0, at - STALE_DAYS), at + 1), bar.date);
  return why ? notEvaluable("suspended", `${symbol} ${why}.`) : { date: bar.date, close: bar.close };
}

/** An older close stands for the day only when a later one shows that the index was shut, and not merely behind. */
function levelOn(index: readonly Close[], day: string): number | undefined {
  const at = countBefore(index, day);
  const [before, next] = [index[at - 1], index[at]];
  if (next?.date === day) return next.close;
  return next && before && daysBetween(before.date, day) <= INDEX_LAG_DAYS ? before.close : undefined;
}

function moveOf(listing: History, entry: Close, exit: Close): Move {
  const paid = dividendsBetween(listing, entry.date, exit.date) / entry.close;
  return { entry, exit, return: exit.close / entry.close - 1 + paid, ...(paid > 0 && { dividends: paid }) };
}

/** A step in the prices that may be an unreported split. No return across it can be trusted. */
const stepBetween = ({ doubts }: History, from: string, to: string): Doubt | undefined =>
  doubts?.find(({ kind, date }) => kind === "step" && date > from && date <= to);

function againstIndex({ benchmark, costs }: Terms, move: Move, index: readonly Close[]): Outcome {
  const [start, end] = [levelOn(index, move.entry.date), levelOn(index, move.exit.date)];
  if (!start || !end) {
    const day = start ? move.exit.date : move.entry.date;
    const reason = `The index ${benchmark} has no close for ${day} (its last is of ${index.at(-1)?.date}).`;
    return { ...notEvaluable("staleIndex", reason), move };
  }
  const indexReturn = end / start - 1;
  const excessReturn = move.return - indexReturn;
  const grown = 1 + move.return;
  const net = {
    BUY: excessReturn - costs.buy - costs.sell * grown,
    SELL: -excessReturn - costs.sell - costs.buy * grown,
  };
  return { status: "mature", ...move, indexReturn, excessReturn, net };
}

/** Judges a forecast from its first close to the first close a horizon later, as things stand `today`. */
export function outcomeOf(terms: Terms, listing: Prices, index: Prices | undefined, today: string): Outcome {
  const { symbol, from, horizonDays } = terms;
  if ("status" in listing) return listing;
  const entry = closeFrom(symbol, listing.bars, from, today);
  if (entry && "status" in entry) return entry;
  const dueOn = addDays(entry?.date ?? from, horizonDays);
  const exit = entry && closeFrom(symbol, listing.bars, dueOn, today);
  if (exit && "status" in exit) return exit;

  const move = entry && exit && moveOf(listing, entry, exit);
  const step = move && stepBetween(listing, move.entry.date, move.exit.date);
  if (step) return notEvaluable("badPrices", `The return of ${symbol} cannot be trusted: ${step.cause}.`);
  if (!index) {
    const reason = `${symbol} has no benchmark index to be judged against.`;
    return { ...notEvaluable("noBenchmark", reason), ...(move && { move }) };
  }
  if (!move) return { status: "inProgress", entry: entry ?? null, dueOn };
  return "status" in index ? { ...index, move } : againstIndex(terms, move, index.bars);
}

/** Prices are those of the fills, adjusted for every split up to today. */
export const followedSchema = z.discriminatedUnion("status", [
  z.object({ status: z.enum(["waiting", "lapsed"]) }),
  z.object({ status: z.literal("open"), entry: closeSchema }),
  z.object({
    status: z.literal("closed"),
    entry: closeSchema,
    exit: closeSchema,
    cause: exitCauseSchema,
    /** With dividends, and before costs, as the plain return is. */
    return: z.number(),
    net: z.number(),
  }),
]);
/** What came of placing a purchase's order and keeping to its exits. */
export type Followed = z.infer<typeof followedSchema>;

/** Follows a forecast's purchase, with any renewal among `orders`. There is no result on prices that are in doubt. */
export function followedOf(
  { order, from, costs }: Pick<Forecast, "order" | "from" | "costs">,
  orders: readonly PastOrder[],
  prices: PriceHistory,
): Followed | undefined {
  if (!order?.purchase) return undefined;
  const { limit, entry: asked } = order.purchase;
  const sessions = windowOf({ session: addDays(from, -1) }, prices);
  const entry = fillIn(sessions, limit ? asked / ratioOf(order, prices) : undefined);
  if (!entry) return { status: sessions.length < ORDER_SESSIONS ? "waiting" : "lapsed" };
  const [, ...renewals] = chainOf({ ...order, id: order.renews[0] ?? order.id }, orders);
  const { exit } = follow([order, ...renewals.filter(({ asOf }) => asOf > order.asOf)], prices, entry);
  if (!exit) return { status: "open", entry };
  const { date, price, cause } = exit;
  if (stepBetween(prices, order.session, date)) return undefined;
  const gain = (price + dividendsBetween(prices, entry.date, date)) / entry.close - 1;
  const net = gain - costs.buy - (costs.sell * price) / entry.close;
  return { status: "closed", entry, exit: { date, close: price }, cause, return: gain, net };
}
