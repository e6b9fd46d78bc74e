import type { Signal } from "../reports.js";
import { sum, toFourPlaces } from "../statistics.js";

const VIEWS = ["bullish", "neutral", "bearish"] as const;

/**
 * The analysts' mean signal from −1 to 1, and its entropy from 0 (all agree) to 1 (an even three-way split).
 * An analyst with no view is left out, and one with no weight given has 1.
 */
export function consensusOf(
  signals: Record<string, Signal>,
  weights: Record<string, number> = {},
): { consensus: number | null; disagreement: number | null } {
  const weightOf = (seat: string): number => {
    const weight = weights[seat];
    return weight !== undefined && Number.isFinite(weight) ? Math.max(0, weight) : 1;
  };
  const seats = Object.keys(signals).sort();
  const votes = VIEWS.map((view) => sum(seats.filter((seat) => signals[seat] === view).map(weightOf)));
  const total = sum(votes);
  if (!total) return { consensus: null, disagreement: null };
  const shares = votes.map((vote) => vote / total);
  const [bullish = 0, , bearish = 0] = shares;
  const entropy = sum(shares.map((share) => (share ? -share * Math.log(share) : 0)));
  const disagreement = toFourPlaces(entropy / Math.log(VIEWS.length));
  return { consensus: toFourPlaces(bullish - bearish), disagreement };
}
