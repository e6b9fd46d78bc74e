import { Annotation, type LangGraphRunnableConfig, StateSchema } from "@langchain/langgraph";
import { EphemeralValue } from "@langchain/langgraph/channels";
import { z } from "zod";
import { type Slot, slotsOf } from "../domain/agenda.js";
import { type Analysis, currentAnalysisSchema } from "../domain/analysis.js";
import type { CouncilEvent } from "../domain/events.js";
import type { Mandate } from "../domain/mandate.js";
import type { AnalysisRecord } from "../domain/record/record.js";
import type { Snapshot } from "../domain/snapshot/snapshot.js";
import type { RunOptions } from "../options/run.js";
import { runOptionsSchema } from "../options/schemas.js";
import type { RunInput } from "./gather.js";
import type { PackedSnapshot } from "./pack-bars.js";
import type { SeatAnswer, TurnOptions, TurnRecord } from "./turn.js";

export const CouncilInput = new StateSchema({
  ticker: z.string(),
  // Bad options pass here, because LangGraph's own refusal has no code. `gather` refuses them.
  options: runOptionsSchema
    .partial()
    .optional()
    .catch((context) => context?.value as undefined),
});
export const CouncilOutput = new StateSchema({ analysis: currentAnalysisSchema });

/** What `gather` leaves for the later steps. */
export interface RunState extends Omit<RunInput, "snapshot"> {
  snapshot: PackedSnapshot;
  key: string;
  startedAt: number;
  /** It stays with the run, whichever council resumes it. */
  needsReview: boolean;
  /** The names of its guards, which stay with it likewise. */
  guards: string[];
  /** Whether a stored analysis can be known for this council's. */
  versioned: boolean;
}

/** What the state holds of a run's data: its id, and the agenda that the edges follow. */
export interface RunRef extends Pick<RunState, "agenda"> {
  id: string;
}

export const CouncilState = Annotation.Root({
  ticker: Annotation<string>,
  // Ephemeral, so that on a checkpointer's thread a run that gives no options does not get the last run's.
  options: new EphemeralValue<RunOptions | undefined>(),
  run: Annotation<RunRef>,
  /** Of the council that began the run, which alone may resume it. */
  lineUpHash: Annotation<string>,
  /** By seat and round, so that a step that is replayed cannot add a turn twice. Writing null clears it. */
  turns: Annotation<Record<string, TurnRecord>, Record<string, TurnRecord> | null>({
    reducer: (all, added) => (added ? { ...all, ...added } : {}),
    default: () => ({}),
  }),
  analysis: Annotation<Analysis | undefined>,
});
export type GraphState = typeof CouncilState.State;
export type Update = typeof CouncilState.Update;
/** The state as a node works with it, with the run's data in place of its reference. */
export type State = Omit<GraphState, "run"> & { run: RunState };
export type NodeFunction<Given, Result> = (state: Given, config: LangGraphRunnableConfig) => Promise<Result>;
export type OpeningNode = NodeFunction<GraphState, Omit<Update, "run"> & { run: RunState }>;
export type GraphNode = NodeFunction<State, Update>;

export const turnKey = ({ seat, round }: Slot): string => `${seat}#${round}`;

/** How many times a seat has spoken. */
export function roundsOf(seat: string, { turns }: Pick<State, "turns">): number {
  return Object.values(turns).filter(({ turn }) => turn.seat === seat).length;
}

/** Parallel turns land in any order; the agenda's is the one that prompts and records use. */
export function turnsInOrder({ run, turns }: State): TurnRecord[] {
  return slotsOf(run.agenda).flatMap((slot) => turns[turnKey(slot)] ?? []);
}

/** What the engine asks of one run. A graph that a host runs has none of it. */
export interface RunHooks extends Pick<TurnOptions, "ticket" | "budget"> {
  /** The answers so far of the runs that asked the same question at the same time, by call. */
  answers?: Map<string, SeatAnswer>;
  /** The analysis's id, when it was written down beforehand. */
  id?: string;
  onEvent?(event: CouncilEvent): void;
  /** What a rebalance, which has valued the whole account, adds to the mandate. */
  terms?(snapshot: Snapshot): Pick<Mandate, "book" | "otherHoldings" | "minOrder" | "pastOrders">;
  /** The run's input, if a batch asked for it ahead. */
  gathered?(): Promise<RunInput> | undefined;
  /** Takes the record of a purchase, which is then neither sealed nor stored. */
  holdPurchase?(record: AnalysisRecord): void;
  /** The input to go on with, when this question was cut short on an earlier day. */
  carryOver?(today: RunInput): Promise<RunInput>;
  /** Waits for a run that is already asking the same question, and gives its answer. */
  join?(key: string): Promise<Analysis | undefined>;
}

export const HOOKS = "stockCouncilHooks";

export function hooksOf({ configurable }: LangGraphRunnableConfig): RunHooks {
  return configurable?.[HOOKS] ?? {};
}

/** Events also travel on LangGraph's `custom` stream. */
export function emit(config: LangGraphRunnableConfig, event: CouncilEvent): void {
  hooksOf(config).onEvent?.(event);
  config.writer?.(event);
}
