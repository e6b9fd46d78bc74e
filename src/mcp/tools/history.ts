import { z } from "zod";
import { decisionSchema } from "../../domain/decision.js";
import { CouncilError } from "../../domain/errors.js";
import { parseTicker } from "../../domain/listing/symbols.js";
import { evidenceOf, outside, toolEvidenceSchema } from "../evidence.js";
import { tickerSchema } from "../terms.js";
import { defineTool, serverStore } from "../tool.js";
import { toolVerdictOf, verdictSchema } from "../verdict.js";

const lineSchema = z.object({
  id: z.string(),
  asOf: z.string(),
  origin: toolEvidenceSchema.shape.origin,
  status: verdictSchema.shape.status,
  symbol: z.string(),
  name: z.string(),
  close: z.number(),
  currency: z.string(),
  ...decisionSchema.pick({ action: true, intent: true, conviction: true, horizonDays: true }).shape,
});

export const historyTool = defineTool({
  name: "history",
  title: "Past analyses",
  description:
    "Lists stored analyses, newest first. With an id, it gives that analysis as it was made, beside the list for its listing.",
  readOnly: true,
  input: z.strictObject({
    ticker: tickerSchema.optional(),
    id: z.string().min(1).max(64).optional().describe("An analysis to give in full"),
    limit: z.int().min(1).max(100).default(20),
  }),
  output: z.object({
    analyses: z.array(lineSchema),
    more: z.boolean().describe("Whether older ones were left out"),
    altered: z.array(z.string()).optional().describe("Ids of records left out as damaged or altered"),
    analysis: z.object({ ...verdictSchema.shape, ...toolEvidenceSchema.shape }).optional(),
  }),
  async answer({ ticker, id, limit }, call) {
    const store = serverStore(call);
    const analysis = id ? (await store.get(id))?.analysis : undefined;
    if (id && !analysis) {
      throw new CouncilError(
        "NOT_FOUND",
        `No stored analysis has the id ${id}. Leave out the id to list them.`,
      );
    }
    const symbol = ticker === undefined ? analysis?.instrument.symbol : parseTicker(ticker);
    const altered: string[] = [];
    const found = await store.history({
      symbol,
      limit: limit + 1,
      onAltered: (one) => altered.push(outside(one, 100)),
    });
    return {
      analyses: found.slice(0, limit).map((line) => ({ ...line, name: outside(line.name, 120) })),
      more: found.length > limit,
      ...(altered.length > 0 && { altered }),
      ...(analysis && { analysis: { ...toolVerdictOf(analysis), ...evidenceOf(analysis) } }),
    };
  },
});
