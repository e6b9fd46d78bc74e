import { z } from "zod";
import { decisionSchema } from "../../domain/decision.js";
import { CouncilError } from "../../domain/errors.js";
import { parseTicker } from "../../domain/listing/symbols.js";
import { groupSchema } from "../../domain/outcomes/groups.js";
import { scorecardSchema } from "../../domain/outcomes/scorecard.js";
import { trackRecordSchema } from "../../domain/outcomes/track-record.js";
import { answerSchema } from "../../domain/record/answer.js";
import { ask, LONGEST_QUESTION } from "../../evaluation/ask/ask.js";
import { score } from "../../evaluation/score/score.js";
import { repeatsOutsideText } from "../../nodes/outside-text.js";
import { evidenceOf, factsOf, outside, toolEvidenceSchema } from "../evidence.js";
import { defineTool, serverStore, tickerSchema } from "../tool.js";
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
    if (id && !analysis)
      throw new CouncilError(
        "NOT_FOUND",
        `No stored analysis has the id ${id}. Leave out the id to list them.`,
      );
    const symbol = ticker === undefined ? analysis?.instrument.symbol : parseTicker(ticker);
    const altered: string[] = [];
    const onAltered = (one: string): void => void altered.push(outside(one, 100));
    const found = await store.history({ symbol, limit: limit + 1, onAltered });
    return {
      analyses: found.slice(0, limit).map((line) => ({ ...line, name: outside(line.name, 120) })),
      more: found.length > limit,
      ...(altered.length > 0 && { altered }),
      ...(analysis && { analysis: { ...toolVerdictOf(analysis), ...evidenceOf(analysis) } }),
    };
  },
});

const MOST_GROUPS = 5;

const { asOf, counts, warnings, decisions } = scorecardSchema.shape;
const seatSchema = z.object({
  seat: z.string(),
  ...trackRecordSchema.pick({ cases: true, hitRate: true, rankCorrelation: true, tooSmall: true }).shape,
});

export const scoreTool = defineTool({
  name: "score",
  title: "Score past decisions",
  description:
    "How the stored decisions turned out at their horizons, against each listing's index and after costs, with no model call. Returns are fractions. A record marked tooSmall shows nothing either way, and only the origin live was decided without hindsight.",
  readOnly: true,
  input: z.strictObject({
    ticker: tickerSchema.optional(),
    limit: z.int().min(0).max(50).default(10).describe("How many of the latest decisions to list"),
  }),
  output: z.object({
    ...{ asOf, counts, warnings },
    groups: z
      .array(
        groupSchema.omit({ versions: true, engineVersions: true }).extend({ seats: z.array(seatSchema) }),
      )
      .describe("One for each line-up, horizon and origin, the most recently used first. Never pool them."),
    moreGroups: z.int().describe("How many older groups were left out"),
    decisions: decisions.describe("The latest first. The groups count every decision, listed or not."),
  }),
  async answer({ ticker, limit }, call) {
    serverStore(call);
    const card = await score(call.council, { ticker, signal: call.signal });
    return {
      ...card,
      groups: card.groups.slice(0, MOST_GROUPS).map((group) => ({
        ...group,
        seats: group.seats.map(({ seat, record }) => ({ seat, ...record })),
      })),
      moreGroups: Math.max(0, card.groups.length - MOST_GROUPS),
      decisions: card.decisions.toReversed().slice(0, limit),
    };
  },
});

export const askTool = defineTool({
  name: "ask",
  title: "Ask about an analysis",
  description:
    "Answers a follow-up question from one stored analysis: its facts, passages, debate and decision, as of its day. It fetches nothing, and says when the record does not know.",
  readOnly: false,
  input: z.strictObject({
    id: z.string().min(1).max(64).describe("The analysis's id"),
    question: z.string().max(LONGEST_QUESTION),
  }),
  output: answerSchema.omit({ struck: true }).extend({ facts: toolEvidenceSchema.shape.facts }),
  async answer({ id, question }, { council, run, signal }) {
    const answer = await ask(council, id, question, { scope: run?.scope, signal });
    const repeatsOutside = repeatsOutsideText(answer.facts);
    const claims = answer.claims.map(({ quote, ...claim }) => ({
      ...claim,
      text: repeatsOutside(claim) ? outside(claim.text, claim.text.length) : claim.text,
      ...(quote && { quote: outside(quote, quote.length) }),
    }));
    return { ...answer, claims, facts: factsOf(answer.facts, Number.POSITIVE_INFINITY) };
  },
});
