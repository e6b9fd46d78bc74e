import type { SizedOrder } from "../account/ledger.js";

/** A cycle's orders, fixed. `hash` covers the book, the cycle, every field of every order and the expiry. */
export interface Seal {
  hash: string;
  orders: SizedOrder[];
  /** An ISO time. Nothing is sent after it. */
  expiresAt: string;
}

/** An approval counts only with the hash of the seal that was shown. */
export type Approval = { approved: true; hash: string; by: string } | { approved: false; reason: string };

/** `resume` lifts the other three. */
export type Instruction = "halt" | "resume" | "skipNext" | "sellOnly";

export interface ApprovalContext {
  book: string;
  currency: string;
  /** Writes a person's instruction in the journal, where it is when this returns. `written` is an ISO time. */
  obey(instruction: Instruction, by: string, written?: string): Promise<void>;
  signal?: AbortSignal;
}

/** Puts a cycle's orders to a person. */
export interface Approver {
  /** Begins each cycle: passes on the instructions that came since the last. After an error, the cycle sends nothing. */
  listen?(context: ApprovalContext): Promise<void>;
  /** Asked at most once for a seal, with a signal that fires when it expires. An error is a refusal. */
  ask(seal: Seal, context: ApprovalContext): Promise<Approval>;
}
