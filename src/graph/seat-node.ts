import { due } from "../domain/agenda.js";
import { sum } from "../domain/statistics.js";
import { totalUsage } from "../domain/turns.js";
import { idle } from "../http/idle.js";
import { isOutOfMoney, RunBudget } from "../models/budget.js";
import { wireSchema } from "../models/schema.js";
import type { Seating } from "./context.js";
import { twinTurnsOf } from "./run-agenda.js";
import {
  emit,
  type GraphNode,
  hooksOf,
  type RunHooks,
  roundsOf,
  type State,
  turnKey,
  turnsInOrder,
} from "./state.js";
import { modelsFor, prepareTurn, questionFor, type SeatAnswer, type TurnSubject, takeTurn } from "./turn.js";

/** A call that has been under way for this long is waiting for its model. */
const WAITING_MS = 100;

/**
 * Writes each seat's question and audits its twin's answer, so that the schemas and patterns are compiled while
 * the first models think, and not between one stage and the next.
 */
async function warmUp(seating: Seating, subject: TurnSubject): Promise<void> {
  await idle();
  const turns = await twinTurnsOf(seating, subject);
  for (const turn of turns) {
    const { seat, input } = prepareTurn(seating, subject, turns, turn);
    const { schema, accept } = questionFor(seat, input, seating).question;
    wireSchema(schema);
    accept(turn.report);
  }
}

const isAccepted = (answer?: SeatAnswer): answer is SeatAnswer & { value: unknown } =>
  Boolean(answer && "value" in answer);

/** Makes each seat's node. */
export function seatNodes(seating: Seating): (name: string) => GraphNode {
  const underWay = new WeakMap<State["run"], Promise<unknown>[]>();
  const pending = new Map<string, Promise<SeatAnswer>>();
  const budgets = new WeakMap<State["run"], RunBudget>();
  let warm = false;

  /** A run's own budget. One that is resumed has spent what its turns so far cost. */
  function budgetOf({ run, turns }: State): RunBudget | undefined {
    if (run.budgetUsd && !budgets.has(run)) {
      const spent = sum(Object.values(turns).map(({ turn }) => turn.usage.costUsd ?? 0));
      budgets.set(run, new RunBudget(run.budgetUsd, spent));
    }
    return budgets.get(run);
  }

  /** Another run's answer to this very call, from those that it has had or is waiting for, or else the model's. */
  async function once(
    key: string,
    ask: () => Promise<SeatAnswer>,
    answers?: RunHooks["answers"],
  ): Promise<SeatAnswer> {
    let theirs = answers?.get(key);
    while (!isAccepted(theirs) && pending.has(key)) theirs = await pending.get(key)?.catch(() => undefined);
    if (isAccepted(theirs)) return { ...structuredClone(theirs), cached: true, usage: totalUsage([]) };
    const asking = ask().finally(() => pending.delete(key));
    pending.set(key, asking);
    const answer = await asking;
    answers?.set(key, answer);
    return answer;
  }

  function warmOnce(run: State["run"]): void {
    // Whatever fails here fails again, and is reported, in that seat's own turn.
    if (!warm) warmUp(seating, run).catch(() => undefined);
    warm = true;
  }

  return (name) => async (state, config) => {
    const { run } = state;
    const slot = { seat: name, round: roundsOf(name, state) + 1 };
    const turns = turnsInOrder(state).map(({ turn }) => turn);
    // An edge cannot see what the rest of its stage said, so a seat on call learns only here whether it sits.
    if (!due(run.agenda, turns).some(({ seat }) => seat === name)) return {};
    const { seat, input } = prepareTurn(seating, run, turns, slot);
    const by = modelsFor(seat, input, seating) ? "model" : "rules";
    emit(config, { type: "seatStart", ...slot, by });
    const { ticket, answers, budget = budgetOf(state) } = hooksOf(config);
    const taking = takeTurn(seat, input, seating, {
      fresh: run.fresh,
      scope: run.mandate.scope,
      config,
      ticket,
      budget,
      share: run.fresh ? undefined : (call, ask) => once(`${run.key} ${call}`, ask, answers),
    });
    underWay.set(run, [...(underWay.get(run) ?? []), taking]);
    const waiting = warm ? undefined : setTimeout(warmOnce, WAITING_MS, run);
    try {
      const record = await taking;
      emit(config, { type: "seatEnd", turn: record.turn });
      return { turns: { [turnKey(slot)]: record } };
    } catch (error) {
      // A node's error aborts its siblings. When money ran out, their calls are paid for: let them reach the cache.
      if (isOutOfMoney(error)) await Promise.allSettled(underWay.get(run) ?? []);
      throw error;
    } finally {
      clearTimeout(waiting);
    }
  };
}
