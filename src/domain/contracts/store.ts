import type { Analysis } from "../analysis.js";
import type { Dossier } from "../dossier.js";
import type { Findings } from "../facts.js";
import type { AnalysisRecord } from "../record.js";
import type { Situation } from "../situation.js";
import type { Origin } from "../snapshot/snapshot.js";

/** Text that can be fetched or computed again. A cache that fails acts as an empty one, and never throws. */
export interface Cache {
  get(key: string): Promise<string | undefined>;
  /** With no `freshForMs`, the value does not expire. */
  set(key: string, value: string, freshForMs?: number): Promise<void>;
}

/** A rate limit that all processes on one store share. */
export interface Pacer {
  /** Books the next free start for `key`, `intervalMs` after the last, and gives the milliseconds until it. */
  reserve(key: string, intervalMs: number): Promise<number>;
}

/** Small durable values that are not analyses, such as what `watch` has already reported. */
export interface Notes {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string): Promise<void>;
  /** Writes only if the key is new, and says whether it was: true for exactly one caller in any process. */
  claim(key: string, value: string): Promise<boolean>;
  remove(key: string): Promise<void>;
  /** Every note, in the order of their keys. */
  entries(): AsyncIterable<[key: string, value: string]>;
}

export interface HistoryFilter {
  symbol?: string;
  origins?: readonly Origin[];
  limit?: number;
}

/** One line of history. */
export interface AnalysisSummary
  extends Pick<Analysis, "id" | "createdAt" | "asOf" | "origin" | "status">,
    Pick<Analysis["instrument"], "symbol" | "name" | "currency">,
    Pick<Analysis["decision"], "action" | "intent" | "conviction" | "horizonDays"> {
  close: number;
}

/** An analysis as recall searches it. */
export interface Case extends Pick<AnalysisSummary, "id" | "symbol" | "origin" | "asOf"> {
  situation: Situation;
}

/** Which cases a run may be shown. */
export interface CaseFilter {
  /** Only earlier as-of days. */
  before: string;
  origins: readonly Origin[];
  /** Listings to leave out. */
  except: readonly string[];
}

/** A case, and its squared distance from the situation that was sought. */
export type Neighbour = Omit<Case, "situation"> & { distance: number };

/** What recall reads from a store. */
export interface Cases {
  /** Tells this store from every other, for an index that is kept outside it. */
  storeId(): Promise<string>;
  /** In the order of saving, to which a save only ever appends, whichever process makes it. */
  list(offset: number, limit: number): Promise<Case[]>;
  get(id: string): Promise<(Case & AnalysisSummary) | undefined>;
  /** The listing's last analysis with an as-of day before `day`. */
  previous(symbol: string, day: string, origins: readonly Origin[]): Promise<AnalysisSummary | undefined>;
  /** Nearest first, by the distance between `situationVector`s; then the later day, then the lower id. */
  nearest(situation: Situation, filter: CaseFilter, limit: number): Promise<Neighbour[]>;
  /** Those of an embedder's vectors that are kept, by the `ids` that they were kept under. */
  vectors(embedder: string, ids: readonly string[]): Promise<Map<string, Float32Array>>;
  keepVector(embedder: string, id: string, vector: Float32Array): Promise<void>;
}

/**
 * Keeps every analysis whole and unchanged. Its methods throw `STORE_FAILED` with the cause. Get one from
 * `openStore`: it is not meant to be implemented elsewhere, and later releases may add methods.
 */
export interface Store {
  /** Saving a record whose id is already there changes nothing. */
  save(record: AnalysisRecord): Promise<void>;
  /** By id, or by a prefix that only one id has. */
  get(id: string): Promise<AnalysisRecord | undefined>;
  /** The newest complete analysis with this `AnalysisRecord.key`. */
  reusable(key: string): Promise<Analysis | undefined>;
  /** Newest first. */
  history(filter?: HistoryFilter): Promise<AnalysisSummary[]>;
  /** Oldest first, a page at a time, without their snapshots. */
  analyses(filter?: HistoryFilter): AsyncIterable<Analysis>;
  /** Oldest first, a page at a time. */
  records(filter?: HistoryFilter): AsyncIterable<AnalysisRecord>;
  readonly cases: Cases;
  readonly cache: Cache;
  readonly notes: Notes;
  readonly pacer: Pacer;
  close(): Promise<void>;
}

/** Past analyses as evidence. Neither method throws: a failure is a gap, or is caught up with later. */
export interface Memory {
  /** This listing's previous decision and a few similar situations, as `memory.*` facts. */
  recall(dossier: Dossier, signal?: AbortSignal): Promise<Findings>;
  /** Indexes an analysis that the store has just saved. */
  remember(analysis: Analysis): Promise<void>;
}

/** What followed a decision once its horizon had passed. */
export interface MatureOutcome {
  maturedOn: string;
  /** The listing's return over the horizon, and that less its index's where it has one. */
  return: number;
  excessReturn: number | null;
}

/** Where scoring leaves a `MatureOutcome`, as JSON, in the cache for recall to find. */
export function outcomeKey(analysisId: string): string {
  return `outcome:${analysisId}`;
}
