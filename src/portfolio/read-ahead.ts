import { idle } from "../http/idle.js";
import type { Pool } from "./pool.js";

/**
 * Gathers for the runs that are next in line while those under way wait for their models: one at a time, at most
 * as many ahead as run at once, and only while no run is gathering for itself, so the sources are asked no harder.
 */
export class ReadAhead<Data> {
  /** The data of the first few that are `waiting`. */
  private readonly ahead: Promise<Data>[] = [];
  private readonly gathering = new Set<object>();
  private reading = false;

  constructor(
    private readonly waiting: string[],
    private readonly pool: Pool,
    private readonly gather: (ticker: string) => Promise<Data>,
  ) {}

  /**
   * The next run begins. `take` gives its data once, if that was asked for ahead, so that it is not kept for the
   * length of the run. The run calls `leave` when it has its data, or has ended.
   */
  enter(): { take(): Promise<Data> | undefined; leave(): void } {
    this.waiting.shift();
    const own = this.ahead.splice(0, 1);
    this.gathering.add(own);
    return {
      take: () => own.pop(),
      leave: () => {
        if (this.gathering.delete(own) && !this.reading) void this.read();
      },
    };
  }

  private next(): string | undefined {
    const isFree = !this.gathering.size && !this.pool.stopped && this.ahead.length < this.pool.concurrency;
    return isFree ? this.waiting[this.ahead.length] : undefined;
  }

  private async read(): Promise<void> {
    this.reading = true;
    while (this.next() !== undefined) {
      await idle();
      const ticker = this.next();
      if (ticker === undefined) break;
      const data = this.gather(ticker);
      this.ahead.push(data);
      // A failure is its own run's to report.
      await data.catch(() => undefined);
    }
    this.reading = false;
  }
}
