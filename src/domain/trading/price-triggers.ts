import { roundToTick } from "../account/ticks.js";
import type { Decision } from "../decision.js";
import type { Dossier } from "../dossier.js";
import { numberOf } from "../facts.js";
import { formatMoney, formatPercent } from "../format.js";
import type { Mandate } from "../mandate.js";
import type { Claim } from "../reports.js";
import { valueRangeOf } from "./range.js";
import { NEAR_AVERAGE, trendOf } from "./trend.js";
import { claim } from "./verdict.js";

/** The price at which our base case would be clearly above it, where it is not today. */
export function marginOfSafety(dossier: Dossier, { policy }: Mandate): Claim[] {
  const range = valueRangeOf(dossier.facts);
  const margin = policy.valuation.signalBeyond;
  const price = range && roundToTick(range.base / (1 + margin), dossier.instrument, "down");
  if (!range || !price || price >= range.close) return [];
  const text = `A margin of safety takes a fall of ${formatPercent(1 - price / range.close)}, to ${formatMoney(price, dossier.instrument.currency)}, which puts our base case ${formatPercent(margin)} above the price.`;
  return [claim(text, ["valuation.value", "market.close"], dossier)];
}

/** The price at which a purchase has nothing left to gain by our own values. */
export function dearer(dossier: Dossier): Claim[] {
  const range = valueRangeOf(dossier.facts);
  if (!range) return [];
  const [level, name, id] =
    range.close < range.base
      ? [range.base, "base", "valuation.value"]
      : [range.high, "bull", "valuation.high"];
  const text = `At ${formatMoney(level, dossier.instrument.currency)}, ${formatPercent(level / range.close - 1)} higher, the price would meet our ${name} case, and the reason to buy would be gone.`;
  return [claim(text, [id, "market.close"], dossier)];
}

/** What the business would have to show for today's price to be right. */
export function betterBusiness(dossier: Dossier): Claim[] {
  const measures = [
    ["valuation.impliedReturn", "valuation.return", "a return on equity of", " and to as wide a lead later,"],
    ["valuation.impliedGrowth", "valuation.growth", "years of growth at", ""],
  ] as const;
  return measures
    .flatMap(([implied, assumed, measure, later]) => {
      const [needs, has] = [numberOf(dossier.facts, implied), numberOf(dossier.facts, assumed)];
      if (needs === undefined || has === undefined || needs <= has || dossier.facts[implied]?.caveat)
        return [];
      const text = `Results that point to ${measure} ${formatPercent(needs)}, where our base case has ${formatPercent(has)},${later} would justify today's price.`;
      return [claim(text, [implied, assumed], dossier)];
    })
    .slice(0, 1);
}

export function exit(
  { action, plan, renewal }: Pick<Decision, "action" | "plan" | "renewal">,
  dossier: Dossier,
): Claim[] {
  const close = numberOf(dossier.facts, "market.close");
  const level = (action !== "BUY" && !renewal && numberOf(dossier.facts, "position.stop")) || plan?.stop;
  if (!level || !close) return trend(dossier, "down");
  const [from, base] = action === "BUY" && plan ? [plan.entry, "entry"] : [close, "close"];
  const stop = formatMoney(level, dossier.instrument.currency);
  const text = `A fall to the stop at ${stop}, ${formatPercent(1 - level / from)} below the ${base}, ends the case for holding it.`;
  return [claim(text, ["market.close", "market.atr14"], dossier)];
}

/** The average that the close must cross to turn the trend that way: up, the highest; down, the longest. */
export function trend(dossier: Dossier, way: "up" | "down"): Claim[] {
  const { facts, instrument } = dossier;
  const close = numberOf(facts, "market.close");
  const averages = [200, 50].flatMap((days) => {
    const level = numberOf(facts, `market.sma${days}`);
    return level ? [{ days, level }] : [];
  });
  const [crossed] = way === "up" ? averages.toSorted((a, b) => b.level - a.level) : averages;
  if (!close || !crossed || (trendOf(facts) === "up") === (way === "up")) return [];
  const { days } = crossed;
  const level =
    way === "up"
      ? roundToTick(crossed.level * (1 + NEAR_AVERAGE), instrument, "up")
      : roundToTick(crossed.level, instrument, "down");
  if (level > close !== (way === "up")) return [];
  const [price, distance] = [
    formatMoney(level, instrument.currency),
    formatPercent(Math.abs(level / close - 1)),
  ];
  const text =
    way === "up"
      ? `A close above ${price}, ${distance} higher and clear of the ${days}-day average, would turn the trend up.`
      : `A close under the ${days}-day average of ${price}, ${distance} lower, would end the uptrend.`;
  return [claim(text, [`market.sma${days}`, "market.close"], dossier)];
}
