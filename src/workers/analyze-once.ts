import { randomBytes } from "node:crypto";
import type { Analysis } from "../domain/analysis.js";
import type { Store } from "../domain/contracts/store.js";
import type { Chamber } from "../graph/chamber.js";
import { seal } from "../graph/conclude.js";
import { buildGraph } from "../graph/graph.js";
import { type AnalyzeOptions, runToEnd } from "../graph/run.js";

/** An id for an analysis that is still to be made. It has a letter, since BullMQ refuses an id of digits alone. */
export function reserveId(): string {
  return `${randomBytes(8).toString("hex").slice(1)}a`;
}

/**
 * An analysis under an id that was written down beforehand. A store keeps one record for an id, so however often
 * and in however many processes this runs, one analysis is saved and all of them return it. When the store
 * already has an answer to the same facts and settings, that is returned under its own id.
 *
 * @throws As `analyze` does, and `STORE_FAILED` when the analysis could not be saved.
 */
export async function analyzeOnce(
  chamber: Chamber & { store: Store },
  id: string,
  ticker: string,
  options: AnalyzeOptions,
): Promise<Analysis> {
  const { store, memory } = chamber;
  const earlier = await store.get(id);
  if (earlier) return earlier.analysis;

  let saving: Promise<void> | undefined;
  const save: Store["save"] = (record) => {
    saving = store.save(seal({ ...record, analysis: { ...record.analysis, id } }));
    return saving;
  };
  const graph = buildGraph(
    {
      ...chamber,
      store: { ...store, save },
      memory: memory && { ...memory, remember: (analysis) => memory.remember({ ...analysis, id }) },
    },
    { checkpointer: false },
  );
  const analysis = await runToEnd(graph, ticker, options);
  // The graph makes a mere gap of a failed save.
  await saving;
  return (await store.get(id))?.analysis ?? analysis;
}
