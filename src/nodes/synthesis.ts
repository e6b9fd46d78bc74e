import { formatMoney, formatNumber, formatPercent } from "../domain/format.js";
import { consensusOf } from "../domain/panel/consensus.js";
import { planTrade } from "../domain/trading/plan.js";
import { reportAs, signalsOf, turnsAs } from "../domain/turns.js";
import type { Brief } from "./brief.js";
import { lastTurn } from "./debate.js";
import { showPanel } from "./panel.js";
import type { SeatInput } from "./seat.js";

export function showSignals(brief: Brief, input: SeatInput): Brief {
  const { turns, weights } = input;
  const signals = signalsOf(turns);
  const { consensus } = consensusOf(signals, weights);
  brief.section("The analysts' signals", [
    Object.entries(signals)
      .map(([seat, signal]) => `${seat}: ${signal}`)
      .join("; "),
    consensus !== null && `Consensus, from -1 (all bearish) to 1 (all bullish): ${formatNumber(consensus)}`,
  ]);
  return showPanel(brief, input);
}

/** The research manager's conclusion and the second opinion, which is all that later seats see of the debate. */
export function showSynthesis(brief: Brief, { turns }: SeatInput, keep?: readonly string[]): Brief {
  const [bull, bear] = [reportAs(turns, "bull"), reportAs(turns, "bear")];
  brief
    .turn(lastTurn(turns, "researchManager"), { keep })
    .section("The debaters' expectations over the horizon", [
      bull && `Bull: ${bull.targetPercent}%, at best ${bull.bestCasePercent}%`,
      bear && `Bear: ${bear.targetPercent}%, at worst ${bear.worstCasePercent}%`,
    ]);
  for (const turn of turnsAs(turns, "consultant")) brief.turn(turn);
  return brief;
}

/** The trader's choices, as the prices that code made of them. */
export function showPlan(brief: Brief, { dossier, mandate, turns }: SeatInput): Brief {
  const trader = reportAs(turns, "trader");
  const plan = trader && planTrade(dossier, mandate, trader);
  if (!trader || !plan) return brief;
  const price = (value: number): string => formatMoney(value, dossier.instrument.currency);
  const move = (value: number): string => formatPercent(Math.abs(value / plan.entry - 1));
  return brief.section("The trader's plan, should the council buy", [
    `A ${plan.type} order at ${price(plan.entry)}; timing: ${plan.timing}.`,
    `Stop ${price(plan.stop)} (${move(plan.stop)} below), target ${price(plan.target)} (${move(plan.target)} above), for ${formatNumber((plan.target - plan.entry) / (plan.entry - plan.stop), 1)} times the risk.`,
    `Before costs, each 10% of capital put in loses ${formatPercent((1 - plan.stop / plan.entry) / 10)} of capital at the stop.`,
    ...trader.reasons.map((claim) => brief.claim(claim)),
  ]);
}
