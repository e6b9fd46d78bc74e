import type { Dossier } from "../dossier.js";
import { areaOf } from "../facts.js";
import type { Policy } from "../policy/policy.js";
import type { Grade } from "../reports.js";
import { listOf } from "../text.js";

/** From the weakest up. */
export const GRADES = ["low", "medium", "high"] as const;

/**
 * The conviction that the evidence bears, and why, when it is less than was stated. Each area with a serious
 * gap and each warning is one concern. Concerns set a ceiling, so a manager who already allowed for them
 * does not pay twice; a dissenting consultant takes one more step off. Warnings are no reason to doubt a sale.
 */
export function convictionOf(
  stated: Grade,
  { gaps, validation }: Dossier,
  { sizing }: Policy,
  { dissent, selling }: { dissent: boolean; selling: boolean },
): { conviction: Grade; reason?: string } {
  const areas = [...new Set(gaps.filter((gap) => gap.serious).map((gap) => areaOf(gap.topic)))];
  const warnings = validation.flags
    .filter((flag) => flag.severity === "warning" && !selling)
    .map((flag) => flag.label);
  const concerns = areas.length + warnings.length;
  const ceiling = concerns >= sizing.concernsForLow ? 0 : concerns >= sizing.concernsForMedium ? 1 : 2;
  const claimed = GRADES.indexOf(stated);
  const borne = Math.min(claimed, ceiling);
  const conviction = GRADES[borne - Number(dissent)] ?? "low";
  if (conviction === stated) return { conviction };

  const capped = borne < claimed;
  const causes = [
    capped && areas.length > 0 && `the ${listOf(areas)} data has serious gaps`,
    capped && warnings.length === 1 && `a warning is raised (${warnings[0]})`,
    capped && warnings.length > 1 && `${warnings.length} warnings are raised (${warnings.join("; ")})`,
    dissent && "the consultant disagrees",
  ].filter((cause) => cause !== false);
  return { conviction, reason: `Conviction is lowered because ${listOf(causes)}.` };
}
