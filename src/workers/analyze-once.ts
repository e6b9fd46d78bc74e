import { randomBytes } from "node:crypto";
import { commitmentOf, otherOrdersFor, placeOf } from "../domain/account/commitments.js";
import { type Analysis, asReused } from "../domain/analysis.js";
import type { Store } from "../domain/contracts/store.js";
import { CouncilError } from "../domain/errors.js";
import type { AnalysisRecord } from "../domain/record/record.js";
import type { Engine } from "../engine.js";
import type { AnalyzeOptions } from "../graph/run.js";
import { type Draft, finalOf, keep } from "../graph/save.js";
import { type BatchPlace, reserveRoom } from "./batch.js";

/** An id for an analysis that is still to be made. It has a letter, since BullMQ refuses an id of digits alone. */
export function reserveId(): string {
  return `${randomBytes(8).toString("hex").slice(1)}a`;
}

/**
 * A job's analysis as it was saved, under the job's id unless it was reused. A purchase is first cut to the room
 * that its batch has left, and put to the guards.
 *
 * @throws As `analyze` does, and `STORE_FAILED` when the analysis could not be saved.
 */
export async function analyzeOnce(
  engine: Engine & { store: Store },
  place: BatchPlace,
  ticker: string,
  options: AnalyzeOptions,
): Promise<Analysis> {
  const { store = engine.store } = engine.within(options.scope);
  const id = place.job;
  let made: AnalysisRecord | undefined;
  const holdPurchase = (record: AnalysisRecord): void => {
    made = record;
  };
  let { analysis, reused } = await engine.run({ ticker, options, id, holdPurchase });
  if (reused && analysis.id === id) return analysis;
  const record = commitmentOf(analysis) && (made ?? (await store.get(analysis.id)));
  if (record) {
    const draft: Draft = { record, reused, fresh: options.fresh, id };
    // A guard may answer otherwise when it is asked again, so what is stored is the very order that was reserved.
    let final = draft;
    await reserveRoom(store.notes, place, async (reserved) => {
      final = await finalOf(
        engine,
        draft,
        otherOrdersFor(placeOf(record.analysis), reserved),
        options.signal,
      );
      return commitmentOf(final.record.analysis);
    });
    ({ analysis } = await keep(engine, final, () => {}));
  }
  const saved = (await store.get(id)) ?? (await store.get(analysis.id));
  if (saved) return saved.analysis.id === id ? saved.analysis : asReused(saved.analysis);
  throw new CouncilError("STORE_FAILED", `The analysis of ${ticker} could not be saved.`);
}
