import type { Dropped, Proposal, Quote } from "../domain/account/brakes.js";
import type { Ledger, Renewal, SizedOrder } from "../domain/account/ledger.js";
import type { Analysis } from "../domain/analysis.js";
import type { ModelCall } from "../domain/contracts/models.js";
import { mergePolicies, type Policy, policySchema } from "../domain/policy/policy.js";
import type { Action } from "../domain/reports.js";
import type { Snapshot } from "../domain/snapshot/snapshot.js";
import type { Engine } from "../engine.js";
import type { BatchOptions } from "../portfolio/batch.js";
import type { Failure } from "../portfolio/pool.js";
import type { IdeaChange } from "./ideas.js";

/** What a strategy is made from, for one cycle of a book or for a whole backtest. */
export interface Setting {
  /** Its data and models. A book's engine saves each analysis, and a backtest's saves none. */
  engine: Engine;
  /** The listings that may be traded, sorted: in a book with its holdings, and in a backtest those with prices. */
  tickers: readonly string[];
  /** Just those that the user named, if any were. */
  named?: readonly string[];
  /** The book's name. A backtest has none. */
  book?: string;
  /** In a book: what the last plan left, for a strategy whose `symbols` depend on it. */
  state?: unknown;
  /** The terms of each run: the currency, the horizon, the policy and the signal. */
  options: BatchOptions & { currency: string };
  /** For whatever is drawn by lot. */
  seed: number;
  /** Told of each listing that is put before the council. */
  onJudged?(result: { ticker: string; analysis: Analysis } | Failure, date: string): void;
  /** Told of each of a strategy's own seats that a model took, by the council's seat that it is `like`. */
  onAsked?(seat: string, failed: boolean): void;
  /** For an estimate: told of each call that those seats would make, while their twins answer. */
  rehearse?(seat: string, question: Pick<ModelCall<unknown>, "system" | "user" | "schema">): void;
}

/** A listing that could be bought on a day, with its usual daily range. */
interface Choice {
  symbol: string;
  atr: number;
}

/** What a strategy sees: its account at the last close, and nothing later. */
export interface Day<State = unknown> extends Pick<Ledger, "account" | "value" | "waiting" | "paused"> {
  /** To be given as `asOf` for any data. A book's cycle can be run more than once on a date. */
  date: string;
  /** How far the account is below its peak, as a fraction. */
  drawdown: number;
  /** What its waiting orders leave free. */
  cash: number;
  /** Of a ticker, a holding, or one of the strategy's `symbols`; nothing without a price and an exchange rate. */
  quoteOf(symbol: string): Quote | undefined;
  /** What the last plan left. */
  state?: State;
  /** For a control: what the strategy that it is set beside ordered today. */
  lead?: { orders: readonly SizedOrder[]; choices?: readonly Choice[] };
}

/** What became of one listing that a strategy looked at. With no `action` it could not be judged, for the `reason`. */
export interface ListingVerdict {
  symbol: string;
  action?: Action;
  analysis?: string;
  reason?: string;
  /** A source, a model or the store failed, so another try may judge it. */
  failed?: boolean;
}

/** One line of the reference on a day. The weights are fractions of the reference's money. */
export interface Weight {
  symbol: string;
  base: number;
  /** Null for a line that cannot be weighed, which is not traded. */
  trend: "up" | "mixed" | "down" | null;
  reference: number;
  tilt: number;
  final: number;
  /** Why it was trimmed, capped or not weighed. */
  note?: string;
}

export interface StrategyPlan<State = unknown> {
  /** Purchases best first. One with no stop, target or expiry is held for good, and a sale may be of any part. */
  orders: Proposal[];
  renewals?: Renewal[];
  /** Plain JSON, for the next day. With none, the last is kept. */
  state?: State;
  /** For the cycle's page, as are `findings` and the orders that the strategy's own gates `dropped`. */
  notes?: string[];
  findings?: ListingVerdict[];
  dropped?: Dropped[];
  weights?: Weight[];
  /** Why it makes no new entries from now on. Unlike a halt, it is still asked on each day. */
  pause?: string;
  ideas?: IdeaChange[];
  /** What it chose among, for the random picks. */
  choices?: Choice[];
}

/** From an account and a day to orders. It runs unchanged in a book and in a backtest, and keeps nothing but its `state`. */
export interface Strategy<State = unknown> {
  id: string;
  label: string;
  /** What it trades besides the tickers, such as funds. */
  symbols?: readonly string[];
  /** What it is set beside, each in an account of its own with the same money. */
  controls?: readonly Strategy[];
  /** A yardstick, which no cap or brake holds back. */
  unbraked?: boolean;
  plan(day: Day<State>): StrategyPlan<State> | Promise<StrategyPlan<State>>;
}

/** The council's policy with the run's laid over it. */
export const policyOf = ({ engine, options }: Setting): Policy =>
  policySchema.parse(mergePolicies(engine.policy, options.policy));

/** A listing's data in its own currency. A backtest on prices alone reads no more than those. */
export function snapshotOf(
  { engine, options: { signal, fresh } }: Setting,
  { statements: { reportingLag } }: Policy,
  symbol: string,
  asked: Partial<Parameters<Engine["data"]["snapshot"]>[1]> & { asOf: string },
): Promise<Snapshot> {
  const request = { signal, fresh, reportingLag, currencies: [], ...asked };
  return engine.data.snapshot(symbol, engine.backtest?.priceOnly ? { ...request, scope: "prices" } : request);
}

/** What a strategy and its controls trade besides the tickers. */
export const symbolsOf = (strategy: Strategy): string[] =>
  [strategy, ...(strategy.controls ?? [])].flatMap(({ symbols = [] }) => symbols);
