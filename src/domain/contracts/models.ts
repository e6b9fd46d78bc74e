import type { RunnableConfig } from "@langchain/core/runnables";
import type { z } from "zod";
import type { Struck, Usage } from "../turns.js";

/** A `problem` is fit for both the reader and a repair request; `advice` is for the model alone. */
export type ReplyCheck<Value> = { value: Value } | { problem: string; advice?: string; struck?: Struck[] };

/** A run's place in the line for money and for a rate limit's requests, where earlier runs go first. */
export interface Ticket {
  readonly number: number;
  /** Says whose calls the run has yet to make: a seat's name for each, and none once it has ended. */
  expect(seats: readonly string[]): void;
}

/** Money set aside for one request. */
export interface Allowance {
  /** The most output that is paid for. */
  maxOutput: number;
  settle(costUsd: number): void;
}

/** A ceiling on what one run spends, beside the council's. */
export interface Ceiling {
  /** The price is in USD for a million tokens. Throws `BUDGET_SPENT` when the request does not fit. */
  reserve(
    price: { input: number; output: number },
    tokens: { input: number; typicalOutput: number; leastOutput: number; maxOutput: number },
    signal: AbortSignal,
  ): Promise<Allowance>;
}

export interface ModelCall<Value> {
  seat: string;
  round: number;
  /** Tells apart calls that are otherwise the same, so that each is asked and cached by itself. */
  vote: number;
  system: string;
  user: string;
  schema: z.ZodType;
  /** Judges a reply's parsed JSON, which nothing has validated yet. */
  accept(reply: unknown): ReplyCheck<Value>;
  /** Bypass the cache of replies. */
  fresh: boolean;
  /** Replies are cached for this customer alone. */
  scope?: string;
  budget?: Ceiling;
  ticket?: Ticket;
  /** The run's callbacks, tags and abort signal. */
  config: RunnableConfig;
}

export type ModelAnswer<Value> = ({ value: Value } | { failure: string }) & {
  /** Every raw reply in order; with a `value`, the last is the one that was accepted. */
  replies: string[];
  /** The claims struck from replies that were then refused as a whole. */
  struck?: Struck[];
  /** The version that answered, as its provider names it. */
  model: string;
  /** What this call spent, which is nothing when the reply came from the cache. */
  usage: Usage;
  cached: boolean;
};

/** The models of one council. */
export interface Models {
  /** Who takes a seat, as `provider:id`; `undefined` when its rules twin does. */
  nameFor(seat: string, round?: number): string | undefined;
  /** A hash of all that shapes a seat's replies besides its prompt; `undefined` when that cannot be known. */
  versionFor?(seat: string): string | undefined;
  /**
   * Retries and repairs within bounds, then gives a `failure`. Throws a `CouncilError` only for what no retry
   * can mend: a wrong key, an unknown model, a spent quota or budget, an abort.
   */
  ask<Value>(call: ModelCall<Value>): Promise<ModelAnswer<Value>>;
  /** Starts to load the seats' clients. One that fails to load fails the call that needs it. */
  preload?(): void;
  /** The next place in line. */
  ticket?(): Ticket;
  /** USD for one typical call of a seat: 0 for a twin, and null when its model's price is not known. */
  estimate?(seat: string, inputTokens: number): number | null;
}
