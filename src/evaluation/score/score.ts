import { z } from "zod";
import { type Council, engineOf } from "../../council.js";
import { type MatureOutcome, outcomeKey, type Store } from "../../domain/contracts/store.js";
import { dayOf } from "../../domain/dates.js";
import { CouncilError, parseInput, refuseOption } from "../../domain/errors.js";
import { lacksData } from "../../domain/lacks.js";
import { parseTicker } from "../../domain/listing/symbols.js";
import { type Forecast, forecastOf } from "../../domain/outcomes/forecast.js";
import type { Scored } from "../../domain/outcomes/groups.js";
import type { Outcome } from "../../domain/outcomes/outcome.js";
import { type Scorecard, scorecardOf } from "../../domain/outcomes/scorecard.js";
import { weightingOf, weightsKey } from "../../domain/outcomes/weighting.js";
import { scopeSchema } from "../../domain/scope.js";
import { daySchema } from "../../domain/snapshot/prices.js";
import { alteredNotice } from "../../memory/integrity.js";
import { withOutcomes } from "./outcomes.js";

export interface ScoreOptions {
  /** One customer's decisions, in place of those that have no scope. */
  scope?: string;
  /** Score only this listing's decisions. */
  ticker?: string;
  /** Score as on this past day, with no later decision or price. Nothing is left in the cache. */
  asOf?: string;
  signal?: AbortSignal;
}

const optionsSchema = z.strictObject({
  ticker: z.string().optional(),
  asOf: daySchema.optional(),
  scope: scopeSchema.optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

export const isOutage = (outcome: Outcome): boolean =>
  outcome.status === "notEvaluable" && outcome.cause === "unavailable";

export const hadOutage = ({ decisions }: Scorecard): boolean =>
  decisions.some(({ outcome }) => isOutage(outcome));

/** What recall may say of an outcome. A listing with no usable index still has a move of its own. */
function forRecall(outcome: Outcome): MatureOutcome | undefined {
  if (outcome.status === "mature")
    return { maturedOn: outcome.exit.date, return: outcome.return, excessReturn: outcome.excessReturn };
  if (outcome.status === "inProgress" || !outcome.move || isOutage(outcome)) return undefined;
  return { maturedOn: outcome.move.exit.date, return: outcome.move.return, excessReturn: null };
}

async function leaveForLater(store: Store, scorecard: Scorecard): Promise<void> {
  for (const { id, outcome } of scorecard.decisions) {
    const known = forRecall(outcome);
    if (known) await store.cache.set(outcomeKey(id), JSON.stringify(known));
  }
  // Part of the record must not replace what the whole of it showed.
  if (scorecard.symbol || hadOutage(scorecard)) return;
  // A record that no longer bears any weights takes the old ones away.
  const lineUps = new Map(scorecard.groups.map(({ lineUp }) => [weightsKey(lineUp), lineUp]));
  for (const [key, lineUp] of lineUps)
    await store.cache.set(key, JSON.stringify(weightingOf(scorecard, lineUp)));
}

/**
 * Judges every decision in the council's store at its horizon, against its index and after costs. Outcomes are
 * worked out from prices each time, with no model call, and the mature ones are left in the cache for recall.
 *
 * @example
 * const { groups } = await score(createCouncil({ store }));
 * console.log(groups[0]?.council.hitRate, groups[0]?.addedValue);
 */
export async function score(council: Council, options: ScoreOptions = {}): Promise<Scorecard> {
  return (await scoreAll(council, options)).scorecard;
}

/** The scorecard, the decisions behind it, and the day if that is a past one. */
export async function scoreAll(
  council: Council,
  options: ScoreOptions,
): Promise<{ scorecard: Scorecard; scored: Scored[]; past?: string }> {
  const { data, within } = engineOf(council);
  const { ticker, asOf, scope, signal } = parseInput(optionsSchema, options, "option");
  const { store } = within(scope);
  const symbol = ticker === undefined ? undefined : parseTicker(ticker);
  if (!store)
    refuseOption(
      "This council has no store, so it has no decisions to score. Pass `store: await openStore(path)`.",
    );
  const forecasts: Forecast[] = [];
  const altered: string[] = [];
  for await (const analysis of store.analyses({ symbol, onAltered: (id) => altered.push(id) })) {
    if (signal?.aborted) throw new CouncilError("ABORTED", "Scoring was stopped.");
    // With data lacking, not even a twin made a call.
    if (!lacksData(analysis)) forecasts.push(forecastOf(analysis));
  }
  const now = dayOf(Date.now());
  const past = asOf && asOf < now ? asOf : undefined;
  const today = past ?? now;
  const made = past ? forecasts.filter((forecast) => forecast.asOf <= past) : forecasts;
  const scored = await withOutcomes(made, data, today, { asOf: past, signal });
  const scorecard = scorecardOf(scored, today, symbol);
  if (altered.length) scorecard.warnings.push(alteredNotice(altered));
  if (!past) await leaveForLater(store, scorecard);
  return { scorecard, scored, past };
}
