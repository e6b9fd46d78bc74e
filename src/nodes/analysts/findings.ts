import type { Facts } from "../../domain/facts.js";
import type { AnalystReport, Claim } from "../../domain/reports.js";
import { sum } from "../../domain/statistics.js";
import { first, type Voice, voice } from "../say.js";

/** A claim, if it can be made, and how far it tilts the analyst: above 0 for the shares, below 0 against them. */
export type Finding = (facts: Voice) => readonly [claim: Claim | undefined, tilt: number];

/** A twin that reports these findings. It leans once their tilts add up to 1, and has no view without any. */
export const twinOf =
  (...findings: Finding[]) =>
  (facts: Facts): AnalystReport => {
    const made = findings.map((find) => find(voice(facts))).filter(([claim]) => claim);
    const tilt = sum(made.map(([, one]) => one));
    return {
      findings: first(made.length, ...made.map(([claim]) => claim)),
      signal: !made.length ? "none" : tilt >= 1 ? "bullish" : tilt <= -1 ? "bearish" : "neutral",
    };
  };
