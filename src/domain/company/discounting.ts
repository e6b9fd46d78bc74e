import { clamp, deviation, mean } from "../statistics.js";

/** Three stages: `growth` for `growthYears`, a straight fade over `fadeYears`, then `terminalGrowth` for ever. */
export interface Outlook {
  growth: number;
  terminalGrowth: number;
  growthYears: number;
  fadeYears: number;
}

/**
 * Today's value of a yearly amount that grows along an outlook. With `lasting` under 1, the amount also
 * wears down in a straight line to that share of itself by the end of the fade.
 */
export function presentValue(amount: number, outlook: Outlook, rate: number, lasting = 1): number {
  const { growth, terminalGrowth, growthYears, fadeYears } = outlook;
  const years = growthYears + fadeYears;
  let [discounted, total] = [amount, 0];
  for (let year = 1; year <= years; year++) {
    const faded = clamp((year - growthYears) / fadeYears, 0, 1);
    discounted *= (1 + growth + (terminalGrowth - growth) * faded) / (1 + rate);
    total += discounted * (1 - ((1 - lasting) * year) / years);
  }
  return total + (discounted * lasting * (1 + terminalGrowth)) / (rate - terminalGrowth);
}

/** 1 − half the coefficient of variation, and no less than `floor`, which is also what a short record gets. */
export function cashFlowScale(flows: readonly number[], floor: number): number {
  const [centre = 0, spread] = [mean(flows), deviation(flows)];
  return spread === undefined || centre <= 0 ? floor : Math.max(floor, 1 - (0.5 * spread) / centre);
}

/** The mean of the values that are known, by weights that need not add up to 1. */
export function weighted(
  parts: readonly (readonly [value: number | undefined, weight: number])[],
): number | undefined {
  let [total, weights] = [0, 0];
  for (const [value, weight] of parts) {
    if (value === undefined) continue;
    total += value * weight;
    weights += weight;
  }
  return weights > 0 ? total / weights : undefined;
}
