import type { Case } from "../domain/contracts/store.js";
import type { Situation } from "../domain/situation.js";
import type { Origin } from "../domain/snapshot/snapshot.js";

/** Which cases a run may be shown. */
export interface Scope {
  /** Only earlier as-of days. */
  before: string;
  origins: readonly Origin[];
  /** The listing under analysis. */
  except: string;
  count: number;
}

export type Neighbour = Omit<Case, "situation"> & { distance: number };

/** A search over a store's cases. Both methods first catch up with the store. */
export interface CaseIndex {
  /** The nearest case of each of the nearest `scope.count` companies. */
  nearest(situation: Situation, scope: Scope): Promise<Neighbour[]>;
  catchUp(): Promise<void>;
}

export function inScope(one: Omit<Case, "situation">, { before, origins, except }: Scope): boolean {
  return one.asOf < before && one.symbol !== except && origins.includes(one.origin);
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
