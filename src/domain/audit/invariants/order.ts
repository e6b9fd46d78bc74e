import { roundToTick } from "../../account/ticks.js";
import type { Order } from "../../decision.js";
import { numberOf } from "../../facts.js";
import { atr } from "../../market/indicators.js";
import type { AnalysisRecord } from "../../record/record.js";
import { median } from "../../statistics.js";
import { type Breach, unlessAtLeast, unlessAtMost, unlessEqual } from "./breach.js";
import type { AuditedFunds } from "./funds.js";

/** The lowest entry that a trader can choose, in ATRs below the close. */
const DEEPEST_ENTRY = 3;
/** Exchanges change their ticks, so a price may have been rounded on a coarser grid than today's. */
const TICK_SLACK = 0.02;
const TURNOVER_SESSIONS = 60;

/** The order's levels, against each other and the last close. */
function levels({ side, entry, stop, target }: Order, { snapshot }: AnalysisRecord): Breach[] {
  const { bars, quotedIn } = snapshot.prices;
  const listing = { symbol: snapshot.symbol, quotedIn };
  const close = bars.at(-1)?.close ?? 0;
  const lowest = side === "buy" ? close - DEEPEST_ENTRY * (atr(bars) ?? 0) : close;
  const ordered = stop !== null && target !== null && stop > 0 && stop < entry && entry < target;
  return [
    unlessAtMost("entry", entry, roundToTick(close, listing, "up") * (1 + TICK_SLACK)),
    unlessAtLeast("entry", entry, roundToTick(lowest, listing, "down") * (1 - TICK_SLACK)),
    side === "buy" && !ordered && "entry does not lie above its stop and below its target.",
  ];
}

function caps(
  value: number,
  { costs, lossAtStop }: Order,
  record: AnalysisRecord,
  funds: AuditedFunds,
): Breach[] {
  const { sizing } = record.mandate.policy;
  const { capital } = record.analysis.account;
  const others = record.mandate.otherOrders;
  const days = record.snapshot.prices.bars.slice(-TURNOVER_SESSIONS);
  const turnover = (median(days.map(({ close, volume }) => close * volume)) ?? 0) * (funds.fxRate ?? 0);
  const cap = (kind: keyof AuditedFunds["held"], most: number): Breach =>
    unlessAtMost(
      `${kind}, with what is held,`,
      value + funds.held[kind] + (others?.[kind] ?? 0),
      most * capital,
    );
  return [
    unlessAtMost("call on cash", value + costs + (others?.cash ?? 0), funds.cash(capital)),
    cap("position", sizing.maxPosition),
    // 0.1.0 has no cap for a sector or a country that is not known.
    Boolean(record.snapshot.profile?.sector) && cap("sector", sizing.maxSector),
    Boolean(record.snapshot.profile?.country) && cap("country", sizing.maxCountry),
    unlessAtMost("loss at the stop", lossAtStop ?? Number.NaN, sizing.maxLossAtStop * capital),
    unlessAtMost("value, for the day's turnover,", value, sizing.maxTurnoverShare * turnover),
  ];
}

/** An order's sums, levels and caps. Each sentence follows "The order's". */
export function orderBreaches(order: Order, record: AnalysisRecord, funds: AuditedFunds): Breach[] {
  const { account, facts, validation, thesis } = record.analysis;
  const { commission, slippage, purchaseTax = 0 } = record.mandate.policy.costs;
  const { side, shares, entry, stop } = order;
  const selling = numberOf(facts, "costs.sale") ?? Number.NaN;
  const buying = numberOf(facts, "costs.purchase") ?? Number.NaN;
  const fxRate = funds.fxRate ?? Number.NaN;
  const value = shares * entry * fxRate;
  const loss = stop === null ? null : shares * fxRate * (entry * (1 + buying) - stop * (1 - selling));
  const always = [
    !(shares > 0) && "number of shares is not above zero.",
    unlessEqual("allocation", order.allocation, account.capital ? value / account.capital : 0),
    unlessEqual("cost", order.costs, value * (side === "buy" ? buying : selling)),
    unlessEqual("loss at the stop", order.lossAtStop, loss),
    unlessAtLeast("rate of cost on a sale", selling, Math.min(1, commission + slippage)),
    unlessAtLeast("rate of cost on a purchase", buying, selling + purchaseTax),
    ...levels(order, record),
  ];
  if (side === "sell") return [...always, unlessAtMost("number of shares sold", shares, funds.heldShares)];
  const flagged = [...validation.flags, ...validation.checks].some(
    ({ severity, status }) => severity === "critical" && status === "fail",
  );
  const unmet = !thesis.passed || thesis.criteria.some(({ status }) => status !== "pass");
  const top = numberOf(facts, "valuation.high");
  return [
    ...always,
    ...caps(value, order, record, funds),
    top !== undefined && unlessAtMost("entry, for the top of the range,", entry, top),
    top !== undefined && unlessAtMost("target, for the top of the range,", order.target ?? top, top),
    flagged && "company has a critical flag, which forbids a purchase.",
    unmet && "company does not meet the thesis, which forbids a purchase.",
  ];
}
