import { reportSchemas } from "../domain/reports.js";
import { repeats } from "../domain/trading/topics.js";
import { reachOf } from "./bands.js";
import { bounded } from "./bounds.js";
import { findingsFor, opposingRefs, rebuttalsTo, showDebate } from "./debate.js";
import { PANEL_ROLES } from "./panel.js";
import { rebut } from "./rebuttals.js";
import { reportOf } from "./report-of.js";
import { first, noView, voice } from "./say.js";
import type { Seat } from "./seat.js";

const { targetPercent, bestCasePercent } = reportSchemas.bull.shape;

/** A hope that goes too far is cut, since that is no reason to throw the case away. */
const replyTo = bounded((refs: string[], target: number, best: number) =>
  reportSchemas.bull.extend({
    rebuttals: rebuttalsTo(refs),
    targetPercent: targetPercent.overwrite((percent) => Math.min(percent, target)),
    bestCasePercent: bestCasePercent.overwrite((percent) => Math.min(percent, best)),
  }),
);

/** Makes the strongest honest case for owning the shares. */
export const bull: Seat<"bull"> = {
  name: "bull",
  role: "bull",
  hears: ["analyst", ...PANEL_ROLES, "bull", "bear"],
  show: (brief, input) => showDebate(brief, input, "bull"),
  reply(input) {
    const reach = reachOf(input);
    return replyTo(opposingRefs("bull", input), reach.bull, reach.best);
  },
  rules(input) {
    const { value, say } = voice(input.dossier.facts);
    const points = findingsFor("bullish", input.turns);
    const reach = reachOf(input);
    return {
      case: points.length ? first(3, points) : [noView("No figure stands out in the company's favour.")],
      catalysts: first(2, reportOf(input.turns, "news")?.catalysts),
      advantages: first(
        2,
        value("fundamentals.operatingMargin") > Math.max(0, value("peers.operatingMargin")) * 1.1 &&
          !repeats({ evidence: ["fundamentals.operatingMargin"] }, points) &&
          say(
            "Its operating margin of {fundamentals.operatingMargin} beats its peers' {peers.operatingMargin}.",
          ),
        points.slice(3),
      ),
      rebuttals: rebut("bull", input, points),
      targetPercent: Math.min(60, reach.bull, Math.round(reach.best / 2)),
      bestCasePercent: Math.min(150, reach.best),
    };
  },
};
