import { z } from "zod";
import { type LineUp, lineUpSchema } from "../analysis.js";
import { KINDS, type Kind } from "../company/kind.js";
import { groupBy } from "../group-by.js";
import { hashOf } from "../hash.js";
import { type Action, actionSchema } from "../reports.js";
import { spaced } from "../spelling.js";
import { versionsSchema } from "./forecast.js";
import { poolsOf, type Scored } from "./groups.js";
import { estimateSchema, meanOf } from "./intervals.js";
import { evidenceSchema, independent, judgeOf } from "./sample.js";
import { isMember, lineUpKey } from "./weighting.js";

const subjectSchema = z.object({
  /** `council`, or a seat. */
  caller: z.string(),
  action: actionSchema,
  /** Null for any. */
  regime: z.string().nullable(),
  kind: z.string().nullable(),
});
type Subject = z.infer<typeof subjectSchema>;

const lessonSchema = z.object({
  ...subjectSchema.shape,
  /** Independent and mature. */
  cases: z.int(),
  /**
   * The mean result against the index before costs, in units of the listing's volatility over the horizon. A HOLD
   * with no shares has the opposite of the move that it stayed out of, and one with shares the move that it sat through.
   */
  estimate: estimateSchema.nullable(),
  ...evidenceSchema.shape,
  /** The day of its last outcome. No run of an earlier day is shown it. */
  knownOn: z.string(),
});
/** What followed one kind of call. */
export type Lesson = z.infer<typeof lessonSchema>;

export const councilLessonsSchema = z.object({
  lineUp: lineUpSchema,
  horizonDays: z.number(),
  /** The models and prompts that its lessons are about. */
  versions: versionsSchema,
  /** Live decisions with its latest models and prompts, mature or not. */
  decisions: z.int(),
  lessons: z.array(lessonSchema),
});
export type CouncilLessons = z.infer<typeof councilLessonsSchema>;

/** Where a council's lessons are left in the cache. */
export const lessonsKey = (lineUp: LineUp, horizonDays: number): string =>
  `lessons:${hashOf([lineUpKey(lineUp), horizonDays])}`;

/** Each subject that a decision is a case of. A seat's HOLD is no decision, so only its views count. */
function subjectsOf({ calls, setting }: Scored): Subject[] {
  const any = { regime: null, kind: null };
  const { regime, kind } = setting;
  const action = calls.council?.action;
  const slices = [any, ...(regime ? [{ ...any, regime }] : []), ...(kind ? [{ ...any, kind }] : [])];
  return [
    ...(action ? slices.map((slice) => ({ caller: "council", action, ...slice })) : []),
    ...Object.entries(calls.seats).flatMap(([caller, { action: view }]) =>
      view && view !== "HOLD" && !isMember(caller) ? [{ caller, action: view, ...any }] : [],
    ),
  ];
}

const isLong = (action: Action, held: boolean): boolean => action === "BUY" || (action === "HOLD" && held);

function findingsOf(
  decisions: readonly Scored[],
  horizonDays: number,
): Omit<Lesson, keyof typeof evidenceSchema.shape>[] {
  const cases = decisions.flatMap((decision) => {
    const { symbol, outcome, setting } = decision;
    if (outcome.status !== "mature" || !setting.volatility) return [];
    // The index has no dividends, so counting the listing's would teach that every purchase wins.
    const move =
      (outcome.excessReturn - (outcome.dividends ?? 0)) / (setting.volatility * Math.sqrt(horizonDays / 365));
    const resultOf = ({ action }: Subject): number => (isLong(action, setting.held) ? move : -move);
    return subjectsOf(decision).map((subject) => ({ subject, symbol, outcome, value: resultOf(subject) }));
  });
  return [...groupBy(cases, ({ subject }) => JSON.stringify(subject)).values()].map((sample) => {
    const [{ subject }] = sample;
    const used = independent(sample, horizonDays);
    const exits = used.map(({ outcome }) => outcome.exit.date).sort();
    return { ...subject, cases: used.length, estimate: meanOf(used), knownOn: exits.at(-1) as string };
  });
}

/** The lessons of each line-up and horizon, from its live decisions, which are given oldest first. */
export function lessonsOf(scored: readonly Scored[]): CouncilLessons[] {
  const live = scored
    .filter(({ origin }) => origin === "live")
    // Weights follow from the record, so a change in them does not start a new one.
    .map(({ lineUp: { weights: _weights, ...lineUp }, ...rest }) => ({ ...rest, lineUp }));
  const councils = poolsOf(live)
    .filter(({ key }, at, pools) => pools.findIndex((pool) => pool.key === key) === at)
    .map(({ members, versions }) => {
      const [{ lineUp, horizonDays }] = members;
      const lessons = findingsOf(members, horizonDays);
      return { lineUp, horizonDays, versions, decisions: members.length, lessons };
    });
  const judge = judgeOf(councils.flatMap(({ lessons }) => lessons));
  return councils.map((council) => ({
    ...council,
    lessons: council.lessons.map((one) => ({ ...one, ...judge(one) })).sort((a, b) => b.cases - a.cases),
  }));
}

/** "the council's BUY calls on a bank" */
export function lessonSubjectOf({ caller, action, regime, kind }: Subject): string {
  const company = kind && ` on ${KINDS[kind as Kind]?.name ?? "an ordinary company"}`;
  const where = regime ? ` in a ${regime} market` : (company ?? "");
  const [name = "", group = "seat"] = caller.split(".").reverse();
  const who = caller === "council" ? caller : `${spaced(name)} ${group === "school" ? group : "seat"}`;
  return `the ${who}'s ${action} calls${where}`;
}
