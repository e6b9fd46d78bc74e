import { z } from "zod";
import { type Analysis, currentAnalysisSchema } from "../analysis.js";
import { findingsSchema } from "../facts.js";
import { hashOf } from "../hash.js";
import { mandateSchema } from "../mandate.js";
import { recordedReviewSchema } from "../review.js";
import { snapshotSchema } from "../snapshot/snapshot.js";

/** What a model sent for one call, word for word. When `accepted`, the last of `texts` was used. */
const replySchema = z.object({
  seat: z.string(),
  round: z.number(),
  vote: z.number(),
  texts: z.array(z.string()),
  accepted: z.boolean(),
  /** The system prompt, when it is not the package's own: a reply may quote its figures. */
  system: z.string().optional(),
});
export type Reply = z.infer<typeof replySchema>;

/** An analysis with everything needed to compute it again. */
const recordSchema = z.object({
  analysis: currentAnalysisSchema,
  /** A hash of the settings and the facts: runs with the same key ask the same question. */
  key: z.string(),
  snapshot: snapshotSchema,
  mandate: mandateSchema,
  /** Facts that do not follow from the snapshot alone: recalled cases, and the added analysts' own. */
  supplied: findingsSchema,
  replies: z.array(replySchema),
  review: recordedReviewSchema.optional(),
});
export type AnalysisRecord = z.infer<typeof recordSchema>;

/** A record in the format of the release that made it, which is what its hash covers. Every format has these fields. */
export type StoredRecord = Omit<AnalysisRecord, "analysis"> & {
  analysis: Omit<Analysis, "formatVersion" | "agenda" | "turns"> & { formatVersion: number };
};

/** What `analysis.hash` must be: the hash of the record with that field empty. */
export function recordHash(record: StoredRecord): string {
  return hashOf({ ...record, analysis: { ...record.analysis, hash: "" } });
}
