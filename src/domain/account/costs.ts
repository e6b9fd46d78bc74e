import { type Facts, numberOf } from "../facts.js";
import { exchangeOf } from "../listing/exchanges.js";
import type { Policy } from "../policy/policy.js";

/** Fractions of an order's value. `buy` includes `purchaseTax`. */
export interface CostRates {
  buy: number;
  sell: number;
  purchaseTax: number;
}

/** Half the spread (the policy's, when none was quoted), slippage and commission, and on a purchase its tax. */
export function costRates(symbol: string, { costs }: Pick<Policy, "costs">, facts: Facts = {}): CostRates {
  const spread = numberOf(facts, "market.spread") ?? costs.assumedSpread;
  const sell = Math.min(1, spread / 2 + costs.slippage + costs.commission);
  const purchaseTax = costs.purchaseTax ?? exchangeOf(symbol)?.purchaseTax ?? 0;
  return { buy: sell + purchaseTax, sell, purchaseTax };
}

/** What a share loses when it is bought at the entry and sold at the stop, with the costs of both trades. */
export function lossPerShare({ entry, stop }: { entry: number; stop: number }, rates: CostRates): number {
  return entry * (1 + rates.buy) - stop * (1 - rates.sell);
}
