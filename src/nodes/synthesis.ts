import { formatMoney, formatNumber, formatPercent } from "../domain/format.js";
import { consensusOf } from "../domain/trading/consensus.js";
import { planTrade } from "../domain/trading/plan.js";
import { reportOf, signalsOf } from "../domain/turns.js";
import type { Brief } from "./brief.js";
import { lastTurn } from "./debate.js";
import type { Table } from "./seat.js";

export function showSignals(brief: Brief, { turns, weights }: Table): Brief {
  const signals = signalsOf(turns);
  const { consensus } = consensusOf(signals, weights);
  return brief.section("The analysts' signals", [
    Object.entries(signals)
      .map(([seat, signal]) => `${seat}: ${signal}`)
      .join("; "),
    consensus !== null && `Consensus, from -1 (all bearish) to 1 (all bullish): ${formatNumber(consensus)}`,
  ]);
}

/** The research manager's conclusion and the second opinion, which is all that later seats see of the debate. */
export function showSynthesis(brief: Brief, { turns }: Table, keep?: readonly string[]): Brief {
  const [bull, bear] = [reportOf(turns, "bull"), reportOf(turns, "bear")];
  return brief
    .turn(lastTurn(turns, "researchManager"), { keep })
    .section("The debaters' expectations over the horizon", [
      bull && `Bull: ${bull.targetPercent}%, at best ${bull.bestCasePercent}%`,
      bear && `Bear: ${bear.targetPercent}%, at worst ${bear.worstCasePercent}%`,
    ])
    .turn(lastTurn(turns, "consultant"));
}

/** The trader's choices, as the prices that code made of them. */
export function showPlan(brief: Brief, { dossier, mandate, turns }: Table): Brief {
  const trader = reportOf(turns, "trader");
  const plan = trader && planTrade(dossier, mandate, trader);
  if (!trader || !plan) return brief;
  const price = (value: number): string => formatMoney(value, dossier.instrument.currency);
  const move = (value: number): string => formatPercent(Math.abs(value / plan.entry - 1));
  return brief.section("The trader's plan, should the council buy", [
    `A ${plan.type} order at ${price(plan.entry)}; timing: ${plan.timing}.`,
    `Stop ${price(plan.stop)} (${move(plan.stop)} below), target ${price(plan.target)} (${move(plan.target)} above), for ${trader.rewardToRisk} times the risk.`,
    `Before costs, each 10% of capital put in loses ${formatPercent((1 - plan.stop / plan.entry) / 10)} of capital at the stop.`,
    ...trader.reasons.map((claim) => brief.claim(claim)),
  ]);
}
