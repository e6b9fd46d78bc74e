import type { Account, Lot, Movement, PendingOrder } from "../account/account.js";
import type { SizedOrder } from "../account/ledger.js";
import type { Tradable } from "../account/step.js";

/** The account with which a book starts. */
export interface OpeningAccount {
  currency: string;
  cash: number;
  lots: Lot[];
  cursor?: string;
}

/** What a book's journal says of its account at a broker. */
export interface ExpectedAccount {
  /** The book's id, with which the id of each of its orders begins. */
  book: string;
  /** An ISO time. */
  openedAt: string;
  account: Account;
  /** Orders that the broker took and has not ended. `shares` is what was ordered, whatever has been filled. */
  waiting: readonly SizedOrder[];
  /** Every movement so far, oldest first. */
  movements: readonly Movement[];
  /** The recent sessions, with their splits, of what is held or ordered. */
  listings: ReadonlyMap<string, Tradable>;
  /** The last that the broker gave. */
  cursor?: string;
}

/** What happened at a broker that the journal does not have yet. With it, the book's cash and shares are the broker's. */
export interface Reconciliation {
  /** Oldest first. A purchase that names its `order` becomes a lot with that order's id and exits. */
  movements: Movement[];
  /** The waiting orders that will fill no further, those that were filled in full included. */
  ended: { order: string; reason?: string }[];
  /** The broker's own bookmark. It is stored in one write with the movements. */
  cursor?: string;
  /** For the cycle's page. */
  notes?: string[];
}

/**
 * A broker that keeps an account outside the journal. A method that cannot tell what happened throws, which ends
 * the cycle: the next one calls `has` for each approved order with no known outcome, before anything is sent.
 */
export interface Broker {
  open(signal?: AbortSignal): Promise<OpeningAccount>;
  /** Why it would refuse an order, if it would. Such an order is dropped before the seal. */
  objection(order: PendingOrder): string | undefined;
  /** Only reads, so it is safe to repeat. */
  reconcile(standing: ExpectedAccount, signal?: AbortSignal): Promise<Reconciliation>;
  /** Whether an order with this id ever reached the broker, whatever became of it. */
  has(id: string, signal?: AbortSignal): Promise<boolean>;
  /** Gives nothing when the order was taken. A sale first cancels what waits or rests in its listing. */
  send(
    order: SizedOrder,
    standing: ExpectedAccount,
    signal?: AbortSignal,
  ): Promise<{ refused: string } | undefined>;
  /** Ends each cycle, halted or not: makes the resting stops and targets those of the lots. It is safe to repeat, and gives notes. */
  protect(standing: ExpectedAccount, signal?: AbortSignal): Promise<string[]>;
}
