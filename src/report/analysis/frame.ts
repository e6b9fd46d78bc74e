import type { Analysis } from "../../domain/analysis.js";
import type { Decision } from "../../domain/decision.js";
import { textOf } from "../../domain/facts.js";
import { counted, formatNumber, formatValue } from "../../domain/format.js";
import { hasNoVerdict } from "../../domain/lacks.js";
import type { Origin } from "../../domain/snapshot/snapshot.js";
import { spaced } from "../../domain/spelling.js";
import { listOf } from "../../domain/text.js";
import type { Turn } from "../../domain/turns.js";
import { dotted } from "../blocks.js";
import type { Document, Text } from "../document.js";
import { ACTION_TONES, costText, durationOf } from "./wording.js";

const INTENTS: Record<Decision["intent"], string> = {
  open: "Open a position",
  add: "Add to the holding",
  keep: "Keep the holding",
  trim: "Trim the holding",
  close: "Sell the whole holding",
  watch: "Watch it; do not buy now",
  avoid: "Avoid it",
};

export const ORIGINS: Record<Origin, (day: string) => string[]> = {
  live: () => [],
  demo: () => ["Fictional company: every figure is made up for this demonstration."],
  asOf: (day) => [`As of ${day}: a past view, on the data that was public then. Not for trading today.`],
  backtest: (day) => [`Backtest: decided on the data that was public on ${day}. Not for trading today.`],
};

function subtitleOf({ instrument, facts, asOf }: Analysis): string {
  const close = facts["market.close"];
  const price = close ? `Close ${formatValue(close)} on ${close.asOf}` : asOf;
  return dotted(price, instrument.exchange, instrument.industry ?? instrument.sector);
}

/** One notice however many seats failed. A degraded record of release 0.1.0 has its twins' verdict. */
function standIns({ turns, lacks, decision }: Analysis): string[] {
  if (hasNoVerdict({ lacks, decision })) {
    const cause = lacks?.some(({ kind }) => kind === "event")
      ? "the run met an event that spoils its figures"
      : "the run did not get all that it needs";
    return [`Degraded: ${cause}, so it gives no verdict and no order.`];
  }
  const failed = turns.filter((turn) => turn.failure !== undefined);
  const seats = [...new Set(failed.map(({ seat }) => spaced(seat)))];
  const causes = new Set(failed.map((turn) => turn.failure));
  const [first] = failed;
  if (!first) return [];
  const where = failed.length === turns.length ? "every seat" : listOf(seats);
  const whose = causes.size > 1 ? `For ${spaced(first.seat)}` : "Cause";
  const lead = decision.exit ? "The exit needs no model, but" : "Degraded:";
  return [`${lead} rules stood in for the model at ${where}. ${whose}: ${first.failure}`];
}

/** "rules", or the models that answered and how many of the turns they took. */
function answeredBy(turns: readonly Turn[]): string {
  const answered = turns.filter((turn) => turn.by === "model");
  if (!answered.length) return turns.some((turn) => turn.failure) ? "rules alone" : "rules, with no model";
  const models = listOf([...new Set(answered.map((turn) => turn.model ?? "a model"))]);
  const rest = turns.length - answered.length;
  return rest ? `${models} (${counted(answered.length, "turn")}) and rules (${rest})` : models;
}

function footerOf({ turns, usage, lineUp, ms, id, hash, engineVersion }: Analysis): Text[] {
  const tokens = `${formatNumber(usage.inputTokens + usage.outputTokens)} tokens`;
  const spent = usage.calls ? [counted(usage.calls, "call"), tokens, costText(usage.costUsd)] : ["no cost"];
  return [
    [`Answered by ${answeredBy(turns)}`, `${lineUp.mode} mode`, ...spent, durationOf(ms)].join(" · "),
    [
      "Id ",
      { text: id, style: "code" },
      ` · stock-council ${engineVersion} · research, not investment advice`,
    ],
    ["Hash ", { text: hash, style: "code" }],
  ];
}

function verdictOf({ lacks, decision }: Analysis): NonNullable<Document["verdict"]> {
  const { action, intent, conviction, horizonDays } = decision;
  if (hasNoVerdict({ lacks, decision }))
    return { word: "NO VERDICT", tone: "muted", text: [{ text: "Could not be checked", style: "strong" }] };
  return {
    word: action,
    tone: intent === "avoid" ? "bad" : ACTION_TONES[action],
    text: [
      { text: INTENTS[intent], style: "strong" },
      ` · ${conviction} conviction · ${horizonDays}-day horizon`,
    ],
  };
}

/** What stands above and below the sections, in every medium. */
export function frameOf(analysis: Analysis): Omit<Document, "sections"> {
  const { instrument, origin, asOf, facts, book } = analysis;
  return {
    title:
      instrument.name === instrument.symbol ? instrument.symbol : `${instrument.name} (${instrument.symbol})`,
    subtitle: subtitleOf(analysis),
    about: textOf(facts, "company.business"),
    notices: [
      ...ORIGINS[origin](asOf),
      ...(book
        ? [`For the paper book ${book}: the holding and any order are that book's, and not yours.`]
        : []),
      ...standIns(analysis),
    ],
    verdict: verdictOf(analysis),
    footer: footerOf(analysis),
    facts,
  };
}
