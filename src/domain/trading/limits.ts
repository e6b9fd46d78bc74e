import type { Account, Dossier } from "../dossier.js";
import { type Facts, numberOf } from "../facts.js";
import { formatMoney, formatPercent } from "../format.js";
import type { Policy } from "../policy/policy.js";
import { costRates, lossPerShare } from "./costs.js";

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
export interface Standing {
  instrument: Pick<Dossier["instrument"], "symbol" | "sector" | "country">;
  account: Account;
  facts: Facts;
}

/** The policy's caps on a purchase. The loss at the stop is among them once there are `levels`. */
export function policyLimits(
  { instrument, account, facts }: Standing,
  policy: Policy,
  levels?: { entry: number; stop: number } | null,
): Limit[] {
  const { capital, cash, currency, fxRate } = account;
  const { maxPosition, maxSector, maxCountry, maxTurnoverShare, maxLossAtStop } = policy.sizing;
  const rates = costRates(instrument.symbol, policy, facts);
  const turnover = facts["market.turnover"];
  const traded = numberOf(facts, "market.turnover");
  const cap = (id: string, name: string, max: number, fact: string): Limit => {
    const held = numberOf(facts, fact) ?? 0;
    const used = held ? `, with ${formatPercent(held)} already held` : "";
    const rule = `the cap on ${name} is ${formatPercent(max)} of capital${used}`;
    return { id, room: Math.max(0, max - held) * capital, rule, evidence: [fact, "portfolio.capital"] };
  };
  const limits: (Limit | undefined)[] = [
    {
      id: "cash",
      room: cash / (1 + rates.buy),
      rule: `free cash is ${formatMoney(cash, currency)}${cash ? " and must also pay the costs" : ""}`,
      evidence: ["portfolio.cash"],
    },
    cap("position", "one company", maxPosition, "portfolio.held"),
    instrument.sector ? cap("sector", instrument.sector, maxSector, "portfolio.sector") : undefined,
    instrument.country ? cap("country", instrument.country, maxCountry, "portfolio.country") : undefined,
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
          room: (maxLossAtStop * capital * levels.entry) / lossPerShare(levels, rates),
          rule: `the loss at the stop may be ${formatPercent(maxLossAtStop)} of capital`,
          evidence: ["portfolio.capital", "market.atr14"],
        }
      : undefined,
  ];
  return limits.filter((limit) => limit !== undefined);
}

/** The limit with the least room; of equals, the first. */
export function tightest(limits: readonly Limit[]): Limit {
  return limits.reduce((least, limit) => (limit.room < least.room * (1 - 1e-9) ? limit : least));
}
