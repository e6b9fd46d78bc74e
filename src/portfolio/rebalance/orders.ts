import { decimalsOf, roundMoney } from "../../domain/account/account.js";
import { placeOf } from "../../domain/account/commitments.js";
import { costRates } from "../../domain/account/costs.js";
import type { Classification } from "../../domain/account/exposure.js";
import { step, type Tradable } from "../../domain/account/step.js";
import { exact } from "../../domain/account/ticks.js";
import { capsPassed } from "../../domain/account/trim.js";
import type { Analysis } from "../../domain/analysis.js";
import type { Order } from "../../domain/decision.js";
import type { Instrument } from "../../domain/dossier.js";
import { refuseOption } from "../../domain/errors.js";
import type { Mandate } from "../../domain/mandate.js";
import { sum } from "../../domain/statistics.js";
import { byRank } from "../funding.js";
import { verdictOf } from "../verdict.js";
import type { PricedPortfolio } from "./holdings.js";

export interface RebalanceOrder extends Order {
  instrument: Instrument;
  /** Before costs, in the account's currency. */
  value: number;
  /** The id of the analysis behind it. */
  analysis: string;
}

interface Balance {
  cash: number;
  invested: number;
  total: number;
}

/** Every amount is a whole number of the currency's minor units, and `before.total - costs` is `after.total`. */
export interface OrderList {
  /** Sales, then purchases. */
  orders: RebalanceOrder[];
  positions: {
    symbol: string;
    sharesBefore: number;
    sharesAfter: number;
    valueBefore: number;
    valueAfter: number;
  }[];
  before: Balance;
  after: Balance;
  costs: number;
  /** The caps that the holdings already pass, and still will, a sentence each. Nothing is added to those. */
  overCap: string[];
}

/** The analyses' orders as one list, with the account after a session in which each is filled at its own price. */
export function listOrders(
  { positions, balance }: Pick<PricedPortfolio, "positions" | "balance">,
  analyses: readonly Analysis[],
  { currency, capital, policy }: Mandate,
): OrderList {
  const decimals = decimalsOf(currency);
  const money = (amount: number): number => roundMoney(amount, decimals);
  const ranked = analyses.toSorted((a, b) => byRank(verdictOf(a), verdictOf(b)));
  const date = ranked[0]?.asOf ?? "";
  const lines = new Map(
    positions.map(({ symbol, sector, country, shares, value }) => [
      symbol,
      { place: { symbol, sector, country } as Classification, shares, value },
    ]),
  );
  const listings = new Map<string, Tradable & { analysis: Analysis; order: Order }>();
  for (const analysis of ranked) {
    const { order } = analysis.decision;
    const { symbol, boardLot } = analysis.instrument;
    const { fxRate } = analysis.account;
    if (!order || !fxRate) continue;
    const { entry } = order;
    const bars = new Map([[date, { date, open: entry, high: entry, low: entry, close: entry, split: 1 }]]);
    const costs = costRates(symbol, policy, analysis.facts);
    const tradable = { symbol, boardLot: boardLot ?? 1, costs, bars, rateOn: () => fxRate };
    listings.set(symbol, { ...tradable, analysis, order });
    const { shares = 0, value = 0 } = lines.get(symbol) ?? {};
    // A sale's price is the close on a valid tick. Valuing the holding at it leaves no remainder when all is sold.
    const worth = order.side === "sell" ? shares * entry * fxRate : value;
    lines.set(symbol, { place: placeOf(analysis), shares, value: worth });
  }

  const lots = positions.map(({ symbol, shares }) => ({ symbol, shares, paid: 0, close: 0 }));
  const pending = [...listings.values()].map(({ symbol, order: { side, shares } }) => ({
    symbol,
    side,
    shares,
  }));
  const { account, trades } = step({ cash: money(balance), decimals, lots }, pending, { date, listings });
  const bySymbol = new Map(trades.map((trade) => [trade.symbol, trade]));
  const changes = [...lines].map(([symbol, { shares, value }]) => {
    const trade = bySymbol.get(symbol);
    const sign = trade?.side === "buy" ? 1 : -1;
    return {
      symbol,
      sharesBefore: shares,
      sharesAfter: exact(shares + sign * (trade?.shares ?? 0)),
      valueBefore: money(value),
      valueAfter: money(money(value) + sign * (trade?.value ?? 0)),
    };
  });
  const balanceOf = (cash: number, when: "valueBefore" | "valueAfter"): Balance => {
    const invested = money(sum(changes.map((change) => change[when])));
    return { cash, invested, total: money(cash + invested) };
  };
  const [before, after] = [balanceOf(money(balance), "valueBefore"), balanceOf(account.cash, "valueAfter")];
  if ((Math.abs(before.cash) + before.invested) * 10 ** decimals > Number.MAX_SAFE_INTEGER)
    refuseOption(`The account is too large to count exactly in ${currency}. Check its quantities.`);
  const costs = money(sum(trades.map((trade) => trade.costs)));
  const stakes = [...lines.values()].map(({ place }, at) => ({
    ...place,
    value: changes[at]?.valueAfter ?? 0,
  }));
  return {
    orders: trades.flatMap(({ symbol, shares, value, costs }) => {
      const { analysis, order } = listings.get(symbol) ?? {};
      return analysis && order
        ? { instrument: analysis.instrument, ...order, shares, value, costs, analysis: analysis.id }
        : [];
    }),
    positions: changes,
    before,
    after,
    costs,
    overCap: capsPassed(stakes, (capital ?? before.total) - costs, policy),
  };
}
