import { z } from "zod";
import { LEVELS, type Reports, reportSchemas } from "../domain/reports.js";
import { clamp } from "../domain/statistics.js";
import { stopRange } from "../domain/trading/plan.js";
import { bandFacts } from "./debate.js";
import { first, noView, voice } from "./say.js";
import type { Seat } from "./seat.js";
import { showSynthesis } from "./synthesis.js";

/** Results this near are worth waiting for. */
const RESULTS_SOON_DAYS = 7;

/** Plans how the council would buy. It picks a level and multiples; code turns them into prices. */
export const trader: Seat<Reports["trader"]> = {
  name: "trader",
  show(brief, table) {
    const { policy, horizonDays } = table.mandate;
    const stops = stopRange(policy, horizonDays);
    const reward = policy.stops.rewardToRisk;
    showSynthesis(brief, table, ["bullCase", "bearCase"])
      .facts("Levels", [
        "levels",
        "market.atr14",
        "market.support",
        "market.resistance",
        "market.rsi14",
        "market.vsSma50",
      ])
      .facts("Price bands from its own history", bandFacts(table))
      .facts("Costs and dates", [
        "costs",
        "market.spread",
        "market.turnover",
        "news.nextResults",
        "news.daysToResults",
        "news.exDividend",
      ])
      .section("Your limits", [
        `The stop lies ${stops.min} to ${stops.max} ATRs below the entry. The target lies ${reward.min} to ${reward.max} times that distance above it.`,
      ]);
  },
  reply({ dossier, mandate }) {
    const stops = stopRange(mandate.policy, mandate.horizonDays);
    const reward = mandate.policy.stops.rewardToRisk;
    return reportSchemas.trader.extend({
      entry: z.enum(LEVELS.filter((level) => level === "close" || dossier.facts[`levels.${level}`])),
      stopAtrs: z.number().min(stops.min).max(stops.max),
      rewardToRisk: z.number().min(reward.min).max(reward.max),
    });
  },
  rules({ dossier, mandate }) {
    const { value, say } = voice(dossier.facts);
    const stops = stopRange(mandate.policy, mandate.horizonDays);
    const reward = mandate.policy.stops.rewardToRisk;
    const stretched = value("market.rsi14") > 65 && "levels.pullback" in dossier.facts;
    const waiting = value("news.daysToResults") <= RESULTS_SOON_DAYS;
    const stopAtrs = clamp(Math.round((stops.min + stops.max) * 5) / 10, stops.min, stops.max);
    const reasons = first(
      2,
      waiting && say("Results on {news.nextResults} are too near to buy ahead of them."),
      stretched
        ? say("With the RSI at {market.rsi14}, wait for a pullback to {levels.pullback}.")
        : say("A limit at the close, {levels.close}, caps the price paid."),
      say(
        `A day's usual range is {market.atr14}, so a stop ${stopAtrs} such ranges away is clear of the noise.`,
      ),
    );
    return {
      reasons: reasons.length ? reasons : [noView("There is too little history to place an order by.")],
      orderType: "limit",
      entry: stretched ? "pullback" : "close",
      stopAtrs,
      rewardToRisk: clamp(1.5, reward.min, reward.max),
      timing: waiting ? "after results" : "now",
    };
  },
};
