import type { Models } from "../../domain/contracts/models.js";
import type { Decision } from "../../domain/decision.js";
import type { Dossier } from "../../domain/dossier.js";
import { areaOf } from "../../domain/facts.js";
import type { Reports } from "../../domain/reports.js";
import { decide } from "../../domain/trading/decide.js";
import type { Turn } from "../../domain/turns.js";
import type { Chamber } from "../../graph/chamber.js";
import { convene } from "../../graph/convene.js";
import { gather } from "../../graph/gather.js";
import { buildGraph } from "../../graph/graph.js";
import type { RunOptions } from "../../graph/request.js";
import { runToEnd } from "../../graph/run.js";
import { takeTurn } from "../../graph/turn.js";
import { portfolioManager } from "../../nodes/portfolio-manager.js";
import type { Seat } from "../../nodes/seat.js";

export interface Judgement {
  dossier: Dossier;
  turns: readonly Turn[];
  decision: Decision;
}

/** A way to decide on one listing on one day. */
export type Judge = (symbol: string, options: RunOptions, signal?: AbortSignal) => Promise<Judgement>;

/** The council's graph, with whatever models the chamber has. */
export function councilJudge(chamber: Chamber): Judge {
  const graph = buildGraph(chamber, { checkpointer: false });
  return async (symbol, options, signal) => {
    // A signal for each run, since LangGraph leaves a listener on the one that it is given.
    const analysis = await runToEnd(graph, symbol, {
      ...options,
      signal: signal && AbortSignal.any([signal]),
    });
    return { dossier: analysis, turns: analysis.turns, decision: analysis.decision };
  };
}

/** The graph's seats in the graph's order, with no model to wait for and no record to seal. */
export function twinsJudge(chamber: Chamber): Judge {
  const bench = { ...chamber, models: undefined };
  return async (symbol, options, signal) => {
    const { dossier, mandate } = await gather(chamber, symbol, options, { signal });
    const turns = (await convene(bench, { dossier, mandate })).map(({ turn }) => turn);
    return { dossier, turns, decision: decide(dossier, mandate, turns, chamber.lineUp.weights) };
  };
}

/** The portfolio manager alone, who is shown every fact and no other seat. */
export const control: Seat<Reports["portfolioManager"]> = {
  ...portfolioManager,
  name: "control",
  show(brief, { dossier }) {
    brief
      .facts("Facts", [...new Set(Object.keys(dossier.facts).map(areaOf))])
      .flags()
      .thesis()
      .gaps(dossier.gaps.map(({ topic }) => topic))
      .section("The account", [`It ${dossier.account.heldShares ? "holds" : "does not hold"} these shares.`]);
  },
};

/** One prompt to the manager's model gives the verdict and the size. The twins set the levels, and the guard is the same. */
export function controlJudge(chamber: Chamber & { models: Models }): Judge {
  const seat = portfolioManager.name;
  const models: Models = {
    nameFor: () => chamber.models.nameFor(seat),
    ask: (call) => chamber.models.ask({ ...call, seat }),
  };
  return async (symbol, options, signal) => {
    const { dossier, mandate } = await gather(chamber, symbol, options, { signal });
    const minutes = await convene({ ...chamber, models: undefined }, { dossier, mandate });
    const before = minutes.map(({ turn }) => turn).filter((turn) => turn.seat !== seat);
    const table = { dossier, mandate, turns: before, round: 1 };
    const { turn } = await takeTurn(
      control,
      table,
      { ...chamber, models },
      { fresh: false, config: { signal } },
    );
    const turns = [...before, { ...turn, seat }];
    return { dossier, turns, decision: decide(dossier, mandate, turns, chamber.lineUp.weights) };
  };
}

/** The same models, and so the same budget and cache, with one seat left to its twin. */
export function without(seat: string, models: Models): Models {
  return { ...models, nameFor: (name) => (name === seat ? undefined : models.nameFor(name)) };
}
