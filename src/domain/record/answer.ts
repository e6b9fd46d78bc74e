import { z } from "zod";
import { currentAnalysisSchema } from "../analysis.js";
import { factSchema } from "../facts.js";
import { claimSchema } from "../reports.js";
import { struckSchema, usageSchema } from "../turns.js";

export const knownSchema = z.enum(["yes", "partly", "no"]);

/** What a stored analysis says to a question, as plain JSON. Its `id`, day and status are that analysis's. */
export const answerSchema = z.object({
  ...currentAnalysisSchema.pick({ id: true, asOf: true, origin: true, status: true }).shape,
  symbol: z.string(),
  question: z.string(),
  known: knownSchema.describe("Whether the record answers the question"),
  claims: z
    .array(claimSchema.extend({ quote: z.string().optional(), from: z.string().optional() }))
    .describe("A model's audited answer, or else the record's own sentences that match, with whose they are"),
  matched: z.array(z.string()).describe("The ids of the facts that a search found, best first"),
  facts: z.record(z.string(), factSchema).describe("Those that match, and those that are cited"),
  gaps: z.array(z.string()).describe("What the record does not know that bears on the question"),
  model: z.string().optional().describe("Absent when the answer is a search of the record"),
  failure: z.string().optional().describe("Why a search answered in a model's place"),
  struck: z.array(struckSchema),
  usage: usageSchema,
});
export type Answer = z.infer<typeof answerSchema>;
