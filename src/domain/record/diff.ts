import type { Analysis } from "../analysis.js";
import { explainGap } from "../facts.js";
import { formatMoney, formatNumber, formatValue } from "../format.js";
import { spaced } from "../spelling.js";
import { capitalised } from "../text.js";
import type { AnalysisRecord } from "./record.js";
import { upgrade } from "./upgrade.js";

/** One thing that differs, as a reader would see it. Null is the side on which it is absent. */
export interface Change {
  id: string;
  label: string;
  from: string | null;
  to: string | null;
}

/** What changed from one analysis to another. */
export interface AnalysisDiff {
  /** Why the decisions differ, the nearest cause first. Empty when they do not. */
  reasons: string[];
  decision: Change[];
  /** Red flags, the thesis's criteria and the score's items. */
  checks: Change[];
  /** The seats' choices and figures. Their prose is not compared. */
  views: Change[];
  /** To the digits that a report shows. */
  facts: Change[];
  gaps: Change[];
  /** The release, the line-up, the versions of models and prompts, and the account. */
  settings: Change[];
}

type Entry = readonly [id: string, label: string, text: string | null | undefined];

function compare(before: readonly Entry[], after: readonly Entry[]): Change[] {
  const [was, now] = [before, after].map((entries) => new Map(entries.map(([id, , text]) => [id, text])));
  const labels = new Map(before.map(([id, label]) => [id, label]));
  const earlier = new Map(labels);
  for (const [id, label] of after) {
    // One id can stand for something else on another day, such as another recalled company.
    const old = earlier.get(id) ?? label;
    labels.set(id, old === label ? label : `${old} → ${label}`);
  }
  return [...labels]
    .map(([id, label]) => ({ id, label, from: was?.get(id) ?? null, to: now?.get(id) ?? null }))
    .filter(({ from, to }) => from !== to);
}

const words = (name: string): string => spaced(name).replace(/\batr/, "ATR");

function said(value: unknown): string {
  return typeof value === "boolean" ? (value ? "yes" : "no") : String(value);
}

const listed = (value: unknown): string | null => [value ?? []].flat().map(said).join(", ") || null;

function decisionOf({ decision, instrument }: Analysis): Entry[] {
  const { order } = decision;
  const price = (value: number | null | undefined): string | null =>
    typeof value === "number" ? formatMoney(value, instrument.currency) : null;
  return [
    ["action", "Action", decision.action],
    ["intent", "Intent", decision.intent],
    ["conviction", "Conviction", decision.conviction],
    ["merits", "On its merits", decision.merits],
    ["shares", "Shares", order && formatNumber(order.shares, 6)],
    ["entry", "Entry", price(order?.entry)],
    ["stop", "Stop", price(order?.stop)],
    ["target", "Target", price(order?.target)],
    ["limitedBy", "Size limited by", order && words(order.limitedBy)],
  ];
}

function checksOf({ validation, thesis, score }: Analysis): Entry[] {
  return [
    ...validation.flags.map((flag): Entry => [`flag.${flag.id}`, `Red flag: ${flag.label}`, flag.severity]),
    ...thesis.criteria.map((one): Entry => [`thesis.${one.id}`, `Thesis: ${one.label}`, one.status]),
    ...score.items.map((item): Entry => [`score.${item.id}`, `Score: ${item.label}`, item.status]),
  ];
}

/** A later round replaces an earlier one, since they share their ids. */
function viewsOf({ turns }: Analysis): Entry[] {
  return turns.flatMap(({ seat, report }) =>
    Object.entries(report)
      .filter(([, value]) => typeof value !== "object")
      .map(([field, value]): Entry => [`${seat}.${field}`, `${words(seat)}: ${words(field)}`, said(value)]),
  );
}

function factsOf({ facts }: Analysis): Entry[] {
  return Object.entries(facts).map(([id, fact]) => [id, fact.label, formatValue(fact)]);
}

function gapsOf({ gaps }: Analysis): Entry[] {
  return gaps.map(({ topic }) => {
    const reasons = gaps.filter((gap) => gap.topic === topic).map(explainGap);
    return [topic, topic, reasons.join(" ")];
  });
}

function settingsOf(analysis: Analysis): Entry[] {
  const { engineVersion, instrument, lineUp, account, decision, thesis, status, turns } = analysis;
  const { models, weights, panel, own, ...rest } = lineUp;
  const seating = {
    ...rest,
    ...panel,
    personas: panel?.personas?.map(({ name }) => name),
    ownSeats: own?.map(({ name, version }) => (version ? `${name} ${version}` : name)),
  };
  const answered = turns.filter((turn) => turn.by === "model");
  const distinct = (values: (string | undefined)[]): string | null =>
    [...new Set(values)].sort().join(", ") || null;
  return [
    ["symbol", "Listing", instrument.symbol],
    ["engineVersion", "Release", engineVersion],
    ["thesis", "Thesis", thesis.name],
    ["horizonDays", "Horizon in days", String(decision.horizonDays)],
    ["capital", "Capital", formatMoney(account.capital, account.currency)],
    ["cash", "Cash", formatMoney(account.cash, account.currency)],
    ["heldShares", "Shares held", formatNumber(account.heldShares, 6)],
    ["status", "Status", status],
    ["models", "Models", distinct(Object.values(models))],
    ["modelVersions", "Model versions", distinct(answered.map((turn) => turn.model))],
    ["promptVersions", "Prompt versions", distinct(answered.map((turn) => turn.prompt?.version))],
    ["weights", "Analysts' weights", distinct(Object.entries(weights ?? {}).map((pair) => pair.join(" ")))],
    ...Object.entries(seating).map(([id, value]): Entry => [id, `Line-up: ${words(id)}`, listed(value)]),
  ];
}

