import type { Proposal } from "../../domain/account/brakes.js";
import { DAY_MS } from "../../domain/dates.js";
import { exchangeOf } from "../../domain/listing/exchanges.js";
import { seededRandom } from "../../domain/statistics.js";
import type { Day, Strategy, StrategyPlan } from "../strategy.js";

/** So many that an order's budget alone decides its size. */
const ANY_SHARES = 1e15;

/** A purchase of whatever a budget buys, in fractions of a share. */
export function spending(budget: number, symbol: string, reason: string): Proposal {
  return { symbol, side: "buy", shares: ANY_SHARES, budget, fractions: true, reason };
}

/** Puts an equal part of the cash into each at its first open, in fractions of a share, and leaves it there. */
export function buyAndHold(
  symbols: readonly string[],
  id = "buyAndHold",
  label = "Buy and hold",
): Strategy<true> {
  const distinct = [...new Set(symbols)];
  return {
    id,
    label,
    symbols: distinct,
    unbraked: true,
    plan({ cash, state: isInvested }) {
      if (isInvested || !symbols.length) return { orders: [] };
      const orders = distinct.map((symbol): Proposal => {
        const budget = (cash * symbols.filter((one) => one === symbol).length) / symbols.length;
        return spending(budget, symbol, label);
      });
      return { orders, state: true };
    },
  };
}

/** Each listing's local index, in equal parts. One that has no price on the first day is left out, unless none has. */
export function holdIndices(symbols: readonly string[]): Strategy<true> {
  const indices = symbols.flatMap((symbol) => exchangeOf(symbol)?.index ?? []);
  return {
    ...buyAndHold(indices, "index", new Set(indices).size === 1 ? `Index (${indices[0]})` : "Local indices"),
    plan: (day) => buyAndHold(indices.some(day.quoteOf) ? indices.filter(day.quoteOf) : indices).plan(day),
  };
}

/** The lead's purchases, each of a listing drawn by lot: the same share of the account, horizon and levels in ATRs. */
export function randomPicks(seed: number): Strategy {
  function plan({ date, value, lead, quoteOf }: Day): StrategyPlan {
    const { orders = [], choices = [] } = lead ?? {};
    const random = seededRandom(seed * 1e5 + Date.parse(date) / DAY_MS);
    const drawn = choices.map((choice) => ({ ...choice, rank: random() })).sort((a, b) => a.rank - b.rank);
    const purchases = orders.filter(({ side }) => side === "buy");
    const picks = purchases.flatMap(({ price, weight, until, sessions, ...order }, at): Proposal | [] => {
      const [from, to] = [choices.find(({ symbol }) => symbol === order.symbol), drawn[at]];
      const quote = to && quoteOf(to.symbol);
      if (!from || !to || !quote) return [];
      const [limit, stop, target] = [order.limit, order.stop, order.target].map(
        (level) => level && Math.max(0, quote.close + ((level - price) / from.atr) * to.atr),
      );
      const shares = (weight * value.equity) / ((limit || quote.close) * quote.rate);
      const terms = { limit, stop, target, until, sessions, fractions: true };
      return { symbol: to.symbol, side: "buy", shares, ...terms, reason: "Drawn by lot." };
    });
    return { orders: picks };
  }
  return { id: "random", label: "Random picks", unbraked: true, plan };
}
