import type { LineUp } from "../domain/analysis.js";
import type { Validation } from "../domain/checks.js";
import { bear } from "../nodes/bear.js";
import { bull } from "../nodes/bull.js";
import { consultant } from "../nodes/consultant.js";
import { fundamentals } from "../nodes/fundamentals.js";
import { market } from "../nodes/market.js";
import { neutral } from "../nodes/neutral.js";
import { news } from "../nodes/news.js";
import { portfolioManager } from "../nodes/portfolio-manager.js";
import { researchManager } from "../nodes/research-manager.js";
import { risky } from "../nodes/risky.js";
import { safe } from "../nodes/safe.js";
import type { Seat } from "../nodes/seat.js";
import { sentiment } from "../nodes/sentiment.js";
import { trader } from "../nodes/trader.js";

export const FIRST_ANALYSTS: readonly Seat[] = [market, sentiment, news, fundamentals];
export const RISK_MANAGERS: readonly Seat[] = [risky, safe, neutral];

/** Seats that speak at the same time, and so do not hear each other. */
export interface Sitting {
  seats: readonly Seat[];
  round: number;
}

/** The order of speaking that the graph's edges produce. The twins' own run and verification follow it directly. */
export function agendaOf(
  {
    analysts,
    lineUp,
  }: { analysts: readonly Seat[]; lineUp: Pick<LineUp, "debateRounds" | "sizingRounds" | "consultant"> },
  route: Validation["route"],
): Sitting[] {
  const once = (...seats: Seat[]): Sitting => ({ seats, round: 1 });
  const rounds = (count: number, ...sittings: (readonly Seat[])[]): Sitting[] =>
    Array.from({ length: count }, (_, index) =>
      sittings.map((seats) => ({ seats, round: index + 1 })),
    ).flat();
  if (route === "reject") return [once(...analysts), once(portfolioManager)];
  return [
    once(...analysts),
    ...rounds(lineUp.debateRounds, [bull], [bear]),
    once(researchManager),
    ...(lineUp.consultant ? [once(consultant)] : []),
    once(trader),
    ...rounds(lineUp.sizingRounds, RISK_MANAGERS),
    once(portfolioManager),
  ];
}

/** Every seat once. */
export function seatsOf(bench: Parameters<typeof agendaOf>[0]): Seat[] {
  return [...new Set(agendaOf(bench, "debate").flatMap(({ seats }) => seats))];
}
