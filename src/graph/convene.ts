import type { Table } from "../nodes/seat.js";
import { agendaOf } from "./agenda.js";
import type { Bench } from "./chamber.js";
import { type Minute, takeTurn } from "./turn.js";

/** Works through the agenda without the graph, for answers that are already at hand: the twins', or a record's. */
export async function convene(
  bench: Bench,
  { dossier, mandate }: Pick<Table, "dossier" | "mandate">,
): Promise<Minute[]> {
  const minutes: Minute[] = [];
  for (const { seats, round } of agendaOf(bench, dossier.validation.route)) {
    const table = {
      dossier,
      mandate,
      round,
      weights: bench.lineUp.weights,
      turns: minutes.map(({ turn }) => turn),
    };
    for (const seat of seats) minutes.push(await takeTurn(seat, table, bench, { fresh: false, config: {} }));
  }
  return minutes;
}
