import type { RunnableConfig } from "@langchain/core/runnables";
import { z } from "zod";
import type { Analysis } from "../domain/analysis.js";
import { CouncilError, parseInput } from "../domain/errors.js";
import type { CouncilEvent } from "../domain/events.js";
import type { CouncilGraph } from "./graph.js";
import type { RunOptions } from "./request.js";
import { runOptionsSchema } from "./request.js";

/** The options of one analysis. The signal, callbacks, tags and metadata reach every model call. */
export interface AnalyzeOptions
  extends RunOptions,
    Pick<RunnableConfig, "signal" | "callbacks" | "tags" | "metadata"> {}

/** Parallel seats that fail for one cause fail together; the caller wants the cause. */
export function causeOf(error: unknown, signal?: AbortSignal): unknown {
  if (signal?.aborted) return new CouncilError("ABORTED", "The run was stopped.");
  if (!(error instanceof AggregateError)) return error;
  return error.errors.find((one) => one instanceof CouncilError && one.code !== "ABORTED") ?? error.errors[0];
}

/** With LangChain's part named too, so that a misspelling of it is recognised. */
const analyzeOptionsSchema = runOptionsSchema.extend({
  signal: z.instanceof(AbortSignal, { error: "expected an AbortSignal" }).nullish(),
  callbacks: z.unknown().optional(),
  tags: z.array(z.string()).optional(),
  metadata: z.unknown().optional(),
});

function split(
  ticker: string,
  given: AnalyzeOptions,
): [{ ticker: string; options: RunOptions }, RunnableConfig] {
  parseInput(z.string(), ticker, "ticker", "BAD_TICKER");
  parseInput(analyzeOptionsSchema, given, "option");
  const { signal, callbacks, tags, metadata, ...options } = given;
  const config = Object.entries({ signal, callbacks, tags, metadata }).filter(([, value]) => value);
  return [{ ticker, options }, Object.fromEntries(config)];
}

/** LangGraph leaves its listeners on a signal, so each run has its own, which ends with it. */
function ownSignal({ signal }: AnalyzeOptions): { signal: AbortSignal; end(): void } {
  const own = new AbortController();
  return { signal: AbortSignal.any(signal ? [own.signal, signal] : [own.signal]), end: () => own.abort() };
}

export async function runToEnd(
  graph: CouncilGraph,
  ticker: string,
  options: AnalyzeOptions,
): Promise<Analysis> {
  const [input, config] = split(ticker, options);
  const { signal, end } = ownSignal(options);
  try {
    return (await graph.invoke(input, { ...config, signal })).analysis;
  } catch (error) {
    throw causeOf(error, options.signal);
  } finally {
    end();
  }
}

export async function* runAsEvents(
  graph: CouncilGraph,
  ticker: string,
  options: AnalyzeOptions,
): AsyncGenerator<CouncilEvent> {
  const [input, config] = split(ticker, options);
  const { signal, end } = ownSignal(options);
  try {
    yield* (await graph.stream(input, {
      ...config,
      signal,
      streamMode: "custom",
    })) as AsyncIterable<CouncilEvent>;
  } catch (error) {
    throw causeOf(error, options.signal);
  } finally {
    // A reader who stops early must not go on paying for the run.
    end();
  }
}
