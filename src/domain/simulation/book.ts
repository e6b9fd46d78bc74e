import { Ledger, toCents } from "./ledger.js";

/** A ledger that moves forward through a calendar, and notes what it is worth at each close. */
export class Book extends Ledger {
  /** One value for each day passed so far, as is `exposure`, the share of it that is not cash. */
  readonly equity: number[] = [];
  readonly exposure: number[] = [];

  /** The first of `days` is the day of the first orders, on which nothing is traded. */
  constructor(
    capital: number,
    readonly days: readonly string[],
  ) {
    super(capital);
  }

  /** Trades every day up to and including this one; with none given, to the end. */
  advance(until?: string): this {
    for (let day = this.next; day && (!until || day <= until); day = this.next) {
      if (this.equity.length) this.trade(day);
      const invested = this.invested(day);
      this.equity.push(toCents(this.cash + invested));
      this.exposure.push(invested && invested / (this.cash + invested));
    }
    return this;
  }

  private get next(): string | undefined {
    return this.days[this.equity.length];
  }
}
