import type { Cache, LessonsWanted } from "../../domain/contracts/store.js";
import type { Dossier } from "../../domain/dossier.js";
import { textOf } from "../../domain/facts.js";
import { formatNumber } from "../../domain/format.js";
import { councilLessonsSchema, type Lesson, lessonSubjectOf } from "../../domain/outcomes/lessons.js";

const MOST_LESSONS = 4;
const leftSchema = councilLessonsSchema.pick({ versions: true, lessons: true });

/** The lessons that `learn` left under `key`, which were learnt under these prompts, bear on this run and could be known on its day. */
export async function lessonsFor(
  cache: Cache,
  { key, prompts }: LessonsWanted,
  { asOf, origin, facts }: Dossier,
): Promise<Lesson[]> {
  const left = origin !== "demo" && origin !== "backtest" && (await cache.get(key));
  if (!left) return [];
  const { versions, lessons } = leftSchema.parse(JSON.parse(left));
  if (Object.entries(versions).some(([seat, { prompt }]) => prompt !== prompts[seat])) return [];
  const fits = (wanted: string | null, id: string): boolean =>
    wanted === null || wanted === textOf(facts, id);
  return lessons
    .filter(({ status, knownOn }) => status === "on" && knownOn <= asOf)
    .filter(({ regime, kind }) => fits(regime, "forecast.regime") && fits(kind, "company.kind"))
    .slice(0, MOST_LESSONS);
}

/** It has the lesson's own 95% interval, since the wider one depends on what was tried after `knownOn`. */
export function describeLesson(lesson: Lesson): string {
  const { value = 0, interval } = lesson.estimate ?? {};
  const [near, far] = [interval?.low ?? 0, interval?.high ?? 0]
    .map(Math.abs)
    .sort((a, b) => a - b)
    .map((end) => formatNumber(end));
  const fared = value > 0 ? "gained" : lesson.action === "HOLD" ? "missed" : "lost";
  return `Over ${lesson.cases} independent cases, ${lessonSubjectOf(lesson)} ${fared} a mean of ${formatNumber(Math.abs(value))} (${near} to ${far}) times the listing's volatility, against the index.`;
}
