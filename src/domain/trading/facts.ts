import { MIN_CORRELATION_RETURNS } from "../account/correlation.js";
import { costRates } from "../account/costs.js";
import { type Classification, GROUPS } from "../account/exposure.js";
import { policyLimits, tightest } from "../account/limits.js";
import { roundToTick } from "../account/ticks.js";
import { type ValuedAccount, valueAccount } from "../account/valuation.js";
import { TRADING } from "../catalogue/market.js";
import type { AccountSummary } from "../dossier.js";
import { FactSheet, type Facts, type Findings, numberOf } from "../facts.js";
import { boardLotOf } from "../listing/exchanges.js";
import type { Mandate } from "../mandate.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { sum } from "../statistics.js";

type Sheet = FactSheet<typeof TRADING>;

const MAX_ATRS_TO_SUPPORT = 3;

/** Entry levels, costs, and what the account holds and can afford. `known` has the market's facts. */
export function tradingFacts(
  snapshot: Snapshot,
  mandate: Mandate,
  known: Facts,
): Findings & { account: AccountSummary; boardLot: number | null } {
  const { symbol, prices, profile } = snapshot;
  const asOf = prices.bars.at(-1)?.date ?? snapshot.asOf;
  const sheet = new FactSheet(TRADING, { asOf, source: "portfolio", currency: prices.currency });
  addLevels(sheet, snapshot, known);

  const rates = costRates(symbol, mandate.policy, known);
  sheet.add("costs.purchase", rates.buy, { source: "policy" });
  sheet.add("costs.sale", rates.sell, { source: "policy" });
  sheet.add("costs.purchaseTax", rates.purchaseTax, { source: "policy" });

  const valued = valueAccount(snapshot, mandate);
  const { account } = valued;
  const ofCapital = (amount: number): number => (account.capital ? amount / account.capital : 0);
  sheet.gaps.push(...valued.gaps);
  sheet.add("portfolio.capital", account.capital, { currency: account.currency });
  sheet.add("portfolio.cash", ofCapital(account.cash));
  const instrument = { symbol, sector: profile?.sector ?? null, country: profile?.country ?? null };
  if (mandate.portfolio) addHoldings(sheet, snapshot, valued);
  // A run on prices alone asks for no profile, so it has no sector or country to cap.
  if (mandate.portfolio && !mandate.priceOnly) addExposure(sheet, instrument, valued);
  const limits = policyLimits({ instrument, account, facts: { ...known, ...sheet.facts } }, mandate.policy);
  const roomUnder = (caps: typeof limits): number => (account.unvalued ? 0 : ofCapital(tightest(caps).room));
  sheet.add("portfolio.ceiling", roomUnder(limits), { source: "policy" });
  sheet.add("portfolio.room", roomUnder(limits.filter(({ id }) => id !== "turnover")), { source: "policy" });

  if (account.fxRate === null) {
    sheet.gaps.push({
      topic: "portfolio",
      reason: `No exchange rate from ${prices.currency} to ${account.currency} is known, so no order can be sized.`,
      remedy: `Try again later, or give --currency ${prices.currency}.`,
      serious: false,
    });
  }
  const boardLot = mandate.boardLot ?? boardLotOf(symbol, prices.bars);
  if (boardLot === null) {
    sheet.gaps.push({
      topic: "levels",
      reason: `The board lot of ${symbol} is not known, so an order is not rounded to whole lots.`,
      remedy: "Give it with --board-lot.",
      serious: false,
    });
  }
  return { facts: sheet.facts, gaps: sheet.gaps, account, boardLot };
}

function addLevels(sheet: Sheet, { symbol, prices }: Snapshot, known: Facts): void {
  const close = numberOf(known, "market.close");
  const atr = numberOf(known, "market.atr14");
  const support = numberOf(known, "market.support");
  if (!close) return;
  const stamp = { source: prices.source };
  const onTick = (price: number): number | undefined =>
    roundToTick(price, { symbol, quotedIn: prices.quotedIn }) || undefined;
  sheet.add("levels.close", onTick(close), stamp);
  if (!atr) return;
  sheet.add("levels.pullback", onTick(close - atr), stamp);
  if (support && close - support <= MAX_ATRS_TO_SUPPORT * atr)
    sheet.add("levels.support", onTick(support), stamp);
  sheet.add("levels.atrShare", atr / close, stamp);
}

function addHoldings(
  sheet: Sheet,
  { symbol, prices }: Snapshot,
  { account, own, others }: ValuedAccount,
): void {
  // Without a rate, a holding's share of capital is unknown.
  if (account.fxRate !== null || !account.heldShares)
    sheet.add("portfolio.held", own.value / account.capital);
  const paid = sum(own.rows.map(({ shares, purchasePrice }) => shares * (purchasePrice ?? Number.NaN)));
  const close = prices.bars.at(-1)?.close;
  if (paid > 0 && close) sheet.add("portfolio.gain", (close * account.heldShares) / paid - 1);

  sheet.add("portfolio.correlation", others.correlation);
  if (others.correlation === undefined && others.value) {
    const reason = `${symbol} shares under ${MIN_CORRELATION_RETURNS} sessions of price changes with each holding, so its size is not scaled for correlation.`;
    sheet.gap("portfolio.correlation", reason);
  }
}

function addExposure(sheet: Sheet, listing: Classification, { account, own, others }: ValuedAccount): void {
  for (const group of GROUPS) {
    const { known, unplaced } = others[group];
    if (listing[group]) sheet.add(`portfolio.${group}`, (known + own.value) / account.capital);
    const possibly = others[group].possibly + (listing[group] ? 0 : own.value);
    if (!possibly) continue;
    sheet.add(`portfolio.${group}Unknown`, possibly / account.capital);
    const more = unplaced && unplaced.count > 1 ? ` and ${unplaced.count - 1} more of the holdings` : "";
    sheet.gap(
      `portfolio.${group}`,
      listing[group]
        ? `The ${group} of ${unplaced?.first}${more} is not known, so that value counts against the cap on every ${group}.`
        : `The ${group} of ${listing.symbol} is not known, so it is capped as part of the account's largest ${group}.`,
    );
  }
}
