import { type Adviser, unrecorded } from "../../book/strategies/advisers.js";
import type { Models } from "../../domain/contracts/models.js";
import { areaOf } from "../../domain/facts.js";
import { totalUsage, type Usage } from "../../domain/turns.js";
import type { RunContext } from "../../graph/context.js";
import { twinTurnsOf } from "../../graph/run-agenda.js";
import { prepareTurn, takeTurn } from "../../graph/turn.js";
import { portfolioManager } from "../../nodes/portfolio-manager.js";
import type { Seat } from "../../nodes/seat.js";

/** A council's models, with an account of what was asked of them. */
interface Meter extends Models {
  usage: Usage;
  /** The version that answered for each `provider:id`. */
  versions: Map<string, string>;
}

/** `fresh` is applied here, since as an option of each run it would also fetch every history again. */
export function meter(models: Models, fresh = false): Meter {
  const metered: Meter = {
    ...models,
    usage: totalUsage([]),
    versions: new Map(),
    async ask(call) {
      const answer = await models.ask({ ...call, fresh });
      metered.usage = totalUsage([metered.usage, answer.usage]);
      if ("value" in answer) metered.versions.set(models.nameFor(call.seat) ?? "", answer.model);
      return answer;
    },
  };
  return metered;
}

/** The portfolio manager alone, who is shown every fact and no other seat. */
export const control: Seat<"portfolioManager"> = {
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
export function controlAdviser(context: RunContext & { models: Models }): Adviser {
  const seat = portfolioManager.name;
  const models: Models = {
    nameFor: () => context.models.nameFor(seat),
    ask: (call) => context.models.ask({ ...call, seat }),
  };
  return unrecorded(context, async (subject, signal) => {
    const before = (await twinTurnsOf(context, subject)).filter((turn) => turn.seat !== seat);
    const { input } = prepareTurn(context, subject, before, { seat, round: 1 });
    const { turn } = await takeTurn(
      control,
      input,
      { ...context, models },
      { fresh: false, scope: subject.mandate.scope, config: { signal } },
    );
    return [...before, { ...turn, seat }];
  });
}

/** The same models, and so the same budget and cache, with one seat left to its twin. */
export function withoutSeat(seat: string, models: Models): Models {
  return { ...models, nameFor: (name) => (name === seat ? undefined : models.nameFor(name)) };
}