/** Each value in the investor's terms by its path, such as `policy.sizing.maxPosition`. */
function termsIn(value: unknown, path: string): Entry[] {
  if (typeof value !== "object" || value === null)
    return [[path, path, value === undefined ? null : said(value)]];
  if (Array.isArray(value)) return [[path, path, JSON.stringify(value)]];
  return Object.entries(value).flatMap(([key, one]) => termsIn(one, `${path}.${key}`));
}

/** What a record knows of the settings, and its analysis does not. */
function termsOf({ mandate, review }: AnalysisRecord): Entry[] {
  return [
    // The thesis's name is among the analysis's own settings.
    ...termsIn(mandate.policy, "policy").filter(([id]) => id !== "policy.thesis.preset"),
    ["book", "Paper book", mandate.book],
    ["boardLot", "Board lot", mandate.boardLot?.toString()],
    ["foreignRevenue", "Revenue from outside the US", mandate.foreignRevenue?.toString()],
    ["review", "Review", review?.verdict],
  ];
}

/** The choices that the decision is made from, the nearest to it first. */
const DECIDING = [
  /^portfolioManager\.(action|conviction|authorised)$/,
  /^researchManager\.recommendation$|^consultant\.agrees$/,
  /\.signal$/,
];
const SIZING = /^trader\.|\.sizePercent$/;

function reasonsFor(before: Analysis, after: Analysis, diff: Omit<AnalysisDiff, "reasons">): string[] {
  if (!diff.decision.length) return [];
  const went = ({ label, from, to }: Change): string => `${capitalised(label)} went from ${from} to ${to}.`;
  const moved = (changes: readonly Change[], pattern: RegExp): string[] =>
    changes.filter(({ id, from, to }) => pattern.test(id) && from !== null && to !== null).map(went);
  const blocksOnlyIn = (one: Analysis, other: Analysis): string[] =>
    one.decision.blockedBy
      .filter(({ id }) => !other.decision.blockedBy.some((block) => block.id === id))
      .map(({ reason }) => reason);
  const overridesOnlyIn = (one: Analysis, other: Analysis): Analysis["decision"]["overrides"] =>
    one.decision.overrides
      .filter(({ block }) => block === undefined)
      .filter(
        ({ field, to }) => !other.decision.overrides.some((was) => was.field === field && was.to === to),
      );
  const bothOrder = before.decision.order && after.decision.order;
  const policy = diff.settings.filter(({ id }) => id.startsWith("policy."));
  const reasons = [
    ...blocksOnlyIn(after, before).map((reason) => `A purchase is now blocked: ${reason}`),
    ...blocksOnlyIn(before, after).map((reason) => `This no longer blocks a purchase: ${reason}`),
    ...overridesOnlyIn(after, before).map((one) =>
      one.by !== "policy" ? one.reason : `The policy now steps in: ${one.reason}`,
    ),
    ...overridesOnlyIn(before, after).map((one) =>
      one.by !== "policy" ? `Before: ${one.reason}` : `The policy no longer steps in for this: ${one.reason}`,
    ),
    ...DECIDING.flatMap((pattern) => moved(diff.views, pattern)),
    ...(bothOrder ? [...moved(diff.views, SIZING), ...moved(diff.facts, /^market\.(close|atr14)$/)] : []),
    ...moved(diff.settings, /^(?!policy\.|review$)/),
    ...(policy.length ? [`The policy changed, in ${policy.length} of its settings.`] : []),
  ];
  if (reasons.length) return reasons;
  const checks = moved(diff.checks, /./);
  return checks.length
    ? checks
    : ["No seat's choice, check or setting changed, so the cause is in the facts."];
}

function diffWith(before: Analysis, after: Analysis, terms: Change[]): AnalysisDiff {
  const changes = (entriesOf: (analysis: Analysis) => Entry[]): Change[] =>
    compare(entriesOf(before), entriesOf(after));
  const diff = {
    decision: changes(decisionOf),
    checks: changes(checksOf),
    views: changes(viewsOf),
    facts: changes(factsOf),
    gaps: changes(gapsOf),
    settings: [...changes(settingsOf), ...terms],
  };
  return { reasons: reasonsFor(before, after, diff), ...diff };
}

/** Which facts, checks and views changed between two analyses, and so why the decision did. */
export function diffAnalyses(before: Analysis, after: Analysis): AnalysisDiff {
  return diffWith(upgrade(before), upgrade(after), []);
}

/** The same for two stored records, which also hold the policy and the review. */
export function diffRecords(before: AnalysisRecord, after: AnalysisRecord): AnalysisDiff {
  return diffWith(before.analysis, after.analysis, compare(termsOf(before), termsOf(after)));
}
