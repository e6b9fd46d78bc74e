import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import { DAY_MS } from "../domain/dates.js";
import { CouncilError } from "../domain/errors.js";
import type { Reply } from "../domain/record/record.js";
import type { RecordedReview } from "../domain/review.js";
import { decide } from "../domain/trading/decide.js";
import type { Turn } from "../domain/turns.js";
import { seatsOf } from "./agenda.js";
import { conclude, newId } from "./conclude.js";
import type { RunContext } from "./context.js";
import { guarded, requireGuards } from "./guards.js";
import { unpackBars } from "./pack-bars.js";
import { askForReview } from "./review.js";
import { keep } from "./save.js";
import { emit, type GraphNode, hooksOf, type State, turnsInOrder } from "./state.js";

/** An order is priced on one day's close, and is not given once the next has come. */
export const ORDER_LIFE_MS = DAY_MS;

/** A person's say on the run's order, where one is needed. A run that is resumed too late gives no order. */
function reviewOf(
  context: RunContext,
  { dossier, mandate, startedAt, needsReview }: State["run"],
  turns: readonly Turn[],
  config: LangGraphRunnableConfig,
): RecordedReview | undefined {
  const needed = needsReview || context.review;
  const expiry = new Date(startedAt + ORDER_LIFE_MS);
  if (!needed && new Date() <= expiry) return undefined;
  const decision = decide(dossier, mandate, turns, context.lineUp.weights);
  if (!decision.order) return undefined;
  if (needed)
    return askForReview(
      { instrument: dossier.instrument, decision, expiresAt: expiry.toISOString() },
      config,
    );
  throw new CouncilError(
    "EXPIRED",
    "This run began more than a day ago, so its order would rest on old prices. Start again by giving the ticker.",
  );
}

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
    const { id = newId(), holdPurchase } = hooksOf(config);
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
      hooksOf(config).onEvent?.({ type: "analysis", analysis: record.analysis, reused: false });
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
