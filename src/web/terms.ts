import { z } from "zod";
import { engineOf } from "../council.js";
import { mergePolicies } from "../domain/policy/policy.js";
import { sum } from "../domain/statistics.js";
import type { CostEstimate } from "../evaluation/backtest/estimate.js";
import { agendaOf, modelCallsOf } from "../graph/agenda.js";
import type { AnalyzeOptions } from "../graph/run.js";
import { TYPICAL_INPUT } from "../models/budget.js";
import type { Markup } from "../report/render/markup.js";
import type { Desk } from "./desk.js";
import { select } from "./forms.js";
import { importedPortfolio } from "./holdings.js";

export const thesisChoice = z.enum(["undiscovered", "open"]).optional();

export const THESIS_FIELD: Markup = select("thesis", "May buy", {
  "": "As in the settings",
  undiscovered: "Little-covered, non-US",
  open: "Any company",
});

/** The server's terms under a form's thesis. A portfolio that was imported takes the place of the settings'. */
export async function termsOf(desk: Desk, thesis?: z.infer<typeof thesisChoice>): Promise<AnalyzeOptions> {
  const { run } = desk;
  return {
    ...run,
    portfolio: (await importedPortfolio(desk))?.portfolio ?? run.portfolio,
    policy: mergePolicies(run.policy, thesis && { thesis: { preset: thesis } }),
  };
}

/** What these seats' models would be paid, each for one call a decision. Twins make no call. */
export function costOfSeats(
  { council }: Desk,
  seats: readonly string[],
  { decisions = 1, inputTokens = TYPICAL_INPUT },
): CostEstimate {
  const { models } = engineOf(council);
  const costs = seats
    .filter((seat) => models?.nameFor(seat))
    .map((seat) => models?.estimate?.(seat, inputTokens) ?? null);
  return {
    decisions,
    calls: costs.length * decisions,
    costUsd: costs.every((cost) => cost !== null) ? sum(costs) * decisions : null,
  };
}

/** Of so many runs in which every seat sits. */
export function costOfRuns(desk: Desk, count: number): CostEstimate {
  const engine = engineOf(desk.council);
  return costOfSeats(desk, modelCallsOf(agendaOf(engine), engine), { decisions: count });
}
