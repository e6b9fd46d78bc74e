import { z } from "zod";
import type { Guard, GuardInput } from "../domain/contracts/guard.js";
import type { Decision } from "../domain/decision.js";
import type { Dossier } from "../domain/dossier.js";
import { CouncilError, messageOf, refuseOption } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import type { Mandate } from "../domain/mandate.js";
import type { AnalysisRecord } from "../domain/record/record.js";
import type { GuardRuling } from "../domain/review.js";
import { listOf, plainText } from "../domain/text.js";
import { applyRuling, withRulings } from "../domain/trading/rulings.js";
import { unlessAborted } from "../domain/waiting.js";
import type { RunContext } from "./context.js";

const TIMEOUT_SECONDS = 5;
const LONGEST_REASON = 500;

const reasonSchema = z.string().trim().min(1);
const answerSchema = z
  .union([
    z.strictObject({ veto: reasonSchema }),
    z.strictObject({ shares: z.number().min(0), reason: reasonSchema }),
  ])
  .nullish();

async function rulingOf(
  guard: Guard,
  input: Omit<GuardInput, "signal">,
  secrets: readonly string[],
  stop?: AbortSignal,
): Promise<GuardRuling> {
  const { name, timeoutSeconds = TIMEOUT_SECONDS } = guard;
  const recorded = (text: string): string =>
    plainText(
      secrets.reduce((rest, secret) => rest.replaceAll(secret, "***"), text),
      LONGEST_REASON,
    );
  const late = new AbortController();
  const tooLate = new Error(`It did not answer within ${timeoutSeconds} s.`);
  const deadline = performance.now() + timeoutSeconds * 1000;
  // Unlike `AbortSignal.timeout`, it keeps the process alive while a guard hangs.
  const timer = setTimeout(() => late.abort(tooLate), timeoutSeconds * 1000);
  const signal = AbortSignal.any([late.signal, stop ?? []].flat());
  try {
    const asked = Promise.resolve(guard.check({ ...structuredClone(input), signal }));
    // No timer fires while a guard blocks the thread.
    if (performance.now() > deadline) late.abort(tooLate);
    const { success, data: answer } = answerSchema.safeParse(await unlessAborted(asked, signal));
    if (!success) throw new Error("Its answer must be nothing, { shares, reason } or { veto: reason }.");
    if (!answer) return { name, verdict: "pass" };
    if ("veto" in answer) return { name, verdict: "veto", reason: recorded(answer.veto) };
    return { name, verdict: "shrink", shares: answer.shares, reason: recorded(answer.reason) };
  } catch (error) {
    if (stop?.aborted) throw new CouncilError("ABORTED", "The run was stopped.");
    return { name, verdict: "failed", reason: recorded(messageOf(error)) };
  } finally {
    clearTimeout(timer);
  }
}

/** The decision after each guard in turn has seen its order, for as long as there is one. */
export async function askGuards(
  { guards, secrets }: Pick<RunContext, "guards" | "secrets">,
  proposed: Decision,
  { dossier, mandate: { policy, scope } }: { dossier: Dossier; mandate: Mandate },
  signal?: AbortSignal,
): Promise<Decision> {
  const { facts, instrument, account, asOf } = dossier;
  let decision = proposed;
  for (const guard of guards) {
    const { order } = decision;
    if (!order) break;
    const ruling = await rulingOf(guard, { order, facts, instrument, account, asOf, scope }, secrets, signal);
    decision = applyRuling(decision, ruling, dossier, policy);
  }
  return decision;
}

/**
 * The record after the guards. They may answer otherwise next time, so a record with their answers is kept under
 * another key than its question's, where no run finds it before it has asked them itself.
 */
export async function guarded(
  context: Pick<RunContext, "guards" | "secrets">,
  record: AnalysisRecord,
  signal?: AbortSignal,
): Promise<AnalysisRecord> {
  if (!context.guards.length) return record;
  const { analysis, mandate, key } = record;
  const { guards = [] } = await askGuards(context, analysis.decision, { dossier: analysis, mandate }, signal);
  return {
    ...record,
    key: guards.length ? hashOf([key, guards]) : key,
    analysis: withRulings(analysis, guards, mandate.policy),
  };
}

/** A run keeps the names of the guards that it began with, and only a council that has them all may finish it. */
export function requireGuards({ guards }: Pick<RunContext, "guards">, names: readonly string[]): void {
  const missing = names.filter((name) => !guards.some((guard) => guard.name === name));
  if (missing.length)
    refuseOption(
      `This run was begun with guards that this council lacks: ${listOf(missing)}. Resume it with those, or start again by giving the ticker.`,
    );
}
