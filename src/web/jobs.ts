import { randomBytes } from "node:crypto";
import { slotsOf } from "../domain/agenda.js";
import { CouncilError, refuseOption } from "../domain/errors.js";
import type { CouncilEvent } from "../domain/events.js";
import type { Turn } from "../domain/turns.js";
import type { CostEstimate } from "../evaluation/backtest/estimate.js";
import type { BatchOptions } from "../portfolio/batch.js";
import { seatTitle } from "../report/analysis/seats.js";

const MOST_AT_ONCE = 8;
const MOST_KEPT = 200;
/** A cost that nobody has accepted by then is declined. */
const PATIENCE_MS = 600_000;

/** A seat by its title: still to sit, sitting, or its turn. */
export type Seats = Map<string, "due" | "sitting" | Turn>;

/** It ends with the address of its result. */
export type Work = (job: Job) => Promise<string>;

/** Long work that a page started. */
export class Job {
  readonly id = randomBytes(8).toString("hex");
  readonly address = `/jobs/${this.id}`;
  readonly signal: AbortSignal;
  readonly ended: Promise<void>;
  state:
    | { is: "running" | "cancelled" }
    | { is: "waiting"; estimate: CostEstimate; accept(): void }
    | { is: "done"; result: string }
    | { is: "failed"; error: unknown } = { is: "running" };
  progress?: { done: number; total: number; what: string };
  /** Of each ticker that is before the council. */
  readonly seats = new Map<string, Seats>();
  readonly #stopping = new AbortController();

  /** `form` is the address of the page on which to try again. */
  constructor(
    readonly title: string,
    readonly form: string,
    work: Work,
    shutdown: AbortSignal,
  ) {
    this.signal = AbortSignal.any([this.#stopping.signal, shutdown]);
    this.ended = work(this).then(
      (result) => this.#end({ is: "done", result }),
      (error: unknown) => this.#end(this.signal.aborted ? { is: "cancelled" } : { is: "failed", error }),
    );
  }

  get isUnderWay(): boolean {
    return this.state.is === "running" || this.state.is === "waiting";
  }

  cancel(): void {
    this.#stopping.abort();
  }

  /** Waits until the user accepts the cost of any model calls, and throws if they do not. */
  async confirm(estimate: CostEstimate): Promise<true> {
    this.signal.throwIfAborted();
    if (!estimate.calls) return true;
    const timer = setTimeout(() => this.cancel(), PATIENCE_MS);
    await new Promise<void>((accept, decline) => {
      this.state = { is: "waiting", estimate, accept };
      this.signal.addEventListener("abort", () => decline(this.signal.reason));
    }).finally(() => clearTimeout(timer));
    this.state = { is: "running" };
    return true;
  }

  /** The options by which a batch of so many listings reports to this job, and is stopped by it. */
  batch(total: number): Required<Pick<BatchOptions, "signal" | "onEvent" | "onDone">> {
    const progress = { done: 0, total, what: "listings" };
    this.progress = progress;
    return {
      signal: this.signal,
      onEvent: (ticker, event) => this.hear(ticker, event),
      onDone: (ticker) => {
        progress.done++;
        this.seats.delete(ticker);
      },
    };
  }

  hear(ticker: string, event: CouncilEvent): void {
    if (event.type === "facts") {
      // A seat on call is shown only once it sits.
      const due = slotsOf(event.agenda).filter(
        ({ seat }) => !event.agenda.some(({ onCall }) => onCall?.seats[seat]),
      );
      this.seats.set(ticker, new Map(due.map((slot) => [seatTitle(slot), "due"])));
    }
    if (event.type === "seatStart") this.seats.get(ticker)?.set(seatTitle(event), "sitting");
    if (event.type === "seatEnd") this.seats.get(ticker)?.set(seatTitle(event.turn), event.turn);
  }

  #end(state: Job["state"]): void {
    this.state = state;
    this.seats.clear();
  }
}

/** The jobs of one server. They end with it; what they made is in the store. */
export class Jobs {
  #all: Job[] = [];

  constructor(private readonly shutdown: AbortSignal) {}

  get underWay(): Job[] {
    return this.#all.filter((job) => job.isUnderWay);
  }

  start(title: string, form: string, work: Work): Job {
    if (this.underWay.length >= MOST_AT_ONCE)
      refuseOption(
        `${MOST_AT_ONCE} jobs are under way, and the menu lists them. Wait for one to end, or cancel it.`,
      );
    const job = new Job(title, form, work, this.shutdown);
    this.#all = [job, ...this.#all.filter((one, at) => at < MOST_KEPT || one.isUnderWay)];
    return job;
  }

  get(id: string): Job {
    const job = this.#all.find((one) => one.id === id);
    if (job) return job;
    throw new CouncilError(
      "NOT_FOUND",
      "This job is not known: jobs end with the server. Whatever it finished is among the runs and the reports.",
    );
  }

  async ended(): Promise<void> {
    await Promise.all(this.#all.map((job) => job.ended));
  }
}
