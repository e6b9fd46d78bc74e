import { isLackOfData } from "../../book/market.js";
import type { Setting } from "../../book/strategy.js";
import type { Analysis } from "../../domain/analysis.js";
import { groupBy } from "../../domain/group-by.js";
import { lacksData, lacksOf, spoilsFigures, whyUnchecked } from "../../domain/lacks.js";
import type { Backtest, DatedDecision } from "./result.js";

/** How often each occurs, in the order in which they first do. */
export function countsOf(items: readonly string[]): [item: string, count: number][] {
  return [...groupBy(items, (item) => item)].map(([item, { length }]) => [item, length]);
}

/** A strategy's decisions, and what they had to do without. */
export class Coverage {
  /** The seats that a model was asked to take. */
  readonly asked = new Set<string>();
  readonly decisions: Omit<DatedDecision, "contaminated">[] = [];
  fictional = false;
  degraded = 0;
  private shortOfCash = 0;
  /** By symbol: the first reason for which it was skipped. */
  private readonly reasons = new Map<string, string>();
  /** A symbol, or a check's label, for each decision. */
  private readonly skipped: string[] = [];
  private readonly withoutStatements: string[] = [];
  private readonly withoutRate: string[] = [];
  private readonly untested: string[] = [];

  skip(symbol: string, reason: string): void {
    this.skipped.push(symbol);
    if (!this.reasons.has(symbol)) this.reasons.set(symbol, reason);
  }

  readonly note: NonNullable<Setting["onJudged"]> = (result, date) => {
    const symbol = result.ticker;
    if ("error" in result) {
      if (!isLackOfData(result.error)) throw result.error;
      this.degraded += Number(result.error.code === "SOURCE_UNAVAILABLE");
      return this.skip(symbol, result.error.message);
    }
    const { lacks = [], decision } = result.analysis;
    const unsound = lacks.filter((lack) => lack.kind === "stalePrice" || spoilsFigures(lack));
    if (unsound.length) return this.skip(symbol, `${symbol}, on ${date}: ${whyUnchecked(unsound)}`);
    const { action, conviction, order } = decision;
    this.decisions.push({ date, symbol, action, conviction, order });
    this.count(result.analysis);
  };

  readonly noteSeat: NonNullable<Setting["onAsked"]> = (seat, failed) => {
    this.asked.add(seat);
    this.degraded += Number(failed);
  };

  private count(analysis: Analysis): void {
    const { instrument, account, thesis, facts, origin, turns, decision } = analysis;
    const refused =
      decision.overrides.some(({ from }) => from === "BUY") &&
      decision.blockedBy.some(({ id }) => id === "cash");
    this.shortOfCash += Number(refused || decision.order?.limitedBy === "cash");
    this.fictional ||= origin === "demo";
    this.degraded += Number(lacksOf(analysis, turns).length > 0);
    for (const turn of turns) if (turn.model) this.asked.add(turn.seat);
    if (lacksData(analysis)) return;
    if (account.fxRate === null) this.withoutRate.push(instrument.symbol);
    const needsAccounts = thesis.criteria.some(({ id }) => id === "valueToGrowth");
    const checks = thesis.criteria.flatMap((criterion) => criterion.checks);
    if (needsAccounts && !facts["fundamentals.period"]) this.withoutStatements.push(instrument.symbol);
    else
      this.untested.push(
        ...new Set(checks.flatMap(({ status, label }) => (status === "unknown" ? label : []))),
      );
  }

  summary(): Backtest["coverage"] {
    const bySymbol = (symbols: string[]) =>
      countsOf(symbols.toSorted()).map(([symbol, dates]) => ({ symbol, dates }));
    const untested = countsOf(this.untested).map(([check, decisions]) => ({ check, decisions }));
    return {
      skipped: bySymbol(this.skipped).map((one) => ({ ...one, reason: this.reasons.get(one.symbol) ?? "" })),
      withoutStatements: bySymbol(this.withoutStatements),
      withoutRate: bySymbol(this.withoutRate),
      shortOfCash: this.shortOfCash,
      untested: untested.sort((a, b) => b.decisions - a.decisions),
    };
  }
}
