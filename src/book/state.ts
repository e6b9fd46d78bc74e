import { decimalsOf, type Movement, roundMoney } from "../domain/account/account.js";
import {
  entered,
  type Ledger,
  ledgerOf,
  placed,
  type SizedOrder,
  type Valuation,
  valued,
  withRenewals,
} from "../domain/account/ledger.js";
import { exact } from "../domain/account/ticks.js";
import type { Approval } from "../domain/book/approver.js";
import { CouncilError } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import { sum } from "../domain/statistics.js";
import {
  type BookEvent,
  type BookOpened,
  type CycleSealed,
  type Mark,
  OWN,
  type Settlement,
} from "./events.js";
import { enacted } from "./plan.js";

/** `approved` is not known to have been sent. `open` waits at the broker, and `lapsed` ended there before it was filled in full. */
type OrderStatus =
  "awaitingApproval" | "rejected" | "approved" | "refused" | "open" | "filled" | "lapsed" | "cancelled";

export interface OrderRecord {
  order: SizedOrder;
  cycle: number;
  status: OrderStatus;
  filled: number;
  /** Why it ended as it did. */
  outcome?: string;
}

export interface CycleRecord {
  number: number;
  sealed: CycleSealed & { at: string };
  approval?: Approval;
  /** What was settled since the cycle before, and the book after that. */
  movements: Movement[];
  value: Valuation;
  halted: boolean;
  notes: string[];
}

/** A ledger with its past. */
export interface Track {
  label: string;
  ledger: Ledger;
  movements: Movement[];
  values: Valuation[];
}

export function sealOf(
  book: string,
  cycle: number,
  orders: readonly SizedOrder[],
  expiresAt: string,
): string {
  return hashOf({ book, cycle, orders, expiresAt });
}

export const investedIn = ({ lots, decimals }: Ledger["account"], marks: Record<string, Mark>): number =>
  roundMoney(
    sum(lots.map(({ symbol, shares, close }) => shares * close * (marks[symbol]?.rate ?? 0))),
    decimals,
  );

/** What a journal adds up to. It changes only by `apply`, and reads no clock and no market. */
export class BookState {
  readonly own: Track;
  readonly tracks = new Map<string, Track>();
  readonly marks: Record<string, Mark>;
  readonly orders = new Map<string, OrderRecord>();
  readonly cycles: CycleRecord[] = [];
  /** The day of the last settlement. */
  date: string;
  cursor?: string;
  sellOnly = false;
  skipNext = false;
  /** How many of the book's own movements a cycle has reported. */
  private reported = 0;
  /** The orders that have lapsed since the last cycle. */
  private readonly lapsed: OrderRecord[] = [];
  private haltedAt = "";

  constructor(
    readonly name: string,
    readonly opened: BookOpened & { at: string },
  ) {
    const { version, cash, currency, lots, marks, cursor } = opened;
    if (version !== 1) throw new CouncilError("STORE_TOO_NEW", `The book ${name} needs a newer release.`);
    const account = { cash, decimals: decimalsOf(currency), lots };
    this.own = {
      label: name,
      ledger: ledgerOf(account, investedIn(account, marks)),
      movements: [],
      values: [],
    };
    this.tracks.set(OWN, this.own);
    [this.marks, this.cursor, this.date] = [{ ...marks }, cursor, opened.date];
    const [date] = Object.values(marks)
      .map((mark) => mark.date)
      .sort()
      .reverse();
    if (date)
      this.settle(this.own, { movements: [], ended: [], values: [{ ...this.own.ledger.value, date }] });
  }

  /** A control that has no ledger yet starts in cash, with what the book is worth. */
  ledgerFor(id: string): Ledger {
    const { account, value } = this.own.ledger;
    const start = ledgerOf({ ...account, cash: value.equity, lots: [] });
    return this.tracks.get(id)?.ledger ?? valued(start, { ...start.value, date: value.date });
  }

  apply(event: BookEvent): void {
    const cycle = this.cycles.at(-1);
    if ("marks" in event) Object.assign(this.marks, event.marks);
    if (event.type === "settled") {
      [this.date, this.cursor] = [event.date, event.cursor ?? this.cursor];
      for (const [id, settlement] of Object.entries(event.ledgers))
        this.settle(this.tracks.get(id) as Track, settlement);
    } else if (event.type === "sealed") this.seal(event);
    else if (event.type === "ruled") this.rule(cycle as CycleRecord, event.approval);
    else if (event.type === "sent") this.send(this.orders.get(event.order) as OrderRecord, event.refused);
    else if (event.type === "instructed") this.obey(event);
    else if (event.type === "noted") cycle?.notes.push(...event.notes);
  }

