import { formatNumber, formatPercent } from "../../domain/format.js";
import type { Estimate } from "../../domain/outcomes/intervals.js";
import type { Weighting } from "../../domain/outcomes/weighting.js";
import { spaced } from "../../domain/spelling.js";

export const wholePercent = (fraction: number): string => `${formatNumber(fraction * 100, 0)}%`;

export const signed = (fraction: number): string => `${fraction > 0 ? "+" : ""}${formatPercent(fraction)}`;

export const decimal = (value: number): string => value.toFixed(2).replace("-0.00", "0.00");

/** "38% to 71%"; undefined with no interval. */
export function rangeOf(estimate: Estimate | null, format: (value: number) => string): string | undefined {
  return estimate?.interval
    ? `${format(estimate.interval.low)} to ${format(estimate.interval.high)}`
    : undefined;
}

/** "55% (38% to 71%)"; null with no sample. */
export function withRange(estimate: Estimate | null, format: (value: number) => string): string | null {
  const range = rangeOf(estimate, format);
  return estimate && `${format(estimate.value)}${range ? ` (${range})` : ""}`;
}

export function weightsLine({ weights, reason }: Weighting): string {
  const each = Object.entries(weights ?? {}).map(([seat, weight]) => `${spaced(seat)} ${weight}`);
  return weights ? `The analysts have earned weights: ${each.join(", ")}. ${reason}` : reason;
}
