import type { Allowance, Ceiling } from "../domain/contracts/models.js";
import { CouncilError, hasCode, refuseOption } from "../domain/errors.js";
import { formatMoney } from "../domain/format.js";
import { sum } from "../domain/statistics.js";
import { unlessAborted } from "../domain/waiting.js";
import { costOf, type Price } from "./catalogue.js";

/** The tokens of a typical prompt. */
export const TYPICAL_INPUT = 1200;
/** Runs go side by side while the money covers what they are expected to cost, this many times over. */
const MARGIN = 1.5;
/** A run does not begin with less than this share of what it is expected to cost. */
const HOPELESS = 0.75;

export const isOutOfMoney = (error: unknown): error is CouncilError =>
  hasCode(error, "BUDGET_SPENT", "QUOTA_SPENT");

/** One run's own budget is spent, which says nothing of the council's other runs. */
export class RunBudgetError extends CouncilError {}

export const refuseUnpriced = (model: string): never =>
  refuseOption(
    `A budget needs the price of ${model}, which is not known: give it in the "prices" option, or drop the budget.`,
  );

/** A ceiling on what a council spends, which goes to its runs in order. Each request sets aside the most that it could cost. */
export class Budget implements Ceiling {
  /** What typical calls would have cost in the place of those that were paid for. */
  private typical = 0;
  private readonly inFlight = new Map<object, number>();
  /** The runs under way by ticket, with the typical cost of the calls that each has yet to make. */
  private readonly runs = new Map<number, { needUsd: number; begun?: boolean }>();
  /** Runs up to this ticket were waiting behind one that was refused. */
  private refusedUpTo = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly limitUsd: number,
    private spent = 0,
  ) {}

  expect(ticket: number, needUsd: number): void {
    if (needUsd) this.runs.set(ticket, { ...this.runs.get(ticket), needUsd });
    else this.runs.delete(ticket);
    this.wake();
  }

  /** Waits while earlier runs may need the money. Refuses to begin a run that, by the calls so far, cannot finish. */
  async admit(ticket: number, signal: AbortSignal): Promise<void> {
    const isShort = (needUsd: number): boolean =>
      needUsd * (this.typical ? this.spent / this.typical : 1) > this.limitUsd - this.spent;
    for (;;) {
      const run = this.runs.get(ticket);
      if (!run) return;
      let ahead = 0;
      for (const [other, { needUsd }] of this.runs) if (other < ticket) ahead += needUsd;
      if (!run.begun && ticket <= this.refusedUpTo) throw this.refusal("analysis");
      if (ahead && isShort((ahead + run.needUsd) * MARGIN)) await this.change(signal);
      else if (!run.begun && this.typical && isShort(run.needUsd * HOPELESS))
        this.refusedUpTo = Math.max(...this.runs.keys());
      else {
        run.begun = true;
        return;
      }
    }
  }

  /**
   * When the most does not fit, waits for the requests in flight, which mostly cost far less than they set
   * aside. Alone, a request gets the output that is left, or `BUDGET_SPENT` if the least that it needs would not fit.
   */
  async reserve(
    price: Price,
    tokens: Parameters<Ceiling["reserve"]>[1],
    signal: AbortSignal,
  ): Promise<Allowance> {
    const cost = (output: number) => costOf(price, tokens.input, output);
    while (this.inFlight.size && cost(tokens.maxOutput) > this.left()) await this.change(signal);
    if (cost(tokens.leastOutput) > Math.max(this.left(), 0)) throw this.refusal("model call");
    const affordable = price.output ? Math.floor(((this.left() - cost(0)) * 1e6) / price.output) : Infinity;
    const maxOutput = Math.min(tokens.maxOutput, affordable);
    this.inFlight.set(tokens, cost(maxOutput));
    return {
      maxOutput,
      settle: (costUsd) => {
        this.spent += costUsd;
        if (costUsd) this.typical += costOf(price, TYPICAL_INPUT, tokens.typicalOutput);
        this.inFlight.delete(tokens);
        this.wake();
      },
    };
  }

  protected refusal(what: string): CouncilError {
    const [limit, spent] = [this.limitUsd, this.spent].map((amount) => formatMoney(amount, "USD"));
    return new CouncilError(
      "BUDGET_SPENT",
      `The next ${what} would pass the budget of ${limit}, of which ${spent} is spent: raise the budget and run again. With a store, nothing is paid for twice.`,
    );
  }

  private change(signal: AbortSignal): Promise<void> {
    return unlessAborted(new Promise((resolve) => this.waiting.push(resolve)), signal);
  }

  private wake(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }

  private left(): number {
    return this.limitUsd - this.spent - sum([...this.inFlight.values()]);
  }
}

/** The budget that one run, or one batch, was given. */
export class RunBudget extends Budget {
  protected override refusal(what: string): CouncilError {
    const { code, message } = super.refusal(what);
    return new RunBudgetError(code, message);
  }
}
