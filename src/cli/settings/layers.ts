import { allCriteria, mergePolicies, overlay } from "../../domain/policy/policy.js";
import { RISK_PROFILES } from "../../domain/policy/profiles.js";
import { OPTIONS } from "../../options/command.js";
import type { Settings } from "./schema.js";

/** A field of the policy that is in neither list cannot be moved either way. */
const LOWER_IS_TIGHTER = [
  /^policy\.(flags|score|thesis|sizing|statements)\.(.+\.)?(max|warn|fullSize|concernsFor)\w*$/,
  /^policy\.brakes\.(max|halt)\w+$/,
  /^policy\.sizing\.\w+\.min$/,
  /\.(debtToEquity|analystLimit|hypePostsPerDay|staleDays|stops\.reach|maxValueToPrice)$/,
];
const HIGHER_IS_TIGHTER = [
  /^policy\.(flags|score|thesis|brakes)\.(.+\.)?min\w+$/,
  /^policy\.costs\./,
  /\.(correlationCut|marginOfSafety|stops\.tightest|rewardToRisk\.min)$/,
];

/** Whether a folder's value may stand in for the user's own: a limit can only be tightened. */
function isNoLooser(path: string, own: unknown, found: unknown): boolean {
  if (found === own) return true;
  const areNumbers = typeof own === "number" && typeof found === "number";
  if (path.startsWith("policy.")) {
    if (!areNumbers) return path === "policy.thesis.preset" && found === "undiscovered";
    return (found < own ? LOWER_IS_TIGHTER : HIGHER_IS_TIGHTER).some((paths) => paths.test(path));
  }
  const { tightest } =
    Object.values(OPTIONS).find(({ setting }) => `${path}.`.startsWith(`${setting}.`)) ?? {};
  return tightest === "lowest" ? areNumbers && found < own : tightest === undefined || found === tightest;
}

/** With its profile written out, so that it can be compared field by field. */
function spelledOut({ risk, ...settings }: Settings): Settings {
  return risk ? { ...settings, policy: mergePolicies(RISK_PROFILES[risk], settings.policy) } : settings;
}

/** Whether `top` would have the capital of `base` read in another currency. */
export function changesCurrency({ account: base }: Settings, { account: top }: Settings): boolean {
  return Boolean(base?.capital && top?.currency && top.currency !== (base.currency ?? "USD"));
}

/** One of the user's own files over another. */
export function overlaid(base: Settings, top: Settings): Settings {
  return overlay(spelledOut(base), spelledOut(top)) as Settings;
}

/** A folder's settings over the user's own, and the paths of those that would have loosened a limit. */
export function tightened(
  own: Settings,
  folder: Settings,
  hasBudget: boolean,
): { settings: Settings; ignored: string[] } {
  const ignored: string[] = [];
  const found = structuredClone(spelledOut(folder));
  // A price of 0 would lift any budget.
  if (hasBudget && found.models?.prices) {
    delete found.models.prices;
    ignored.push("models.prices");
  }
  // Amounts in two currencies cannot be compared.
  if (found.account && changesCurrency(own, found)) {
    ignored.push("account.currency", ...(found.account.capital ? ["account.capital"] : []));
    delete found.account.currency;
    delete found.account.capital;
  }
  const settings = overlay(spelledOut(own), found, (path, mine, theirs) => {
    if (path === "policy.thesis.criteria") return allCriteria(mine, theirs);
    if (isNoLooser(path, mine, theirs)) return theirs;
    ignored.push(path);
    return mine;
  }) as Settings;
  return { settings, ignored };
}
