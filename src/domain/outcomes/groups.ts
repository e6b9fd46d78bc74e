import { z } from "zod";
import { lineUpSchema } from "../analysis.js";
import { hashOf } from "../hash.js";
import { isOfPanel } from "../panel/member.js";
import { originSchema } from "../snapshot/snapshot.js";
import type { Call, Calls } from "./calls.js";
import { type Forecast, type Versions, versionsSchema } from "./forecast.js";
import type { Followed, Outcome } from "./outcome.js";
import {
  addedValueOf,
  addedValueSchema,
  type TrackRecord,
  trackRecordOf,
  trackRecordSchema,
} from "./track-record.js";

export const groupSchema = z.object({
  origin: originSchema,
  horizonDays: z.number(),
  lineUp: lineUpSchema,
  versions: versionsSchema,
  engineVersions: z.array(z.string()),
  /** The first and last as-of days. */
  from: z.string(),
  to: z.string(),
  decisions: z.int(),
  /** Runs in which a twin stood in. They count for the twins and for the seats that answered, not for the council. */
  degraded: z.int(),
  council: trackRecordSchema,
  /** What the twins alone would have decided. */
  twins: trackRecordSchema,
  /** The seats that make a forecast. `twin` is null for the bull and the bear, whose twins' targets are not stored. */
  seats: z.array(
    z.object({
      seat: z.string(),
      record: trackRecordSchema,
      twin: trackRecordSchema.nullable(),
      /** For a school or a member that a model judged: what that added, and in how many of its runs it changed the school's stance. */
      model: z.object({ addedValue: addedValueSchema, runs: z.int(), changedStance: z.int() }).optional(),
    }),
  ),
  /** Null when the twins were the council. */
  addedValue: addedValueSchema.nullable(),
});
/** The record of one council: decisions that share an origin, a horizon, a line-up, model versions and prompts. */
export type Group = z.infer<typeof groupSchema>;

export type Scored = Forecast & { outcome: Outcome; followed?: Followed };

/** The usual seats after the analysts that make a forecast. */
const LATER_SEATS = ["bull", "bear", "researchManager", "portfolioManager"];

/** Decisions that may be pooled, oldest first. */
interface DecisionPool {
  key: string;
  versions: Versions;
  members: [Scored, ...Scored[]];
}

/** True unless a seat that answered in both did so with another model version or prompt. */
export function sameVersions(a: Versions, b: Versions, seats: readonly string[] = Object.keys(a)): boolean {
  return seats.every((seat) => {
    const [one, other] = [a[seat], b[seat]];
    return !one || !other || (one.model === other.model && one.prompt === other.prompt);
  });
}

/**
 * Sorts decisions, given oldest first, into pools, with the one last added to first. A run in which some seats
 * were silent (no debate, no data, a failure) joins the latest pool that it does not contradict.
 */
export function poolsOf(scored: readonly Scored[]): DecisionPool[] {
  const pools: DecisionPool[] = [];
  for (const one of scored) {
    const key = hashOf([one.origin, one.horizonDays, one.lineUp]);
    const at = pools.findIndex((pool) => pool.key === key && sameVersions(one.versions, pool.versions));
    const [found] = at < 0 ? [] : pools.splice(at, 1);
    found?.members.push(one);
    const versions = { ...found?.versions, ...one.versions };
    pools.unshift({ key, members: found?.members ?? [one], versions });
  }
  return pools;
}

export function groupOf({ members, versions }: DecisionPool): Group {
  const [{ origin, horizonDays, lineUp, asOf }] = members;
  const recordOf = (pick: (calls: Calls) => Call | undefined): TrackRecord =>
    trackRecordOf(
      members.flatMap(({ symbol, outcome, calls }) => {
        const call = pick(calls);
        return call ? [{ symbol, outcome, call }] : [];
      }),
      horizonDays,
    );
  const heard = (side: "seats" | "seatTwins", seat: string): boolean =>
    members.some(({ calls }) => Object.hasOwn(calls[side], seat));
  const own = (lineUp.own ?? []).map(({ name }) => name);
  const panel = members
    .flatMap(({ calls }) => Object.keys({ ...calls.seats, ...calls.seatTwins }))
    .filter(isOfPanel);
  const modelOf = (seat: string): Pick<Group["seats"][number], "model"> => {
    const judged = members.filter(({ calls }) => calls.changedStance?.[seat] !== undefined);
    if (!judged.length) return {};
    const addedValue = addedValueOf(judged, horizonDays, (one) => [one.seats[seat], one.seatTwins[seat]]);
    const changedStance = judged.filter(({ calls }) => calls.changedStance?.[seat]).length;
    return { model: { addedValue, runs: judged.length, changedStance } };
  };
  const days = members.map((one) => one.asOf).sort();
  return {
    ...{ origin, horizonDays, lineUp, versions },
    engineVersions: [...new Set(members.map((one) => one.engineVersion))],
    from: days[0] ?? asOf,
    to: days.at(-1) ?? asOf,
    decisions: members.length,
    degraded: members.filter(({ calls }) => !calls.council).length,
    council: recordOf((calls) => calls.council),
    twins: recordOf((calls) => calls.twins),
    seats: [...new Set([...lineUp.analysts, ...LATER_SEATS, ...own, ...panel])]
      .filter((seat) => heard("seats", seat) || heard("seatTwins", seat))
      .map((seat) => ({
        seat,
        record: recordOf((calls) => calls.seats[seat]),
        twin: heard("seatTwins", seat) ? recordOf((calls) => calls.seatTwins[seat]) : null,
        ...modelOf(seat),
      })),
    addedValue: Object.values(lineUp.models).every((model) => model === "rules")
      ? null
      : addedValueOf(members, horizonDays),
  };
}
