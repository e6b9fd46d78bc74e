import type { Decision } from "../decision.js";
import type { Dossier } from "../dossier.js";
import type { Mandate } from "../mandate.js";
import type { Claim, Signal } from "../reports.js";
import { listOf } from "../text.js";
import type { PurchaseBlock } from "./blocks.js";
import { betterBusiness, dearer, exit, marginOfSafety, trend } from "./price-triggers.js";
import { valueRangeOf } from "./range.js";
import {
  DROPPED_BY_OPEN,
  failedChecks,
  liftsAboveRange,
  openThesis,
  remedyFor,
  withinReach,
} from "./remedies.js";
import { betterScore } from "./score-triggers.js";
import { crossing, type Measured, nearestFirst, priceAt, withClose } from "./thresholds.js";
import { topicOf } from "./topics.js";
import { claim } from "./verdict.js";

type Verdict = Pick<Decision, "action" | "plan" | "merits" | "rationale" | "exit" | "renewal"> & {
  blocks: readonly PurchaseBlock[];
  signals: Record<string, Signal>;
};

/** One to three things that would change the verdict, each with its figures. */
export function wouldChange(verdict: Verdict, dossier: Dossier, mandate: Mandate): Claim[] {
  if (verdict.exit) {
    const text = `No view of the company undoes an exit. To keep the shares, give them a ${verdict.exit === "horizon" ? "later until day" : verdict.exit} of your own in the portfolio.`;
    return [claim(text, ["position.reached"], dossier)];
  }
  const found = candidates(verdict, dossier, mandate);
  const claims = [...answerToReason(verdict, found, dossier), ...found].slice(0, 3);
  const fallback = `New results or news would call for a fresh look before the ${mandate.horizonDays} days are out.`;
  return claims.length ? withAllObstacles(claims, verdict, dossier) : [claim(fallback, [], dossier)];
}

/** Where we have a range, it sets the price to watch for, and no multiple does. */
const isPriced = (check: Measured, dossier: Dossier): boolean =>
  Boolean(valueRangeOf(dossier.facts) && priceAt(check, dossier));

/** The move that would answer the deciding reason, where no other trigger is about it. */
function answerToReason({ action, rationale }: Verdict, found: readonly Claim[], dossier: Dossier): Claim[] {
  const topicsOf = ({ evidence }: Pick<Claim, "evidence">): string[] =>
    evidence.filter((id) => id !== "market.close" && id !== "fundamentals.score").map(topicOf);
  const topics = rationale.slice(0, 1).flatMap(topicsOf);
  const answered = found.slice(0, 3).some((one) => topicsOf(one).some((topic) => topics.includes(topic)));
  if (action === "BUY" || answered) return [];
  const failed = nearestFirst([...dossier.score.items, ...dossier.validation.flags], "fail").filter(
    (check) => !isPriced(check, dossier),
  );
  const [miss] = [
    ...failed.filter(({ evidence }) => evidence[0] === rationale[0]?.evidence[0]),
    ...topics.flatMap((topic) => failed.filter((check) => topicsOf(check)[0] === topic)),
  ];
  if (!miss) return [];
  return [claim(`The main objection goes if ${crossing(miss, dossier)}.`, withClose(miss.evidence), dossier)];
}

/** Where several things stand in the way of a purchase, the first trigger names every rule, so that none reads as enough. */
function withAllObstacles(claims: Claim[], { action, blocks, merits }: Verdict, dossier: Dossier): Claim[] {
  const [lead, ...rest] = claims;
  if (!lead || action === "BUY" || dossier.account.heldShares) return claims;
  if (blocks.every(({ id }) => Object.hasOwn(DROPPED_BY_OPEN, id))) {
    // The open thesis's own sentence says what it would leave.
    const [open] = openThesis(blocks, false, merits, dossier);
    if (!open || action === "SELL" || claims.some(({ text }) => text === open.text)) return claims;
    return [
      { ...lead, text: `${lead.text} A purchase also needs the open thesis (--thesis open).` },
      ...rest,
    ];
  }
  const { thesis, validation } = dossier;
  const named = (rules: readonly { id: string; label: string }[], verb: string): string[] => {
    const labels = rules
      .filter((rule) => blocks.some(({ id }) => id === rule.id))
      .map(({ label }) => `"${label}"`);
    return labels.length ? [`${listOf(labels)} to ${verb}`] : [];
  };
  const needs = [...named(validation.flags, "lift"), ...named(thesis.criteria, "pass")];
  const [only] = blocks;
  const leadLiftsIt = only && remedyFor(only, dossier).some(({ text }) => text === lead.text);
  if (!needs.length || (blocks.length === 1 && leadLiftsIt)) return claims;
  const price = blocks.some(({ id }) => id === "aboveValue" || id === "reward") ? ["a lower price"] : [];
  const all = `At the least, a purchase needs ${[...needs, ...price].join(", and ")}.`;
  return [{ ...lead, text: `${lead.text} ${all}` }, ...rest];
}

