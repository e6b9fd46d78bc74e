import { z } from "zod";
import { decisionSchema } from "../../domain/decision.js";
import { refuseOption } from "../../domain/errors.js";
import { plainText } from "../../domain/text.js";
import { compare } from "../../portfolio/compare.js";
import { distinctTickers } from "../../portfolio/read-tickers.js";
import { screen, screenerTickers } from "../../portfolio/screen.js";
import type { Unjudged } from "../../portfolio/verdict.js";
import { factsOf, outside, toolEvidenceSchema } from "../evidence.js";
import { defineTool, runOf, type ToolRequest, termsSchema, tickerSchema } from "../tool.js";
import { verdictSchema } from "../verdict.js";

const failuresSchema = z
  .array(z.object({ ticker: z.string(), code: z.string().nullable(), reason: z.string() }))
  .describe("The tickers that could not be judged, and why");

function failuresOf(failures: readonly Unjudged[]): z.infer<typeof failuresSchema> {
  return failures.map(({ ticker, code, reason }) => ({
    ticker: plainText(ticker, 40),
    code,
    reason: plainText(reason),
  }));
}

/** Reports each ticker of a list as one step. */
function countingOff(tickers: readonly string[], { progress }: ToolRequest): (ticker: string) => void {
  const total = distinctTickers(tickers).length;
  return (ticker) => progress(`Finished ${plainText(ticker, 40)}`, total);
}

const comparedSchema = z.object({
  rank: z.int(),
  symbol: z.string(),
  name: z.string(),
  orderCurrency: z.string().describe("The currency of the order's prices"),
  ...verdictSchema.pick({ id: true, status: true, contrarian: true }).shape,
  ...toolEvidenceSchema.pick({ asOf: true, origin: true, facts: true }).shape,
  ...decisionSchema.pick({ action: true, intent: true, conviction: true, merits: true, order: true }).shape,
  score: z.number().nullable().describe("Out of 10"),
  reason: z.string(),
});

export const compareTool = defineTool({
  name: "compare",
  title: "Compare listings",
  description:
    "Analyses 2 to 10 listings and ranks them, with their main figures in one currency. Their purchases share one account, and the best ranked get the room first. The history tool gives any row's whole analysis by its id.",
  readOnly: false,
  input: z.strictObject({ tickers: z.array(tickerSchema).min(2).max(10), ...termsSchema.shape }),
  output: z.object({
    currency: z.string().describe("The currency of the facts that are money"),
    rows: z.array(comparedSchema).describe("Best first"),
    gaps: z.array(z.string()),
    failures: failuresSchema,
  }),
  async answer({ tickers, ...terms }, call) {
    const onDone = countingOff(tickers, call);
    const options = { ...runOf(terms, call), onDone };
    const { currency, rows, gaps, failures } = await compare(call.council, tickers, options);
    return {
      currency,
      rows: rows.map(({ instrument, facts, ...row }) => ({
        ...row,
        symbol: instrument.symbol,
        name: outside(instrument.name, 120),
        orderCurrency: instrument.currency,
        facts: factsOf(facts),
      })),
      gaps,
      failures: failuresOf(failures),
    };
  },
});

const MOST_TICKERS = 100;

const figure = z.number().nullable();
const screenedSchema = z.object({
  symbol: z.string(),
  name: z.string(),
  ...toolEvidenceSchema.pick({ asOf: true, origin: true }).shape,
  country: z.string().nullable(),
  sector: z.string().nullable(),
  passed: z.boolean(),
  fellOut: z.array(
    z.object({ criterion: z.string(), status: z.enum(["fail", "unknown"]), reason: z.string() }),
  ),
  ...{ score: figure, pe: figure, roe: figure, revenueGrowth: figure },
  ...{ marketValueUsd: figure, turnoverUsd: figure },
});

export const screenTool = defineTool({
  name: "screen",
  title: "Screen listings",
  description: `Checks up to ${MOST_TICKERS} listings against the thesis and ranks them, with no model call. Give tickers, a screener, or both. Use it to choose what to analyse.`,
  readOnly: true,
  input: z.strictObject({
    tickers: z.array(tickerSchema).max(MOST_TICKERS).default([]),
    screener: z
      .string()
      .max(60)
      .optional()
      .describe("One of Yahoo's presets, such as undervalued_large_caps"),
    limit: z.int().min(1).max(50).default(20).describe("How many of the best to list"),
    ...termsSchema.pick({ thesis: true, asOf: true }).shape,
  }),
  output: z.object({
    screened: z.int(),
    passed: z.int(),
    rows: z
      .array(screenedSchema)
      .describe("Best first. The score is out of 10, 0.05 is 5%, and null is unknown."),
    failures: failuresSchema,
  }),
  async answer({ tickers, screener, limit, ...terms }, call) {
    if (!tickers.length && !screener) refuseOption("Give tickers, or a screener.");
    if (screener && terms.asOf)
      refuseOption("A screener lists today's companies, which asOf cannot know. Give tickers instead.");
    const { policy, asOf, fresh, signal } = runOf(terms, call);
    const count = MOST_TICKERS - tickers.length;
    const found =
      screener && count ? await screenerTickers(call.council, screener, { count, fresh, signal }) : [];
    const all = [...tickers, ...found.slice(0, count)];
    const onDone = countingOff(all, call);
    const { rows, failures } = await screen(call.council, all, { policy, asOf, fresh, signal, onDone });
    return {
      screened: rows.length,
      passed: rows.filter((row) => row.passed).length,
      rows: rows.slice(0, limit).map((row) => ({ ...row, name: outside(row.name, 120) })),
      failures: failuresOf(failures),
    };
  },
});
