import { z } from "zod";

const signature = {
  /** Who decides. By default, the user whom the graph's server signed in, or else the process's own. */
  by: z.string().trim().min(1).max(200).optional(),
  reason: z.string().trim().min(1).max(1000).optional(),
};

/** A person's say on a proposed order. `shares` can only make it smaller. */
export const reviewSchema = z.discriminatedUnion("verdict", [
  z.strictObject({ verdict: z.enum(["approve", "reject"]), ...signature }),
  z.strictObject({ verdict: z.literal("reduce"), shares: z.number().positive(), ...signature }),
]);
export type Review = z.infer<typeof reviewSchema>;

/** A review as a record keeps it. An approval or a reduction that came too late is `expired`. */
export const recordedReviewSchema = z.strictObject({
  verdict: z.enum(["approve", "reject", "reduce", "expired"]),
  shares: z.number().positive().optional(),
  ...signature,
  /** When the answer came. */
  at: z.iso.datetime().optional(),
});
export type RecordedReview = z.infer<typeof recordedReviewSchema>;

/** What one of the host's guards made of an order. One that `failed` threw, was late or made no sense. */
export const guardRulingSchema = z.discriminatedUnion("verdict", [
  z.object({ name: z.string(), verdict: z.literal("pass") }),
  z.object({ name: z.string(), verdict: z.literal("shrink"), shares: z.number(), reason: z.string() }),
  z.object({ name: z.string(), verdict: z.enum(["veto", "failed"]), reason: z.string() }),
]);
export type GuardRuling = z.infer<typeof guardRulingSchema>;

/** The most shares that a ruling allows. */
export function sharesAllowed(ruling: GuardRuling): number {
  if (ruling.verdict === "pass") return Number.POSITIVE_INFINITY;
  return ruling.verdict === "shrink" ? ruling.shares : 0;
}
