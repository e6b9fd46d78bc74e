import { type Council, engineOf } from "../../council.js";
import { MIN_PERIODS } from "../../domain/outcomes/intervals.js";
import { type CouncilLessons, lessonsKey, lessonsOf } from "../../domain/outcomes/lessons.js";
import { MIN_CASES } from "../../domain/outcomes/sample.js";
import type { Scorecard } from "../../domain/outcomes/scorecard.js";
import { type Weighting, weightingOf } from "../../domain/outcomes/weighting.js";
import { hadOutage, type ScoreOptions, scoreAll } from "./score.js";

/** What a store's record can bear, as plain JSON. */
export interface Learning extends Pick<Scorecard, "formatVersion" | "asOf" | "warnings"> {
  /** Whether any lesson is borne, and so reaches prompts. */
  on: boolean;
  /** False when prices could not be fetched. Then the lessons that were left before stay as they are. */
  complete: boolean;
  /** The independent cases and periods that the nearest lesson lacks before it is tried; null once one is. */
  lacks: { cases: number; periods: number } | null;
  /** One for each line-up and horizon with live decisions, the most recently used first. */
  councils: (CouncilLessons & { weighting: Weighting })[];
}

/**
 * Scores the store, and turns its mature live decisions into lessons. Those that their sample can bear are left in
 * the store's cache, from which later runs of the same line-up and horizon are shown them. It calls no model.
 *
 * @example
 * const { on, councils } = await learn(createCouncil({ store }));
 */
export async function learn(council: Council, options: Omit<ScoreOptions, "ticker"> = {}): Promise<Learning> {
  const { scorecard, scored, past } = await scoreAll(council, options);
  const councils = lessonsOf(scored).map((one) => ({
    ...one,
    weighting: weightingOf(scorecard, one.lineUp),
  }));
  const complete = !hadOutage(scorecard);
  const { store } = engineOf(council).within(options.scope);
  const lasting = complete && !past && !scorecard.symbol ? councils : [];
  for (const { lineUp, horizonDays, versions, lessons } of lasting) {
    const borne = lessons.filter(({ status }) => status === "on");
    await store?.cache.set(lessonsKey(lineUp, horizonDays), JSON.stringify({ versions, lessons: borne }));
  }
  const lessons = councils.flatMap((one) => one.lessons);
  const [nearest = { cases: MIN_CASES, periods: MIN_PERIODS }] = lessons
    .map(({ lacks }) => lacks)
    .sort((a, b) => a.cases - b.cases || a.periods - b.periods);
  return {
    formatVersion: 1,
    asOf: scorecard.asOf,
    on: lessons.some(({ status }) => status === "on"),
    complete,
    lacks: lessons.some(({ status }) => status !== "tooSmall") ? null : nearest,
    warnings: scorecard.warnings,
    councils,
  };
}
