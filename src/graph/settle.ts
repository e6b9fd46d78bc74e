import type { Analysis } from "../domain/analysis.js";
import { dossierSchema } from "../domain/dossier.js";
import type { CouncilEvent } from "../domain/events.js";
import { hashOf } from "../domain/hash.js";
import type { OtherOrders } from "../domain/mandate.js";
import type { AnalysisRecord } from "../domain/record/record.js";
import { decide } from "../domain/trading/decide.js";
import { unpaid } from "../domain/turns.js";
import { conclude, newId } from "./conclude.js";
import type { RunContext } from "./context.js";
import { guarded } from "./guards.js";
import { type Final, keep } from "./save.js";

/** A purchase as it would be if it were the only one, which no guard has seen yet. */
export interface Draft extends Final {
  /** For the record of an order that is cut, when it was written down beforehand. */
  id?: string;
}

/** The same turns, decided beside other orders. It is the answer to another question, and has its own key. */
async function decidedBeside(
  context: RunContext,
  { record, reused, id = newId() }: Draft,
  otherOrders: OtherOrders,
): Promise<AnalysisRecord> {
  const { analysis, snapshot } = record;
  const mandate = { ...record.mandate, otherOrders };
  // The stored analysis already accounts for what its turns cost.
  const turns = reused ? analysis.turns.map(unpaid) : analysis.turns;
  const stamp = { id, createdAt: new Date().toISOString(), ms: analysis.ms };
  const dossier = dossierSchema.parse(analysis);
  return {
    ...record,
    mandate,
    key: hashOf([record.key, otherOrders]),
    analysis: await conclude(context, { snapshot, mandate, dossier, agenda: analysis.agenda }, turns, stamp),
  };
}

/** Cuts a draft's order to the room that other orders leave, with no model call, and puts it to the guards. */
export async function finalOf(
  context: RunContext,
  draft: Draft,
  otherOrders: OtherOrders,
  signal?: AbortSignal,
): Promise<Final> {
  const { analysis, mandate } = draft.record;
  const { order } = decide(analysis, { ...mandate, otherOrders }, analysis.turns, analysis.lineUp.weights);
  const fits = order?.shares === analysis.decision.order?.shares;
  if (fits && !context.guards.length) return { ...draft, fresh: true };
  const record = fits ? draft.record : await decidedBeside(context, draft, otherOrders);
  return { record: await guarded(context, record, signal), reused: false, fresh: draft.fresh };
}

/** Makes a draft final, and stores it. */
export async function settleRun(
  context: RunContext,
  draft: Draft,
  otherOrders: OtherOrders,
  emit: (event: CouncilEvent) => void,
  signal?: AbortSignal,
): Promise<{ analysis: Analysis; reused: boolean }> {
  return keep(context, await finalOf(context, draft, otherOrders, signal), emit);
}
