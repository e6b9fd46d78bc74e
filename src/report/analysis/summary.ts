import type { Analysis } from "../../domain/analysis.js";
import { areaOf, explainGap, type Gap } from "../../domain/facts.js";
import { spaced } from "../../domain/spelling.js";
import { capitalised } from "../../domain/text.js";
import { paragraph } from "../blocks.js";
import type { Block, Span, Text } from "../document.js";
import { fitOf } from "./checks.js";
import type { Said } from "./said.js";
import { STATUSES } from "./wording.js";

/** A gap in these areas says more about the verdict than one in the press does. */
const AREA_WEIGHTS: Record<string, number> = { fundamentals: 1.5, market: 1, portfolio: 1 };

export function overridesOf({ decision }: Analysis, said: Said): Text[] {
  const isCut = decision.order?.side === "buy" && decision.order.limitedBy !== "manager";
  return decision.overrides.map(({ field, from, to, reason }) => {
    const [name, why] = [spaced(field), said.once(reason)];
    // These reasons open by saying what changed.
    return why && (field === "conviction" || field === "review" || (field === "size" && isCut))
      ? [why, { text: ` (${from} → ${to})`, tone: "muted" }]
      : `${capitalised(name)} changed from ${from} to ${to}. ${why}`.trim();
  });
}

/** The fit to the thesis, and each criterion that does not pass. */
export function fitBlocks({ thesis }: Analysis, said: Said): Block[] {
  const open = thesis.criteria.filter(({ status }) => status !== "pass");
  const lines: Text[] = [
    [fitOf(thesis), `: ${thesis.criteria.length - open.length} of ${thesis.criteria.length} criteria pass.`],
    ...open.map(({ label, status, detail, checks }) => {
      const { mark, tone } = STATUSES[status];
      const failed = checks.filter((check) => check.status === "fail");
      const claims = failed.map((check) => ({ text: check.detail, evidence: check.evidence }));
      const fresh = said.points(claims);
      // A figure that was quoted to another end has not given this reason.
      const reasons = fresh.length ? fresh : said.claims(claims);
      const [lead, why] = [
        `${mark} ${status === "fail" ? "Fails" : "Could not check"} "${label}"`,
        failed.length ? reasons.map(({ text }) => text).join(" ") : said.once(detail),
      ];
      return [{ text: lead, tone }, why ? `. ${why}` : ", for the reason above."];
    }),
  ];
  return lines.map(paragraph);
}

/** The gaps of a topic or an area that has a section of its own, as prose. */
export function gapsOn({ gaps }: Analysis, wanted: string): string {
  return gaps
    .filter(({ topic }) => topic === wanted || areaOf(topic) === wanted)
    .map(explainGap)
    .join(" ");
}

/** The gaps that have not been said, the weightiest first, each with its remedy. */
export function gapsOf({ gaps }: Analysis, said: Said): Omit<Gap, "remedy">[] {
  const weight = ({ serious, minor, topic }: Gap) =>
    minor ? -1 : 2 * Number(serious) + (AREA_WEIGHTS[areaOf(topic)] ?? 0);
  const ranked = gaps
    .filter(({ reason }) => !said.has(reason))
    .toSorted((a, b) => weight(b) - weight(a))
    .map((gap) => ({ ...gap, reason: explainGap(gap) }));
  return ranked.filter((gap, index) => ranked.findIndex(({ reason }) => reason === gap.reason) === index);
}

export function gapText({ reason, serious }: Gap): (Span | string)[] {
  return [serious ? { text: "Serious gap: ", tone: "warn" } : "", reason];
}
