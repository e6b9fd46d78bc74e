import { reportSchemas } from "../domain/reports.js";
import { bandDay } from "../domain/trading/band.js";
import { repeats } from "../domain/trading/topics.js";
import { reachOf } from "./bands.js";
import { bounded } from "./bounds.js";
import { findingsFor, opposingRefs, rebuttalsTo, showDebate } from "./debate.js";
import { PANEL_ROLES } from "./panel.js";
import { rebut } from "./rebuttals.js";
import { first, noView, unmetCriteria, voice } from "./say.js";
import type { Seat } from "./seat.js";

const replyTo = bounded((refs: string[], target: number) =>
  reportSchemas.bear.extend({
    rebuttals: rebuttalsTo(refs),
    targetPercent: reportSchemas.bear.shape.targetPercent.overwrite((percent) => Math.max(percent, target)),
  }),
);

/** Makes the strongest honest case against owning the shares. */
export const bear: Seat<"bear"> = {
  name: "bear",
  role: "bear",
  hears: ["analyst", ...PANEL_ROLES, "bull", "bear"],
  show: (brief, input) => showDebate(brief, input, "bear").thesis(),
  reply: (input) => replyTo(opposingRefs("bear", input), reachOf(input).bear),
  rules(input) {
    const { value, say } = voice(input.dossier.facts);
    const points = findingsFor("bearish", input.turns);
    const day = bandDay(input.mandate);
    const unseen = input.dossier.gaps.find(({ topic }) => topic === "company.kind");
    const hazards = first(
      2,
      unseen && { text: unseen.reason, evidence: ["company.kind"] },
      value("news.daysToResults") <= input.mandate.horizonDays &&
        say("Results on {news.nextResults} could move the price sharply overnight."),
      say(`By its own history, one outcome in ten is under {forecast.p10.d${day}} after ${day} days.`) ??
        say("With volatility of {market.volatility} a year, the price can fall far on no news."),
    );
    const risks = first(3, points, points.length < 2 && hazards);
    const { bear: target, worst } = reachOf(input);
    return {
      risks: risks.length ? risks : [noView("The analysts found nothing against the company.")],
      threats: first(2, points.slice(3), points.length >= 2 && hazards),
      thesisViolations: first(
        2,
        unmetCriteria(input.dossier).filter((unmet) => !repeats(unmet, points)),
      ),
      rebuttals: rebut("bear", input, points),
      targetPercent: Math.max(-60, target, Math.round(worst / 2)) || 0,
      worstCasePercent: worst,
    };
  },
};
