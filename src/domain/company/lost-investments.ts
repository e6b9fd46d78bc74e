import type { Period } from "./periods.js";

/** Whether short-term investments were most of the cash a year before, and the source now omits them or files them as long-term. */
export function lostInvestments({ figures: now }: Period, before: Period | undefined): boolean {
  const {
    cash = 0,
    cashEquivalents = cash,
    investments = 0,
    assets = 0,
    currentAssets = 0,
  } = before?.figures ?? {};
  if (now.cash === undefined || Math.max(now.cash, cashEquivalents) >= cash / 2) return false;
  // Spent cash would leave the other current assets where they were.
  const refiled =
    (now.assets ?? 0) > 0.8 * assets &&
    currentAssets - (now.currentAssets ?? currentAssets) > 1.5 * (cash - now.cash);
  return (
    refiled ||
    now.cash === now.cashEquivalents ||
    (now.investments ?? 0) - investments > (cash - now.cash) / 2
  );
}
