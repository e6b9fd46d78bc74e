import { z } from "zod";
import { actionSchema, gradeSchema } from "../reports.js";
import { originSchema } from "../snapshot/snapshot.js";
import { groupOf, groupSchema, poolsOf, type Scored } from "./groups.js";
import { followedSchema, type NotEvaluable, outcomeSchema } from "./outcome.js";

/** How the stored decisions turned out, as plain JSON. Returns are fractions, in each listing's own currency. */
export const scorecardSchema = z.object({
  formatVersion: z.literal(1),
  /** The day on which it was worked out. */
  asOf: z.string(),
  /** The one listing that was asked about, if any. */
  symbol: z.string().nullable(),
  counts: z.object({ mature: z.int(), inProgress: z.int(), notEvaluable: z.int() }),
  /** What is missing from the figures, and how that may bias them. */
  warnings: z.array(z.string()),
  /** The most recently used first. Nothing is pooled across them. */
  groups: z.array(groupSchema),
  /** Oldest first. */
  decisions: z.array(
    z.object({
      id: z.string(),
      symbol: z.string(),
      currency: z.string(),
      benchmark: z.string().nullable(),
      asOf: z.string(),
      origin: originSchema,
      action: actionSchema,
      conviction: gradeSchema,
      horizonDays: z.number(),
      /** Its place in `groups`; null for a demo. */
      group: z.int().nullable(),
      outcome: outcomeSchema,
      /** For a purchase: what came of following its order. */
      followed: followedSchema.optional(),
    }),
  ),
});
export type Scorecard = z.infer<typeof scorecardSchema>;

function warningsOf(scored: readonly Scored[]): string[] {
  const warn = (causes: readonly NotEvaluable["cause"][], text: string): string[] => {
    const { length } = scored.filter(
      ({ outcome }) => outcome.status === "notEvaluable" && causes.includes(outcome.cause),
    );
    return length
      ? [`${length} of ${scored.length} decisions ${length === 1 ? "is" : "are"} left out ${text}`]
      : [];
  };
  return [
    ...warn(
      ["delisted", "suspended"],
      "because the listing stopped trading. Failures and takeovers end that way, so the rest is a biased sample of survivors.",
    ),
    ...warn(["unavailable"], "because prices could not be fetched. Score again in a few minutes."),
  ];
}

/** The scorecard of these decisions, which are given in the order in which they were made. */
export function scorecardOf(scored: readonly Scored[], today: string, only: string | null = null): Scorecard {
  const pools = poolsOf(scored.filter(({ origin }) => origin !== "demo"));
  const places = new Map(
    pools.flatMap(({ members }, place) => members.map(({ id }) => [id, place] as const)),
  );
  const counts = { mature: 0, inProgress: 0, notEvaluable: 0 };
  for (const { outcome } of scored) counts[outcome.status]++;
  return {
    formatVersion: 1,
    asOf: today,
    symbol: only,
    counts,
    warnings: warningsOf(scored),
    groups: pools.map(groupOf),
    decisions: scored.map((one) => {
      const { id, symbol, currency, benchmark, asOf, origin, action, conviction, horizonDays } = one;
      return {
        ...{ id, symbol, currency, benchmark, asOf, origin, action, conviction, horizonDays },
        group: places.get(id) ?? null,
        outcome: one.outcome,
        ...(one.followed && { followed: one.followed }),
      };
    }),
  };
}
