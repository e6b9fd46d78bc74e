import type { RunnableConfig } from "@langchain/core/runnables";
import type { Allowance, Ceiling, ModelCall } from "../domain/contracts/models.js";
import type { Pacer } from "../domain/contracts/store.js";
import { CouncilError } from "../domain/errors.js";
import type { Usage } from "../domain/turns.js";
import { sleep, unlessAborted } from "../domain/waiting.js";
import type { CouncilOptions } from "../options/council.js";
import { type Budget, refuseUnpriced } from "./budget.js";
import { costOf, LOCAL_LIMITS, MODES, type Mode, type Price, priceOf } from "./catalogue.js";
import { chatModelClient } from "./chat-model.js";
import type { Chosen } from "./choice.js";
import { type Client, type Completion, isLocal, type ModelRequest } from "./client.js";
import { type Fault, faultOf } from "./faults.js";
import { Gate } from "./gate.js";
import { type Access, connect, PROVIDERS } from "./providers.js";

/** Six doublings from one second outlast a quota's minute, when the server names no delay. */
const RETRIES = { throttled: 6, unavailable: 3, silent: 1 };
const BACKOFF_MS = { throttled: 1000, unavailable: 500, silent: 0 };
/** A longer delay than this is not waited for. */
const LONGEST_WAIT_MS = 120_000;
/** How long a model is left alone after a failure that is slow to find. */
const REST_MS = 30_000;

/** What the models of one council share. */
interface Shared extends Access, Pick<CouncilOptions, "prices" | "rateLimit" | "timeoutSeconds"> {
  mode: Mode;
  pacer?: Pacer;
  budget?: Budget;
  /** By provider. The first of its models adds it. */
  gates: Map<string, Gate>;
}

/** The call that a request is part of. Each request adds its usage to `spent`. */
interface Caller extends Pick<ModelCall<unknown>, "ticket" | "budget"> {
  config: RunnableConfig & { signal: AbortSignal };
  spent: Usage[];
}

/** One model, asked within the council's limits, with retries. */
export interface Endpoint {
  name: string;
  id: string;
  /** All that shapes a reply besides the question, for the cache's key. Without it, no reply is cached. */
  settings: unknown;
  maxOutput: number;
  /** USD for a typical reply to a prompt of this size; null when the price is not known. */
  estimate(inputTokens: number): number | null;
  /** The model's client, which is loaded once. */
  load(): Promise<Client>;
  /** A reply, or the fault that outlasted the retries. */
  request(question: ModelRequest, caller: Caller): Promise<Completion | Fault>;
}

function accessTo({ provider, id, own }: Chosen, { mode, env, fetch }: Shared) {
  if (own) {
    // LangChain's JSON of a model has its settings, with each secret replaced by its variable's name.
    // Two objects with the same settings can still differ in their code, so only the caller's word counts.
    const version = own.metadata?.version;
    const settings = version === undefined ? undefined : [version, own.toJSON(), own.getLsParams({})];
    return { settings, local: provider === "ollama", makeClient: async () => chatModelClient(own) };
  }
  const connection = connect(provider, env, fetch);
  const { thinking } = MODES[mode];
  return {
    settings: [connection.baseUrl, thinking],
    local: isLocal(connection),
    makeClient: async () => (await PROVIDERS[provider].load())({ id, thinking }, connection),
    key: connection.key,
    keyVariable: connection.keyVariable ?? PROVIDERS[provider].keyVariables[0],
  };
}

/** Prose runs to about four bytes a token; three leaves room for figures and other scripts. */
function mostTokens({ system, user, schema }: ModelRequest): number {
  return Math.ceil(Buffer.byteLength(system + user + JSON.stringify(schema)) / 3);
}

