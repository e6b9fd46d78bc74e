import type { Case, CaseFilter, Cases, Neighbour } from "../../domain/contracts/store.js";
import { compareDays } from "../../domain/dates.js";
import type { Situation } from "../../domain/record/situation.js";
import type { Space } from "./space.js";

/** Gives some of the cases that pass the filter, from the nearest on. */
export type Search = (situation: Situation, filter: CaseFilter) => Promise<Neighbour[]>;

/** How many cases are asked for at a time. One company can have them all. */
export const CANDIDATES = 100;
const PAGE = 2500;

export function passes(
  one: Omit<Case, "situation">,
  { before, origins, except, exceptIds }: CaseFilter,
): boolean {
  const leftOut = one.status === "degraded" || except.includes(one.symbol) || exceptIds?.includes(one.id);
  return !leftOut && one.asOf < before && origins.includes(one.origin);
}

/** A tie goes to the later day, then to the id, so that the order of indexing never decides. */
export const mostAlikeFirst = (a: Neighbour, b: Neighbour): number =>
  a.distance - b.distance || compareDays(b.asOf, a.asOf) || (a.id < b.id ? -1 : 1);

/** Runs `work` for one caller at a time, in the order of calling. */
export function inTurn<Result>(work: () => Promise<Result>): () => Promise<Result> {
  let last: Promise<Result> | undefined;
  return () => {
    last = last ? last.then(work, work) : work();
    return last;
  };
}

function squaredDistance(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += ((a[index] as number) - (b[index] as number)) ** 2;
  return total;
}

/** An exact search in this process, for an embedder. It reads each case from the store once. */
export function vectorSearch(cases: Cases, space: Space): Search {
  const known: { one: Case; vector: Float32Array }[] = [];

  const catchUp = inTurn(async () => {
    for (;;) {
      const page = await cases.list(known.length, PAGE);
      const vectors = await space.vectors(page.map((one) => one.situation));
      for (const [index, one] of page.entries()) known.push({ one, vector: vectors[index] as Float32Array });
      if (page.length < PAGE) return;
    }
  });

  return async (situation, filter) => {
    await catchUp();
    const [target] = (await space.vectors([situation])) as [Float32Array];
    return known
      .filter(({ one }) => passes(one, filter))
      .map(({ one, vector }) => ({ ...one, distance: squaredDistance(target, vector) }))
      .sort(mostAlikeFirst);
  };
}
