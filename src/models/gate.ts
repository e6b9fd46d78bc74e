import PQueue from "p-queue";
import type { Pacer } from "../domain/contracts/store.js";
import { sleep } from "../domain/waiting.js";

type Turn = { signal: AbortSignal; ticket: number; retries: number; moot: () => boolean };

/** A request's timeout, the most requests that were ever in flight beside it, and how many of those have been answered. */
type Wait = { timer: NodeJS.Timeout; others: number; answered: number };

/** What was learnt from a 429 is forgotten after this long without another. */
const MEMORY_MS = 180_000;
const EASING = 0.9;

/** One provider's limits on requests in flight and on their rate. With none set and no 429, nothing waits. */
export class Gate {
  /** How many times one of its models has used up its retries. */
  outages = 0;
  private readonly waits = new Set<Wait>();
  private readonly slots: PQueue;
  private readonly turnstile = new PQueue({ concurrency: 1 });
  private readonly setIntervalMs: number;
  private learntIntervalMs = 0;
  private throttledAt = Number.NEGATIVE_INFINITY;
  private pausedUntil = 0;
  /** The starts of the last minute, oldest first. */
  private readonly starts: number[] = [];

  constructor(
    private readonly provider: string,
    limit: { requestsPerMinute?: number; concurrency?: number } = {},
    private readonly pacer?: Pacer,
  ) {
    this.slots = new PQueue({ concurrency: limit.concurrency ?? Number.POSITIVE_INFINITY });
    this.setIntervalMs = limit.requestsPerMinute ? 60_000 / limit.requestsPerMinute : 0;
  }

  /**
   * Runs `request` when the limits allow. Earlier runs go first, so that a daily quota finishes some, and within
   * a run, retries. A request that becomes `moot` while it waits is let through at once, to give up.
   */
  pass<Value>(request: () => Promise<Value>, { signal, ticket, retries, moot }: Turn): Promise<Value> {
    const place = { signal, priority: retries / 100 - ticket };
    return this.slots.add(async () => {
      if (this.setIntervalMs || this.turnstile.pending || this.waitMs() > 0) {
        await this.turnstile.add(() => this.takeTurn(signal, moot), place);
      } else this.noteStart();
      return request();
    }, place);
  }

  /**
   * Times a request. A server that `queues` works on one at a time, so each answer starts the others' time again,
   * as often as there can have been a request ahead of them.
   */
  timeout(ms: number, queues: boolean): { signal: AbortSignal; end(): void } {
    const controller = new AbortController();
    const own = { timer: setTimeout(() => controller.abort(), ms), others: 0, answered: 0 };
    if (queues) this.waits.add(own);
    for (const wait of this.waits) wait.others = Math.max(wait.others, this.waits.size - 1);
    const end = (): void => {
      clearTimeout(own.timer);
      this.waits.delete(own);
      if (controller.signal.aborted) return;
      for (const wait of this.waits) if (wait.answered++ < wait.others) wait.timer.refresh();
    };
    return { signal: controller.signal, end };
  }

  /** After a 429: holds every request for the delay, then spaces them further apart. */
  tighten(delayMs: number): void {
    const now = performance.now();
    // Requests that were in flight together are refused together, and count as one warning.
    if (now >= this.pausedUntil) {
      const wider = Math.max(this.learntIntervalMs * 2, delayMs / Math.max(this.starts.length, 1));
      this.learntIntervalMs = Math.max(this.learntIntervalMs, Math.min(wider, delayMs / 4));
    }
    this.throttledAt = now;
    this.pausedUntil = Math.max(this.pausedUntil, now + delayMs);
  }

  /** For a server that refuses a second request. */
  oneAtATime(): void {
    this.slots.concurrency = 1;
  }

  /** After a reply. */
  ease(): void {
    this.learntIntervalMs = this.learntIntervalMs < 5 ? 0 : this.learntIntervalMs * EASING;
  }

  private async takeTurn(signal: AbortSignal, moot: () => boolean): Promise<void> {
    const opening = async (): Promise<void> => {
      while (!moot() && this.waitMs() > 0) await sleep(Math.min(this.waitMs(), 1000), signal);
    };
    await opening();
    if (moot()) return;
    if (this.pacer && this.setIntervalMs) {
      // A store that fails leaves this process's own limit in force.
      const shared = await this.pacer.reserve(`model:${this.provider}`, this.setIntervalMs).catch(() => 0);
      if (shared > 0) await sleep(shared, signal);
    }
    this.noteStart();
    // Who goes next is decided when the wait is over, by when an earlier run may have its next request.
    if (this.turnstile.size) this.turnstile.add(opening, { priority: 1 }).catch(() => undefined);
  }

  private waitMs(): number {
    const now = performance.now();
    if (now - this.throttledAt > MEMORY_MS) this.learntIntervalMs = 0;
    const last = this.starts.at(-1) ?? Number.NEGATIVE_INFINITY;
    return Math.max(this.pausedUntil, last + Math.max(this.setIntervalMs, this.learntIntervalMs)) - now;
  }

  private noteStart(): void {
    const now = performance.now();
    this.starts.push(now);
    while ((this.starts[0] ?? now) < now - 60_000) this.starts.shift();
  }
}
