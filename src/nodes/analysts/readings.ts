import { type Facts, numberOf } from "../../domain/facts.js";
import { formatValue } from "../../domain/format.js";
import type { AnalystReport, Claim } from "../../domain/reports.js";
import { sum } from "../../domain/statistics.js";

/** A claim, and how far it tilts the analyst: above 0 for the shares, below 0 against them. */
export interface Reading extends Claim {
  tilt: number;
}

/** A numeric fact, with its figure as a sentence prints it. */
export interface Figure {
  id: string;
  value: number;
  text: string;
  /** The figure without its sign, for a sentence that says "rose" or "fell". */
  size: string;
}

export function figureOf(facts: Facts, id: string): Figure | undefined {
  const value = numberOf(facts, id);
  const unit = facts[id]?.unit ?? "number";
  if (value === undefined) return undefined;
  return {
    id,
    value,
    text: formatValue({ value, unit }),
    size: formatValue({ value: Math.abs(value), unit }),
  };
}

/** A sentence that rests on those of the figures that are known. */
export function reading(text: string, figures: readonly (Figure | undefined)[], tilt = 0): Reading {
  return { text, evidence: figures.flatMap((figure) => figure?.id ?? []), tilt };
}

/** The readings as a report. It leans once their tilts add up to 1, and has no view without any. */
export function reportOf(candidates: readonly (Reading | undefined)[]): AnalystReport {
  const readings = candidates.filter((candidate) => candidate !== undefined);
  const tilt = sum(readings.map((one) => one.tilt));
  return {
    findings: readings.map(({ text, evidence }) => ({ text, evidence })),
    signal: readings.length === 0 ? "none" : tilt >= 1 ? "bullish" : tilt <= -1 ? "bearish" : "neutral",
  };
}
