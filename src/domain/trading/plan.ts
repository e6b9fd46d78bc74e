import { roundToTick } from "../account/ticks.js";
import type { Plan } from "../decision.js";
import type { Dossier } from "../dossier.js";
import { numberOf } from "../facts.js";
import type { Mandate } from "../mandate.js";
import type { Policy } from "../policy/policy.js";
import { LEVELS, type Reports, reportSchemas } from "../reports.js";
import { clamp } from "../statistics.js";
import { bandMove } from "./band.js";
import { valueRangeOf } from "./range.js";

interface Range {
  min: number;
  max: number;
}

/** A seat's number brought within its range. What is no number at all becomes the least. */
export function within(value: unknown, { min, max }: Range): number {
  return typeof value === "number" && !Number.isNaN(value) ? clamp(value, min, max) : min;
}

/** How far below the entry a stop may lie, in ATRs. A price wanders by the square root of time. */
export function stopRange(policy: Policy, horizonDays: number): Range {
  const scaled = (atrs: number): number =>
    Math.max(1, Math.round(10 * atrs * Math.sqrt(horizonDays / 90))) / 10;
  return { min: scaled(policy.stops.atrs.min), max: scaled(policy.stops.atrs.max) };
}

/** The highest price that a target may have: inside the horizon's band, and no higher than the top of our range. */
export function targetCeiling({ facts, instrument }: Dossier, mandate: Mandate): number {
  const close = numberOf(facts, "market.close") ?? 0;
  const inBand = close * (1 + bandMove("p90", facts, mandate, mandate.policy.stops.reach));
  return roundToTick(Math.min(inBand, valueRangeOf(facts)?.high ?? inBand), instrument, "down");
}

/** The least distance from an entry to its stop, in the listing's currency. */
function leastRisk({ facts }: Dossier, { policy, horizonDays }: Mandate): number {
  return policy.stops.tightest * stopRange(policy, horizonDays).min * (numberOf(facts, "market.atr14") ?? 0);
}

/** The least rise that pays for the tightest stop. */
export function leastReward(dossier: Dossier, mandate: Mandate): number {
  return mandate.policy.stops.rewardToRisk.min * leastRisk(dossier, mandate);
}

/** The lowest price at which shares may be added: any nearer to the holding's stop, and noise would sell them. */
export function lowestAddition(dossier: Dossier, mandate: Mandate): number {
  const stop = numberOf(dossier.facts, "position.stop");
  return stop ? roundToTick(stop + leastRisk(dossier, mandate), dossier.instrument, "down") : 0;
}

/**
 * The trader's choices, held to the policy, as prices with 0 < stop < entry < target; null when there are none.
 * A target is cut to its ceiling, and the stop is then drawn in as far as the least reward to risk needs.
 * It is never under the stop that a holding already has.
 */
export function planTrade(
  dossier: Dossier,
  mandate: Mandate,
  trader: Omit<Reports["trader"], "reasons">,
): Plan | null {
  const { facts, instrument } = dossier;
  const type = trader.orderType === "market" ? "market" : "limit";
  const level = type === "limit" && LEVELS.includes(trader.entry) ? trader.entry : "close";
  const close = numberOf(facts, "levels.close");
  const atr = numberOf(facts, "market.atr14");
  const ceiling = targetCeiling(dossier, mandate);
  if (!close || !atr || ceiling - close < leastReward(dossier, mandate)) return null;

  const standing = roundToTick(numberOf(facts, "position.stop") ?? 0, instrument, "up");
  const asked = numberOf(facts, `levels.${level}`) ?? close;
  const lowest = lowestAddition(dossier, mandate);
  if (close < lowest) return null;
  const entry = asked > standing && asked >= lowest ? asked : close;
  const range = stopRange(mandate.policy, mandate.horizonDays);
  const stopAt = (atrs: number): number => roundToTick(entry - atrs * atr, instrument, "down");
  // In a very volatile share the chosen stop can lie below zero while the nearest allowed does not.
  const chosen = stopAt(within(trader.stopAtrs, range)) || stopAt(range.min);
  const { rewardToRisk } = mandate.policy.stops;
  const wanted = entry + within(trader.rewardToRisk, rewardToRisk) * (entry - chosen);
  const target = Math.min(roundToTick(wanted, instrument, "up"), ceiling);
  const stop = Math.max(
    chosen,
    standing,
    roundToTick(entry - (target - entry) / rewardToRisk.min, instrument, "up"),
  );
  const timing = reportSchemas.trader.shape.timing.safeParse(trader.timing).data ?? "now";
  return chosen > 0 && stop < entry && entry < target ? { type, timing, entry, stop, target } : null;
}
