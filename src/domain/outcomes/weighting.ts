import type { LineUp } from "../analysis.js";
import { hashOf } from "../hash.js";
import { isOfPanel } from "../panel/member.js";
import { clamp, sum } from "../statistics.js";
import { type Group, sameVersions } from "./groups.js";
import { learntBy } from "./hindsight.js";
import { MIN_PERIODS } from "./intervals.js";
import { judgeOf, MIN_CASES, type Sampled } from "./sample.js";
import type { Scorecard } from "./scorecard.js";
import type { TrackRecord } from "./track-record.js";

/** A record moves a weight n / (n + this) of the way from 1, with n its independent cases. */
const SHRINKAGE = 80;
/** The rank correlation that, on an endless record, doubles a weight; its opposite silences the analyst. */
const FULL_CORRELATION = 0.2;

/** Weights for the analysts, if their records can bear any, and a sentence that says why or why not. */
export interface Weighting {
  weights?: Record<string, number>;
  /** With weights: the day of the last outcome that they may rest on. */
  knownOn?: string;
  reason: string;
}

export const equalWeights = (why: string): Weighting => ({
  reason: `The analysts keep equal weights: ${why}.`,
});

/** Names a line-up whatever its weights, which no analyst sees. */
export function lineUpKey({ weights: _weights, ...lineUp }: LineUp): string {
  return hashOf(lineUp);
}

/** Where a line-up's weights are left in the cache. */
export const weightsKey = (lineUp: LineUp): string => `weights:${lineUpKey(lineUp)}`;

export const isMember = (seat: string): boolean => seat.startsWith("member.");

/** Those who have a weight: the analysts in the consensus, and a school's members in its stance. */
const votersOf = ({ seats, lineUp }: Group): Group["seats"] =>
  seats.filter(({ seat }) => lineUp.analysts.includes(seat) || isMember(seat));

const findingOf = (record: TrackRecord): Sampled => ({
  cases: record.rankedCases,
  estimate: record.rankCorrelation,
});

/** The longest live record of the analysts' latest model versions and prompts. */
function bestEvidence(groups: readonly Group[], lineUp: LineUp): Group | undefined {
  const key = lineUpKey(lineUp);
  const own = groups.filter((group) => group.origin === "live" && lineUpKey(group.lineUp) === key);
  const latest = Object.assign({}, ...own.toReversed().map(({ versions }) => versions));
  // A member's view comes from its own call or its school's.
  const voting = [...lineUp.analysts, ...Object.keys(latest).filter(isOfPanel)];
  const size = (group: Group): number => sum(votersOf(group).map(({ record }) => record.rankedCases));
  return own
    .filter(({ versions }) => sameVersions(latest, versions, voting))
    .sort((a, b) => size(b) - size(a))[0];
}

/** Only what the record proves counts: the point of the interval that is nearest to zero. */
function weightOf({ rankedCases, rankCorrelation }: TrackRecord): number {
  const { low = 0, high = 0 } = rankCorrelation?.interval ?? {};
  const merit = clamp(clamp(0, low, high) / FULL_CORRELATION, -1, 1);
  return Number((1 + (merit * rankedCases) / (rankedCases + SHRINKAGE)).toFixed(2));
}

/** Weights a line-up's analysts and members by the rank correlation of their live signals, shrunk toward equal. */
export function weightingOf({ groups, symbol, decisions }: Scorecard, lineUp: LineUp): Weighting {
  if (symbol) return equalWeights(`this scorecard is of ${symbol} alone`);
  const group = bestEvidence(groups, lineUp);
  if (!group) return equalWeights("this line-up has made no live decision");
  const voters = votersOf(group);
  const judge = judgeOf(voters.map(({ record }) => findingOf(record)));
  const statuses = voters.map(({ record }) => judge(findingOf(record)).status);
  if (statuses.every((status) => status === "tooSmall")) {
    const most = Math.max(0, ...voters.map(({ record }) => record.rankedCases));
    return equalWeights(
      `a record needs ${MIN_CASES} independent cases with varied signals over ${MIN_PERIODS} periods of ${group.horizonDays} days, and the longest has ${most}${most < MIN_CASES ? "" : " without that spread"}`,
    );
  }
  const proven = voters.filter((_, at) => statuses[at] === "on");
  if (!proven.length) return equalWeights("no rank correlation can be told from zero");
  const exits = decisions.flatMap(({ group: place, outcome }) =>
    place === groups.indexOf(group) && outcome.status === "mature" ? outcome.exit.date : [],
  );
  const knownOn = exits.sort().at(-1) ?? group.to;
  const weights = Object.fromEntries(lineUp.analysts.map((seat) => [seat, 1]));
  for (const { seat, record } of proven) weights[seat] = weightOf(record);
  return {
    weights: learntBy(knownOn, weights),
    knownOn,
    reason: `The weights come from live ${group.horizonDays}-day decisions of ${group.from} to ${group.to}, shrunk toward 1.`,
  };
}
