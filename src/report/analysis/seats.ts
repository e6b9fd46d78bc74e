import { formatNumber } from "../../domain/format.js";
import { claimsOf, type Struck, type Turn } from "../../domain/turns.js";
import type { Block, Section, Span, Text } from "../document.js";
import type { Said } from "./said.js";
import { capitalised, cited, costOf, counted, durationOf, wordsOf } from "./wording.js";

/** What one claim of each list is called. A seat's main list needs no name. */
const LEADS = new Map(
  Object.entries({
    strengths: "Strength",
    weaknesses: "Weakness",
    catalysts: "Catalyst",
    jurisdictionRisks: "Jurisdiction",
    industryTrends: "Industry",
    advantages: "Advantage",
    rebuttals: "Rebuttal",
    threats: "Threat",
    thesisViolations: "Thesis",
    bullCase: "For",
    bearCase: "Against",
    agreements: "Agreed",
    disagreements: "Disputed",
    errors: "Error",
    biases: "Bias",
    keyFactors: "Key factor",
    mainRisk: "Main risk",
    mitigation: "Mitigation",
  }),
);

export function seatTitle({ seat, round }: Pick<Turn, "seat" | "round">): string {
  return capitalised(wordsOf(seat)) + (round > 1 ? `, round ${round}` : "");
}

function choiceOf(field: string, value: string | number | boolean): string {
  if (typeof value === "boolean") return `${wordsOf(field)}: ${value ? "yes" : "no"}`;
  if (typeof value === "string") return `${wordsOf(field)} ${value}`;
  if (field === "stopAtrs") return `stop ${formatNumber(value)} ATRs`;
  if (!field.endsWith("Percent")) return `${wordsOf(field)} ${formatNumber(value)}`;
  const sign = value > 0 && field !== "sizePercent" ? "+" : "";
  return `${wordsOf(field.replace("Percent", ""))} ${sign}${formatNumber(value)}%`;
}

/** A seat's enums and numbers, with its verdict first. */
function choicesOf({ report, votes }: Turn): string {
  const leads = (field: string) =>
    Number(["signal", "action", "recommendation", "targetPercent"].includes(field));
  const choices = Object.entries(report)
    .sort(([a], [b]) => leads(b) - leads(a) || a.localeCompare(b))
    .flatMap(([field, value]) =>
      typeof value === "object" || value === "unknown" ? [] : [choiceOf(field, value)],
    );
  if (votes) choices.push(`${votes.agreed} of ${votes.asked} votes`);
  return capitalised(choices.join(" · "));
}

/** Who answered, and at what expense. */
export function expenseOf({ by, model, failure, cached, usage, ms }: Turn): string {
  const who = by === "model" ? (model ?? "model") : failure === undefined ? "rules" : "rules, standing in";
  const tokens = `${formatNumber(usage.inputTokens)} + ${formatNumber(usage.outputTokens)} tokens`;
  const spent = usage.calls ? [tokens, costOf(usage.costUsd)] : cached ? ["cached"] : [];
  return [who, durationOf(ms), ...spent].join(" · ");
}

/** Marked in words as well as by a line, which a plain terminal cannot draw. */
export function struckText({ text, reason }: Struck): Span[] {
  return [
    { text: "[struck] ", tone: "bad" },
    { text, style: "struck", tone: "muted" },
    { text: ` (${reason})`, tone: "muted" },
  ];
}

/** All that a seat said. With `said`, what the report has already printed is counted instead. */
export function seatBlocks(turn: Turn, said?: Said): Block[] {
  const all = claimsOf(turn);
  const claims = said ? said.claims(all) : all;
  const items: Text[] = claims.map((claim) => {
    const lead = LEADS.get(claim.field);
    return [lead ? { text: `${lead}: `, tone: "muted" } : "", cited(claim)];
  });
  const repeated = all.length - claims.length;
  const failure = turn.failure && (said ? said.once(turn.failure) : turn.failure);
  return [
    {
      type: "paragraph",
      text: {
        text: choicesOf(turn) + (repeated ? ` · ${counted(repeated, "point")} given above` : ""),
        tone: "muted",
      },
    },
    { type: "paragraph", text: failure ? { text: `Rules stood in. ${failure}`, tone: "warn" } : "" },
    { type: "list", items: [...items, ...turn.struck.map(struckText)] },
  ];
}

export function seatPanels(turns: readonly Turn[]): Block {
  return {
    type: "panels",
    panels: turns.map((turn): Section => ({ title: seatTitle(turn), blocks: seatBlocks(turn) })),
  };
}
