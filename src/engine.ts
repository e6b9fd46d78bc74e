import { LRUCache } from "lru-cache";
import type { LineUp } from "./domain/analysis.js";
import type { MarketData } from "./domain/contracts/market-data.js";
import type { Store } from "./domain/contracts/store.js";
import { refuseOption } from "./domain/errors.js";
import { listOf } from "./domain/text.js";
import { FIRST_ANALYSTS, SEAT_NAMES, seatsOf } from "./graph/agenda.js";
import { addedAnalysts } from "./graph/analysts.js";
import type { RunContext } from "./graph/context.js";
import { changesOf, checkMembers, readChanges, recordOf } from "./graph/own-seats.js";
import { createRunner, type RunRequest, type RunResult } from "./graph/run.js";
import { createMemory } from "./memory/recall/memory.js";
import { createModels } from "./models/models.js";
import { ADDED_ANALYSTS } from "./nodes/analysts/index.js";
import { seatOf } from "./nodes/analysts/seat.js";
import { market } from "./nodes/market.js";
import { createPrompts } from "./nodes/prompts.js";
import { panelIds, readSchools } from "./nodes/schools/roster.js";
import type { CouncilOptions } from "./options/council.js";
import type { Env } from "./options/variables.js";
import { createMarketData } from "./tools/market-data.js";
import { defaultSources } from "./tools/sources.js";

/** What stands behind a `Council`: its data, store, models and line-up. The package's other modules work with this. */
export interface Engine extends RunContext {
  options: CouncilOptions;
  /**
   * One analysis. A store keeps one record for an `id`, so however often and in however many processes a request
   * with one is run, one analysis is saved. An answer that is reused keeps its own id.
   */
  run(request: RunRequest): Promise<RunResult>;
  /** An engine on the same market data, with some options changed, or for a backtest. */
  variant(changes: CouncilOptions, backtest?: RunContext["backtest"]): Engine;
}

function secretsIn(env: Env): string[] {
  return Object.entries(env).flatMap(([name, value]) => (name.endsWith("_API_KEY") && value ? [value] : []));
}

function marketDataFor(options: CouncilOptions): MarketData {
  const { env = process.env, sources = (defaults) => defaults, fetch, store } = options;
  return createMarketData({
    sources: typeof sources === "function" ? sources(defaultSources(env)) : sources,
    secrets: secretsIn(env),
    cache: store?.sharedCache,
    fetch,
  });
}

/** A customer's index is made again from the store when they come back. */
const MOST_SCOPES = 100;

/** The store and the recall of each customer, of which the latest are kept. Without a scope, the council's own. */
function scopesOf({ store, memory, env = process.env, fetch }: CouncilOptions): RunContext["within"] {
  if (!store) return () => ({});
  const settings = memory !== false && { chromaUrl: env.CHROMA_URL || undefined, ...memory, env, fetch };
  const withMemory = (view: Store) => ({
    store: view,
    memory: settings ? createMemory(view, settings) : undefined,
  });
  const own = withMemory(store);
  const kept = new LRUCache({
    max: MOST_SCOPES,
    memoMethod: (scope: string) => withMemory(store.scoped(scope)),
  });
  return (scope) => (scope === undefined || scope === store.scope ? own : kept.memo(scope));
}

function checkSeatNames(options: CouncilOptions, added: readonly { name: string }[]): void {
  const known = [...new Set([...SEAT_NAMES, ...[...ADDED_ANALYSTS, ...added].map(({ name }) => name)])];
  const stray = Object.keys({ ...options.seats, ...options.prompts, ...options.weights }).find(
    (name) => !known.includes(name) && !panelIds(options.personas).includes(name),
  );
  if (stray)
    refuseOption(
      `There is no seat "${stray}". The seats are ${listOf(known)}, and the schools', such as school.value and member.graham.`,
    );
}

function contextOf(options: CouncilOptions, data: MarketData, backtest: RunContext["backtest"]): RunContext {
  const { mode = "quick", consultant = false, env = process.env, store, language = null } = options;
  const added = backtest?.priceOnly ? [] : addedAnalysts(options.analysts);
  const analysts = backtest?.priceOnly ? [market] : [...FIRST_ANALYSTS, ...added.map(seatOf)];
  const { removed, own } = readChanges(options.agenda);
  if (!backtest) checkSeatNames(options, [...analysts, ...own]);
  const codeOnly = own.filter(({ name, rules, prompt }) => rules && !prompt && !options.prompts?.[name]);
  const chosen = { ...Object.fromEntries(codeOnly.map(({ name }) => [name, "rules"])), ...options.seats };
  const models = createModels({
    ...options,
    seats: chosen,
    mode,
    consultant,
    env,
    cache: store?.cache,
    pacer: store?.pacer,
  });
  const rounds = mode === "deep" ? 2 : 1;
  const panel = readSchools(
    backtest?.priceOnly ? {} : options,
    added.flatMap((one) => (ADDED_ANALYSTS.includes(one) ? [] : one.name)),
  );
  const order = {
    debateRounds: options.debateRounds ?? rounds,
    sizingRounds: options.sizingRounds ?? rounds,
    consultant,
    ...(panel && { panel }),
  };
  const members = { analysts, lineUp: order, changes: changesOf(removed, own) };
  checkMembers(members);
  const seats = seatsOf(members);
  const seated = seats.map(({ name }) => [name, models.nameFor(name) ?? "rules"]);
  const lineUp: LineUp = {
    mode,
    ...order,
    analysts: seats.filter(({ role }) => role === "analyst").map(({ name }) => name),
    votes: options.votes ?? 1,
    language,
    models: Object.fromEntries(seated),
    ...(options.weights && { weights: options.weights }),
    ...recordOf(removed, own),
  };
  return {
    ...members,
    lineUp,
    added,
    models,
    promptOf: createPrompts(options.prompts ?? {}, language),
    strict: options.strict ?? false,
    data,
    store,
    within: scopesOf(options),
    twinsOnly: Object.keys(chosen).filter((seat) => chosen[seat] === "rules"),
    guards: [...(options.guards ?? [])],
    secrets: secretsIn(env),
    policy: options.policy,
    // A backtest's orders are simulated.
    review: !backtest && (options.review ?? false),
    backtest,
  };
}

export function createEngine(
  options: CouncilOptions,
  data = marketDataFor(options),
  backtest?: RunContext["backtest"],
): Engine {
  const context = contextOf(options, data, backtest);
  const runner = createRunner(context);
  return {
    ...context,
    options,
    async run(request) {
      const { id, options: run } = request;
      const earlier = id === undefined ? undefined : await context.within(run?.scope).store?.get(id);
      return earlier ? { analysis: earlier.analysis, reused: true } : runner(request);
    },
    variant: (changes, purpose) => createEngine({ ...options, ...changes }, data, purpose),
  };
}

/** An engine with other models in its seats, such as a metered copy of its own. */
export function withModels(engine: Engine, models: RunContext["models"]): Engine {
  return { ...engine, models, run: createRunner({ ...engine, models }) };
}
