import { tradesIn } from "../../../src/domain/account/account.js";
import { ledgerOf, placed, settle } from "../../../src/domain/account/ledger.js";

/** A ledger that is given orders and taken through its days, with no strategy or brake. */
export class Simulation {
  ledger;
  trades = [];
  values = [];

  constructor(
    cash,
    private readonly days,
    private readonly listings,
  ) {
    this.ledger = ledgerOf({ cash, decimals: 2, lots: [] });
  }

  get account() {
    return this.ledger.account;
  }

  get equity() {
    return this.values.map(({ equity }) => equity);
  }

  place(orders) {
    const after = this.ledger.value.date || this.days[0];
    this.ledger = placed(
      this.ledger,
      orders.map((order) => ({ ...order, after })),
    );
    return this;
  }

  advance(until = "9") {
    const days = this.days.slice(this.values.length).filter((day) => day <= until);
    const { ledger, movements, values } = settle(this.ledger, days, this.listings);
    this.ledger = ledger;
    this.trades.push(...tradesIn(movements));
    this.values.push(...values);
    return this;
  }
}
