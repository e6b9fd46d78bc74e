import { z } from "zod";
import { daysBetween } from "../dates.js";
import { type Estimate, MIN_PERIODS, student } from "./intervals.js";
import type { Mature } from "./outcome.js";

/** With fewer independent cases than this, a sample is called too small. */
export const MIN_CASES = 30;

/** Something said about a listing, and what followed. */
interface Observation {
  symbol: string;
  outcome: Mature;
}

/**
 * The independent cases: of each listing the earliest, then the next that begins once it has ended, and so on.
 * The choice never looks at a return. Each is given its period, counted in horizons from the first entry.
 */
export function independent<One extends Observation>(
  cases: readonly One[],
  horizonDays: number,
): (One & { period: number })[] {
  const inOrder = cases.toSorted((a, b) => daysBetween(b.outcome.entry.date, a.outcome.entry.date));
  const start = inOrder[0]?.outcome.entry.date ?? "";
  const freeFrom = new Map<string, string>();
  return inOrder.flatMap((one) => {
    const { entry, exit } = one.outcome;
    if (entry.date < (freeFrom.get(one.symbol) ?? "")) return [];
    freeFrom.set(one.symbol, exit.date);
    return [{ ...one, period: Math.floor(daysBetween(start, entry.date) / horizonDays) }];
  });
}

/** The chance that noise gives any finding at all, however many are tried and however often. */
const FALSE_ALARM = 0.05;
/** A record is looked at night after night, which counts as this many tries. A short one changes most between looks. */
const looksAt = (periods: number): number => Math.max(5, 120 / periods);
/** A window runs on into the next period. With entries spread evenly, that adds up to half to a mean's variance. */
const OVERLAP = Math.sqrt(1.5);

export const evidenceSchema = z.object({
  /** `on` when the sample bears the figure, and `unclear` when it is large enough but chance could explain it. */
  status: z.enum(["on", "unclear", "tooSmall"]),
  /** How many more independent cases, and periods of one horizon, it needs before it is tried. */
  lacks: z.object({ cases: z.int(), periods: z.int() }),
  /** The interval, widened for overlap, for how many were tried and for repeated looks. Null when the sample is too small. */
  interval: z.object({ low: z.number(), high: z.number() }).nullable(),
});
type Evidence = z.infer<typeof evidenceSchema>;

/** A figure, and the independent cases that it rests on. */
export interface Sampled {
  cases: number;
  estimate: Estimate | null;
}

const isTried = ({ cases, estimate }: Sampled): boolean => cases >= MIN_CASES && Boolean(estimate?.interval);

/**
 * The one rule of evidence, for lessons and weights alike. It gives the judge of each of these findings, which
 * share one chance of a false alarm (Bonferroni).
 */
export function judgeOf(findings: readonly Sampled[]): (finding: Sampled) => Evidence {
  const tried = findings.filter(isTried).length;
  return (finding) => {
    const { value = 0, interval, periods = interval ? MIN_PERIODS : 0 } = finding.estimate ?? {};
    const lacks = {
      cases: Math.max(0, MIN_CASES - finding.cases),
      periods: Math.max(0, MIN_PERIODS - periods),
    };
    if (!interval || !isTried(finding)) return { status: "tooSmall", lacks, interval: null };
    // A correlation's interval may have been cut at one end.
    const usual = Math.max(value - interval.low, interval.high - value);
    const chance = FALSE_ALARM / tried / looksAt(periods);
    const half = (usual * OVERLAP * student(periods - 1, chance)) / student(periods - 1);
    const status = Math.abs(value) > half ? "on" : "unclear";
    return { status, lacks, interval: { low: value - half, high: value + half } };
  };
}
