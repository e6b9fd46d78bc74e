import { asReused } from "../domain/analysis.js";
import { mergeFindings } from "../domain/facts.js";
import { hashOf } from "../domain/hash.js";
import { lessonsKey } from "../domain/outcomes/lessons.js";
import { ENGINE_VERSION } from "../domain/version.js";
import { ADDED_ANALYSTS } from "../nodes/analysts/index.js";
import type { Seat } from "../nodes/seat.js";
import { seatsOf } from "./agenda.js";
import type { RunContext } from "./context.js";
import { gather, type RunInput, withFindings } from "./gather.js";
import { packBars } from "./pack-bars.js";
import { storedAnswer } from "./save.js";
import { emit, hooksOf, type OpeningNode } from "./state.js";

/** The seats that a model answers. */
const askedIn = (context: RunContext): Seat[] =>
  seatsOf(context).filter((seat) => context.models?.nameFor(seat.name));

/**
 * Runs with the same key put the same question to the same council. Code of the user's own is known only by
 * the version that they gave it: without one, nothing shows that a stored answer is this council's.
 */
function keyOf(
  context: RunContext,
  { mandate, dossier, snapshot }: RunInput,
): { key: string; versioned: boolean } {
  const { models, added, lineUp, review, guards } = context;
  const asked = askedIn(context);
  const prompts = asked.map((seat) => context.promptOf(seat).text);
  const versions = [
    ...asked.map((seat) => models?.versionFor?.(seat.name)),
    ...added.map((analyst) => (ADDED_ANALYSTS.includes(analyst) ? ENGINE_VERSION : analyst.version)),
    ...(lineUp.own ?? []).filter(({ rules }) => rules).map(({ version }) => version),
  ];
  return {
    key: hashOf([
      ENGINE_VERSION,
      lineUp,
      prompts,
      versions,
      mandate,
      dossier,
      review,
      ...guards.map(({ name }) => name),
      ...(snapshot.documents ?? []).map(({ hash }) => hash),
    ]),
    versioned: !versions.includes(undefined),
  };
}

/** Opens a run: resets every channel, gathers the facts, and looks for an answer to the same question. */
export function gatherNode(context: RunContext): OpeningNode {
  return async ({ ticker, options }, config) => {
    const startedAt = Date.now();
    // A client takes about as long to load as the data takes to arrive.
    context.models?.preload?.();
    const hooks = hooksOf(config);
    const today = await (hooks.gathered?.() ??
      gather(context, ticker, options, { signal: config.signal }, hooks.terms));
    const input = (await hooks.carryOver?.(today)) ?? today;
    const own = context.within(input.mandate.scope);
    if (own.memory) {
      const recalled = await own.memory.recall(
        {
          ...input.dossier,
          splits: input.snapshot.prices.splits,
          lessons: {
            key: lessonsKey(context.lineUp, input.mandate.horizonDays),
            prompts: Object.fromEntries(
              askedIn(context).map((seat) => [seat.name, context.promptOf(seat).version]),
            ),
          },
        },
        config.signal,
      );
      input.supplied = mergeFindings(input.supplied, recalled);
      input.dossier = withFindings(input.dossier, recalled);
    }
    emit(config, { type: "facts", dossier: input.dossier, agenda: input.agenda });
    const { key, versioned } = keyOf(context, input);
    const earlier =
      input.fresh || context.review
        ? undefined
        : ((await hooks.join?.(key)) ??
          (versioned ? await storedAnswer(own.store, key, (event) => emit(config, event)) : undefined));
    const analysis = earlier && asReused(earlier);
    if (analysis) emit(config, { type: "analysis", analysis, reused: true });
    else if (input !== today) {
      const { symbol, asOf } = input.snapshot;
      const message = `${symbol} has no new data since its run of ${asOf} was cut short, so that run goes on.`;
      emit(config, { type: "warning", code: "RUN_RESUMED", message });
    }
    const run = {
      ...input,
      snapshot: packBars(input.snapshot),
      key,
      startedAt,
      needsReview: context.review,
      versioned,
      guards: context.guards.map(({ name }) => name),
    };
    return { run, turns: null, analysis };
  };
}
