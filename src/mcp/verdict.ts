import { z } from "zod";
import type { Analysis } from "../domain/analysis.js";
import { decisionSchema } from "../domain/decision.js";
import { textOf } from "../domain/facts.js";
import { hasNoVerdict } from "../domain/lacks.js";
import { claimSchema, signalSchema } from "../domain/reports.js";
import { warningOf } from "../domain/schools/warning.js";
import { reportAs, signalsOf, usageSchema } from "../domain/turns.js";
import { reportOf } from "../nodes/report-of.js";
import { peersText } from "../report/analysis/peers.js";
import { positionLines } from "../report/analysis/position.js";
import { reasonOf } from "../report/analysis/reasons.js";
import { Said } from "../report/analysis/said.js";
import { gapsOn } from "../report/analysis/summary.js";
import { brokersText, valueText } from "../report/analysis/value.js";
import { cellText, spansOf } from "../report/render/content.js";
import { outside } from "./evidence.js";

/** What the council made of the evidence, without its debate. */
export const verdictSchema = z.object({
  summary: z
    .array(z.string())
    .describe(
      "The report in a few lines: the business, the verdict and its reason, our value, peers and brokers",
    ),
  id: z.string().describe("The stored analysis, which the history tool gives again"),
  status: z
    .enum(["complete", "degraded"])
    .describe(
      "degraded when data or a model's answer was lacking: it could not be checked, and its HOLD is no verdict",
    ),
  judgedBy: z
    .enum(["rules", "models", "both"])
    .describe("rules are fixed tests of the figures, so weigh the headlines and the business yourself"),
  decision: decisionSchema.describe(
    "Prices are in the instrument's currency, lossAtStop and costs in the account's; allocation is a fraction",
  ),
  signals: z.record(z.string(), signalSchema).describe("Each analyst's view; none means that it had no data"),
  schools: z
    .record(z.string(), signalSchema)
    .optional()
    .describe("Each school of investing's stance, if any sat"),
  contrarian: z
    .string()
    .optional()
    .describe("A warning against the schools' agreement: pass it on with the decision"),
  bullCase: z.array(claimSchema),
  bearCase: z.array(claimSchema),
  mainRisk: claimSchema.nullable(),
  usage: usageSchema,
});

function summaryOf(analysis: Analysis): string[] {
  const { decision, facts } = analysis;
  const said = new Said(analysis.turns);
  const business = textOf(facts, "company.business");
  const opening = {
    Business: business && outside(business),
    Verdict: hasNoVerdict(analysis) ? "none" : `${decision.action}, with ${decision.conviction} conviction`,
    Why: reasonOf(analysis, said),
    Contrarian: warningOf(analysis),
    Event: said.once(gapsOn(analysis, "market.event")),
    Position: positionLines(analysis, said)
      .flatMap((line) => spansOf(line).map(({ text }) => text))
      .filter(Boolean)
      .join(" "),
  };
  const rest = !hasNoVerdict(analysis) && {
    "Would change": decision.wouldChange[0]?.text,
    Value: valueText(analysis, said),
    Peers: peersText(analysis, said),
    Brokers: brokersText(analysis),
    "Not seen": said.once(gapsOn(analysis, "company.kind")),
  };
  return Object.entries({ ...opening, ...rest }).flatMap(([title, text]) => {
    const line = cellText(text ?? "");
    return line ? `${title}: ${line}` : [];
  });
}

export function toolVerdictOf(analysis: Analysis): z.infer<typeof verdictSchema> {
  const { id, status, decision, schools, usage } = analysis;
  const byModel = analysis.turns.filter(({ by }) => by === "model").length;
  // A host would make a verdict of the views of a run that gave none.
  const turns = hasNoVerdict(analysis) ? [] : analysis.turns;
  const bull = reportAs(turns, "bull");
  const bear = reportAs(turns, "bear");
  // A critical flag skips the debate, and then the fundamental analyst's are the only cases made.
  const fundamentals = reportOf(turns, "fundamentals");
  return {
    summary: summaryOf(analysis),
    id,
    status,
    judgedBy: byModel === 0 ? "rules" : byModel === analysis.turns.length ? "models" : "both",
    decision: { ...decision, guards: undefined },
    signals: signalsOf(turns),
    schools:
      schools && turns.length
        ? Object.fromEntries(schools.map(({ name, stance }) => [name, stance]))
        : undefined,
    contrarian: warningOf(analysis),
    bullCase: bull ? [...bull.case, ...bull.catalysts] : (fundamentals?.strengths ?? []),
    bearCase: bear ? [...bear.risks, ...bear.threats] : (fundamentals?.weaknesses ?? []),
    mainRisk: reportAs(turns, "portfolioManager")?.mainRisk ?? null,
    usage,
  };
}
