import { counted } from "../../domain/format.js";
import type { Group } from "../../domain/outcomes/groups.js";
import { MIN_PERIODS, sideOf } from "../../domain/outcomes/intervals.js";
import { MIN_CASES } from "../../domain/outcomes/sample.js";
import type { AddedValue } from "../../domain/outcomes/track-record.js";
import { spaced } from "../../domain/spelling.js";
import { listOf } from "../../domain/text.js";
import { dotted } from "../blocks.js";
import type { Text, Tone } from "../document.js";
import { signed, wholePercent, withRange } from "./wording.js";

const finding = (lead: string, tone: Tone | undefined, rest: string): Text => [
  { text: lead, tone, style: "strong" },
  ` ${rest}`,
];

/** Who decided: the versions that answered, and whatever sets the line-up apart. */
export function madeBy({ lineUp, versions, decisions, from, to }: Group): string {
  const distinct = (values: string[]): string => listOf([...new Set(values)].sort());
  const answered = Object.values(versions);
  const seated = Object.values(lineUp.models).filter((model) => model !== "rules");
  const weights = Object.entries(lineUp.weights ?? {}).map(([seat, weight]) => `${spaced(seat)} ${weight}`);
  return dotted(
    `${counted(decisions, "decision")}, ${from === to ? from : `${from} to ${to}`}`,
    distinct(answered.map(({ model }) => model)) || distinct(seated) || "rules only",
    answered.length > 0 && `prompts ${distinct(answered.map(({ prompt }) => prompt))}`,
    `${lineUp.mode} mode`,
    counted(lineUp.debateRounds, "debate round"),
    counted(lineUp.analysts.length, "analyst"),
    lineUp.panel &&
      `${counted(lineUp.panel.schools.length, "school")}${lineUp.panel.byRegime ? " by regime" : ""}`,
    lineUp.consultant && "a consultant",
    lineUp.removed && `without ${lineUp.removed.map(spaced).join(", ")}`,
    lineUp.own &&
      `own seats: ${lineUp.own.map(({ name, version = "" }) => `${spaced(name)} ${version}`.trim()).join(", ")}`,
    lineUp.votes > 1 && `${lineUp.votes} votes`,
    lineUp.language && `in ${lineUp.language}`,
    weights.length > 0 && `weights: ${weights.join(", ")}`,
  );
}

function councilFinding({ council: { cases, tooSmall, hitRate, baseline } }: Group): Text {
  const sample = `${counted(cases, "independent BUY or SELL call")} ${cases === 1 ? "has" : "have"} matured`;
  const needed = `${sample}, and it takes ${MIN_CASES} to say anything.`;
  if (tooSmall || !baseline) return finding("The sample is too small.", "warn", needed);
  const figures = `${sample}, and ${withRange(hitRate, wholePercent)} were right. Always saying ${baseline.action} was right on ${wholePercent(baseline.hitRate)}.`;
  const side = sideOf(hitRate, baseline.hitRate);
  if (side === "above") return finding("Right more often than the baseline.", "good", figures);
  if (side === "below") return finding("Right less often than the baseline.", "bad", figures);
  return finding("Cannot be told from the baseline.", undefined, figures);
}

function twinsFinding({ verdict, compared, agreed, cases, meanGain }: AddedValue): Text {
  const sample = `They took different actions on ${compared - agreed} of ${counted(compared, "mature decision")}, in ${counted(cases, "independent case")}`;
  const figures = `${sample}. On those, the council's mean result less the twins' is ${withRange(meanGain, signed)}.`;
  if (verdict === "better") return finding("The council did better than its twins.", "good", figures);
  if (verdict === "worse") return finding("The council did worse than its twins.", "bad", figures);
  if (verdict === "unclear")
    return finding("The council cannot be shown to add anything to its twins.", undefined, figures);
  const needed = `${sample}; it takes ${MIN_CASES}, over ${MIN_PERIODS} periods.`;
  return finding("Too early to say whether the council adds anything to its twins.", "warn", needed);
}

/** What a group's figures come to, and what they must not be taken for. */
export function findingsOf(group: Group): Text[] {
  const { addedValue, degraded, origin } = group;
  const hindsight = `These were made after the fact, on listings chosen later${addedValue ? ", by models that may remember what followed" : ""}.`;
  return [
    councilFinding(group),
    addedValue
      ? twinsFinding(addedValue)
      : "The rules twins took every seat, so there is no model to compare them with.",
    degraded > 0 &&
      `A model failed in ${counted(degraded, "run")}, which the council's record and that seat's leave out.`,
    origin !== "live" && hindsight,
  ].filter((text) => text !== false);
}
