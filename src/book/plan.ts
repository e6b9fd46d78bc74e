import { type Lot, sharesOf, symbolsHeld } from "../domain/account/account.js";
import {
  brake,
  type Dropped,
  drawdownOf,
  freeCash,
  type Passed,
  type Proposal,
} from "../domain/account/brakes.js";
import { type Ledger, placed, type SizedOrder, withRenewals } from "../domain/account/ledger.js";
import { exact } from "../domain/account/ticks.js";
import type { Broker } from "../domain/book/broker.js";
import { formatPercent } from "../domain/format.js";
import type { Policy } from "../domain/policy/policy.js";
import { sum } from "../domain/statistics.js";
import { listOf } from "../domain/text.js";
import type { Market } from "./market.js";
import type { Day, Strategy, StrategyPlan } from "./strategy.js";

/** What a cycle comes to, before any approval. */
export interface Planned extends Omit<StrategyPlan, "orders"> {
  orders: SizedOrder[];
  dropped: Dropped[];
  /** It is so far below its peak that nothing may be bought. */
  down?: boolean;
  /** Why the account is halted from this cycle on, and the sales that are proposed and not ordered. */
  halt?: { reason: string; proposal: Pick<Proposal, "symbol" | "shares">[] };
}

/** The terms of one cycle, a book's or a backtest's. */
export interface Occasion extends Pick<Day, "date" | "lead"> {
  market: Market;
  policy: Policy;
  /** It is sent the exits that fall due. A simulated account sells them by itself, and spends the proceeds at once. */
  broker?: Broker;
  sellOnly?: boolean;
  /** In the strategy's place: only exits, or the sale of everything. */
  instead?: "exits" | "sellAll";
  /** The id of the cycle's order at this place. */
  idOf(order: Passed, at: number): string;
  /** The last day whose session has opened at a listing's exchange. */
  lastOpened?(symbol: string): string;
}

function exitsDue({ account, waiting }: Ledger): Proposal[] {
  return account.lots.flatMap(({ id, symbol, shares, due }) =>
    due && !waiting.some(({ lot }) => lot === id)
      ? { symbol, side: "sell" as const, shares, exit: due, lot: id, reason: `Its ${due} was reached.` }
      : [],
  );
}

const everything = (lots: readonly Lot[]): Pick<Proposal, "symbol" | "shares">[] =>
  symbolsHeld(lots).map((symbol) => ({ symbol, shares: sharesOf(lots, symbol) }));

/** The ledger without the sales that would leave shares behind. The sale of everything takes their place. */
function withoutPartSales(ledger: Ledger): Ledger {
  const { account, waiting, recent } = ledger;
  const atMarket = waiting.filter(({ side, limit }) => side === "sell" && limit === undefined);
  const stands = ({ side, symbol, exit }: SizedOrder): boolean =>
    side === "buy" ||
    exit !== undefined ||
    exact(sum(atMarket.map((one) => (one.symbol === symbol ? one.shares : 0)))) >=
      sharesOf(account.lots, symbol);
  return { ...ledger, waiting: waiting.filter(stands), recent: recent.filter(stands) };
}

function haltOf(ledger: Ledger, policy: Policy): Planned["halt"] {
  const [fall, most] = [exact(drawdownOf(ledger)), policy.brakes.haltDrawdown];
  if (ledger.halted || !fall || fall < most) return undefined;
  const reason = `On ${ledger.value.date} it was ${formatPercent(fall)} below its peak, and the limit is ${formatPercent(most)}.`;
  return { reason, proposal: everything(ledger.account.lots) };
}

/** A yardstick's orders, less those that it has already given. */
function unbraked(
  proposals: readonly Proposal[],
  { waiting, recent }: Ledger,
  quoteOf: Day["quoteOf"],
): Passed[] {
  const given = new Set([...waiting, ...recent].map(({ symbol }) => symbol));
  return proposals
    .filter(({ symbol }) => !given.has(symbol))
    .map((order) => ({ ...order, price: quoteOf(order.symbol)?.close ?? 0, weight: 0 }));
}

function whyNoPurchases({ account }: Ledger, { market, date, sellOnly }: Occasion): string | undefined {
  if (sellOnly) return "The book was told to sell only.";
  // What cannot be valued is not worth zero, and no cap can be worked out without it.
  const unvalued = symbolsHeld(account.lots).filter((symbol) => !market.quoteOn(symbol, date));
  return unvalued.length ? `Nothing is bought while ${listOf(unvalued)} cannot be valued.` : undefined;
}

/** The middle of a cycle, for a ledger that is settled: exits, then the strategy, then the caps and brakes. */
export async function planCycle(strategy: Strategy, ledger: Ledger, occasion: Occasion): Promise<Planned> {
  const { date, market, policy, broker, lead, idOf, lastOpened, instead } = occasion;
  const quoteOf: Day["quoteOf"] = (symbol) => market.quoteOn(symbol, date);
  const drawdown = drawdownOf(ledger);
  const halt = strategy.unbraked ? undefined : haltOf(ledger, policy);
  let plan: StrategyPlan = { orders: [] };
  if (instead === "sellAll") {
    const reason = "Everything is sold, as was asked.";
    plan.orders = everything(ledger.account.lots).map((held) => ({ ...held, side: "sell", reason }));
  } else if (!instead && !halt && !ledger.halted) {
    const [cash, state] = [freeCash(ledger, quoteOf), structuredClone(ledger.state)];
    plan = await strategy.plan({ ...ledger, date, drawdown, cash, quoteOf, lead, state });
  }
  const proposals = [...(broker ? exitsDue(ledger) : []), ...plan.orders];
  const standing = instead === "sellAll" ? withoutPartSales(ledger) : ledger;
  const { orders, dropped } = strategy.unbraked
    ? { orders: unbraked(proposals, ledger, quoteOf), dropped: [] }
    : brake(proposals, standing, {
        date,
        quoteOf,
        policy,
        broker,
        noPurchases: whyNoPurchases(ledger, occasion),
      });
  return {
    ...plan,
    orders: orders.map((order, at) => ({
      ...order,
      id: idOf(order, at),
      // A coin has no board lot, and its session opens at midnight UTC.
      after: quoteOf(order.symbol)?.boardLot === 0 ? date : (lastOpened?.(order.symbol) ?? date),
    })),
    dropped: [...(plan.dropped ?? []), ...dropped],
    // Through JSON, so that a backtest remembers just what a journal would.
    state: plan.state === undefined ? undefined : JSON.parse(JSON.stringify(plan.state)),
    down: exact(drawdown) >= Math.min(policy.brakes.maxDrawdown, policy.brakes.haltDrawdown) || undefined,
    halt,
  };
}

/** As much of a plan as changes a ledger. */
export type Effects = Pick<Planned, "orders" | "renewals" | "state" | "halt" | "pause">;

/** The ledger after a plan whose orders and renewals need no approval. */
export function enacted(ledger: Ledger, plan: Effects): Ledger {
  const { orders, renewals = [], state = ledger.state, halt, pause: paused = ledger.paused } = plan;
  return placed(
    withRenewals({ ...ledger, state, halted: halt?.reason ?? ledger.halted, paused }, renewals),
    orders,
  );
}
