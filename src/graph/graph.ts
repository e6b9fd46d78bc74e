import {
  type BaseCheckpointSaver,
  type CompiledStateGraph,
  END,
  START,
  StateGraph,
} from "@langchain/langgraph";
import type { Analysis } from "../domain/analysis.js";
import { RISK_MANAGERS, seatsOf } from "./agenda.js";
import type { Chamber } from "./chamber.js";
import { CouncilInput, CouncilOutput, CouncilState, roundsOf, type State } from "./state.js";
import { decideStep, gatherStep, seatSteps } from "./steps.js";

/** The council as a compiled LangGraph: `{ ticker, options }` in, `{ analysis }` out. */
export type CouncilGraph = CompiledStateGraph<
  { ticker: string; analysis: Analysis },
  { ticker?: string; analysis?: Analysis },
  string,
  typeof CouncilInput,
  typeof CouncilOutput
>;

export function buildGraph(
  chamber: Chamber,
  { checkpointer, review = false }: { checkpointer?: BaseCheckpointSaver | false; review?: boolean },
): CouncilGraph {
  const { analysts, debateRounds, sizingRounds, consultant } = chamber.lineUp;
  const stepOf = seatSteps(chamber);
  const graph = new StateGraph({ state: CouncilState, input: CouncilInput, output: CouncilOutput }).addNode([
    ["gather", gatherStep(chamber, review)],
    ["validate", () => ({})],
    ...seatsOf(chamber).map((seat): [string, ReturnType<typeof stepOf>] => [seat.name, stepOf(seat)]),
    ["decide", decideStep(chamber, review)],
  ]);
  const either = (from: string, test: (state: State) => boolean, yes: string[], no: string[]): unknown =>
    graph.addConditionalEdges(from, (state) => (test(state) ? yes : no), [...yes, ...no]);

  graph.addEdge(START, "gather");
  either("gather", (state) => !state.analysis, analysts, [END]);
  for (const analyst of analysts) graph.addEdge(analyst, "validate");
  either(
    "validate",
    (state) => state.matter.dossier.validation.route === "debate",
    ["bull"],
    ["portfolioManager"],
  );
  graph.addEdge("bull", "bear");
  either("bear", (state) => roundsOf("bear", state) < debateRounds, ["bull"], ["researchManager"]);
  if (consultant) graph.addEdge("researchManager", "consultant").addEdge("consultant", "trader");
  else graph.addEdge("researchManager", "trader");
  for (const { name } of RISK_MANAGERS) {
    graph.addEdge("trader", name);
    either(name, (state) => roundsOf(name, state) < sizingRounds, [name], ["portfolioManager"]);
  }
  graph.addEdge("portfolioManager", "decide").addEdge("decide", END);

  const compiled = graph.compile({ checkpointer, name: "stock-council" });
  // The snapshot and the turns in progress are the graph's own business.
  compiled.streamChannels = ["ticker", "analysis"];
  return compiled as unknown as CouncilGraph;
}
