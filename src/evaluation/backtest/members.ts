import type { Market } from "../../book/market.js";
import type { Setting, Strategy } from "../../book/strategy.js";
import { STALE_DAYS } from "../../domain/bars/history.js";
import { daysBetween } from "../../domain/dates.js";
import { sum } from "../../domain/statistics.js";
import type { BacktestTerms } from "./options.js";
import type { Backtest } from "./result.js";

/**
 * A strategy that is made anew on each date, as a book's is, from that day's members. So are its controls.
 * It may sell what has left the index, and cannot add to it.
 */
export function amongMembers(
  make: (setting: Setting) => Strategy,
  setting: Setting,
  { from, candidates }: BacktestTerms,
): Strategy {
  if (!candidates) return make(setting);
  const isOut = (symbol: string, date: string): boolean =>
    setting.tickers.includes(symbol) && !candidates.get(date)?.has(symbol);
  function madeOn(date: string): Strategy[] {
    const tickers = setting.tickers.filter((symbol) => !isOut(symbol, date));
    const strategy = make({ ...setting, tickers, named: tickers });
    return [strategy, ...(strategy.controls ?? [])];
  }
  const [main, ...controls] = madeOn(from).map(
    (first, at): Strategy => ({
      ...first,
      async plan(day) {
        const plan = await (madeOn(day.date)[at] as Strategy).plan(day);
        const barred = plan.orders.filter(({ side, symbol }) => side === "buy" && isOut(symbol, day.date));
        const reason = "It is not a member.";
        return {
          ...plan,
          orders: plan.orders.filter((order) => !barred.includes(order)),
          dropped: [
            ...(plan.dropped ?? []),
            ...barred.map(({ symbol, side, shares }) => ({ symbol, side, shares, brake: "members", reason })),
          ],
          choices: plan.choices?.filter(({ symbol }) => !isOut(symbol, day.date)),
        };
      },
    }),
  );
  // With no member on the first day, the index is that of those who join later.
  const index = make(setting).controls?.find(({ id }) => id === "index");
  const filled = controls.map((one) => (one.id === index?.id && !one.symbols?.length ? index : one));
  return { ...(main as Strategy), controls: filled };
}

/** How much of the index the backtest could see. */
export function membersSeen(
  { members, candidates, symbols, dates }: BacktestTerms,
  market: Market,
): Backtest["members"] {
  if (!members || !candidates) return null;
  const isPriced = (symbol: string, date: string): boolean => {
    const last = !market.missing.has(symbol) && market.quoteOn(symbol, date)?.sessions.at(-1);
    return Boolean(last && daysBetween(last.date, date) <= STALE_DAYS);
  };
  const unpriced = symbols.flatMap((symbol) => {
    const lacking = dates.filter((date) => candidates.get(date)?.has(symbol) && !isPriced(symbol, date));
    const left = !members.spells.some(({ ticker, until }) => ticker === symbol && !until);
    const outage = market.missing.get(symbol)?.code === "SOURCE_UNAVAILABLE";
    return lacking.length ? { symbol, dates: lacking.length, left, outage } : [];
  });
  const isReused = (symbol: string): boolean => {
    const starts = members.spells.flatMap(({ ticker, from }) => (ticker === symbol ? from : []));
    return dates.some((date) => candidates.get(date)?.has(symbol) && starts.some((start) => start > date));
  };
  return {
    unpriced,
    unpricedShare:
      sum(unpriced.map((one) => one.dates)) / sum([...candidates.values()].map(({ size }) => size)),
    reused: symbols.filter((symbol) => !market.missing.has(symbol) && isReused(symbol)),
  };
}