/** The weightiest first. */
function candidates(verdict: Verdict, dossier: Dossier, mandate: Mandate): Claim[] {
  const { action, merits, blocks, signals } = verdict;
  if (action === "BUY") return [...exit(verdict, dossier), ...dearer(dossier), ...nearestToFailing(dossier)];

  const remedies = (some: readonly PurchaseBlock[]): Claim[] =>
    some.flatMap((block) => remedyFor(block, dossier));
  const flags = blocks.filter(({ id }) => dossier.validation.flags.some((flag) => flag.id === id));
  const dear = blocks.filter(({ id }) => id === "aboveValue");
  const misfits = blocks.filter(({ id }) => Object.hasOwn(DROPPED_BY_OPEN, id));
  const faults = blocks.filter((block) => ![...flags, ...dear, ...misfits].includes(block));
  const price = dear.length
    ? [...remedies(dear), ...betterBusiness(dossier)]
    : marginOfSafety(dossier, mandate).filter(() => merits !== "attractive" && !flags.length);
  const gravest = [...remedies(flags), ...price];
  // One more point of score does not move a verdict that a flag, the price or the trend decided.
  const better =
    gravest.length || signals.fundamentals === "bullish" ? [] : betterScore(action, blocks, dossier);
  const turn = flags.length ? [] : decidingTrend(verdict, dossier, mandate);
  // Room in the account and fit to the thesis have no bearing on a sale.
  if (action === "SELL") {
    const cause = gravest.length ? gravest : unvaluedSale(dossier);
    return [...(cause.length ? cause : better), ...turn];
  }
  const isScoreAlone = ({ id }: PurchaseBlock): boolean => {
    const failed = failedChecks(id, dossier);
    return failed.length === 1 && failed[0]?.id === "score";
  };
  // Where the score's own remedy follows, the criterion's would repeat it.
  const follows = better.length > 0 && merits !== "attractive" && !dossier.account.heldShares;
  const open = faults.filter((block) => !(follows && isScoreAlone(block)));
  const unblocking = [
    // A margin of safety lies below the price at which a stop would be paid for.
    ...remedies(
      open.filter((block) => !price.length || !(block.id === "reward" || liftsAboveRange(block, dossier))),
    ),
    ...(gravest.length ? [] : openThesis(misfits, faults.length > 0, merits, dossier)),
  ];
  if (dossier.account.heldShares) {
    return [...exit(verdict, dossier), ...gravest, ...nearestToFailing(dossier), ...unblocking];
  }
  // Lifting the blocks is enough only for a company that the council would buy.
  return merits === "attractive" && unblocking.length
    ? [...unblocking, ...remedies(misfits.filter((block) => withinReach(block, dossier)))]
    : [...gravest, ...turn, ...unblocking, ...better];
}

/** With no range, what answers a sale on a loss or on a multiple. */
function unvaluedSale(dossier: Dossier): Claim[] {
  const failed = failedChecks("valueToGrowth", dossier);
  const loss = failed.find(({ id }) => id === "profitable");
  if (loss) return [claim("A return to profit would weaken the case for selling.", loss.evidence, dossier)];
  const dear = nearestFirst(failed, "fail").findLast((check) => priceAt(check, dossier));
  if (!dear) return [];
  const text = `The price would be within our limit if ${crossing(dear, dossier)}.`;
  return [claim(text, withClose(dear.evidence), dossier)];
}

/** A turn in the trend, where the trend bears on the verdict: against the accounts, behind a sale, or alone. */
function decidingTrend({ action, signals }: Verdict, dossier: Dossier, { priceOnly }: Mandate): Claim[] {
  const { market, fundamentals } = signals;
  if (market === "bullish") return fundamentals === "bearish" ? trend(dossier, "down") : [];
  const heldBack = market === "bearish" && fundamentals === "bullish";
  return heldBack || priceOnly || action === "SELL" ? trend(dossier, "up") : [];
}

function nearestToFailing(dossier: Dossier): Claim[] {
  const { thesis, validation } = dossier;
  const flags = validation.checks.filter((flag) => flag.severity === "critical");
  const passing = thesis.criteria.filter(({ id, status }) => status === "pass" && id !== "noCriticalFlag");
  // The score is a sum of other figures, and nothing that a reader can watch.
  const figures = passing.flatMap(({ checks }) => checks).filter(({ id }) => id !== "score");
  const nearest = nearestFirst([...figures, ...flags], "pass").find((check) => !isPriced(check, dossier));
  if (!nearest) return [];
  const criterion = passing.find(({ checks }) => checks.includes(nearest));
  const effect = criterion
    ? `"${criterion.label}" would fail`
    : `The red flag "${nearest.label}" could be raised`;
  const text = `${effect} if ${crossing(nearest, dossier)}.`;
  return [claim(text, withClose(nearest.evidence), dossier)];
}
