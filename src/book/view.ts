import { type Lot, type Movement, roundMoney, sharesOf } from "../domain/account/account.js";
import { type Dropped, drawdownOf } from "../domain/account/brakes.js";
import type { Renewal, SizedOrder } from "../domain/account/ledger.js";
import type { Approval } from "../domain/book/approver.js";
import type { BrokerName, StrategyName } from "../domain/book/names.js";
import { CouncilError } from "../domain/errors.js";
import { comparisonOf, type Entrant } from "./comparison.js";
import { type Idea, ideasOf } from "./ideas.js";
import type { Planned } from "./plan.js";
import type { BookState, OrderRecord } from "./state.js";
import type { ListingVerdict, Weight } from "./strategy.js";

const TERMS = ["price", "limit", "stop", "target", "until", "exit", "weight", "reason", "analysis"] as const;
type OrderTerms = Pick<SizedOrder, (typeof TERMS)[number]>;

/** An order with what became of it. Prices are in the listing's currency, and `weight` is a fraction of the book. */
export interface OrderView
  extends Omit<OrderRecord, "order">,
    Pick<SizedOrder, "id" | "side" | "shares">,
    OrderTerms {
  ticker: string;
  date: string;
}

/** One lot. Its prices are in `currency`, and its `value` in the book's. */
interface PositionView {
  ticker: string;
  shares: number;
  currency: string;
  paid: number;
  close: number;
  /** The day of that close. */
  pricedOn: string;
  value: number;
  stop: number | null;
  target: number | null;
  until: string | null;
  analysis?: string;
}

export interface BookSummary {
  name: string;
  broker: BrokerName;
  strategy: StrategyName;
  currency: string;
  /** The day of the last valuation; null before the first. */
  asOf: string | null;
  cash: number;
  equity: number;
  totalReturn: number;
  /** How far it is below its peak, as a fraction. */
  drawdown: number;
  halted: boolean;
  haltReason: string | null;
  /** Why its strategy makes no new entries, until it is resumed. */
  paused: string | null;
  sellOnly: boolean;
  skipNext: boolean;
  cycles: number;
}

/** A book as plain JSON. Money is in `currency`. */
export interface BookView extends BookSummary {
  positions: PositionView[];
  /** Oldest first, as are `movements`: its trades, dividends and splits. */
  orders: OrderView[];
  movements: Movement[];
  /** While a drawdown has it halted: the sales that are proposed. */
  proposal: NonNullable<Planned["halt"]>["proposal"];
  /** What the swing strategy pitched, entered or not. */
  ideas: Idea[];
  days: string[];
  /** The book first, then its controls. */
  comparison: Entrant[];
}

/** One cycle as plain JSON. */
export interface CycleView extends Pick<BookSummary, "currency" | "cash" | "equity" | "halted"> {
  book: string;
  cycle: number;
  date: string;
  /** When it was run, as an ISO time. */
  at: string;
  /** Settled since the cycle before. */
  movements: Movement[];
  findings: ListingVerdict[];
  /** The reference's lines. */
  weights: Weight[];
  /** Those that it judged, as they stand now. */
  ideas: Idea[];
  orders: OrderView[];
  dropped: (Dropped & { ticker: string })[];
  renewals: Renewal[];
  seal: { hash: string; expiresAt: string };
  /** Null while it is awaited. */
  approval: Approval | null;
  /** When this cycle halted the book. */
  halt: Planned["halt"] | null;
  /** When this cycle stopped new entries. */
  pause: string | null;
  skipped: boolean;
  notes: string[];
}

function orderViewOf({ cycles }: BookState, { order, ...record }: OrderRecord): OrderView {
  const { id, symbol: ticker, side, shares } = order;
  const date = cycles[record.cycle - 1]?.sealed.date ?? "";
  const terms = Object.fromEntries(TERMS.map((name) => [name, order[name]])) as OrderTerms;
  return { id, date, ticker, side, shares, ...record, ...terms };
}

function ideasIn({ cycles, own, orders }: BookState): Idea[] {
  return ideasOf(
    cycles.map(({ sealed }) => sealed.own),
    own.movements,
    (id) => {
      const { status, outcome } = orders.get(id) as OrderRecord;
      return ["awaitingApproval", "approved", "open"].includes(status)
        ? undefined
        : `Its order ended unfilled. ${outcome ?? ""}`.trim();
    },
  );
}

export function cycleViewOf(state: BookState, cycle: number): CycleView {
  const record = state.cycles[cycle - 1];
  if (!record)
    throw new CouncilError(
      "NOT_FOUND",
      `The book ${state.name} has no cycle ${cycle}: it has run ${state.cycles.length}.`,
    );
  const { sealed, movements, value, notes, approval = null, halted } = record;
  const { date, at, hash, expiresAt, own, skipped = false } = sealed;
  const { findings = [], weights = [], renewals = [], halt = null, pause = null, ideas = [] } = own;
  const judged = ideas.flatMap(({ id, steps }) => (steps ? id : []));
  return {
    ...{ book: state.name, cycle, date, at, currency: state.opened.currency, halted },
    cash: roundMoney(value.equity - value.invested, state.own.ledger.account.decimals),
    equity: value.equity,
    ...{ movements, findings, weights, renewals, approval, halt, pause, skipped, notes },
    ideas: judged.length ? ideasIn(state).filter(({ id }) => judged.includes(id)) : [],
    orders: own.orders.map(({ id }) => orderViewOf(state, state.orders.get(id) as OrderRecord)),
    dropped: own.dropped.map((order) => ({ ticker: order.symbol, ...order })),
    seal: { hash, expiresAt },
  };
}

export function bookSummaryOf({ name, opened, own, cycles, sellOnly, skipNext }: BookState): BookSummary {
  const { broker, strategy, currency } = opened;
  const { account, value, halted: haltReason = null, paused = null } = own.ledger;
  return {
    ...{
      name,
      broker,
      strategy,
      currency,
      asOf: value.date || null,
      cash: account.cash,
      equity: value.equity,
    },
    totalReturn: value.worth / (own.values[0] ?? value).worth - 1,
    drawdown: drawdownOf(own.ledger),
    ...{ halted: Boolean(haltReason), haltReason, paused, sellOnly, skipNext, cycles: cycles.length },
  };
}

function positionViewOf({ own, marks, opened }: BookState, lot: Lot): PositionView {
  const { symbol: ticker, shares, paid, close, stop = null, target = null, until = null, analysis } = lot;
  const { rate = 0, date: pricedOn = "", currency = opened.currency } = marks[ticker] ?? {};
  const value = roundMoney(shares * close * rate, own.ledger.account.decimals);
  return { ticker, shares, currency, paid, close, pricedOn, value, stop, target, until, analysis };
}

export function viewOf(state: BookState): BookView {
  const { own } = state;
  const { account, halted } = own.ledger;
  const days = own.values.map(({ date }) => date);
  const halt = state.cycles.findLast(({ sealed }) => sealed.own.halt)?.sealed.own.halt;
  const isHeld = ({ symbol }: { symbol: string }): boolean => sharesOf(account.lots, symbol) > 0;
  return {
    ...bookSummaryOf(state),
    positions: account.lots.map((lot) => positionViewOf(state, lot)),
    orders: [...state.orders.values()].map((record) => orderViewOf(state, record)),
    movements: own.movements,
    proposal: halt && halt.reason === halted ? halt.proposal.filter(isHeld) : [],
    ideas: ideasIn(state),
    days,
    comparison: comparisonOf(state, days),
  };
}
