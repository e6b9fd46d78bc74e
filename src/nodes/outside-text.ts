import { areaOf, type Fact, type Facts } from "../domain/facts.js";
import type { Claim } from "../domain/reports.js";

/** Short facts whose words a source wrote. */
const FROM_PROFILE = new Set(["company.country", "company.sector"]);
/** A copied passage of one and a half times this many letters always holds a whole piece. */
const PIECE = 20;

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

/** Whether a fact's words come from outside, and so may try to give orders. */
export const isOutside = (id: string, { unit }: Fact): boolean => unit === "excerpt" || FROM_PROFILE.has(id);

function piecesOf({ value }: Fact): string[] {
  const letters = lettersOf(String(value));
  const pieces: string[] = [];
  for (let at = 0; at + PIECE <= letters.length; at += PIECE / 2) pieces.push(letters.slice(at, at + PIECE));
  return pieces;
}

/** Every seat of a run has the same facts. */
const cut = new WeakMap<Facts, string[]>();

/** Gives a test of whether a claim cites a headline, post or filing, or copies from one that it does not cite. */
export function repeatsOutsideText(facts: Facts): (claim: Claim) => boolean {
  return ({ text, evidence }) => {
    if (evidence.some((id) => facts[id]?.unit === "excerpt" || areaOf(id) === "reading")) return true;
    const pieces =
      cut.get(facts) ??
      Object.values(facts).flatMap((fact) => (fact.unit === "excerpt" ? piecesOf(fact) : []));
    cut.set(facts, pieces);
    const letters = lettersOf(text);
    return pieces.some((piece) => letters.includes(piece));
  };
}
