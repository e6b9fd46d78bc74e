import { z } from "zod";
import { formatNumber } from "../domain/format.js";
import { LEVELS, type Level, reportSchemas } from "../domain/reports.js";
import { clamp } from "../domain/statistics.js";
import { bandMove } from "../domain/trading/band.js";
import { planTrade, stopRange, targetCeiling } from "../domain/trading/plan.js";
import { showBands } from "./bands.js";
import { bounded } from "./bounds.js";
import { first, noView, voice } from "./say.js";
import type { Seat, SeatInput } from "./seat.js";
import { showSynthesis } from "./synthesis.js";

/** Results this near are worth waiting for. */
const RESULTS_SOON_DAYS = 7;

const LEVEL_FACTS = [
  "levels",
  "market.atr14",
  "market.support",
  "market.resistance",
  "market.rsi14",
  "market.vsSma50",
];
const COST_FACTS = [
  "costs",
  "market.spread",
  "market.turnover",
  "news.nextResults",
  "news.daysToResults",
  "news.exDividend",
];

/** The landmarks in the unit that the trader answers in. */
function distancesOf({ dossier, mandate }: SeatInput) {
  const { value } = voice(dossier.facts);
  const [close, atr] = [value("market.close"), value("market.atr14")];
  return {
    support: (value("market.support") - close) / atr,
    resistance: (value("market.resistance") - close) / atr,
    P10: (close * bandMove("p10", dossier.facts, mandate)) / atr,
    "highest target": (targetCeiling(dossier, mandate) - close) / atr,
  };
}

type Range = { min: number; max: number };

const replyWithin = bounded((levels: Level[], stops: Range, reward: Range) =>
  reportSchemas.trader.extend({
    entry: z.enum(levels),
    stopAtrs: z.number().min(stops.min).max(stops.max),
    rewardToRisk: z.number().min(reward.min).max(reward.max),
  }),
);

/** Plans how the council would buy. It picks a level and multiples; code turns them into prices. */
export const trader: Seat<"trader"> = {
  name: "trader",
  role: "trader",
  hears: ["bull", "bear", "researchManager", "consultant"],
  show(brief, input) {
    const { policy, horizonDays } = input.mandate;
    const stops = stopRange(policy, horizonDays);
    const reward = policy.stops.rewardToRisk;
    showSynthesis(brief, input, ["bullCase", "bearCase"]).facts("Levels", LEVEL_FACTS);
    showBands(brief, input)
      .section(
        "Distances from the close",
        Object.entries(distancesOf(input)).map(
          ([name, atrs]) => Number.isFinite(atrs) && `${name}: ${formatNumber(atrs, 1)} ATRs`,
        ),
      )
      .facts("Costs and dates", COST_FACTS)
      .position()
      .section("Your limits", [
        `The stop lies ${stops.min} to ${stops.max} ATRs below the entry. The target lies ${reward.min} to ${reward.max} times that distance above it. Code cuts a target to the highest allowed, and then draws the stop in to match.`,
      ]);
  },
  reply: ({ dossier, mandate }) =>
    replyWithin(
      LEVELS.filter((level) => level === "close" || dossier.facts[`levels.${level}`]),
      stopRange(mandate.policy, mandate.horizonDays),
      mandate.policy.stops.rewardToRisk,
    ),
  rules(input) {
    const { dossier, mandate } = input;
    const { value, say } = voice(dossier.facts);
    const stops = stopRange(mandate.policy, mandate.horizonDays);
    const reward = mandate.policy.stops.rewardToRisk;
    const stretched = value("market.rsi14") > 65 && "levels.pullback" in dossier.facts;
    const waiting = value("news.daysToResults") <= RESULTS_SOON_DAYS;
    const [close, atr] = [value("market.close"), value("market.atr14")];
    const inBand = close * bandMove("p90", dossier.facts, mandate, mandate.policy.twins.aim);
    const toBase = value("valuation.value") - close;
    const aim = (toBase > 0 ? Math.min(inBand, toBase) : inBand) / atr;
    const within = (wanted: number, { min, max }: Range): number =>
      clamp(Math.floor(wanted * 10) / 10 || min, min, max);
    const stopAtrs = within(
      Math.min(0.5 - distancesOf(input).support, aim / mandate.policy.twins.rewardToRisk),
      stops,
    );
    const choices = {
      orderType: "limit",
      entry: stretched ? "pullback" : "close",
      stopAtrs,
      rewardToRisk: within(aim / stopAtrs, reward),
      timing: waiting ? "after results" : "now",
    } as const;
    const plan = planTrade(dossier, mandate, choices);
    const distance = plan ? (plan.entry - plan.stop) / atr : 0;
    const drawnIn = distance < stopAtrs - 0.1;
    const reasons = first(
      2,
      waiting && say("Results on {news.nextResults} are too near to buy ahead of them."),
      stretched
        ? say("With the RSI at {market.rsi14}, wait for a pullback to {levels.pullback}.")
        : say("A limit at the close, {levels.close}, caps the price paid."),
      plan !== null &&
        say(
          `A day's usual range is {market.atr14}, and the stop ${drawnIn ? "is drawn in to" : "goes"} ${formatNumber(distance, 1)} times that below the entry${drawnIn ? ", to match the highest target allowed" : ""}.`,
        ),
    );
    return {
      reasons: reasons.length ? reasons : [noView("There is too little history to place an order by.")],
      ...choices,
    };
  },
};
