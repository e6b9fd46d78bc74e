import { type Limit, policyLimits } from "../account/limits.js";
import { roundToLots } from "../account/ticks.js";
import { withoutValue } from "../account/valuation.js";
import type { Plan } from "../decision.js";
import type { Dossier } from "../dossier.js";
import { numberOf } from "../facts.js";
import { formatMoney, formatNumber } from "../format.js";
import { exchangeOf } from "../listing/exchanges.js";
import type { Mandate } from "../mandate.js";
import { LEVELS } from "../reports.js";
import { lowestAddition, stopRange } from "./plan.js";
import { priceBlock } from "./price-block.js";

/** Something that forbids a purchase. */
export interface PurchaseBlock {
  id: string;
  reason: string;
  evidence: string[];
  /** For a block that is no criterion or flag: what must become true, as a sentence. */
  remedy?: string;
}

/** Whether no plan and no size could lead to a purchase, even at the lowest entry that a trader may choose. */
export function cannotBuy(dossier: Dossier, { otherOrders: _others, ...alone }: Mandate): boolean {
  const lowest = Math.min(...LEVELS.flatMap((level) => numberOf(dossier.facts, `levels.${level}`) ?? []));
  return standingBlocks(dossier, alone, undefined, Number.isFinite(lowest) ? lowest : undefined).length > 0;
}

/**
 * Whatever forbids a purchase, whoever proposes it: red flags, the thesis, the price, and limits that leave no room.
 * `plan` is null when the trader's choices gave none, and absent when no trader was asked.
 */
export function standingBlocks(
  dossier: Dossier,
  mandate: Mandate,
  plan?: Plan | null,
  entry = plan?.entry ?? numberOf(dossier.facts, "levels.close"),
): PurchaseBlock[] {
  const { validation, thesis, account, instrument } = dossier;
  const critical = validation.flags.filter((flag) => flag.severity === "critical");
  const blocks: PurchaseBlock[] = critical.map(({ id, detail, evidence }) => ({
    id,
    reason: detail,
    evidence,
  }));
  for (const { id, status, detail, checks } of thesis.criteria) {
    if (status === "pass" || (id === "noCriticalFlag" && critical.length)) continue;
    const evidence = checks.filter((check) => check.status !== "pass").flatMap((check) => check.evidence);
    blocks.push({ id, reason: detail, evidence });
  }
  if (!thesis.passed && !blocks.length) {
    blocks.push({ id: "thesis", reason: `The ${thesis.name} thesis is not met.`, evidence: [] });
  }
  const unrewarding = priceBlock(dossier, mandate);
  if (unrewarding) blocks.push(unrewarding);
  else if (plan === null) blocks.push(noPlan(dossier, mandate));
  if (account.fxRate === null) {
    const reason = `No exchange rate from ${instrument.currency} to ${account.currency} is known, so an order cannot be sized.`;
    const remedy = `An order can be sized once a rate is known, or with --currency ${instrument.currency}.`;
    return [...blocks, { id: "rate", reason, evidence: ["portfolio.capital"], remedy }];
  }
  if (account.unvalued) {
    const remedy =
      "A purchase can be sized once everything in the portfolio has a value: try again later, or state the value of what no source prices.";
    const reason = withoutValue(account.unvalued);
    return [...blocks, { id: "unvalued", reason, evidence: ["portfolio.capital"], remedy }];
  }
  if (!entry) return blocks;
  const price = entry * account.fxRate;
  return [
    ...blocks,
    ...policyLimits(dossier, mandate.policy, plan, mandate.otherOrders).flatMap((limit) =>
      noRoom(limit, price, dossier),
    ),
  ];
}

/** The block that a limit raises when not one lot fits in it. `price` is in the account's currency. */
export function noRoom(
  { id, room, rule, evidence }: Limit,
  price: number,
  dossier: Dossier,
): PurchaseBlock[] {
  const { symbol, boardLot } = dossier.instrument;
  if (roundToLots(room / price, boardLot) > 0) return [];
  const money = (amount: number): string => formatMoney(Number(amount.toFixed(2)), dossier.account.currency);
  const lot = boardLot && boardLot > 1 ? `lot of ${formatNumber(boardLot)} shares` : "share";
  const cost = price * (boardLot ?? 1);
  const reason = room
    ? `One ${lot} costs ${money(cost)}, but only ${money(room)} can be bought: ${rule}.`
    : `There is no room to buy: ${rule}.`;
  const oddLots =
    room >= price && exchangeOf(symbol)?.oddLots ? " Odd lots trade here: give --board-lot 1." : "";
  const remedy = `A purchase needs room for one ${lot}, worth ${money(cost)}; today ${rule}.${oddLots}`;
  return [{ id, reason, evidence: [...evidence, "market.close"], remedy }];
}

function noPlan(dossier: Dossier, mandate: Mandate): PurchaseBlock {
  const [{ facts, instrument }, { policy, horizonDays }] = [dossier, mandate];
  const money = (amount: number): string => formatMoney(amount, instrument.currency);
  const [close, atr] = [numberOf(facts, "market.close"), numberOf(facts, "market.atr14")];
  const evidence = ["market.close", "market.atr14"];
  const { min } = stopRange(policy, horizonDays);
  const standing = numberOf(facts, "position.stop");
  const lowest = lowestAddition(dossier, mandate);
  if (close && standing && close <= lowest) {
    const reason = `The price is ${close > standing ? "too near" : "not above"} the holding's stop of ${money(standing)}, and a stop is never lowered.`;
    return {
      id: "plan",
      reason,
      evidence: ["position.stop", "market.close"],
      remedy: `A purchase needs a price of ${money(lowest)}, which is clear of that stop.`,
    };
  }
  if (!close || !atr) {
    const reason = "No stop can be set, because the price has no measured daily range (ATR).";
    return {
      id: "plan",
      reason,
      evidence,
      remedy: "A stop can be set after 15 sessions in which the price moves.",
    };
  }
  return {
    id: "plan",
    reason: `No valid stop lies ${min} ATRs of ${money(atr)} below the entry, with the close at ${money(close)}.`,
    evidence,
    remedy: `A stop needs an ATR well under ${money(close / min)}, or a horizon shorter than ${horizonDays} days.`,
  };
}