  private settle(track: Track, { movements, ended, waited, due, closes, values }: Settlement): void {
    // A trade by hand can fill an order that has lapsed, and takes its exits.
    const given = ended.flatMap(({ order }) => this.orders.get(order)?.order ?? []);
    const { account, waiting, ...rest } = entered(track.ledger, movements, given);
    const lots = account.lots.map((lot) => ({
      ...lot,
      close: closes?.[lot.id ?? ""] ?? this.marks[lot.symbol]?.close ?? lot.close,
      due: due?.[lot.id ?? ""] ?? lot.due,
    }));
    const left = waiting
      .filter(({ id }) => !ended.some(({ order }) => order === id))
      .map((order) => ({ ...order, waited: waited?.[order.id] ?? order.waited }));
    track.ledger = values.reduce(valued, { ...rest, account: { ...account, lots }, waiting: left });
    track.movements.push(...movements);
    for (const value of values) {
      if (track.values.at(-1)?.date === value.date) track.values.pop();
      track.values.push(value);
    }
    if (track !== this.own) return;
    for (const movement of movements) {
      const record = movement.kind === "trade" && this.orders.get(movement.order ?? "");
      if (record) record.filled = exact(record.filled + movement.shares);
    }
    for (const { order, reason } of ended) {
      const record = this.orders.get(order);
      if (!record) continue;
      const isFilled = record.filled > 0 && (!reason || record.filled >= record.order.shares);
      Object.assign(record, { status: isFilled ? "filled" : "lapsed", outcome: reason });
      if (!isFilled) this.lapsed.push(record);
    }
  }

  private seal(sealed: CycleRecord["sealed"]): void {
    const { own, cycles } = this;
    for (const [id, plan] of Object.entries(sealed.controls)) {
      const before = this.ledgerFor(id);
      const ledger = enacted(before, plan);
      const { label = plan.label, movements = [], values = [before.value] } = this.tracks.get(id) ?? {};
      this.tracks.set(id, {
        label: before.state === undefined ? plan.label : label,
        ledger,
        movements,
        values,
      });
    }
    // Its own orders and renewals wait for the ruling.
    own.ledger = enacted(own.ledger, { ...sealed.own, orders: [], renewals: [] });
    const number = cycles.length + 1;
    const movements = own.movements.slice(this.reported);
    const lapses = this.lapsed
      .splice(0)
      .filter(({ filled }) => !filled)
      .map(
        ({ order, cycle }) => `The order of cycle ${cycle} to ${order.side} ${order.symbol} lapsed unfilled.`,
      );
    cycles.push({
      number,
      sealed,
      movements,
      value: own.ledger.value,
      halted: Boolean(own.ledger.halted),
      notes: [...lapses, ...(sealed.own.notes ?? [])],
    });
    this.reported = own.movements.length;
    if (sealed.own.halt || sealed.own.pause) this.haltedAt = sealed.at;
    if (sealed.skipped) this.skipNext = false;
    for (const order of sealed.own.orders)
      this.orders.set(order.id, { order, cycle: number, status: "awaitingApproval", filled: 0 });
  }

  private rule(cycle: CycleRecord, approval: Approval): void {
    const { orders, renewals = [] } = cycle.sealed.own;
    cycle.approval = approval;
    if (approval.approved) this.own.ledger = withRenewals(this.own.ledger, renewals);
    const change = approval.approved
      ? { status: "approved" }
      : { status: "rejected", outcome: approval.reason };
    for (const { id } of orders) Object.assign(this.orders.get(id) as OrderRecord, change);
  }

  private send(record: OrderRecord, refused?: string): void {
    Object.assign(record, { status: refused ? "refused" : "open", outcome: refused });
    if (refused) return;
    const before = this.own.ledger;
    const after = placed(before, [record.order]);
    // What a broker held may have filled before it was cancelled, so it waits until the broker says how it ended.
    const isLocal = this.opened.broker === "local";
    this.own.ledger = isLocal ? after : { ...after, waiting: [...before.waiting, record.order] };
    for (const { id } of before.waiting.filter((order) => isLocal && !after.waiting.includes(order)))
      Object.assign(this.orders.get(id) as OrderRecord, {
        status: "cancelled",
        outcome: "A sale took its place.",
      });
  }

  private obey({ instruction, by, at, written = at }: Extract<BookEvent, { type: "instructed" }>): void {
    if (instruction === "halt") {
      if (written > this.haltedAt) this.haltedAt = written;
      this.own.ledger = {
        ...this.own.ledger,
        halted: this.own.ledger.halted ?? `It was halted on ${at.slice(0, 10)} (${by}).`,
      };
    } else if (instruction !== "resume") this[instruction] = true;
    // A message can arrive long after it was written, and lifts no halt that came since.
    else if (written >= this.haltedAt) this.resume();
  }

  private resume(): void {
    [this.sellOnly, this.skipNext] = [false, false];
    // Lifting a pause must not loosen the drawdown brakes. Only a book that they hold back starts from a new peak.
    const isDown = this.cycles.at(-1)?.sealed.own.down;
    for (const track of this.tracks.values()) {
      const peak = isDown ? track.ledger.value.worth : track.ledger.peak;
      track.ledger = { ...track.ledger, halted: undefined, paused: undefined, peak };
    }
  }
}
