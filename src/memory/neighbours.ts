import type { CaseFilter, Cases, Neighbour } from "../domain/contracts/store.js";
import type { Situation } from "../domain/record/situation.js";

/** Gives the nearest case of each of the nearest `count` companies. */
export type Search = (situation: Situation, filter: CaseFilter, count: number) => Promise<Neighbour[]>;

/** How many cases are asked for at a time. One company can have them all. */
export const CANDIDATES = 100;

/** The store's own search, by the facts. */
export function storeSearch(cases: Cases): Search {
  return async (situation, filter, count) => {
    const chosen: Neighbour[] = [];
    for (;;) {
      const found = await cases.nearest(situation, excluding(filter, chosen), CANDIDATES);
      chosen.push(...nearestCompanies(found, count - chosen.length));
      if (chosen.length === count || found.length < CANDIDATES) return chosen;
    }
  };
}

export function excluding(filter: CaseFilter, chosen: readonly Neighbour[]): CaseFilter {
  return { ...filter, except: [...filter.except, ...chosen.map((one) => one.symbol)] };
}

export function passes(
  one: Omit<Neighbour, "distance">,
  { before, origins, except, exceptIds }: CaseFilter,
): boolean {
  const leftOut = one.status === "degraded" || except.includes(one.symbol) || exceptIds?.includes(one.id);
  return !leftOut && one.asOf < before && origins.includes(one.origin);
}

/** A tie goes to the later day, then to the id, so that the order of indexing never decides. */
function isNearer(a: Neighbour, b: Neighbour): boolean {
  if (a.distance !== b.distance) return a.distance < b.distance;
  return a.asOf === b.asOf ? a.id < b.id : a.asOf > b.asOf;
}

/** The nearest `count` candidates, one for each company. */
export function nearestCompanies(candidates: readonly Neighbour[], count: number): Neighbour[] {
  const chosen: Neighbour[] = [];
  while (chosen.length < count) {
    let best: Neighbour | undefined;
    for (const one of candidates) {
      if ((!best || isNearer(one, best)) && !chosen.some(({ symbol }) => symbol === one.symbol)) best = one;
    }
    if (!best) break;
    chosen.push(best);
  }
  return chosen;
}

/** Runs `work` for one caller at a time, in the order of calling. */
export function inTurn<Result>(work: () => Promise<Result>): () => Promise<Result> {
  let last: Promise<Result> | undefined;
  return () => {
    last = last ? last.then(work, work) : work();
    return last;
  };
}
