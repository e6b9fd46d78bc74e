import { sum } from "../statistics.js";
import {
  type Account,
  heldBefore,
  type Movement,
  moved,
  type PendingOrder,
  restated,
  roundMoney,
} from "./account.js";
import { type Exits, exitIn, renewed } from "./exits.js";
import { eventsOf, type Session, step, type Tradable } from "./step.js";

/** An order that has passed the brakes. */
export interface SizedOrder extends PendingOrder {
  /** Never used again, so that it can be a broker's client order id. */
  id: string;
  /** The close at which it was sized, in the listing's currency. */
  price: number;
  /** Its value as a fraction of the account. */
  weight: number;
  reason: string;
}

/** An account at a day's close, in its own currency. */
export interface Valuation {
  date: string;
  equity: number;
  invested: number;
  /** What the starting capital has become: the equity, apart from money paid in or taken out. */
  worth: number;
}

/** An account under one strategy, with all that its next cycle must know. Books and backtests move it alike. */
export interface Ledger {
  account: Account;
  waiting: readonly SizedOrder[];
  /** The orders placed since the last session. */
  recent: readonly SizedOrder[];
  value: Valuation;
  /** Its `worth` on the day before `value`, and at its highest. */
  baseline: number;
  peak: number;
  /** Why, if it is. */
  halted?: string;
  /** Why its strategy makes no new entries until a person resumes it. */
  paused?: string;
  /** The strategy's own. */
  state?: unknown;
}

/** New exits for every lot of a listing. */
export interface Renewal extends Required<Exits> {
  symbol: string;
}

export function ledgerOf(account: Account, invested = 0): Ledger {
  const equity = roundMoney(account.cash + invested, account.decimals);
  const value = { date: "", equity, invested, worth: equity };
  return { account, waiting: [], recent: [], value, baseline: equity, peak: equity };
}

/** A valuation of a day that is already valued takes the place of that one. */
export function valued(ledger: Ledger, value: Valuation): Ledger {
  const isNewDay = value.date > ledger.value.date;
  return {
    ...ledger,
    ...(isNewDay && { baseline: ledger.value.worth, recent: [] }),
    value,
    peak: Math.max(ledger.peak, value.worth),
  };
}

/** The ledger after movements that are known, such as a journal's. A purchase may fill one of the `lapsed`. */
export function entered(
  ledger: Ledger,
  movements: readonly Movement[],
  lapsed: readonly SizedOrder[] = [],
): Ledger {
  let { account, waiting } = ledger;
  for (const movement of movements) {
    account = moved(account, movement, [...waiting, ...lapsed]);
    waiting = waiting.map((order) => restated(order, movement));
  }
  return { ...ledger, account, waiting };
}

/** A sale takes the place of what waits in its listing, but for the exits of other lots. */
export function placed(ledger: Ledger, orders: readonly SizedOrder[]): Ledger {
  const sold = new Set(orders.flatMap(({ side, symbol }) => (side === "sell" ? symbol : [])));
  const kept = ledger.waiting.filter(({ symbol, exit }) => exit || !sold.has(symbol));
  return { ...ledger, waiting: [...kept, ...orders], recent: [...ledger.recent, ...orders] };
}

export function withRenewals(ledger: Ledger, renewals: readonly Renewal[]): Ledger {
  const bySymbol = new Map(renewals.map((renewal) => [renewal.symbol, renewal]));
  const lots = ledger.account.lots.map((lot) => {
    const renewal = bySymbol.get(lot.symbol);
    return renewal && !lot.due ? renewed(lot, renewal) : lot;
  });
  return { ...ledger, account: { ...ledger.account, lots } };
}

/** What moves an account through one session. */
type Advance = (
  ledger: Ledger,
  session: Session,
) => { account: Account; orders: readonly SizedOrder[]; movements: readonly Movement[] };

const simulated: Advance = ({ account, waiting }, session) => step(account, waiting, session);

/**
 * For an account whose trades are made elsewhere: each session takes those of the `reported` movements that have
 * happened by its day, and the `last` takes the rest. An exit that was reached and not sold falls due.
 */
export function following(reported: readonly Movement[], last: string): Advance {
  let rest = reported;
  return (ledger, { date, listings }) => {
    const upTo = date === last ? -1 : rest.findIndex((movement) => movement.date > date);
    const happened = upTo < 0 ? rest : rest.slice(0, upTo);
    rest = rest.slice(happened.length);
    // What is paid is the broker's to report. Only the levels follow the source's dividends.
    const exDays = [...listings.values()].flatMap((listing) => {
      const bar = listing.bars.get(date);
      return bar?.dividend ? eventsOf({ ...ledger.account, lots: [] }, listing, { ...bar, split: 1 }) : [];
    });
    const movements = [...exDays, ...happened];
    const { account, waiting } = entered(ledger, movements);
    const lots = account.lots.map((lot) => {
      const bar = listings.get(lot.symbol)?.bars.get(date);
      if (!bar || date < (lot.bought ?? "")) return lot;
      if (!heldBefore(lot, date)) return { ...lot, close: bar.close };
      return { ...lot, close: bar.close, due: lot.due ?? exitIn(lot, bar)?.cause };
    });
    return { account: { ...account, lots }, orders: waiting, movements };
  };
}

/** The first step of a cycle: takes a ledger through the sessions of these days, and values it at each close. */
export function settle(
  before: Ledger,
  days: readonly string[],
  listings: ReadonlyMap<string, Tradable>,
  advance = simulated,
): { ledger: Ledger; movements: Movement[]; values: Valuation[] } {
  let ledger = before;
  const movements: Movement[] = [];
  const values: Valuation[] = [];
  for (const day of days) {
    const { account, orders, movements: happened } = advance(ledger, { date: day, listings });
    movements.push(...happened);
    // A session can come late, from another time zone or after an outage. It then restates the latest day.
    const date = [day, ledger.value.date].sort()[1] as string;
    const held = account.lots.map(
      (lot) => lot.shares * lot.close * (listings.get(lot.symbol)?.rateOn(date) ?? 0),
    );
    const invested = roundMoney(sum(held), account.decimals);
    const equity = roundMoney(account.cash + invested, account.decimals);
    const paidIn = sum(happened.map((movement) => (movement.kind === "cash" ? movement.amount : 0)));
    const { worth, equity: last } = ledger.value;
    const value = { date, equity, invested, worth: last > 0 ? (equity - paidIn) * (worth / last) : worth };
    values.push(value);
    ledger = valued({ ...ledger, account, waiting: orders }, value);
  }
  return { ledger, movements, values };
}
