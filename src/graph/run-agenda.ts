import { due } from "../domain/agenda.js";
import type { Turn } from "../domain/turns.js";
import type { Seating } from "./context.js";
import { prepareTurn, type TurnSubject, takeTurn } from "./turn.js";

/** The turns that the twins alone would take, without LangGraph. */
export async function twinTurnsOf(seating: Seating, subject: TurnSubject): Promise<Turn[]> {
  const twins = { ...seating, models: undefined };
  const turns: Turn[] = [];
  for (let slots = due(subject.agenda, turns); slots.length; slots = due(subject.agenda, turns)) {
    for (const slot of slots) {
      const { seat, input } = prepareTurn(twins, subject, turns, slot);
      turns.push((await takeTurn(seat, input, twins, { fresh: false, config: {} })).turn);
    }
  }
  return turns;
}
