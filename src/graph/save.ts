import { isDeepStrictEqual } from "node:util";
import { type Analysis, asReused } from "../domain/analysis.js";
import type { Store } from "../domain/contracts/store.js";
import { messageOf } from "../domain/errors.js";
import type { CouncilEvent } from "../domain/events.js";
import type { AnalysisRecord } from "../domain/record/record.js";
import { UnsavedError } from "../domain/record/unsaved.js";
import { alteredNotice } from "../memory/integrity.js";
import { seal } from "./conclude.js";
import type { RunContext } from "./context.js";

/**
 * Stores a sealed record, and makes it known to recall.
 *
 * @throws `UnsavedError`, which carries the record.
 */
async function save({ within }: Pick<RunContext, "within">, record: AnalysisRecord): Promise<Analysis> {
  const { store, memory } = within(record.mandate.scope);
  try {
    await store?.save(record);
  } catch (error) {
    throw error instanceof UnsavedError ? error : new UnsavedError(record, messageOf(error));
  }
  await memory?.remember();
  return record.analysis;
}

/** The stored answer to a question. A store that cannot be read only costs the reuse: saving reports the cause. */
export async function storedAnswer(
  { store }: { store?: Store },
  key: string,
  emit: (event: CouncilEvent) => void,
): Promise<Analysis | undefined> {
  const warn = (id: string): void =>
    emit({ type: "warning", code: "RECORD_ALTERED", message: alteredNotice([id]) });
  return store?.reusable(key, warn).catch(() => undefined);
}

/** A record that is ready to be stored. `reused` when it came from the store, and so is saved. */
export interface Final {
  record: AnalysisRecord;
  reused: boolean;
  /** No stored analysis may stand in for it. */
  fresh?: boolean;
}

const said = ({ turns, decision }: Analysis): unknown =>
  JSON.parse(JSON.stringify([turns.map(({ report }) => report), decision]));

/** Seals and stores a record, unless it cost nothing and the store has one under its key that says the same. */
export async function keep(
  context: Pick<RunContext, "within">,
  { record, reused, fresh }: Final,
  emit: (event: CouncilEvent) => void,
): Promise<{ analysis: Analysis; reused: boolean }> {
  const { analysis, key, mandate } = record;
  if (reused) return { analysis: asReused(analysis), reused };
  const paid = analysis.turns.some(({ by, cached }) => by === "model" && !cached);
  const stored = fresh || paid ? undefined : await storedAnswer(context.within(mandate.scope), key, emit);
  if (stored && isDeepStrictEqual(said(stored), said(analysis)))
    return { analysis: asReused(stored), reused: true };
  return { analysis: await save(context, seal(record)), reused: false };
}
