import type { Criterion } from "../checks.js";
import type { Decision } from "../decision.js";
import type { Dossier } from "../dossier.js";
import { numberOf } from "../facts.js";
import { formatMoney, formatPercent } from "../format.js";
import type { Mandate } from "../mandate.js";
import type { Claim } from "../reports.js";
import { listOf } from "../text.js";
import type { Block } from "./blocks.js";
import { crossing, isMeasured, midSentence, nearestFirst } from "./thresholds.js";
import { claim } from "./verdict.js";

/** The criteria that are a matter of taste, which the `open` thesis leaves out, and how each is named. */
const DROPPED_BY_OPEN: Readonly<Record<string, string>> = { exUs: "ex-US", undiscovered: "undiscovered" };

type Verdict = Pick<Decision, "action" | "plan"> & { blocks: readonly Block[] };

/** One to three things that would change the verdict, each with its figures. */
export function wouldChange({ action, plan, blocks }: Verdict, dossier: Dossier, mandate: Mandate): Claim[] {
  const owns = action === "BUY" || (action === "HOLD" && dossier.account.heldShares > 0);
  const remedies = remediesFor(blocks, dossier);
  const claims = owns
    ? [...exit(action, plan, dossier), ...nearestToFailing(dossier), ...remedies]
    : remedies.length
      ? remedies
      : [...(mandate.priceOnly ? [] : betterScore(dossier)), ...trend(dossier)];
  const fallback = `New results or news would call for a fresh look before the ${mandate.horizonDays} days are out.`;
  return claims.length ? claims.slice(0, 3) : [claim(fallback, [], dossier)];
}

/** What must become true for each block to lift. */
function remediesFor(blocks: readonly Block[], dossier: Dossier): Claim[] {
  const { thesis, validation } = dossier;
  const misfits = blocks.filter(({ id }) => Object.hasOwn(DROPPED_BY_OPEN, id));
  const others = blocks.filter((block) => !misfits.includes(block));
  const claims = others.flatMap((block) => {
    const flag = validation.flags.find(({ id }) => id === block.id);
    const criterion = thesis.criteria.find(({ id }) => id === block.id);
    const text = flag
      ? isMeasured(flag)
        ? `The red flag lifts if ${crossing(flag, dossier)}.`
        : `The red flag lifts when new accounts no longer show this: ${flag.detail}`
      : criterion
        ? toPass(criterion, dossier)
        : block.remedy;
    return text ? [claim(text, [...block.evidence, ...priceCited(text)], dossier)] : [];
  });
  if (!misfits.length) return claims;

  const names = listOf(misfits.map(({ id }) => DROPPED_BY_OPEN[id] as string));
  const rest = others.length
    ? "but the rest would still forbid a purchase"
    : "and nothing else forbids a purchase";
  const text = `The open thesis (--thesis open) drops the ${names} ${misfits.length > 1 ? "criteria" : "criterion"}, ${rest}.`;
  const evidence = misfits.flatMap((block) => block.evidence);
  return [...claims.slice(0, 2), claim(text, evidence, dossier)];
}

const priceCited = (text: string): string[] => (text.includes("(a price of") ? ["market.close"] : []);

function toPass({ label, checks, detail, status }: Criterion, dossier: Dossier): string {
  if (status === "unknown") return `"${label}" can pass only once the missing figures are known. ${detail}`;
  const failed = checks.filter((check) => check.status === "fail");
  // Of two limits on one figure, as P/E has, the farther decides.
  const farthest = new Map(nearestFirst(failed, "fail").map((check) => [check.evidence[0], check]));
  const needs = [
    ...failed.filter((check) => !isMeasured(check)).map((check) => `it becomes ${midSentence(check.label)}`),
    ...[...farthest.values()].map((check) => crossing(check, dossier)),
  ];
  if (!needs.length) return `"${label}" fails until this changes: ${detail}`;
  // A loss leaves no P/E, which must then be within its limit too.
  const verb = failed.every(isMeasured) ? "passes" : "can pass only";
  return `"${label}" ${verb} if ${listOf(needs)}.`;
}

function exit(action: Decision["action"], plan: Decision["plan"], dossier: Dossier): Claim[] {
  const close = numberOf(dossier.facts, "market.close");
  if (!plan || !close) return trend(dossier);
  const [from, base] = action === "BUY" ? [plan.entry, "entry"] : [close, "close"];
  const stop = formatMoney(plan.stop, dossier.instrument.currency);
  const text = `A fall to the stop at ${stop}, ${formatPercent(1 - plan.stop / from)} below the ${base}, ends the case for holding it.`;
  return [claim(text, ["market.close", "market.atr14"], dossier)];
}

function nearestToFailing(dossier: Dossier): Claim[] {
  const { thesis, validation } = dossier;
  const flags = validation.checks.filter((flag) => flag.severity === "critical");
  const passing = thesis.criteria.filter(({ id, status }) => status === "pass" && id !== "noCriticalFlag");
  const [nearest] = nearestFirst([...passing.flatMap(({ checks }) => checks), ...flags], "pass");
  if (!nearest) return [];
  const criterion = passing.find(({ checks }) => checks.includes(nearest));
  const effect = criterion ? `"${criterion.label}" would fail` : "A red flag comes into question";
  const text = `${effect} if ${crossing(nearest, dossier)}.`;
  return [claim(text, [...nearest.evidence, ...priceCited(text)], dossier)];
}

function betterScore(dossier: Dossier): Claim[] {
  return nearestFirst(dossier.score.items, "fail")
    .slice(0, 2)
    .map((item) => {
      const text = `The score improves if ${crossing(item, dossier)}.`;
      return claim(text, [...item.evidence, ...priceCited(text)], dossier);
    });
}

/** The average that the close must cross to turn the trend: the highest one above it, or else the longest. */
function trend(dossier: Dossier): Claim[] {
  const { facts, instrument } = dossier;
  const close = numberOf(facts, "market.close");
  const averages = [200, 50].flatMap((days) => {
    const level = numberOf(facts, `market.sma${days}`);
    return level ? [{ days, level }] : [];
  });
  if (!close || !averages[0]) return [];
  const [above] = averages.filter(({ level }) => level > close).sort((a, b) => b.level - a.level);
  const { days, level } = above ?? averages[0];
  const average = `the ${days}-day average of ${formatMoney(level, instrument.currency)}`;
  const distance = formatPercent(Math.abs(level / close - 1));
  const text = above
    ? `A close above ${average}, ${distance} higher, would put the trend on the buyer's side.`
    : `A close under ${average}, ${distance} lower, would end the uptrend.`;
  return [claim(text, [`market.sma${days}`, "market.close"], dossier)];
}
