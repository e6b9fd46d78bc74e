import { z } from "zod";
import { answerSchema } from "../../domain/record/answer.js";
import { ask, LONGEST_QUESTION } from "../../evaluation/ask/ask.js";
import { repeatsOutsideText } from "../../nodes/outside-text.js";
import { factsOf, outside, toolEvidenceSchema } from "../evidence.js";
import { defineTool } from "../tool.js";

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
