import { z } from "zod";
import { costRates, lossPerShare } from "../domain/account/costs.js";
import { formatPercent } from "../domain/format.js";
import { type Claim, type RiskSeat, reportSchemas } from "../domain/reports.js";
import { clamp } from "../domain/statistics.js";
import { planOf, proposedSizes, riskReportOf } from "../domain/trading/sizes.js";
import { reportAs } from "../domain/turns.js";
import { bounded } from "./bounds.js";
import type { Brief } from "./brief.js";
import { first, noView, type Voice, voice } from "./say.js";
import type { Seat, SeatInput } from "./seat.js";
import { showPlan, showSynthesis } from "./synthesis.js";

export const percentOf = (fraction: number): number => Number((fraction * 100).toFixed(6));

export const RISK_FACTS = [
  "portfolio",
  "market.volatility",
  "market.beta",
  "market.turnover",
  "costs.purchase",
  "news.nextResults",
];

/** The risk seats' latest proposals, each with the loss that code worked out for it. */
export function showSizes(brief: Brief, { dossier, mandate, turns }: SeatInput): Brief {
  const plan = planOf(dossier, mandate, turns);
  const rates = costRates(dossier.instrument.symbol, mandate.policy, dossier.facts);
  const loss = plan && lossPerShare(plan, rates) / plan.entry;
  const sizes = proposedSizes(dossier, mandate, turns);
  const all = sizes.map(({ size }) => size);
  return brief.section("The risk seats' sizes", [
    ...sizes.flatMap(({ seat, size }) => [
      `${seat}: ${formatPercent(size)} of capital${loss === null ? "" : `, losing ${formatPercent(size * loss)} of capital at the stop`}`,
      ...(riskReportOf(turns, seat)?.reasons.map((claim) => brief.claim(claim)) ?? []),
    ]),
    all.length > 1 &&
      `Together they range from ${formatPercent(Math.min(...all))} to ${formatPercent(Math.max(...all))}.`,
  ]);
}

/** From 0 to 1: how far up its range a twin goes, given the research manager's view. */
function appetiteOf({ turns, dossier }: SeatInput): number {
  const research = reportAs(turns, "researchManager");
  if (research?.recommendation !== "BUY") return 0;
  const confidence = { high: 0.75, medium: 0.5, low: 0.25 }[research.confidence];
  return confidence - dossier.validation.flags.length * 0.25;
}

/** A risk seat argues over size alone, within its own range. `reasons` are its twin's, the weightiest first. */
export function riskSeat(
  name: RiskSeat,
  reasons: (facts: Voice, input: SeatInput) => readonly (Claim | undefined | false)[],
): Seat<"risk"> {
  const rangeAt = ({ mandate }: SeatInput): [number, number] => {
    const { min, max } = mandate.policy.sizing[name];
    return [percentOf(min), percentOf(max)];
  };
  const replyWithin = bounded((min: number, max: number) =>
    reportSchemas.risk.extend({ sizePercent: z.number().min(min).max(max) }),
  );
  return {
    name,
    role: "risk",
    hears: ["bull", "bear", "researchManager", "consultant", "trader", "risk"],
    show(brief, input) {
      const [min, max] = rangeAt(input);
      showPlan(showSynthesis(brief, input, ["bullCase", "bearCase"]), input)
        .facts("Risk and the account", RISK_FACTS)
        .position()
        .flags();
      if (reportAs(input.turns, "risk")) showSizes(brief, input);
      brief.section("Your limits", [
        `You are the ${name} seat: propose ${min}% to ${max}% of capital. Code then scales a size down for high volatility or correlation, and cuts it to the account's room, to what the market can take and to a loss of ${formatPercent(input.mandate.policy.sizing.maxLossAtStop)} of capital at the stop.`,
      ]);
    },
    reply: (input) => replyWithin(...rangeAt(input)),
    rules(input) {
      const [min, max] = rangeAt(input);
      const said = first(2, ...reasons(voice(input.dossier.facts), input));
      const size = Math.round((min + (max - min) * appetiteOf(input)) * 10) / 10;
      return {
        reasons: said.length ? said : [noView("Too little is known of its risk to argue for a size.")],
        sizePercent: clamp(size, min, max),
      };
    },
  };
}
