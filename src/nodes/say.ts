import type { Dossier } from "../domain/dossier.js";
import { areaOf, type Fact, type Facts, numberOf } from "../domain/facts.js";
import { formatValue } from "../domain/format.js";
import { fromNearest } from "../domain/reading/words.js";
import type { Claim } from "../domain/reports.js";
import { plainText } from "../domain/text.js";
import { repeats } from "../domain/trading/topics.js";

type Maybe<Value> = Value | undefined | false;

/** Characters of a passage. */
const PASSED_ON = 280;

// "A year" and "on equity" belong to their figure, so a caveat comes after both.
const SLOT = /\{(\+?)([\w.]+)\}( a year| on equity)?/g;

/** Outside text between the marks that tell a model to treat it as data. It can forge neither a mark nor an id. */
export function quote(text: string): string {
  return `«${text.replace(/[«»]/g, '"').replaceAll("[", "(").replaceAll("]", ")")}»`;
}

/**
 * How the twins read facts and write about them. `say("P/E is {fundamentals.pe}.")` fills in the value and
 * cites it, `{+id}` drops the sign, and a sentence about a fact that is not known is not said.
 */
export interface Voice {
  value(id: string): number;
  say(template: string, ...alsoCites: string[]): Claim | undefined;
}

export function voice(facts: Facts): Voice {
  // What qualifies our range is said where its cases are shown.
  const caveatOf = (id: string): string | undefined =>
    areaOf(id) === "valuation" ? undefined : facts[id]?.caveat;
  return {
    // NaN fails every comparison, so a rule about an unknown fact does not fire.
    value: (id) => numberOf(facts, id) ?? Number.NaN,
    say(template, ...alsoCites) {
      const cited = [...template.matchAll(SLOT)].map(([, , id]) => id as string);
      if (cited.some((id) => !facts[id])) return undefined;
      // A caveat that all the figures share ends the sentence, and any other follows its figure.
      const [shared, ...others] = new Set(cited.map(caveatOf));
      const noted = (caveat = ""): string => {
        const unsaid = caveat.split(", ").filter((part) => !template.includes(part));
        return unsaid.length ? ` (${unsaid.join(", ")})` : "";
      };
      const text = template.replace(SLOT, (_, unsigned: string, id: string, unit = "") => {
        const fact = facts[id] as Fact;
        if (fact.unit === "excerpt") return quote(String(fact.value)) + unit;
        const figure = formatValue(unsigned ? { ...fact, value: Math.abs(Number(fact.value)) } : fact);
        return others.length ? figure + unit + noted(caveatOf(id)) : figure + unit;
      });
      return {
        text: others.length ? text : text.replace(/\.$/, () => `${noted(shared)}.`),
        evidence: [...new Set([...cited, ...alsoCites.filter((id) => facts[id])])],
      };
    },
  };
}

/** For a twin, which cannot read a passage and so hands it on, from the sentence that is most `about` its matter. */
export function passOn(facts: Facts, id: string | undefined, lead: string, about = ""): Claim | undefined {
  const fact = id && facts[id];
  if (!id || !fact) return undefined;
  return {
    text: `${lead}: ${quote(plainText(fromNearest(String(fact.value), about), PASSED_ON))}`,
    evidence: [id],
  };
}

/** The first `count` claims that could be made, with none twice. */
export function first(count: number, ...candidates: readonly Maybe<Claim | readonly Claim[]>[]): Claim[] {
  const made = candidates.flatMap((claims) => claims || []);
  return made
    .filter((claim, index) => made.findIndex(({ text }) => text === claim.text) === index)
    .slice(0, count)
    .map(({ text, evidence }) => ({ text, evidence }));
}

/** As `first`, with no point made twice, even in other words. */
export function distinct(count: number, ...candidates: Parameters<typeof first>[1][]): Claim[] {
  const kept: Claim[] = [];
  for (const claim of first(Number.POSITIVE_INFINITY, ...candidates))
    if (!repeats(claim, kept)) kept.push(claim);
  return kept.slice(0, count);
}

export const SIGNAL_OF = {
  positive: "bullish",
  mixed: "neutral",
  negative: "bearish",
  unknown: "none",
} as const;

/** For a field that must hold a claim when the facts support none. */
export function noView(text: string): Claim {
  return { text, evidence: ["market.close"] };
}

export function flagClaims({ validation }: Dossier, severity: "critical" | "warning"): Claim[] {
  return validation.flags
    .filter((flag) => flag.severity === severity)
    .map(({ detail, evidence }) => ({ text: detail, evidence }));
}

/** One claim for each criterion of the thesis that does not pass. */
export function unmetCriteria({ thesis }: Dossier): (Claim & { label: string })[] {
  return thesis.criteria
    .filter(({ status }) => status !== "pass")
    .map(({ label, detail, checks }) => ({
      label,
      text: detail,
      evidence: [...new Set(checks.flatMap((check) => (check.status === "pass" ? [] : check.evidence)))],
    }));
}

/** "1.6 times book value", but never "1 times". */
export function bookIn(facts: Facts): string {
  const atBook = Math.abs((numberOf(facts, "fundamentals.pb") ?? 0) - 1) < 0.005;
  return atBook ? "its book value (a P/B of {fundamentals.pb})" : "{fundamentals.pb} times book value";
}
