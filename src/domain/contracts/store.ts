import type { Analysis } from "../analysis.js";
import type { Dossier } from "../dossier.js";
import type { Findings } from "../facts.js";
import type { AnalysisRecord, StoredRecord } from "../record/record.js";
import type { Situation } from "../record/situation.js";
import type { Split } from "../snapshot/prices.js";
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
  /** The keys of a family, in order. No value is read. */
  keys(family: `${string}:`): Promise<string[]>;
  /** Every note, or those of a family such as `report:`, in the order of their keys. */
  entries(family?: `${string}:`): AsyncIterable<[key: string, value: string]>;
}

export interface HistoryFilter {
  symbol?: string;
  ids?: readonly string[];
  origins?: readonly Origin[];
  limit?: number;
  /** Told the id of each record that is left out because it is damaged or altered. */
  onAltered?(id: string): void;
}

/** One line of history. */
export interface AnalysisSummary
  extends Pick<Analysis, "id" | "createdAt" | "asOf" | "origin" | "status">,
    Pick<Analysis["instrument"], "symbol" | "name" | "currency">,
    Pick<Analysis["decision"], "action" | "intent" | "conviction" | "horizonDays"> {
  close: number;
}

/** Which page of all runs is wanted. */
export interface RunQuery {
  /** Part of a ticker or a name, or the start of an id, in any case. */
  text?: string;
  symbol?: string;
  /** A degraded run has no verdict, and is found by `degraded` alone. */
  verdict?: AnalysisSummary["action"] | "degraded";
  sort?: "asOf" | "symbol" | "name" | "action" | "conviction";
  ascending?: boolean;
  offset?: number;
  limit: number;
}

/** A run by the index alone. */
export type Listed = Pick<AnalysisSummary, "id" | "symbol" | "name" | "asOf">;

/** Finds runs without reading one. It is not checked against the records: read what it finds by their `ids`. */
export interface Runs {
  /** By default the latest day first. `total` counts every page, and `book` is empty for the user's own run. */
  find(query: RunQuery): Promise<{ total: number; found: (Listed & { book: string })[] }>;
  /** Each listing's run of the latest day, in the order of their symbols. A book's counts only until the user has one. */
  latest(text?: string): Promise<Listed[]>;
  /** Of those that count, complete runs whose action is not that of their listing's one before, the latest day first. */
  changes(since: string, limit: number): Promise<{ id: string; previous: string }[]>;
  /** The runs of the last so many days that have any, oldest first, and of a day's the user's own last. */
  recent(days: number): Promise<Listed[]>;
}

/** An analysis as recall searches it. */
export interface Case extends Pick<AnalysisSummary, "id" | "symbol" | "origin" | "asOf" | "status"> {
  situation: Situation;
}

/** Which cases a run may be shown. A degraded analysis is never one. */
export interface CaseFilter {
  /** Only earlier as-of days. */
  before: string;
  origins: readonly Origin[];
  /** Listings to leave out. */
  except: readonly string[];
  /** Analyses to leave out. */
  exceptIds?: readonly string[];
}

/** A case, and its squared distance from the situation that was sought. */
export type Neighbour = Omit<Case, "situation"> & { distance: number };

/** What recall reads from a store: its index, which is not checked against the records. */
export interface Cases {
  /** Tells this store and scope from every other, for an index that is kept outside it. */
  storeId(): Promise<string>;
  /** In the order of saving, to which a save only ever appends, whichever process makes it. */
  list(offset: number, limit: number): Promise<Case[]>;
  get(id: string): Promise<(Case & AnalysisSummary) | undefined>;
  /** The listing's last analysis that passes the filter, if one does. */
  previous(symbol: string, filter: Omit<CaseFilter, "except">): Promise<Pick<Case, "id" | "symbol">[]>;
  /** Nearest first, by the distance between `situationVector`s; then the later day, then the lower id. */
  nearest(situation: Situation, filter: CaseFilter, limit: number): Promise<Neighbour[]>;
  /** Those of an embedder's vectors that are kept, by the `ids` that they were kept under. */
  vectors(embedder: string, ids: readonly string[]): Promise<Map<string, Float32Array>>;
  keepVector(embedder: string, id: string, vector: Float32Array): Promise<void>;
}

/**
 * Keeps every analysis whole and unchanged. Its methods throw `STORE_FAILED` with the cause. Get one from
 * `openStore`: it is not meant to be implemented elsewhere, and later releases may add methods.
 *
 * An earlier release's analysis is given in today's format, with the hash of what was stored.
 * A record that no longer matches its hash or its row in the index is altered. Lists leave it out, `get` throws,
 * and only `ids` and `inspect` give it.
 */
export interface Store {
  /** The customer whose view of the store this is. */
  readonly scope?: string;
  /**
   * One customer's view: their records, notes and cache, and no other's. The store itself shows none of theirs.
   * A view shares the store's connection, and closing it does nothing.
   *
   * @throws `BAD_OPTION` for an empty id, or for another customer's from within a view.
   */
  scoped(id: string): Store;
  /** All that an export, an import or `verify` covers: the store with every scope in it, or one customer's view. */
  whole(): Store;
  /** On the disk when it returns. Saving a record whose id is already there changes nothing. It keeps its own scope, and a view refuses any other's. */
  save(record: StoredRecord): Promise<void>;
  /** By id, or by a prefix that only one id has. */
  get(id: string): Promise<AnalysisRecord | undefined>;
  /** As `get`, but unchecked, and in the format in which it was stored. */
  inspect(id: string): Promise<StoredRecord | undefined>;
  /** Every id, oldest first. */
  ids(): Promise<string[]>;
  /** The newest complete analysis with this `AnalysisRecord.key`. */
  reusable(key: string, onAltered?: HistoryFilter["onAltered"]): Promise<Analysis | undefined>;
  /** Newest first. */
  history(filter?: HistoryFilter): Promise<AnalysisSummary[]>;
  /** Oldest first, a page at a time, without their snapshots. */
  analyses(filter?: HistoryFilter): AsyncIterable<Analysis>;
  /** Oldest first, a page at a time. */
  records(filter?: HistoryFilter): AsyncIterable<AnalysisRecord>;
  readonly runs: Runs;
  readonly cases: Cases;
  readonly cache: Cache;
  /** For market data, which every scope shares. It is written when the process is idle, and by `close`. */
  readonly sharedCache: Cache;
  readonly notes: Notes;
  readonly pacer: Pacer;
  close(): Promise<void>;
}

/** Past analyses as evidence. Neither method throws: a failure is a gap, or is caught up with later. */
export interface Memory {
  /** This listing's previous decision, a few similar situations and the `lessons` wanted, as `memory.*` facts. Prices are restated for `splits`. */
  recall(
    dossier: Dossier & { splits?: readonly Split[]; lessons?: LessonsWanted },
    signal?: AbortSignal,
  ): Promise<Findings>;
  /** Indexes what the store has just saved. */
  remember(): Promise<void>;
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

/** Where a council's lessons are kept, and the version of each seat's prompt today. */
export interface LessonsWanted {
  key: string;
  prompts: Record<string, string>;
}
