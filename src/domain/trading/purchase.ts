import { type Limit, policyLimits, tightest } from "../account/limits.js";
import { roundToLots } from "../account/ticks.js";
import type { Decision, Plan } from "../decision.js";
import type { Dossier } from "../dossier.js";
import { numberOf } from "../facts.js";
import { formatMoney, formatNumber, formatPercent } from "../format.js";
import type { Mandate, OtherOrders } from "../mandate.js";
import type { Policy } from "../policy/policy.js";
import type { Grade, RiskSeat } from "../reports.js";
import { listOf } from "../text.js";
import { noRoom, type PurchaseBlock } from "./blocks.js";
import { GRADES } from "./conviction.js";
import { type OrderOrReason, priceOrder } from "./order.js";

/** The risk seat whose size each conviction allows. */
export const SEAT_AT: Record<Grade, RiskSeat> = { high: "risky", medium: "neutral", low: "safe" };

/** A fraction of capital: what other orders cut to less than this is not worth its cost. */
export const MIN_ORDER_SHARE = 0.005;

/** What the council asks to buy. */
export interface Bid {
  /** The manager's fraction of capital. */
  size: number;
  /** The manager's conviction, and what code left of it. */
  stated: Grade;
  conviction: Grade;
  sizes: Decision["sizes"];
  plan: Plan;
  fxRate: number;
}

/** The largest order in whole lots that every limit allows, or the block that says why none fits. */
export function sizePurchase(
  bid: Bid,
  dossier: Dossier,
  { policy, otherOrders, minOrder }: Mandate,
): OrderOrReason & { blocks: PurchaseBlock[] } {
  if (otherOrders?.unchecked) {
    // Such a holding might have been sold, which changes the room and the correlation of every purchase.
    const reason = `Nothing is bought while ${listOf(otherOrders.unchecked)} cannot be checked.`;
    const remedy = "A purchase can be sized once every holding has been checked: try again later.";
    return { order: null, blocks: [{ id: "unchecked", reason, evidence: ["portfolio.capital"], remedy }] };
  }
  const { plan, fxRate } = bid;
  const price = plan.entry * fxRate;
  const boundBeside = (others?: OtherOrders): Limit =>
    tightest([...councilLimits(bid, dossier, policy), ...policyLimits(dossier, policy, plan, others)]);
  const sharesWithin = ({ room }: Limit): number => roundToLots(room / price, dossier.instrument.boardLot);
  const bound = boundBeside(otherOrders);
  const shares = sharesWithin(bound);
  if (!shares) return { order: null, blocks: noRoom(bound, price, dossier) };
  const order = priceOrder({ ...plan, side: "buy", shares, limitedBy: bound.id }, fxRate, dossier, policy);
  const tooSmall =
    minOrder === undefined
      ? order.allocation < MIN_ORDER_SHARE && shares < sharesWithin(boundBeside())
      : shares * price < minOrder;
  if (otherOrders && tooSmall) {
    const least =
      minOrder === undefined
        ? `${formatPercent(MIN_ORDER_SHARE)} of capital`
        : formatMoney(minOrder, dossier.account.currency);
    const reason = `Under ${least} is left to buy, which is not worth its cost: ${bound.rule}.`;
    const remedy = `A purchase needs room for ${least}; today ${bound.rule}.`;
    return { order: null, blocks: [{ id: bound.id, reason, evidence: bound.evidence, remedy }] };
  }
  if (bound.id !== "manager") return { order, blocks: [], reason: `The size is cut because ${bound.rule}.` };
  return { order, blocks: [] };
}

/** The manager's size, conviction's cap on it, and what volatility and correlation leave of the lesser. */
function councilLimits(bid: Bid, { account, facts }: Dossier, { sizing }: Policy): Limit[] {
  const limit = (id: string, size: number, rule: string, fact = "portfolio.capital"): Limit => ({
    id,
    room: size * account.capital,
    rule,
    evidence: [fact],
  });
  // The safe seat can propose more than the neutral one, and a lowered conviction must never buy more.
  const cap = Math.min(
    ...GRADES.slice(GRADES.indexOf(bid.conviction), GRADES.indexOf(bid.stated) + 1)
      .map((grade) => SEAT_AT[grade])
      .map((seat) => bid.sizes.find((one) => one.seat === seat)?.size ?? sizing[seat].min),
  );
  const limits = [
    limit("manager", bid.size, `the manager's size is ${formatPercent(bid.size)} of capital`),
    limit(
      "conviction",
      cap,
      `${bid.conviction} conviction allows an order of ${formatPercent(cap)} of capital`,
    ),
  ];
  let size = Math.min(bid.size, cap);

  const volatility = numberOf(facts, "market.volatility") ?? 0;
  if (volatility > sizing.fullSizeVolatility) {
    const scaled = (size * sizing.fullSizeVolatility) / volatility;
    const rule = `volatility of ${formatPercent(volatility)}, above ${formatPercent(sizing.fullSizeVolatility)}, ${scales(size, scaled)}`;
    limits.push(limit("volatility", scaled, rule, "market.volatility"));
    size = scaled;
  }
  const correlation = Math.min(1, numberOf(facts, "portfolio.correlation") ?? 0);
  if (correlation > sizing.fullSizeCorrelation) {
    const excess = (correlation - sizing.fullSizeCorrelation) / (1 - sizing.fullSizeCorrelation);
    const scaled = size * (1 - sizing.correlationCut * excess);
    const rule = `a correlation of ${formatNumber(correlation)} with the holdings ${scales(size, scaled)}`;
    limits.push(limit("correlation", scaled, rule, "portfolio.correlation"));
  }
  return limits;
}

function scales(from: number, to: number): string {
  return `scales ${formatPercent(from)} of capital down to ${formatPercent(to)}`;
}
