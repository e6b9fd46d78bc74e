import type { Decision } from "../decision.js";
import type { Dossier } from "../dossier.js";
import { textOf } from "../facts.js";
import { formatNumber } from "../format.js";
import type { Claim } from "../reports.js";
import { listOf } from "../text.js";
import type { PurchaseBlock } from "./blocks.js";
import { valueRangeOf } from "./range.js";
import { away, crossing, type Measured, nearestFirst, priceAt, withClose } from "./thresholds.js";
import { claim } from "./verdict.js";

/** How many more items reach the score, and the nearest of them. */
export function toScore(least: number, dossier: Dossier): string {
  const known = dossier.score.items.filter(({ status }) => status !== "unknown");
  const passed = known.filter(({ status }) => status === "pass").length;
  const short = Math.ceil((least * known.length) / 10) - passed;
  const near = nearestMisses(dossier);
  if (short <= 1) return near.length ? ` The score gets there if ${eitherOf(near, dossier)}.` : "";
  const moves = listOf(near.map((item) => crossing(item, dossier)));
  return ` The score needs ${short} more of its items${near.length ? `; the nearest ${near.length > 1 ? "two are" : "is"} met if ${moves}` : ""}.`;
}

/** An insurer that we cannot value is not made cheap by a multiple. */
export function noMeasure({ facts }: Dossier): string {
  return textOf(facts, "company.kind") === "insurer" && !valueRangeOf(facts)
    ? " That is only a rule of thumb: this insurer's worth needs figures that its statements do not show."
    : "";
}

/** The two failed items of the score that are nearest to passing. */
export function nearestMisses({ score }: Dossier): Measured[] {
  // A price would have to more than halve for a multiple farther off than this, and a dividend mends no business.
  return nearestFirst(score.items, "fail")
    .filter((item) => item.id !== "dividendYield" && (item.unit !== "multiple" || away(item) <= 0.5))
    .slice(0, 2);
}

function eitherOf(items: readonly Measured[], dossier: Dossier): string {
  return listOf(
    items.map((item) => crossing(item, dossier)),
    "or",
  );
}

/** The score that one more item would give, where that could move the verdict. With no range, the multiple comes first. */
export function betterScore(
  action: Decision["action"],
  blocks: readonly PurchaseBlock[],
  dossier: Dossier,
): Claim[] {
  const { value, items } = dossier.score;
  const dear = nearestFirst(items, "fail").find(
    (item) => /\.(pe|underlyingPe|midCyclePe)$/.test(item.evidence[0] ?? "") && priceAt(item, dossier),
  );
  if (dear && action !== "SELL" && !blocks.length && !valueRangeOf(dossier.facts)) {
    const text = `With no value of ours, our checklist backs a purchase only if ${crossing(dear, dossier)}.${noMeasure(dossier)}`;
    return [claim(text, withClose(dear.evidence), dossier)];
  }
  const near = nearestMisses(dossier);
  if (value === null || !near.length) return [];
  const known = items.filter(({ status }) => status !== "unknown");
  const better = (10 * (known.filter(({ status }) => status === "pass").length + 1)) / known.length;
  const effect =
    action === "SELL" ? "That would weaken the case for selling." : effectOf(better, blocks, dossier);
  if (!effect) return [];
  const text = `The score goes from ${formatNumber(value, 1)} to ${formatNumber(better, 1)} if ${eitherOf(near, dossier)}. ${effect}`;
  return [claim(text, withClose(["fundamentals.score", ...near.flatMap((item) => item.evidence)]), dossier)];
}

function effectOf(
  score: number,
  blocks: readonly PurchaseBlock[],
  { thesis, facts }: Dossier,
): string | undefined {
  const lifted = ({ id }: PurchaseBlock): boolean =>
    thesis.criteria.some(
      (criterion) =>
        criterion.id === id &&
        criterion.checks.some(
          (check) => check.id === "score" && check.status === "fail" && score >= (check.threshold ?? 0),
        ) &&
        criterion.checks.every((check) => check.id === "score" || check.status !== "fail"),
    );
  if (!blocks.every(lifted)) return undefined;
  if (!valueRangeOf(facts))
    return "With no value of ours, that could tip the verdict only at a low multiple.";
  return `${blocks.length ? "That would meet the thesis" : "No rule forbids a purchase"}, so it could tip the verdict.`;
}
