import type { RunnableConfig } from "@langchain/core/runnables";
import { type StructuredToolInterface, tool } from "@langchain/core/tools";
import { z } from "zod";
import type { Analysis } from "../domain/analysis.js";
import { parseInput, refuseOption } from "../domain/errors.js";
import { formatValue } from "../domain/format.js";
import { warningOf } from "../domain/schools/warning.js";
import { reportAs } from "../domain/turns.js";
import { RUN_OPTIONS, type RunOptions } from "../options/run.js";
import { PARTS } from "../options/schemas.js";
import type { AnalyzeOptions } from "./run.js";

/** The policy, the scope, the budget and cash that is promised are never a model's to set. */
// biome-ignore format: a list of names
const ALLOWABLE = [
  "horizonDays", "capital", "currency", "portfolio", "asOf", "peers", "boardLot", "foreignRevenue", "fresh",
] as const satisfies (keyof RunOptions)[];
type Allowable = (typeof ALLOWABLE)[number];

/** A model that could restate the account would enlarge every limit that is a share of it. */
const FIXED_BY: Partial<Record<Allowable, (host: RunOptions) => unknown>> = {
  capital: ({ portfolio, capital }) => portfolio && !capital,
  currency: ({ portfolio, capital }) => portfolio ?? capital,
  portfolio: ({ portfolio, capital }) => portfolio ?? capital,
};

/** The options that the calling model may set. Throws `BAD_OPTION` for one by which it could widen the host's limits. */
function allowedBy(host: RunOptions, allow: readonly Allowable[] = ["horizonDays"]): readonly Allowable[] {
  parseInput(z.object({ allow: z.array(z.enum(ALLOWABLE)) }), { allow }, "option");
  const fixed = allow.find((name) => FIXED_BY[name]?.(host));
  if (!fixed) return allow;
  refuseOption(
    `A model that sets "${fixed}" could enlarge the account that this tool was given. Take it out of "allow".`,
  );
}

/** The host's options under the model's, of which `capital` can only be lower. */
function toolTermsOf(host: RunOptions, asked: RunOptions): RunOptions {
  const terms: RunOptions = {
    ...host,
    ...Object.fromEntries(Object.entries(asked).filter(([, value]) => value !== undefined)),
  };
  if (host.capital && asked.capital) terms.capital = Math.min(host.capital, asked.capital);
  return terms;
}

/** The decision with the facts that it cites: what another model needs, without the debate. */
function digestOf(analysis: Analysis): string {
  const { id, asOf, origin, status, lacks, instrument, account, decision, turns, facts, gaps } = analysis;
  const mainRisk = lacks ? undefined : reportAs(turns, "portfolioManager")?.mainRisk;
  const cited = [...decision.rationale, ...decision.wouldChange, ...(mainRisk ? [mainRisk] : [])].flatMap(
    (claim) => claim.evidence,
  );
  const shown = Object.entries(facts).filter(([factId]) => cited.includes(factId));
  return JSON.stringify({
    id,
    asOf,
    origin,
    status,
    lacks,
    instrument,
    account,
    decision: { ...decision, guards: undefined },
    mainRisk,
    contrarian: warningOf(analysis),
    facts: Object.fromEntries(shown.map(([factId, fact]) => [factId, `${fact.label}: ${formatValue(fact)}`])),
    gaps: gaps.map((gap) => gap.reason),
  });
}

/** The options of a tool's runs. */
export interface CouncilToolOptions<Fact = string> extends AnalyzeOptions<Fact> {
  /** The options that the calling model may set; `horizonDays` by default. It can only lower a `capital` given here. */
  allow?: readonly Allowable[];
}

/** The tool's content is a digest for the calling model, and its artifact the whole analysis. */
export function councilTool(
  analyze: (ticker: string, options: AnalyzeOptions, config: RunnableConfig) => Promise<Analysis>,
  // One id cannot serve every call.
  { allow, runId: _runId, ...host }: CouncilToolOptions,
): StructuredToolInterface {
  const open = allowedBy(host, allow).map((name) => {
    const { value, help = "" } = RUN_OPTIONS[name];
    return [name, value.schema(PARTS).optional().describe(help)];
  });
  return tool(
    async ({ ticker, ...asked }: RunOptions & { ticker: string }, config) => {
      const analysis = await analyze(ticker, toolTermsOf(host, asked), config);
      return [digestOf(analysis), analysis];
    },
    {
      name: "stock_council",
      description:
        "Researches one listed company and returns a sized, sourced BUY, SELL or HOLD with its reasons and the gaps in the data. A status of degraded means that it could not be checked, and is no verdict. It places no order.",
      schema: z.object({
        ticker: z.string().describe("With its exchange's suffix outside the US: AAPL, HSBA.L, 7203.T"),
        ...(Object.fromEntries(open) as object),
      }),
      responseFormat: "content_and_artifact",
    },
  );
}
