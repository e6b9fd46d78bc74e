import { randomBytes } from "node:crypto";
import { costRates } from "../domain/account/costs.js";
import { asRun } from "../domain/agenda.js";
import type { Analysis } from "../domain/analysis.js";
import { hasNoVerdict, lacksOf } from "../domain/lacks.js";
import { chartOf } from "../domain/market/chart.js";
import { MODERATOR } from "../domain/panel/member.js";
import { type AnalysisRecord, recordHash } from "../domain/record/record.js";
import type { RecordedReview } from "../domain/review.js";
import type { Snapshot } from "../domain/snapshot/snapshot.js";
import { applyReview, decide } from "../domain/trading/decide.js";
import { oddsOf } from "../domain/trading/odds.js";
import { reportAs, signalsOf, type Turn, totalUsage } from "../domain/turns.js";
import { ENGINE_VERSION } from "../domain/version.js";
import { panelFields } from "../nodes/schools/summary.js";
import type { Seating } from "./context.js";
import { twinTurnsOf } from "./run-agenda.js";
import type { TurnSubject } from "./turn.js";

export const newId = (): string => randomBytes(8).toString("hex");

/** The seats' turns as an analysis: the guarded decision, beside what the twins alone would have decided. */
export async function conclude(
  seating: Seating,
  { snapshot, mandate, dossier, agenda: planned }: TurnSubject & { snapshot: Snapshot },
  turns: Turn[],
  { review, ...stamp }: Pick<Analysis, "id" | "createdAt" | "ms"> & { review?: RecordedReview },
): Promise<Analysis> {
  const { lineUp } = seating;
  const agenda = asRun(planned, turns);
  const proposed = decide(dossier, mandate, turns, lineUp.weights);
  const own = lacksOf(dossier, turns);
  const { lacks: ofAccount = [] } = dossier.account;
  const lacks = !own.length && hasNoVerdict({ lacks: ofAccount, decision: proposed }) ? ofAccount : own;
  const allRules = turns.every((turn) => turn.by === "rules");
  const twinTurns = allRules ? turns : await twinTurnsOf(seating, { dossier, mandate, agenda });
  const { action, intent, conviction, order } = allRules
    ? proposed
    : decide(dossier, mandate, twinTurns, lineUp.weights);
  const favours = reportAs(twinTurns, "moderator")?.favours;
  const decision = review ? applyReview(proposed, review, dossier, mandate) : proposed;
  const costs = costRates(snapshot.symbol, mandate.policy, dossier.facts);
  const odds = decision.order && oddsOf(snapshot.prices.bars, decision.order, decision.horizonDays, costs);
  return {
    formatVersion: 2,
    engineVersion: ENGINE_VERSION,
    id: stamp.id,
    hash: "",
    createdAt: stamp.createdAt,
    status: lacks.length ? "degraded" : "complete",
    ...dossier,
    ...(lacks.length > 0 && { lacks }),
    ...(mandate.book && { book: mandate.book }),
    lineUp,
    agenda,
    turns,
    decision,
    ...(odds && { odds }),
    ...panelFields(lineUp, { dossier, mandate, turns }),
    twins: {
      action,
      intent,
      conviction,
      order,
      signals: { ...signalsOf(twinTurns), ...(favours && { [MODERATOR]: favours }) },
      recommendation: reportAs(twinTurns, "researchManager")?.recommendation ?? null,
      proposal: reportAs(twinTurns, "portfolioManager")?.action ?? action,
    },
    chart: chartOf(snapshot),
    usage: totalUsage(turns.map((turn) => turn.usage)),
    ms: stamp.ms,
  };
}

/** The record with its hash, and its analysis as the plain JSON that a store would give back. */
export function seal(record: AnalysisRecord): AnalysisRecord {
  const analysis: Analysis = JSON.parse(JSON.stringify(record.analysis));
  return { ...record, analysis: { ...analysis, hash: recordHash(record) } };
}
