import type { AccountSummary, Dossier } from "../dossier.js";
import { type Facts, numberOf } from "../facts.js";
import { formatMoney, formatPercent } from "../format.js";
import type { OtherOrders } from "../mandate.js";
import type { Policy } from "../policy/policy.js";
import { sum } from "../statistics.js";
import { listOf } from "../text.js";
import { costRates, lossPerShare } from "./costs.js";
import { exact } from "./ticks.js";

/** One bound on a purchase. */
export interface Limit {
  id: string;
  /** The most that may be bought, before costs, in the account's currency. */
  room: number;
  /** The bound with its figures, as a clause: "the position cap is 15% of capital". */
  rule: string;
  evidence: string[];
}

/** As much of a dossier as the limits read. */
interface LimitInputs {
  instrument: Pick<Dossier["instrument"], "symbol" | "sector" | "country">;
  account: AccountSummary;
  facts: Facts;
  position?: Dossier["position"];
}

/**
 * What the shares already held lose at a purchase's stop, or at their own where that is lower, in the account's
 * currency. It is counted from the close, or from an entry of ours that is higher.
 */
function heldLoss({ account, facts, position }: LimitInputs, stop: number, saleCost: number): number {
  const close = numberOf(facts, "market.close") ?? 0;
  const lots = position?.lots ?? [];
  const loss = (from: number, to: number): number => Math.max(0, from - to * (1 - saleCost));
  const ofLots = lots.map(
    (lot) =>
      lot.shares *
      loss(Math.max(close, lot.entry ?? 0), lot.own.includes("stop") ? (lot.stop ?? stop) : stop),
  );
  const rest = Math.max(0, account.heldShares - sum(lots.map(({ shares }) => shares)));
  return (sum(ofLots) + rest * loss(close, stop)) * (account.fxRate ?? 0);
}

/** The policy's caps on a purchase. The whole position's loss at the stop is among them once there are `levels`. */
export function policyLimits(
  standing: LimitInputs,
  policy: Policy,
  levels?: { entry: number; stop: number } | null,
  others?: OtherOrders,
): Limit[] {
  const { instrument, account, facts } = standing;
  const { capital, currency, fxRate } = account;
  const cash = exact(Math.max(0, account.cash - (others?.cash ?? 0)));
  const takers = others?.unjudged
    ? `better-ranked orders and ${others.unjudged === 1 ? "a listing" : `${others.unjudged} listings`} that could not be judged`
    : "better-ranked orders";
  const { maxPosition, maxSector, maxCountry, maxTurnoverShare, maxLossAtStop } = policy.sizing;
  const rates = costRates(instrument.symbol, policy, facts);
  const turnover = facts["market.turnover"];
  const traded = numberOf(facts, "market.turnover");
  const cap = (id: "position" | "sector" | "country", name: string, max: number, fact: string): Limit => {
    const held = numberOf(facts, fact) ?? 0;
    const unplaced = numberOf(facts, `${fact}Unknown`) ?? 0;
    const ordered = others?.[id] ? others[id] / capital : 0;
    const uses = [
      held > 0 && `${formatPercent(held)} already held`,
      unplaced > 0 && `${formatPercent(unplaced)} held that may belong to it`,
      ordered > 0 && `${formatPercent(ordered)} set aside for ${takers}`,
    ].filter((use) => use !== false);
    return {
      id,
      room: Math.max(0, (max - held - unplaced - ordered) * capital - max * (others?.costs ?? 0)),
      rule: `the cap on ${name} is ${formatPercent(max)} of capital${others?.costs ? " after costs" : ""}${uses.length ? `, with ${listOf(uses)}` : ""}`,
      evidence: [fact, ...(unplaced ? [`${fact}Unknown`] : []), "portfolio.capital"],
    };
  };
  const atRisk = levels ? heldLoss(standing, levels.stop, rates.sell) : 0;
  const limits: (Limit | undefined)[] = [
    {
      id: "cash",
      room: cash / (1 + rates.buy),
      rule: `free cash is ${formatMoney(cash, currency)}${others?.cash ? ` after ${takers}` : ""}${cash ? " and must also pay the costs" : ""}`,
      evidence: ["portfolio.cash"],
    },
    cap("position", "one company", maxPosition, "portfolio.held"),
    cap("sector", instrument.sector ?? "its unknown sector", maxSector, "portfolio.sector"),
    cap("country", instrument.country ?? "its unknown country", maxCountry, "portfolio.country"),
    {
      id: "turnover",
      room: maxTurnoverShare * (traded ?? 0) * (fxRate ?? 0),
      rule: `an order may be ${formatPercent(maxTurnoverShare)} of a median day's turnover, which is ${
        turnover && traded !== undefined ? formatMoney(traded, turnover.unit) : "unknown"
      }`,
      evidence: ["market.turnover"],
    },
    levels
      ? {
          id: "lossAtStop",
          room: (Math.max(0, maxLossAtStop * capital - atRisk) * levels.entry) / lossPerShare(levels, rates),
          rule: `the loss at the stop may be ${formatPercent(maxLossAtStop)} of capital${atRisk ? `, with ${formatPercent(atRisk / capital)} at risk in the shares already held` : ""}`,
          evidence: ["portfolio.capital", "market.atr14"],
        }
      : undefined,
  ];
  return limits.filter((limit) => limit !== undefined);
}

/** The limit with the least room; of equals, the first. */
export function tightest<One extends Pick<Limit, "room">>(limits: readonly One[]): One {
  return limits.reduce((least, limit) => (limit.room < least.room * (1 - 1e-9) ? limit : least));
}
