import { z } from "zod";
import { slotsOf } from "../../domain/agenda.js";
import { evidenceOf, toolEvidenceSchema } from "../evidence.js";
import { defineTool, runOf, termsSchema, tickerSchema } from "../tool.js";
import { toolVerdictOf, verdictSchema } from "../verdict.js";

export const analyzeTool = defineTool({
  name: "analyze",
  title: "Analyse a listing",
  description:
    "Puts one listed company before the council. Returns a BUY, SELL or HOLD with its order (shares, entry, stop, target), its reasons, the bull and bear cases, what would change it, and all that the facts tool gives. It places no order.",
  readOnly: false,
  input: z.strictObject({ ticker: tickerSchema, ...termsSchema.shape }),
  output: z.object({ ...verdictSchema.shape, ...toolEvidenceSchema.shape }),
  async answer({ ticker, ...terms }, call) {
    let steps: number | undefined;
    for await (const event of call.council.stream(ticker, runOf(terms, call))) {
      if (event.type === "facts") {
        steps = 1 + slotsOf(event.agenda).length;
        call.progress(`Gathered the facts on ${event.dossier.instrument.symbol}`, steps);
      }
      if (event.type === "seatEnd") call.progress(`The ${event.turn.seat} seat has answered`, steps);
      if (event.type === "analysis")
        return { ...toolVerdictOf(event.analysis), ...evidenceOf(event.analysis) };
    }
    throw new Error(`The run of ${ticker} ended without an analysis.`);
  },
});

export const factsTool = defineTool({
  name: "facts",
  title: "Facts on a listing",
  description:
    "What code establishes about one listed company, with no model call and no verdict: prices, indicators, ratios, peers, valuation and headlines, each with its date and source; red flags; the thesis check; and the gaps.",
  readOnly: true,
  input: z.strictObject({ ticker: tickerSchema, ...termsSchema.shape }),
  output: toolEvidenceSchema,
  answer: async ({ ticker, ...terms }, call) =>
    evidenceOf(await call.council.facts(ticker, runOf(terms, call))),
});