/** Throws `BAD_OPTION` at once if the model lacks its key, or a budget its price. */
export function createEndpoint(chosen: Chosen, shared: Shared): Endpoint {
  const { provider, id, own } = chosen;
  const name = `${provider}:${id}`;
  const price = (version = id) => priceOf(chosen, version, shared.prices);
  if (shared.budget && !price()) refuseUnpriced(name);
  const { settings, local, makeClient, ...key } = accessTo(chosen, shared);
  const { typicalOutput, ...limits } = { ...MODES[shared.mode], ...(local && LOCAL_LIMITS) };
  const { timeoutSeconds = limits.timeoutSeconds } = shared;
  const gate = shared.gates.get(provider) ?? new Gate(provider, shared.rateLimit, shared.pacer);
  shared.gates.set(provider, gate);

  let client: Promise<Client> | undefined;
  /** The provider's count of outages when this model last answered. */
  let outagesSeen = 0;
  let rest: { until: number; fault: Fault } | undefined;
  const restingFrom = () => (rest && performance.now() < rest.until ? rest.fault : undefined);
  const load = () => (client ??= makeClient());

  function estimate(inputTokens: number): number | null {
    const listed = price();
    return listed ? costOf(listed, inputTokens, typicalOutput) : null;
  }

  async function send(
    question: ModelRequest,
    { config, spent, budget }: Caller,
  ): Promise<Completion | Fault> {
    const ask = await load();
    const ceilings = [budget, shared.budget].filter((one): one is Ceiling => one !== undefined);
    const input = ceilings.length ? mostTokens(question) : 0;
    const { maxOutput } = question;
    // The caller's own model takes no cap on its output.
    const tokens = { input, typicalOutput, leastOutput: own ? maxOutput : typicalOutput, maxOutput };
    const allowances: Allowance[] = [];
    try {
      for (const ceiling of ceilings)
        allowances.push(await ceiling.reserve(price() ?? refuseUnpriced(name), tokens, config.signal));
    } catch (error) {
      for (const allowance of allowances) allowance.settle(0);
      throw error;
    }
    const capped = { ...question, maxOutput: Math.min(maxOutput, ...allowances.map((one) => one.maxOutput)) };
    const timeout = gate.timeout(timeoutSeconds * 1000, local);
    const signal = AbortSignal.any([config.signal, timeout.signal]);
    // A request that is dropped, or whose tokens go unreported, may be billed all the same.
    let charge = estimate(input) ?? 0;
    try {
      const completion = await unlessAborted(ask(capped, { ...config, signal }), signal);
      const { input: inputTokens = 0, output: outputTokens = 0 } = completion.tokens ?? {};
      const at = (rate?: Price) =>
        rate && completion.tokens ? costOf(rate, inputTokens, outputTokens) : null;
      const costUsd = at(price(completion.version));
      charge = costUsd ?? at(price()) ?? charge;
      spent.push({ calls: 1, inputTokens, outputTokens, costUsd });
      return completion;
    } catch (error) {
      config.signal.throwIfAborted();
      spent.push({ calls: 1, inputTokens: 0, outputTokens: 0, costUsd: 0 });
      if (timeout.signal.aborted)
        return { kind: "silent", what: `did not answer within ${timeoutSeconds} s` };
      charge = 0;
      const fault = faultOf(error, { name, ...key });
      if (fault instanceof CouncilError) throw fault;
      return fault;
    } finally {
      timeout.end();
      for (const allowance of allowances) allowance.settle(charge);
    }
  }

  async function request(question: ModelRequest, caller: Caller): Promise<Completion | Fault> {
    const { signal } = caller.config;
    const ticket = caller.ticket?.number ?? 0;
    // Before the gate, whose slots the earlier runs need.
    if (shared.budget) await shared.budget.admit(ticket, signal);
    const failures = { throttled: 0, unavailable: 0, silent: 0 };
    const moot = () => restingFrom() !== undefined;
    for (let retries = 0; ; retries++) {
      const attempt = async () => restingFrom() ?? send(question, caller);
      const result = await gate.pass(attempt, { signal, ticket, retries, moot });
      if ("text" in result) {
        outagesSeen = gate.outages;
        rest = undefined;
        gate.ease();
        return result;
      }
      const { kind } = result;
      if (kind === "rejected" || moot()) return result;
      if (local && result.busy) gate.oneAtATime();
      const tried = failures[kind]++;
      const delayMs = result.delayMs ?? BACKOFF_MS[kind] * 2 ** tried * (1 + Math.random() / 4);
      // Since an outage, a model gets one try for each seat until it answers.
      const suspect = outagesSeen < gate.outages;
      if (suspect || tried >= RETRIES[kind] || delayMs > LONGEST_WAIT_MS) {
        if (!suspect) gate.outages++;
        const restMs = kind === "unavailable" ? 0 : Math.max(REST_MS, result.delayMs ?? 0);
        rest = { until: performance.now() + restMs, fault: result };
        return result;
      }
      if (kind === "throttled") gate.tighten(delayMs);
      else await sleep(delayMs, signal);
    }
  }

  return { name, id, settings, maxOutput: limits.maxOutput, estimate, load, request };
}
