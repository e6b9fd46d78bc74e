import type { Reply } from "../domain/record/record.js";
import { seatsOf } from "./agenda.js";
import { conclude, newId } from "./conclude.js";
import type { RunContext } from "./context.js";
import { guarded, requireGuards } from "./guards.js";
import { unpackBars } from "./pack-bars.js";
import { reviewOf } from "./review.js";
import { keep } from "./save.js";
import { emit, type GraphNode, hooksOf, turnsInOrder } from "./state.js";

/** A reply with its prompt, when no file of the package has that. */
function withPrompt(context: RunContext, reply: Reply): Reply {
  const seat = seatsOf(context).find(({ name }) => name === reply.seat);
  const prompt = seat && context.promptOf(seat);
  return prompt?.custom ? { ...reply, system: prompt.text } : reply;
}

/** Closes a run: holds the manager's proposal to the policy, lets a person and then the guards check its order, and stores the record. */
export function decideNode(context: RunContext): GraphNode {
  return async (state, config) => {
    const { run } = state;
    const { mandate, supplied, key } = run;
    const { id = newId(), holdPurchase, onEvent } = hooksOf(config);
    const snapshot = unpackBars(run.snapshot);
    const records = turnsInOrder(state);
    const turns = records.map(({ turn }) => turn);
    requireGuards(context, run.guards);
    const review = reviewOf(context, run, turns, config);
    const stamp = { id, createdAt: new Date().toISOString(), ms: Date.now() - run.startedAt, review };
    const record = {
      analysis: await conclude(context, { ...run, snapshot }, turns, stamp),
      key,
      snapshot,
      mandate,
      supplied,
      replies: records.flatMap(({ replies }) => replies.map((reply) => withPrompt(context, reply))),
      ...(review && { review }),
    };
    if (holdPurchase && record.analysis.decision.order?.side === "buy") {
      holdPurchase(record);
      // No guard has seen this order yet, so it stays out of a host's stream and trace.
      onEvent?.({ type: "analysis", analysis: record.analysis, reused: false });
      return {};
    }
    const final = await guarded(context, record, config.signal);
    // Under its question's own key, `gather` has already looked for it.
    const fresh = run.fresh || !run.versioned || final.key === key || review !== undefined;
    const kept = await keep(context, { record: final, reused: false, fresh }, (event) => emit(config, event));
    emit(config, { type: "analysis", ...kept });
    return { analysis: kept.analysis };
  };
}
