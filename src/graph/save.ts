import { isDeepStrictEqual } from "node:util";
import { type Analysis, asReused } from "../domain/analysis.js";
import type { Store } from "../domain/contracts/store.js";
import { dossierSchema } from "../domain/dossier.js";
import { messageOf } from "../domain/errors.js";
import type { CouncilEvent } from "../domain/events.js";
import { hashOf } from "../domain/hash.js";
import type { OtherOrders } from "../domain/mandate.js";
import type { AnalysisRecord } from "../domain/record/record.js";
import { UnsavedError } from "../domain/record/unsaved.js";
import { decide } from "../domain/trading/decide.js";
import { unpaid } from "../domain/turns.js";
import { alteredNotice } from "../memory/integrity.js";
import { conclude, newId, seal } from "./conclude.js";
import type { RunContext } from "./context.js";
import { guarded } from "./guards.js";

/** The stored answer to a question. A store that cannot be read only costs the reuse: saving reports the cause. */
export async function storedAnswer(
  store: Store | undefined,
  key: string,
  emit: (event: CouncilEvent) => void,
): Promise<Analysis | undefined> {
  const warn = (id: string): void =>
    emit({ type: "warning", code: "RECORD_ALTERED", message: alteredNotice([id]) });
  return store?.reusable(key, warn).catch(() => undefined);
}

/** A record that is ready to be stored. `reused` when it came from the store, and so is saved. */
interface Final {
  record: AnalysisRecord;
  reused: boolean;
  /** No stored analysis may stand in for it. */
  fresh?: boolean;
}

const said = ({ turns, decision }: Analysis): unknown =>
  JSON.parse(JSON.stringify([turns.map(({ report }) => report), decision]));

/**
 * Seals and stores a record, unless it cost nothing and the store has one under its key that says the same.
 *
 * @throws `UnsavedError`, which carries the record.
 */
export async function keep(
  context: Pick<RunContext, "within">,
  { record, reused, fresh }: Final,
  emit: (event: CouncilEvent) => void,
): Promise<{ analysis: Analysis; reused: boolean }> {
  const { analysis, key, mandate } = record;
  if (reused) return { analysis: asReused(analysis), reused };
  const { store, memory } = context.within(mandate.scope);
  const paid = analysis.turns.some(({ by, cached }) => by === "model" && !cached);
  const stored = fresh || paid ? undefined : await storedAnswer(store, key, emit);
  if (stored && isDeepStrictEqual(said(stored), said(analysis)))
    return { analysis: asReused(stored), reused: true };
  const sealed = seal(record);
  try {
    await store?.save(sealed);
  } catch (error) {
    throw error instanceof UnsavedError ? error : new UnsavedError(sealed, messageOf(error));
  }
  await memory?.remember();
  return { analysis: sealed.analysis, reused: false };
}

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
