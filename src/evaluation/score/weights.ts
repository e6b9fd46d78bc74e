import { z } from "zod";
import { type Council, engineOf } from "../../council.js";
import { type LineUp, lineUpSchema } from "../../domain/analysis.js";
import type { Store } from "../../domain/contracts/store.js";
import { dayOf } from "../../domain/dates.js";
import { parseInput } from "../../domain/errors.js";
import { learntBy } from "../../domain/outcomes/hindsight.js";
import { type Scorecard, scorecardSchema } from "../../domain/outcomes/scorecard.js";
import { equalWeights, type Weighting, weightingOf, weightsKey } from "../../domain/outcomes/weighting.js";
import { jsonIn } from "../../domain/text.js";
import { hadOutage, type ScoreOptions, score } from "./score.js";

const noteSchema = z.object({
  weights: z.record(z.string(), z.number().nonnegative()).optional(),
  knownOn: z.string().optional(),
  reason: z.string(),
});

/**
 * Weights for the council option `weights`, from the analysts' live records; undefined until those can bear them.
 *
 * @example
 * const weights = analystWeights(await score(council), council);
 * const weighted = createCouncil({ store, weights });
 */
export function analystWeights(
  scorecard: Scorecard,
  of: Council | LineUp,
): Record<string, number> | undefined {
  const lineUp =
    "analyze" in Object(of) ? engineOf(of as Council).lineUp : parseInput(lineUpSchema, of, "line-up");
  return weightingOf(parseInput(scorecardSchema, scorecard, "scorecard"), lineUp).weights;
}

/** What the last whole `score` made of this line-up's analysts, with its reason. */
export async function storedWeighting({ cache }: Store, lineUp: LineUp): Promise<Weighting> {
  const text = await cache.get(weightsKey(lineUp)).catch(() => undefined);
  const note = noteSchema.safeParse(jsonIn(text ?? "")).data;
  if (note?.weights) learntBy(note.knownOn ?? dayOf(Date.now()), note.weights);
  const remedy = "Run `stock-council score` once it has made live decisions";
  return note ?? equalWeights(`this line-up has not been scored. ${remedy}`);
}

/** The weights that the last `score` left or, for a past day, those that the outcomes known by then bear. */
export async function weightingFor(
  council: Council,
  { asOf, signal }: Pick<ScoreOptions, "asOf" | "signal">,
): Promise<Weighting> {
  const { store, lineUp } = engineOf(council);
  if (!store) return equalWeights("there is no store to hold their record");
  if (!asOf) return storedWeighting(store, lineUp);
  const scorecard = await score(council, { asOf, signal });
  if (hadOutage(scorecard)) return equalWeights("prices for part of their record could not be fetched");
  return weightingOf(scorecard, lineUp);
}
