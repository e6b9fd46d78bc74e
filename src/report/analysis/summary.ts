import type { Analysis } from "../../domain/analysis.js";
import type { Gap } from "../../domain/facts.js";
import type { Claim } from "../../domain/reports.js";
import { reportOf } from "../../domain/turns.js";
import type { Text } from "../document.js";
import { flagClaims } from "./checks.js";
import { changeOf } from "./order.js";
import type { Said } from "./said.js";
import { cited } from "./wording.js";

const RISKS_SHOWN = 3;

/** The manager's reasons, then whatever else forbids a purchase. */
export function reasonsOf({ decision }: Analysis, said: Said): Text[] {
  const barriers = decision.blockedBy.map(({ reason }) => ({ text: reason, evidence: [] }));
  return said.claims([...decision.rationale, ...barriers]).map(cited);
}

export function overridesOf({ decision }: Analysis, said: Said): Text[] {
  return decision.overrides.map((override) => `${changeOf(override)} ${said.once(override.reason)}`.trim());
}

/** Every red flag, and then the gravest of the other risks. */
export function risksOf(analysis: Analysis, said: Said): Text[] {
  const { turns } = analysis;
  const flags = said.claims(flagClaims(analysis));
  const others: (Claim | undefined)[] = [
    reportOf(turns, "portfolioManager")?.mainRisk,
    ...(reportOf(turns, "bear")?.risks ?? []),
    ...(reportOf(turns, "fundamentals")?.weaknesses ?? []),
  ];
  return [...flags, ...said.claims(others, Math.max(1, RISKS_SHOWN - flags.length))].map(cited);
}

/** Serious gaps first, and each reason once. */
export function gapsOf({ gaps }: Analysis): Gap[] {
  const ranked = gaps.toSorted((a, b) => Number(b.serious) - Number(a.serious));
  return ranked.filter((gap, index) => ranked.findIndex(({ reason }) => reason === gap.reason) === index);
}

export function gapText({ reason, serious }: Gap): Text {
  return [serious ? { text: "Serious: ", tone: "warn" } : "", reason];
}
