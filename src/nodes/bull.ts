import { type Reports, reportSchemas } from "../domain/reports.js";
import { clamp } from "../domain/statistics.js";
import { reportOf } from "../domain/turns.js";
import { bandMove } from "./bands.js";
import { bounded } from "./bounds.js";
import { findingsFor, opposingRefs, rebuttalsTo, showDebate } from "./debate.js";
import { rebut } from "./rebuttals.js";
import { first, noView, voice } from "./say.js";
import type { Seat } from "./seat.js";

const replyTo = bounded((refs: string[]) => reportSchemas.bull.extend({ rebuttals: rebuttalsTo(refs) }));

/** Makes the strongest honest case for owning the shares. */
export const bull: Seat<Reports["bull"]> = {
  name: "bull",
  show: (brief, table) => showDebate(brief, table, "bull", "bear"),
  reply: (table) => replyTo(opposingRefs("bear", table)),
  rules(table) {
    const { value, say } = voice(table.dossier.facts);
    const points = findingsFor("bullish", table.turns);
    const best = clamp(Math.round(bandMove("p90", table)), 0, 150);
    return {
      case: points.length
        ? first(3, points)
        : [noView("The analysts found nothing in the company's favour.")],
      catalysts: first(2, reportOf(table.turns, "news")?.catalysts),
      advantages: first(
        2,
        value("fundamentals.operatingMargin") > value("peers.operatingMargin") * 1.1 &&
          say(
            "Its operating margin of {fundamentals.operatingMargin} beats its peers' {peers.operatingMargin}.",
          ),
        points.slice(3),
      ),
      rebuttals: rebut("bull", table, points),
      targetPercent: Math.min(60, Math.round(best / 2)),
      bestCasePercent: best,
    };
  },
};
