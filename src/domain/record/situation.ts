import type { Dossier } from "../dossier.js";
import { numberOf } from "../facts.js";

type Feature = readonly [fact: string, usual: number, spread: number, low: string, high: string];

/** A store has a column for each, by position, so changing this list takes a migration. */
const FEATURES: readonly Feature[] = [
  ["fundamentals.pe", 18, 12, "low P/E", "high P/E"],
  ["fundamentals.pb", 2.5, 2.5, "low P/B", "high P/B"],
  ["fundamentals.roe", 0.11, 0.15, "low return on equity", "high return on equity"],
  ["fundamentals.netMargin", 0.08, 0.15, "thin margins", "wide margins"],
  ["fundamentals.revenueGrowth", 0.05, 0.15, "weak sales growth", "fast sales growth"],
  ["fundamentals.debtToEquity", 0.8, 1, "little debt", "heavy debt"],
  ["fundamentals.score", 5, 3.5, "low score", "high score"],
  ["market.vsSma200", 0, 0.15, "downtrend", "uptrend"],
  ["market.return3m", 0, 0.15, "falling price", "rising price"],
  ["market.rsi14", 50, 25, "low RSI", "high RSI"],
  ["market.volatility", 0.3, 0.2, "calm trading", "volatile trading"],
  ["sentiment.analysts", 12, 12, "little coverage", "wide coverage"],
];

const FULL_SCALE = 100;
/** A level this far from the usual is worth a word. */
const MARKED = 35;

/** Where a company stands, free of its currency and size. */
export interface Situation {
  sector: string | null;
  /** For each feature, a whole number from −100 to 100 where 0 is usual; null when it is not known. */
  levels: (number | null)[];
}

export function situationOf({ facts, instrument }: Pick<Dossier, "facts" | "instrument">): Situation {
  const levels = FEATURES.map(([id, usual, spread]) => {
    const value = numberOf(facts, id);
    return value === undefined ? null : Math.round(FULL_SCALE * Math.tanh((value - usual) / spread)) + 0;
  });
  return { sector: instrument.sector, levels };
}

/** An unknown lies this far to the side of the scale, since a plain zero would pass it off as a usual value. */
export const UNKNOWN_OFFSET = 70;

/** Two numbers for each feature: its level, and its offset if it is unknown. */
export function situationVector({ levels }: Situation): Float32Array {
  return Float32Array.from(levels.flatMap((level) => (level === null ? [0, UNKNOWN_OFFSET] : [level, 0])));
}

/** What stands out, in words, the most marked first. */
export function traitsOf({ levels }: Situation): string[] {
  return FEATURES.map(([, , , low, high], index) => {
    const level = levels[index] ?? 0;
    return { size: Math.abs(level), words: level < 0 ? low : high };
  })
    .filter(({ size }) => size >= MARKED)
    .sort((a, b) => b.size - a.size)
    .map(({ words }) => words);
}

/** The sentence that an embedder is given. It has no name, figure or holding in it. */
export function describeSituation(situation: Situation): string {
  const sector = situation.sector ? ` in ${situation.sector}` : "";
  return `A listed company${sector}: ${traitsOf(situation).join(", ") || "nothing stands out"}.`;
}
