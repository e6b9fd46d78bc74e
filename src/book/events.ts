import type { Lot, Movement } from "../domain/account/account.js";
import type { Valuation } from "../domain/account/ledger.js";
import type { Approval, Instruction, Seal } from "../domain/book/approver.js";
import type { OpeningAccount, Reconciliation } from "../domain/book/broker.js";
import type { BrokerName, StrategyName } from "../domain/book/names.js";
import type { Close } from "../domain/snapshot/prices.js";
import type { Effects, Planned } from "./plan.js";

/** The key of the book's own ledger, beside those of its controls. */
export const OWN = "own";

/** The last session of a listing that the book has taken in. `rate` is to the book's currency. */
export interface Mark extends Close {
  rate: number;
  currency: string;
}

export interface BookOpened extends OpeningAccount {
  type: "opened";
  /** The format of the journal. */
  version: 1;
  id: string;
  broker: BrokerName;
  strategy: StrategyName;
  /** The day of its holdings' prices. With none held it is empty, and the first cycle may be on any day. */
  date: string;
  marks: Record<string, Mark>;
}

/** What the sessions since the last cycle, or a trade by hand, did to one ledger. */
export interface Settlement {
  movements: Movement[];
  /** The orders that no longer wait, and for how many sessions each of the others has. */
  ended: Reconciliation["ended"];
  waited?: Record<string, number | undefined>;
  /** By lot: the exits that were reached and have not been sold. */
  due?: Record<string, Lot["due"]>;
  /** By lot: the prices that are not those of the marks, as after a fill in a session that has not closed. */
  closes?: Record<string, number>;
  values: Valuation[];
}

export interface Settled {
  type: "settled";
  date: string;
  ledgers: Record<string, Settlement>;
  marks: Record<string, Mark>;
  cursor?: string;
}

/** A cycle's plan. The controls' orders are placed with it, and the book's own wait for a ruling. */
export interface CycleSealed extends Omit<Seal, "orders"> {
  type: "sealed";
  date: string;
  own: Omit<Planned, "choices">;
  controls: Record<string, Effects & { label: string }>;
  marks: Record<string, Mark>;
  /** It uses up a `skipNext`. */
  skipped?: boolean;
  /** It sells everything, which a halt allows. */
  sellAll?: boolean;
  /** The strategy failed or was not asked, so it has only the exits. */
  exitsOnly?: boolean;
}

/** All that a journal holds. `at` is an ISO time. */
export type BookEvent = { at: string } & (
  | BookOpened
  | Settled
  | CycleSealed
  /** Of the last seal. An approval is also the intent to send, and is written before anything is. */
  | { type: "ruled"; approval: Approval }
  | { type: "sent"; order: string; refused?: string }
  /** `written` is when the person wrote it, if that was earlier. */
  | { type: "instructed"; instruction: Instruction; by: string; written?: string }
  | { type: "noted"; notes: string[] }
);
