import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import {
  type BaseCheckpointSaver,
  emptyCheckpoint,
  type LangGraphRunnableConfig,
} from "@langchain/langgraph";
import { CouncilError, refuseOption } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import { seatsOf } from "./agenda.js";
import { newId } from "./conclude.js";
import type { RunContext } from "./context.js";
import type { GraphNode, GraphState, NodeFunction, OpeningNode, RunRef, RunState, Update } from "./state.js";

/** Where LangGraph gives a node its checkpointer, be it the graph's own or its host's. */
const checkpointerOf = ({ configurable }: LangGraphRunnableConfig): BaseCheckpointSaver | undefined =>
  configurable?.__pregel_checkpointer;

/** A run's data lives as long as its reference does. */
const held = new WeakMap<RunRef, Promise<RunState>>();

/** A namespace of its own in the run's thread, so that it is in no history and is deleted with the thread. */
const placeOf = ({ id }: RunRef, { configurable }: LangGraphRunnableConfig) => ({
  configurable: { thread_id: configurable?.thread_id, checkpoint_ns: `stock-council-data:${id}` },
});

/**
 * The reference that stands for a run's data in the graph's state, which is copied into every checkpoint and
 * every span of a trace. A checkpointer gets the data once, for another process to resume with.
 */
async function referTo(
  run: RunState,
  config: LangGraphRunnableConfig,
  saver?: BaseCheckpointSaver,
): Promise<RunRef> {
  const ref = { id: newId(), agenda: run.agenda };
  held.set(ref, Promise.resolve(run));
  if (saver) {
    const data = (await promisify(gzip)(JSON.stringify(run), { level: 1 })).toString("base64");
    const versions = { data: saver.getNextVersion(undefined) };
    const checkpoint = { ...emptyCheckpoint(), channel_values: { data }, channel_versions: versions };
    await saver.put(placeOf(ref, config), checkpoint, { source: "update", step: -1, parents: {} }, versions);
  }
  return ref;
}

async function load(ref: RunRef, config: LangGraphRunnableConfig): Promise<RunState> {
  const data = (await checkpointerOf(config)?.get(placeOf(ref, config)))?.channel_values.data;
  if (typeof data === "string")
    return JSON.parse((await promisify(gunzip)(Buffer.from(data, "base64"))).toString());
  throw new CouncilError(
    "EXPIRED",
    "The checkpointer does not have the data that this run began with. Keep every namespace of its thread, or start again by giving the ticker.",
  );
}

/** The data that a run began with. */
function dataOf(ref: RunRef, config: LangGraphRunnableConfig): Promise<RunState> {
  const data = held.get(ref) ?? load(ref, config);
  held.set(ref, data);
  return data;
}

type Wrapped = NodeFunction<GraphState, Update>;

/** Wraps the nodes of a graph that the caller runs, checkpoints and resumes. */
export function checkedNodes(
  context: RunContext,
  canPause: boolean,
): { opening(node: OpeningNode): Wrapped; later(node: GraphNode): Wrapped } {
  const { lineUp, review, promptOf } = context;
  // The record keeps the user's prompts, which the state does not hold.
  const prompts = seatsOf(context)
    .map(promptOf)
    .filter(({ custom }) => custom);
  const lineUpHash = hashOf([lineUp, prompts]);
  const failures = new WeakMap<RunRef, unknown>();
  return {
    opening: (node) => async (state, config) => {
      if (review && !canPause)
        refuseOption(
          "This council's orders need a review, and only council.graph can pause for one. Invoke it with a checkpointer and a thread_id, and resume it with the verdict.",
        );
      const saver = canPause ? checkpointerOf(config) : undefined;
      // LangGraph would say so only at the interrupt, when every seat has been paid for.
      if (review && !saver)
        refuseOption(
          'A review needs a checkpointer: give one to the council or to its host graph, or drop the "review" option.',
        );
      const { run, ...update } = await node(state, config);
      // A run whose analysis was found has nothing to resume.
      return { ...update, run: await referTo(run, config, update.analysis ? undefined : saver), lineUpHash };
    },
    later: (node) => async (state, config) => {
      try {
        if (state.lineUpHash !== lineUpHash)
          refuseOption(
            "This run was begun with other seats, models, prompts or rounds. Resume it with those, or start again by giving the ticker.",
          );
        return await node({ ...state, run: await dataOf(state.run, config) }, config);
      } catch (error) {
        if (!(error instanceof CouncilError)) throw error;
        // Seats that fail together throw one error, since LangGraph hides several in an AggregateError with no code.
        if (!failures.has(state.run)) failures.set(state.run, error);
        throw failures.get(state.run);
      }
    },
  };
}
