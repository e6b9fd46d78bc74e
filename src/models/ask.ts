import { z } from "zod";
import type { ModelAnswer, ModelCall, ReplyCheck } from "../domain/contracts/models.js";
import type { Cache } from "../domain/contracts/store.js";
import { DAY_MS } from "../domain/dates.js";
import { CouncilError, hasCode } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import { jsonIn, plainText } from "../domain/text.js";
import { type Struck, totalUsage, type Usage } from "../domain/turns.js";
import type { Completion, ModelRequest } from "./client.js";
import type { Endpoint } from "./endpoint.js";
import { parseReply } from "./reply.js";
import { wireSchema } from "./schema.js";

/** Far beyond any report; it bounds what a runaway model can put in the record. */
export const LONGEST_REPLY = 100_000;
/** A prompt holds its day's facts, so it is seldom asked again after this. */
const KEPT_FOR_MS = 30 * DAY_MS;

const keptSchema = z.object({ text: z.string(), model: z.string() });

type Outcome<Value> = ({ value: Value } | { failure: string }) & { model: string; cached: boolean };

/** Puts a call to a model, from the cache if it can, with one repair request, and then to the fallback. */
export async function ask<Value>(
  call: ModelCall<Value>,
  first: Endpoint,
  fallback?: Endpoint,
  replyCache?: Cache,
): Promise<ModelAnswer<Value>> {
  const { system, user, ticket, budget } = call;
  const schema = wireSchema(call.schema);
  // A signal of its own, so that a batch does not pile listeners on the caller's.
  const signal = AbortSignal.any(call.config.signal ? [call.config.signal] : []);
  const { callbacks, tags, metadata } = call.config;
  const config = { callbacks, tags, metadata, signal };
  const replies: string[] = [];
  const struck: Struck[] = [];
  const spent: Usage[] = [];

  function judge(text: string, ending?: Completion["ending"]): ReplyCheck<Value> {
    const json = parseReply(text);
    if (json !== undefined) return call.accept(json);
    if (!text.trim()) return { problem: "The reply was empty." };
    if (ending === "truncated") return { problem: "The reply was cut off at the length limit." };
    return { problem: "The reply was not a JSON object." };
  }

  async function hear(endpoint: Endpoint): Promise<Outcome<Value>> {
    const cache = endpoint.settings ? replyCache : undefined;
    const content = [endpoint.name, endpoint.settings, system, user, schema, call.vote];
    const key = cache ? `reply:${hashOf(call.scope ? [...content, call.scope] : content)}` : "";
    const stored = call.fresh ? undefined : await cache?.get(key);
    const kept = stored ? keptSchema.safeParse(jsonIn(stored)).data : undefined;
    const again = kept && judge(kept.text);
    if (again && "value" in again) {
      replies.push(kept.text);
      return { value: again.value, model: kept.model, cached: true };
    }

    let question: ModelRequest = { system, user, schema, repair: false, maxOutput: endpoint.maxOutput };
    let model = endpoint.id;
    const failed = (what: string) => ({ failure: `${endpoint.name} ${what}`, model, cached: false });
    for (;;) {
      const reply = await endpoint.request(question, { config, spent, ticket, budget });
      if ("kind" in reply) return failed(`${reply.what}.`);
      const text = reply.text.slice(0, LONGEST_REPLY);
      model = plainText(reply.version ?? model, 200);
      replies.push(text);
      const verdict = judge(text, reply.ending);
      if ("problem" in verdict) struck.push(...(verdict.struck ?? []));
      if (reply.ending === "refused") return failed("refused to answer.");
      if ("value" in verdict) {
        await cache?.set(key, JSON.stringify({ text, model }), KEPT_FOR_MS);
        return { value: verdict.value, model, cached: false };
      }
      if (question.repair) return failed(`gave no usable reply in two tries. ${verdict.problem}`);
      // The refused reply is not shown again, because an invented figure may reach no later prompt.
      const problem = `${verdict.problem} ${verdict.advice ?? ""}`.trim();
      const repair = `Your last reply could not be used. ${problem} Answer again in full, briefly, as JSON that fits the schema.`;
      const maxOutput = question.maxOutput * (reply.ending === "truncated" ? 2 : 1);
      question = { ...question, user: `${user}\n\n${repair}`, maxOutput, repair: true };
    }
  }

  try {
    signal.throwIfAborted();
    let outcome = await hear(first).catch((error): Outcome<Value> => {
      // Quotas are for each model, so the fallback may still have one.
      if (!fallback || !hasCode(error, "QUOTA_SPENT")) throw error;
      return { failure: `${first.name} has no quota left.`, model: first.id, cached: false };
    });
    if (fallback && "failure" in outcome) {
      const second = await hear(fallback);
      outcome =
        "value" in second ? second : { ...second, failure: `${outcome.failure} Then ${second.failure}` };
    }
    return { ...outcome, replies, struck, usage: totalUsage(spent) };
  } catch (error) {
    throw signal.aborted ? new CouncilError("ABORTED", "The run was stopped before it finished.") : error;
  }
}
