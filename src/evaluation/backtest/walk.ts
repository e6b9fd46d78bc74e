import type { Market } from "../../book/market.js";
import { pause } from "../../book/pause.js";
import { enacted, type Occasion, type Planned, planCycle } from "../../book/plan.js";
import type { Track } from "../../book/state.js";
import { buyAndHold, randomPicks } from "../../book/strategies/controls.js";
import type { Strategy } from "../../book/strategy.js";
import { decimalsOf, dividendsIn, roundMoney, tradesIn } from "../../domain/account/account.js";
import { ledgerOf, settle } from "../../domain/account/ledger.js";
import { policySchema } from "../../domain/policy/policy.js";
import { performanceOf } from "../../domain/simulation/performance.js";
import { quantile } from "../../domain/statistics.js";
import type { Coverage } from "./coverage.js";
import type { BacktestTerms } from "./options.js";
import type { Backtest, StrategyResult } from "./result.js";

/** A strategy's way through the dates. */
export interface Walk extends Omit<Track, "label"> {
  strategy: Strategy;
  /** By date. A yardstick's are not kept. */
  plans: Map<string, Pick<Planned, "orders" | "dropped" | "choices" | "ideas">>;
}

/** A book's cycle on each date, with no seal, approval or journal. A control is given the walk that it is set `beside`. */
export async function walk(
  strategy: Strategy,
  market: Market,
  terms: BacktestTerms,
  beside?: Walk,
): Promise<Walk> {
  const { from, to, dates, capital, currency, signal, onProgress } = terms;
  const policy = policySchema.parse(terms.policy);
  const days = [from, ...market.days.filter((day) => day > from)];
  const ledger = ledgerOf({ cash: capital, decimals: decimalsOf(currency), lots: [] });
  const track: Walk = { strategy, ledger, values: [], movements: [], plans: new Map() };

  function settleUpTo(date: string): void {
    const due = days.slice(track.values.length, days.findLastIndex((day) => day <= date) + 1);
    const settled = settle(track.ledger, due, market.listings);
    track.ledger = settled.ledger;
    track.values.push(...settled.values);
    track.movements.push(...settled.movements);
  }

  for (const [at, date] of dates.entries()) {
    if (!strategy.unbraked || !at) await pause(signal);
    settleUpTo(date);
    const idOf: Occasion["idOf"] = (_, place) => `${date}-${place}`;
    const lead = beside?.plans.get(date);
    const plan = await planCycle(strategy, track.ledger, { market, date, policy, lead, idOf });
    track.ledger = enacted(track.ledger, plan);
    if (strategy.unbraked) continue;
    const { orders, dropped, choices, ideas } = plan;
    track.plans.set(date, { orders, dropped, choices, ideas });
    onProgress?.({ strategy: strategy.label, done: at + 1, total: dates.length });
  }
  settleUpTo(to);
  return track;
}

const DRAWS = 100;

const finalValueOf = ({ values }: Walk): number => values.at(-1)?.equity ?? 0;

/** The strategy's controls that have not been `walked`, and where its result lies among many draws of the random one. */
export async function baselinesOf(
  main: Walk,
  walked: readonly Walk[],
  market: Market,
  terms: BacktestTerms,
): Promise<{ baselines: Walk[]; luck: Backtest["luck"] }> {
  const { controls = [] } = main.strategy;
  const tickers = terms.symbols.filter(
    (symbol) => !market.missing.has(symbol) && (terms.candidates?.get(terms.from)?.has(symbol) ?? true),
  );
  const baselines: Walk[] = [];
  for (const control of [...controls, buyAndHold(tickers)]) {
    const { id, symbols, unbraked } = control;
    const isDone = id === "random" || [...walked, ...baselines].some(({ strategy }) => strategy.id === id);
    const holdsNothing = unbraked && !symbols?.some((symbol) => market.listings.has(symbol));
    if (!isDone && !holdsNothing) baselines.push(await walk(control, market, terms, main));
  }
  // With no purchase, or only one listing to draw, there is nothing to leave to chance.
  const hadChoice = [...main.plans.values()].some(
    ({ orders, choices = [] }) => choices.length > 1 && orders.some(({ side }) => side === "buy"),
  );
  if (!hadChoice || !controls.some(({ id }) => id === "random")) return { baselines, luck: null };

  const draws: Walk[] = [];
  while (draws.length < DRAWS)
    draws.push(await walk(randomPicks(terms.seed * DRAWS + draws.length), market, terms, main));
  draws.sort((a, b) => finalValueOf(a) - finalValueOf(b));
  const returns = draws.map((draw) => finalValueOf(draw) / terms.capital - 1);
  return {
    baselines: [...baselines, draws[DRAWS / 2] as Walk],
    luck: {
      draws: DRAWS,
      low: quantile(returns, 0.05) as number,
      high: quantile(returns, 0.95) as number,
      beaten: draws.filter((draw) => finalValueOf(draw) < finalValueOf(main)).length / DRAWS,
    },
  };
}

/** `clean` is the first date after the models' cutoff, if there is one. */
export function measured(walked: Walk & { coverage?: Coverage }, clean?: string): StrategyResult {
  const { strategy, values, movements, coverage, ledger } = walked;
  const halted = ledger.halted ?? ledger.paused;
  const start = clean && values.findLast(({ date }) => date <= clean)?.equity;
  return {
    id: strategy.id,
    label: strategy.label,
    ...performanceOf(values, tradesIn(movements)),
    returnAfterCutoff: start ? finalValueOf(walked) / start - 1 : null,
    degraded: coverage?.degraded ?? 0,
    dividends: roundMoney(dividendsIn(movements)),
    ...(halted && { halted }),
    equity: values.map(({ equity }) => equity),
  };
}
