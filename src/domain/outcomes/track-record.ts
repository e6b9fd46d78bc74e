import { z } from "zod";
import { type Action, gradeSchema } from "../reports.js";
import { mean } from "../statistics.js";
import type { Call, Calls } from "./calls.js";
import type { Forecast } from "./forecast.js";
import { estimateSchema, meanOf, rankCorrelationOf, sideOf, wilson } from "./intervals.js";
import type { Mature, Outcome } from "./outcome.js";
import { independent, MIN_CASES } from "./sample.js";

const count = z.int().nonnegative();

const resultsSchema = z.object({
  /** Independent, mature BUY and SELL calls. HOLD is left out. */
  cases: count,
  hits: count,
  /** The share that gained against the index after costs. */
  hitRate: estimateSchema.nullable(),
  /** In the call's direction, after costs. */
  meanExcess: estimateSchema.nullable(),
});

export const trackRecordSchema = z.object({
  /** Every call, mature or not. The bull and the bear, whose sides are fixed, count under none of these. */
  mix: z.object({ BUY: count, HOLD: count, SELL: count, noView: count }),
  ...resultsSchema.shape,
  /** True under 30 cases. */
  tooSmall: z.boolean(),
  /** The hit rate, on the same cases, of always making whichever call was right more often. */
  baseline: z.object({ action: z.enum(["BUY", "SELL"]), hitRate: z.number() }).nullable(),
  /** Independent, mature calls with a view, HOLD included: the sample of `rankCorrelation`. */
  rankedCases: count,
  /** Between how bullish a call was and the excess return that followed. */
  rankCorrelation: estimateSchema.nullable(),
  /** Empty for a caller that states no conviction. */
  byConviction: z.array(z.object({ conviction: gradeSchema, ...resultsSchema.shape })),
});
/** How one caller's calls turned out. A figure with no sample is null. */
export type TrackRecord = z.infer<typeof trackRecordSchema>;

/** One call on a listing, and what followed. */
export interface Judged {
  symbol: string;
  call: Call;
  outcome: Outcome;
}

/** What acting on a call earned against the index. Not acting earns and costs nothing. */
export function gainOf(action: Action | null, { net }: Mature): number {
  return action === "BUY" || action === "SELL" ? net[action] : 0;
}

function resultsOf(
  bets: readonly { call: Call; outcome: Mature; period: number }[],
): z.infer<typeof resultsSchema> {
  const gains = bets.map(({ call, outcome, period }) => ({ period, value: gainOf(call.action, outcome) }));
  const hits = gains.filter(({ value }) => value > 0).length;
  return { cases: bets.length, hits, hitRate: wilson(hits, bets.length), meanExcess: meanOf(gains) };
}

function baselineOf(bets: readonly { outcome: Mature }[]): TrackRecord["baseline"] {
  const [buying, selling] = (["BUY", "SELL"] as const).map((action) =>
    mean(bets.map(({ outcome }) => Number(outcome.net[action] > 0))),
  );
  if (buying === undefined || selling === undefined) return null;
  return selling > buying ? { action: "SELL", hitRate: selling } : { action: "BUY", hitRate: buying };
}

/** One caller's record. `judged` is in the order in which the calls were made, and all have this horizon. */
export function trackRecordOf(judged: readonly Judged[], horizonDays: number): TrackRecord {
  const mature = judged.flatMap(({ outcome, ...one }) =>
    outcome.status === "mature" && one.call.strength !== null ? [{ ...one, outcome }] : [],
  );
  const bets = independent(
    mature.filter(({ call }) => call.action === "BUY" || call.action === "SELL"),
    horizonDays,
  );
  const ranked = independent(mature, horizonDays);
  const said = (action: Action): number => judged.filter(({ call }) => call.action === action).length;
  return {
    mix: {
      BUY: said("BUY"),
      HOLD: said("HOLD"),
      SELL: said("SELL"),
      noView: judged.filter(({ call }) => call.strength === null).length,
    },
    ...resultsOf(bets),
    tooSmall: bets.length < MIN_CASES,
    baseline: baselineOf(bets),
    rankedCases: ranked.length,
    rankCorrelation: rankCorrelationOf(
      ranked.map(({ period, call, outcome }) => ({ period, x: call.strength ?? 0, y: outcome.excessReturn })),
    ),
    byConviction: judged.some(({ call }) => call.conviction)
      ? gradeSchema.options.map((conviction) => ({
          conviction,
          ...resultsOf(bets.filter(({ call }) => call.conviction === conviction)),
        }))
      : [],
  };
}

export const addedValueSchema = z.object({
  /** `tooSmall` under 30 cases or with no interval, and `unclear` when the interval holds zero. */
  verdict: z.enum(["better", "worse", "unclear", "tooSmall"]),
  /** Mature decisions of complete runs, and those of them on which the twins took the same action. */
  compared: z.int(),
  agreed: z.int(),
  /** Independent cases among the rest. */
  cases: z.int(),
  /** On those, what the council's action earned less what the twins' did. */
  meanGain: estimateSchema.nullable(),
});
/** Whether the models add anything to the rules. */
export type AddedValue = z.infer<typeof addedValueSchema>;

const VERDICTS = { above: "better", below: "worse" } as const;

/** Pairs each decision, or each call that `pair` picks, with the twins' on the same facts. Only where they differ is there anything to learn. */
export function addedValueOf(
  scored: readonly (Forecast & { outcome: Outcome })[],
  horizonDays: number,
  pair = ({ council, twins }: Calls): (Call | undefined)[] => [council, twins],
): AddedValue {
  const pairs = scored.flatMap(({ symbol, outcome, calls }) => {
    const [own, theirs] = pair(calls).map((call) => call?.action);
    return own && theirs && outcome.status === "mature" ? [{ symbol, outcome, own, theirs }] : [];
  });
  const differing = pairs.filter(({ own, theirs }) => own !== theirs);
  const cases = independent(differing, horizonDays);
  const meanGain = meanOf(
    cases.map(({ period, outcome, own, theirs }) => ({
      period,
      value: gainOf(own, outcome) - gainOf(theirs, outcome),
    })),
  );
  const side = sideOf(meanGain);
  const enough = cases.length >= MIN_CASES && meanGain?.interval;
  return {
    verdict: enough ? (side ? VERDICTS[side] : "unclear") : "tooSmall",
    compared: pairs.length,
    agreed: pairs.length - differing.length,
    cases: cases.length,
    meanGain,
  };
}
