import { tradesIn } from "../domain/account/account.js";
import { following, type Ledger, settle } from "../domain/account/ledger.js";
import type { Tradable } from "../domain/account/step.js";
import type { Reconciliation } from "../domain/book/broker.js";
import { type Mark, OWN, type Settled, type Settlement } from "./events.js";
import type { Market } from "./market.js";
import type { BookState } from "./state.js";

export const symbolsIn = ({ account, waiting }: Pick<Ledger, "account" | "waiting">): string[] =>
  [...account.lots, ...waiting].map(({ symbol }) => symbol);

/** What the book or a control holds or has ordered. */
export const symbolsInUse = ({ tracks }: BookState): string[] => [
  ...new Set([...tracks.values()].flatMap(({ ledger }) => symbolsIn(ledger))),
];

/** The marks of what is in use. Each listing goes on from its own, so a session that comes late is not lost. */
export function marksInUse(state: BookState): Record<string, Mark> {
  const inUse = new Set(symbolsInUse(state));
  return Object.fromEntries(Object.entries(state.marks).filter(([symbol]) => inUse.has(symbol)));
}

export function marksOf(market: Market, symbols: readonly string[], day: string): Record<string, Mark> {
  return Object.fromEntries(
    symbols.flatMap((symbol) => {
      const { sessions = [], rate } = market.quoteOn(symbol, day) ?? {};
      const [last, currency] = [sessions.at(-1), market.series.get(symbol)?.currency];
      return last && rate && currency
        ? [[symbol, { date: last.date, close: last.close, rate, currency }]]
        : [];
    }),
  );
}

/** Each listing with only the sessions that the book has not seen. One with no price or rate today stays as it was. */
function unseen(
  market: Market,
  symbols: readonly string[],
  seen: Record<string, Mark>,
  day: string,
): Map<string, Tradable> {
  const listingOf = (symbol: string): Tradable => {
    const [listing, mark] = [market.listings.get(symbol), seen[symbol]];
    if (!listing || !market.quoteOn(symbol, day)) {
      const isUnread = listing
        ? !listing.rateOn(day)
        : market.missing.get(symbol)?.code === "SOURCE_UNAVAILABLE";
      const costs = { buy: 0, sell: 0 };
      return { symbol, isUnread, boardLot: 1, costs, bars: new Map(), rateOn: () => mark?.rate };
    }
    const bars = new Map([...listing.bars].filter(([date]) => date > (mark?.date ?? "")));
    return { ...listing, bars, rateOn: (date) => listing.rateOn(date) ?? mark?.rate };
  };
  return new Map(symbols.map((symbol) => [symbol, listingOf(symbol)]));
}

/** Takes every ledger up to a day. With what a broker `reported`, the book's own follows that and is not simulated. */
export function settlementOf(
  state: BookState,
  market: Market,
  date: string,
  reported?: Reconciliation,
): Settled {
  const seen = marksInUse(state);
  const trades = tradesIn(reported?.movements ?? []);
  const symbols = [...new Set([...symbolsInUse(state), ...trades.map(({ symbol }) => symbol)])];
  // What was traded at the broker, and that no source prices, is worth what it was traded at.
  const marks: Record<string, Mark> = { ...seen };
  const { currency } = state.opened;
  for (const { symbol, shares, price, value } of trades)
    marks[symbol] ??= { date: "", close: price, rate: value / (shares * price), currency };
  const listings = unseen(market, symbols, marks, date);
  const last = state.own.ledger.value.date;
  const start = last || (market.days.at(-1) ?? date);
  const late = symbols.flatMap((symbol) =>
    seen[symbol] ? [...(listings.get(symbol)?.bars.keys() ?? [])] : [],
  );
  const days = [...new Set([start, ...late, ...market.days.filter((day) => day > start)])].sort();
  const latest = days.at(-1) as string;
  for (const [symbol, mark] of Object.entries(marksOf(market, symbols, date))) {
    const before = marks[symbol];
    const rate = listings.get(symbol)?.rateOn(latest) ?? mark.rate;
    marks[symbol] = { ...(before && before.date > mark.date ? before : mark), rate };
  }

  function settled(id: string, before: Ledger): Settlement {
    const outside = id === OWN ? reported : undefined;
    const advance = outside && following(outside.movements, latest);
    const { ledger, movements, values } = settle(before, days, listings, advance);
    const filled = new Set(movements.map((movement) => movement.kind === "trade" && movement.order));
    const lapsed = before.waiting
      .filter((order) => !ledger.waiting.some((left) => left.id === order.id))
      .map(({ id: order }) => ({ order, reason: filled.has(order) ? undefined : "It was not filled." }));
    return {
      movements,
      ended: outside?.ended ?? lapsed,
      waited: Object.fromEntries(ledger.waiting.map((order) => [order.id, order.waited])),
      due: Object.fromEntries(ledger.account.lots.map((lot) => [lot.id, lot.due])),
      closes: Object.fromEntries(
        ledger.account.lots.flatMap(({ id, symbol, close }) =>
          close === marks[symbol]?.close ? [] : [[id, close]],
        ),
      ),
      values: values.filter((value, at) => value.date !== values[at + 1]?.date),
    };
  }

  const ledgers = Object.fromEntries([...state.tracks].map(([id, { ledger }]) => [id, settled(id, ledger)]));
  return { type: "settled", date, ledgers, marks, cursor: reported?.cursor };
}
