import type { Case, Cases } from "../domain/contracts/store.js";
import { type CaseIndex, inScope, inTurn, type Neighbour, nearestCompanies } from "./neighbours.js";
import type { Space } from "./space.js";

const PAGE = 2500;

function squaredDistance(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += ((a[index] as number) - (b[index] as number)) ** 2;
  return total;
}

/** An exact search in this process. It reads each case from the store once, and then only the new ones. */
export function embeddedIndex(cases: Cases, space: Space): CaseIndex {
  const known: { one: Case; vector: Float32Array }[] = [];

  const catchUp = inTurn(async () => {
    for (;;) {
      const page = await cases.list(known.length, PAGE);
      const vectors = await space.vectors(page.map((one) => one.situation));
      for (const [index, one] of page.entries()) known.push({ one, vector: vectors[index] as Float32Array });
      if (page.length < PAGE) return;
    }
  });

  return {
    catchUp,
    async nearest(situation, scope) {
      await catchUp();
      const [target] = (await space.vectors([situation])) as [Float32Array];
      const candidates: Neighbour[] = [];
      for (const { one, vector } of known) {
        if (!inScope(one, scope)) continue;
        const { id, symbol, origin, asOf } = one;
        candidates.push({ id, symbol, origin, asOf, distance: squaredDistance(target, vector) });
      }
      return nearestCompanies(candidates, scope.count);
    },
  };
}
