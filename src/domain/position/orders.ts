import type { PendingOrder } from "../account/account.js";
import {
  afterSplit,
  type Exit,
  type Exits,
  exitIn,
  exitsOf,
  levelsRatio,
  renewed,
} from "../account/exits.js";
import { fillPrice, ORDER_SESSIONS } from "../account/step.js";
import type { Analysis } from "../analysis.js";
import { numberOf } from "../facts.js";
import type { PastOrder } from "../position.js";
import { RESTATED, ratioSince } from "../simulation/market.js";
import { adjustmentsOf, type Bar, type Close, type PriceHistory } from "../snapshot/prices.js";

/** What an analysis committed the council to, if anything. */
export function pastOrderOf(analysis: Analysis): PastOrder | undefined {
  const { id, asOf, decision, facts, account, position } = analysis;
  const { order, renewal, conditions, horizonDays } = decision;
  const bought = order?.side === "buy" ? order : null;
  const { stop, target, until } = renewal ?? exitsOf(bought, asOf, horizonDays);
  const [close, gain] = [numberOf(facts, "market.close"), numberOf(facts, "portfolio.gain")];
  if (!stop || !target || !close) return undefined;
  return {
    ...{ id, asOf, session: facts["market.close"]?.asOf ?? asOf, close, stop, target, until },
    ...(bought && {
      purchase: { shares: bought.shares, entry: bought.entry, limit: bought.type === "limit" },
    }),
    ...(conditions && { conditions }),
    renews: renewal ? [...new Set(position?.lots.flatMap((lot) => lot.order?.id ?? []))] : [],
    held: { shares: account.heldShares, ...(gain !== undefined && { paid: close / (1 + gain) }) },
  };
}

/** An order, and then the renewals of it. */
export type Chain = [PastOrder, ...PastOrder[]];

export const chainOf = (opening: PastOrder, orders: readonly PastOrder[]): Chain => [
  opening,
  ...orders.filter(({ renews }) => renews.includes(opening.id)),
];

/** What an order's prices must be divided by to be on the basis of these bars. */
export function ratioOf(
  { session, asOf, close }: Pick<PastOrder, "session" | "asOf" | "close">,
  prices: PriceHistory,
): number {
  const ratioAfter = (day: string): number => ratioSince(adjustmentsOf(prices), day);
  const [all, unseen] = [ratioAfter(session), ratioAfter(asOf)];
  const then = prices.bars.findLast(({ date }) => date === session);
  if (!then) return all;
  const shown = close / then.close;
  const off = (ratio: number): number => Math.max(shown / ratio, ratio / shown);
  // A split on the order's own day may have been in its prices already.
  const reported = off(unseen) < off(all) ? unseen : all;
  return off(reported) > RESTATED ? shown : reported;
}

const barsAfter = ({ bars }: PriceHistory, day: string): Bar[] =>
  bars.slice(bars.findLastIndex(({ date }) => date <= day) + 1);

/** The sessions after a day in which there was trade. */
function sessionsAfter(prices: PriceHistory, day: string): Bar[] {
  const hasVolume = prices.bars.some(({ volume }) => volume > 0);
  return barsAfter(prices, day).filter(({ volume, high, low }) => volume > 0 || high > low || !hasVolume);
}

/** The sessions in which an order stands. */
export const windowOf = ({ session }: Pick<PastOrder, "session">, prices: PriceHistory): Bar[] =>
  sessionsAfter(prices, session).slice(0, ORDER_SESSIONS);

/** The day and price at which a purchase is made in these sessions, by a backtest's rule. */
export function fillIn(sessions: readonly Bar[], limit: PendingOrder["limit"]): Close | undefined {
  return sessions.flatMap((bar) => {
    const close = fillPrice({ side: "buy", limit }, { ...bar, split: 1 });
    return close === undefined ? [] : { date: bar.date, close };
  })[0];
}

type Terms = Exits & Pick<PastOrder, "session" | "asOf" | "close">;

/**
 * Takes shares through the sessions since their order, up to the first exit. `exits` are those that then stand, on
 * the basis of the bars. Nothing is sold before the `fill`, or at the exits that are `waived`.
 */
export function follow(
  [opening, ...renewals]: readonly [Terms, ...PastOrder[]],
  prices: PriceHistory,
  fill?: Partial<Close>,
  waived: readonly (keyof Exits)[] = [],
): { exits: Exits; exit?: Exit & { date: string } } {
  const { stop, target, until } = afterSplit(opening, ratioOf(opening, prices));
  let exits: Exits = { stop, target, until };
  const renewBefore = (day: string): void => {
    for (let next = renewals[0]; next && next.session < day; next = renewals[0]) {
      exits = renewed(exits, afterSplit(next, ratioOf(next, prices)));
      renewals.shift();
    }
  };
  const unwatched = Object.fromEntries(waived.map((field) => [field, undefined]));
  let before = { date: opening.session, close: opening.close / ratioOf(opening, prices) };
  for (const bar of sessionsAfter(prices, opening.session)) {
    renewBefore(bar.date);
    for (const { date, amount } of prices.dividends ?? [])
      if (date > before.date && date <= bar.date)
        exits = afterSplit(exits, levelsRatio({ amount, close: before.close }));
    before = bar;
    if (bar.date < (fill?.date ?? "")) continue;
    const exit = exitIn({ ...exits, ...unwatched }, bar, bar.date === fill?.date ? fill.close : undefined);
    if (exit) return { exits, exit: { ...exit, date: bar.date } };
  }
  renewBefore("9999");
  return { exits };
}
