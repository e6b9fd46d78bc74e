import { setMaxListeners } from "node:events";
import { LRUCache } from "lru-cache";
import { unlessAborted } from "../domain/waiting.js";

/** A loaded value, how long it stays true, and its weight against a memo's limit. */
export interface Loaded<Value> {
  value: Value;
  freshForMs: number;
  size: number;
}

type Load<Value> = (signal: AbortSignal) => Promise<Loaded<Value>>;

interface Entry extends Loaded<unknown> {
  loadedAt: number;
  bypassedCaches: boolean;
}

interface Flight {
  result: Promise<unknown>;
  controller: AbortController;
  waiting: number;
}

/**
 * Loads each key once for everyone who wants it, and keeps the most recently used values up to `limit`.
 * A load stops only when its last caller has left. Failures are not kept.
 */
export class Memo {
  private readonly entries: LRUCache<string, Entry>;

  /** For `batchMs` after a fresh load, other fresh callers count as the same batch and share its value. */
  constructor(
    limit: number,
    private readonly batchMs = 0,
    /** The loads under way, which two memos may share. */
    readonly flights = new Map<string, Flight>(),
  ) {
    this.entries = new LRUCache({ maxSize: limit, sizeCalculation: ({ size }) => Math.max(1, size) });
  }

  async get<Value>(
    key: string,
    { signal, fresh = false }: { signal?: AbortSignal; fresh?: boolean },
    load: Load<Value>,
  ): Promise<Value> {
    signal?.throwIfAborted();
    const kept = this.entries.get(key);
    if (kept && this.serves(kept, fresh)) return kept.value as Value;
    const flightKey = `${fresh} ${key}`;
    const flight = this.flights.get(flightKey) ?? this.start(key, fresh, load);
    this.flights.set(flightKey, flight);
    flight.waiting += 1;
    try {
      return (await unlessAborted(flight.result, signal)) as Value;
    } finally {
      flight.waiting -= 1;
      if (flight.waiting === 0) {
        this.flights.delete(flightKey);
        if (signal?.aborted) flight.controller.abort(signal.reason);
      }
    }
  }

  has(key: string, fresh = false): boolean {
    const kept = this.entries.peek(key);
    return !!kept && this.serves(kept, fresh);
  }

  private serves({ loadedAt, freshForMs, bypassedCaches }: Entry, fresh: boolean): boolean {
    const age = Date.now() - loadedAt;
    return age >= 0 && age < freshForMs && (!fresh || (bypassedCaches && age < this.batchMs));
  }

  private start(key: string, fresh: boolean, load: Load<unknown>): Flight {
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    const result = load(controller.signal).then((loaded) => {
      if (loaded.freshForMs > 0)
        this.entries.set(key, { ...loaded, loadedAt: Date.now(), bypassedCaches: fresh });
      return loaded.value;
    });
    return { result, controller, waiting: 0 };
  }

  drop(key: string): void {
    this.entries.delete(key);
  }
}
