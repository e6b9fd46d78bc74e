import type { LineUp } from "../domain/analysis.js";
import type { Analyst } from "../domain/contracts/analyst.js";
import type { Guard } from "../domain/contracts/guard.js";
import type { MarketData } from "../domain/contracts/market-data.js";
import type { Models } from "../domain/contracts/models.js";
import type { Memory, Store } from "../domain/contracts/store.js";
import type { PolicyInput } from "../domain/policy/policy.js";
import type { Prompt } from "../nodes/prompts.js";
import type { Seat } from "../nodes/seat.js";
import type { CouncilSeats } from "./agenda.js";

/** Who sits, and how their answers are obtained. */
export interface Seating extends CouncilSeats {
  lineUp: LineUp;
  /** With none, the twins take every seat. */
  models?: Models;
  promptOf(seat: Pick<Seat, "name" | "like" | "prompt">): Prompt;
  /** Whether a failed seat is an error, rather than its twin's turn. */
  strict: boolean;
}

/** All that a run works with. */
export interface RunContext extends Seating {
  data: MarketData;
  store?: Store;
  /** The store and the recall of one customer's runs. Without a scope, the council's own. */
  within(scope: string | undefined): { store?: Store; memory?: Memory };
  /** The seats that the user gave to rules, whichever model takes the rest. */
  twinsOnly: readonly string[];
  guards: readonly Guard[];
  /** Keys, which must reach no record. */
  secrets: readonly string[];
  /** The analysts beyond the first four, who bring their own facts. */
  added: readonly Analyst[];
  policy?: PolicyInput;
  /** Whether a person must approve each order. */
  review: boolean;
  /** For so long, a run that is killed goes on as of the day that it began, if no source has anything new. */
  resumableMs?: number;
  /** Present when the runs are a backtest's. */
  backtest?: { priceOnly: boolean };
}
