import { type Reports, reportSchemas } from "../domain/reports.js";
import { clamp } from "../domain/statistics.js";
import { bandDay, bandMove } from "./bands.js";
import { bounded } from "./bounds.js";
import { findingsFor, opposingRefs, rebuttalsTo, showDebate } from "./debate.js";
import { rebut } from "./rebuttals.js";
import { first, noView, unmetCriteria, voice } from "./say.js";
import type { Seat } from "./seat.js";

const replyTo = bounded((refs: string[]) => reportSchemas.bear.extend({ rebuttals: rebuttalsTo(refs) }));

/** Makes the strongest honest case against owning the shares. */
export const bear: Seat<Reports["bear"]> = {
  name: "bear",
  show: (brief, table) => showDebate(brief, table, "bear", "bull").thesis(),
  reply: (table) => replyTo(opposingRefs("bull", table)),
  rules(table) {
    const { value, say } = voice(table.dossier.facts);
    const points = findingsFor("bearish", table.turns);
    const hazards = first(
      2,
      value("news.daysToResults") <= table.mandate.horizonDays &&
        say("Results on {news.nextResults} could move the price sharply overnight."),
      say(
        `By its own history, one outcome in ten is under {forecast.p10.d${bandDay(table)}} after ${bandDay(table)} days.`,
      ),
    );
    const risks = first(3, points, points.length < 2 && hazards);
    const worst = clamp(Math.round(bandMove("p10", table)), -100, 0);
    return {
      risks: risks.length ? risks : [noView("The analysts found nothing against the company.")],
      threats: first(2, points.slice(3), points.length >= 2 && hazards),
      thesisViolations: first(2, unmetCriteria(table.dossier)),
      rebuttals: rebut("bear", table, points),
      targetPercent: Math.max(-60, Math.round(worst / 2)) || 0,
      worstCasePercent: worst || 0,
    };
  },
};
