import { consensusOf } from "../domain/panel/consensus.js";
import { type Action, type Grade, type Reports, reportSchemas, type Signal } from "../domain/reports.js";
import { spaced } from "../domain/spelling.js";
import { listOf } from "../domain/text.js";
import { valueRangeOf } from "../domain/trading/range.js";
import { claimsOf, reportAs, signalsOf, turnsAs } from "../domain/turns.js";
import { showBands } from "./bands.js";
import { KEY_FACTS } from "./debate.js";
import { PANEL_ROLES } from "./panel.js";
import { first, noView } from "./say.js";
import type { Seat, SeatInput } from "./seat.js";
import { showSignals } from "./synthesis.js";

/** How much the twin trusts each analyst: the accounts most, then the price, and any other half as much again. */
const TRUST: Readonly<Record<string, number>> = { fundamentals: 2, market: 1 };

function recommend({ turns, mandate, dossier, weights }: SeatInput): {
  recommendation: Action;
  lean: number;
} {
  const signals = signalsOf(turns);
  const trust = Object.keys(signals).map((seat) => [seat, (TRUST[seat] ?? 0.5) * (weights?.[seat] ?? 1)]);
  const lean = consensusOf(signals, Object.fromEntries(trust)).consensus ?? 0;
  // Price and mood alone neither buy nor sell a company: its accounts must agree.
  const anchor = mandate.priceOnly ? signals.market : signals.fundamentals;
  const { decisiveLean } = mandate.policy.twins;
  const barred = dossier.validation.flags.some((flag) => flag.severity === "critical");
  if (barred || (lean <= -decisiveLean && anchor === "bearish")) return { recommendation: "SELL", lean };
  return { recommendation: lean >= decisiveLean && anchor === "bullish" ? "BUY" : "HOLD", lean };
}

function sides({ turns }: SeatInput): Pick<Reports["researchManager"], "agreements" | "disagreements"> {
  const camp = (signal: Signal): { names: string; size: number; evidence: string[] } => {
    const members = turnsAs(turns, "analyst").filter(({ report }) => report.signal === signal);
    return {
      names: `${listOf(members.map(({ seat }) => spaced(seat)))} ${members.length > 1 ? "analysts are" : "analyst is"} ${signal}`,
      size: members.length,
      evidence: members.flatMap((turn) => claimsOf(turn)[0]?.evidence.slice(0, 1) ?? []),
    };
  };
  const [up, down] = [camp("bullish"), camp("bearish")];
  return {
    agreements: [up, down]
      .filter(({ size }) => size > 1)
      .map(({ names, evidence }) => ({ text: `The ${names}.`, evidence })),
    disagreements: first(
      1,
      up.size > 0 &&
        down.size > 0 && {
          text: `The ${up.names}, but the ${down.names}.`,
          evidence: [...up.evidence, ...down.evidence],
        },
    ),
  };
}

/** Judges the debate on the company's merits. */
export const researchManager: Seat<"researchManager"> = {
  name: "researchManager",
  role: "researchManager",
  hears: ["analyst", ...PANEL_ROLES, "bull", "bear"],
  show(brief, input) {
    showSignals(showBands(brief.facts("Key facts", KEY_FACTS), input), input);
    for (const turn of input.turns) if (turn.role === "bull" || turn.role === "bear") brief.turn(turn);
    brief
      .reading()
      .position()
      .flags()
      .thesis()
      .gaps()
      .facts("Recalled: other days and other companies", ["memory"]);
  },
  reply: () => reportSchemas.researchManager,
  rules(input) {
    const { dossier, mandate, turns } = input;
    const { recommendation, lean } = recommend(input);
    const blind = dossier.score.value === null && !mandate.priceOnly;
    const evidenceQuality: Grade = blind
      ? "low"
      : dossier.gaps.some((gap) => gap.serious)
        ? "medium"
        : "high";
    const clear = recommendation !== "HOLD" && Math.abs(lean) >= 0.75 && !mandate.priceOnly;
    const unvalued = recommendation === "BUY" && !mandate.priceOnly && !valueRangeOf(dossier.facts);
    return {
      bullCase: reportAs(turns, "bull")?.case[0] ?? noView("No case was made for the company."),
      bearCase: reportAs(turns, "bear")?.risks[0] ?? noView("No case was made against the company."),
      ...sides(input),
      evidenceQuality,
      recommendation,
      confidence: blind || unvalued ? "low" : clear ? "high" : "medium",
    };
  },
};
