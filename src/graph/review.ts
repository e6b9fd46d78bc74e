import { interrupt, type LangGraphRunnableConfig } from "@langchain/langgraph";
import { z } from "zod";
import { DAY_MS } from "../domain/dates.js";
import type { Decision } from "../domain/decision.js";
import type { Instrument } from "../domain/dossier.js";
import { CouncilError } from "../domain/errors.js";
import { type RecordedReview, reviewSchema } from "../domain/review.js";
import { decide } from "../domain/trading/decide.js";
import type { Turn } from "../domain/turns.js";
import type { RunContext } from "./context.js";
import type { RunState } from "./state.js";

/** An order is priced on one day's close, and is not given once the next has come. */
export const ORDER_LIFE_MS = DAY_MS;

/** What the graph's interrupt carries. Resume it with a `Review`. */
export interface ReviewRequest {
  instrument: Instrument;
  decision: Decision;
  /** From then on the order's prices are too old, and an approval gives no order. */
  expiresAt: string;
  /** Why the last answer could not be used. */
  problem?: string;
}

/** LangGraph's server puts the user whom it signed in into a run's configuration. */
const signedInSchema = z.object({ langgraph_auth_user: z.object({ identity: z.string().min(1).max(200) }) });

function callerOf({ configurable }: LangGraphRunnableConfig): string {
  const login = process.env.USER || process.env.USERNAME;
  return (
    signedInSchema.safeParse(configurable).data?.langgraph_auth_user.identity ??
    (login ? `the login ${login}` : "an unnamed caller")
  );
}

/** Pauses for a person's say. It asks again after an answer that makes no sense, since an error would strand the thread. */
function askForReview(request: ReviewRequest, config: LangGraphRunnableConfig): RecordedReview {
  const answer = reviewSchema.safeParse(interrupt(request)).data;
  // More shares than were proposed is a slip, and no approval of them all.
  const enlarges = answer?.verdict === "reduce" && answer.shares > (request.decision.order?.shares ?? 0);
  if (!answer || enlarges) {
    const problem =
      'Answer with { verdict: "approve" }, { verdict: "reject" } or { verdict: "reduce", shares }, with fewer shares than the order has. Each can add `by` and `reason`.';
    return askForReview({ ...request, problem }, config);
  }
  const at = new Date().toISOString();
  const verdict = answer.verdict !== "reject" && at > request.expiresAt ? "expired" : answer.verdict;
  return { ...answer, verdict, by: answer.by ?? callerOf(config), at };
}

/** A person's say on the run's order, where one is needed. A run that is resumed too late gives no order. */
export function reviewOf(
  context: RunContext,
  { dossier, mandate, startedAt, needsReview }: RunState,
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
