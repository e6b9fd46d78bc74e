import { sum } from "../statistics.js";
import { exact, roundToLots } from "../trading/ticks.js";
import { type Exit, type Exits, exitIn, fillPrice } from "./fills.js";
import type { Listing, Session } from "./market.js";

/** An order as a broker holds it. Prices are in the listing's currency. */
export interface Ticket extends Exits {
  listing: Listing;
  side: "buy" | "sell";
  shares: number;
  /** With none, it trades at the next open. */
  limit?: number;
  /** The most that a purchase may take, costs included, in the account's currency. */
  budget?: number;
}

/** The shares of one purchase, which keep that order's stop, target and horizon. */
export interface Parcel extends Exits {
  listing: Listing;
  shares: number;
  paid: number;
  close: number;
}

/** One fill. `price` is what was traded that day in the listing's currency; `value` and `costs` are in the account's. */
export interface Trade {
  date: string;
  symbol: string;
  side: "buy" | "sell";
  cause: "order" | Exit["cause"];
  shares: number;
  price: number;
  value: number;
  costs: number;
}

/** A limit order lapses after this many of its listing's sessions. */
export const ORDER_SESSIONS = 5;

export const toCents = (amount: number): number => Math.round(amount * 100) / 100;

const over = (price: number | undefined, split: number): number | undefined => price && price / split;

/** A long-only account with cash in one currency. It never borrows. */
export class Ledger {
  readonly trades: Trade[] = [];
  parcels: Parcel[] = [];
  private tickets: (Ticket & { sessionsLeft: number })[] = [];

  constructor(public cash: number) {}

  place(ticket: Ticket): void {
    this.tickets.push({ ...ticket, sessionsLeft: ORDER_SESSIONS });
  }

  cancelOrders(): void {
    this.tickets = [];
  }

  /** The holdings at their last closes, in the account's currency. */
  invested(day: string): number {
    return sum(this.parcels.map(({ listing, shares, close }) => shares * close * (listing.rateOn(day) ?? 0)));
  }

  /** Lives through one day: splits, then every sale, then the purchases. */
  trade(day: string): void {
    for (const parcel of this.parcels) {
      const session = parcel.listing.sessions.get(day);
      if (session) mark(parcel, session);
    }
    const due = this.tickets.flatMap((ticket) => {
      const session = ticket.listing.sessions.get(day);
      if (!session) return [];
      if (session.split !== 1) {
        splitUp(ticket, session.split);
        ticket.limit = over(ticket.limit, session.split);
      }
      const price = fillPrice(ticket, session);
      ticket.sessionsLeft = price === undefined ? ticket.sessionsLeft - 1 : 0;
      return price === undefined ? [] : [{ ticket, session, price }];
    });
    const sales = due.filter(({ ticket }) => ticket.side === "sell");
    // A sale that waits for its limit, like a target, is taken to come after any stop in the same bar.
    for (const { ticket, session, price } of sales) if (price === session.open) this.sell(ticket, price, day);
    for (const parcel of this.parcels) this.leave(parcel, day);
    for (const { ticket, session, price } of sales) if (price !== session.open) this.sell(ticket, price, day);
    for (const { ticket, session, price } of due) if (ticket.side === "buy") this.buy(ticket, price, session);
    this.tickets = this.tickets.filter(({ sessionsLeft }) => sessionsLeft > 0);
    this.parcels = this.parcels.filter(({ shares }) => shares > 0);
  }

  /** After a gap up, or a move in the currency, an order is cut to the lots that the cash still buys. */
  private buy(ticket: Ticket, price: number, session: Session): void {
    const { listing, budget = this.cash, stop, target, until } = ticket;
    const rate = listing.rateOn(session.date);
    if (!rate) return;
    // A cent is kept back, since the value and the costs are each rounded.
    const most = (Math.min(budget, this.cash) - 0.01) / (price * rate * (1 + listing.costs.buy));
    const shares = Math.min(ticket.shares, listing.lot ? roundToLots(most, listing.lot) : most);
    if (!(shares > 0)) return;
    this.book(listing, { date: session.date, side: "buy", cause: "order", shares, price });
    const parcel = { listing, shares, paid: price, close: session.close, stop, target, until };
    this.parcels.push(parcel);
    this.leave(parcel, session.date, price);
  }

  /** The oldest parcels go first. */
  private sell({ listing, shares: asked }: Ticket, price: number, date: string): void {
    let left = asked;
    for (const parcel of this.parcels) {
      const taken = parcel.listing === listing ? Math.min(left, parcel.shares) : 0;
      [parcel.shares, left] = [exact(parcel.shares - taken), exact(left - taken)];
    }
    const shares = exact(asked - left);
    if (shares > 0) this.book(listing, { date, side: "sell", cause: "order", shares, price });
  }

  private leave(parcel: Parcel, date: string, boughtAt?: number): void {
    const session = parcel.listing.sessions.get(date);
    const exit = session && parcel.shares > 0 && exitIn(parcel, session, boughtAt);
    if (!exit) return;
    this.book(parcel.listing, { date, side: "sell", shares: parcel.shares, ...exit });
    parcel.shares = 0;
  }

  private book(listing: Listing, fill: Omit<Trade, "symbol" | "value" | "costs">): void {
    const { date, side, cause, shares } = fill;
    const price = exact(fill.price);
    const value = toCents(shares * price * (listing.rateOn(date) ?? 0));
    const costs = toCents(value * listing.costs[side]);
    this.cash = toCents(this.cash + (side === "buy" ? -value : value) - costs);
    this.trades.push({ date, symbol: listing.symbol, side, cause, shares, price, value, costs });
  }
}

function mark(parcel: Parcel, { close, split }: Session): void {
  parcel.close = close;
  if (split === 1) return;
  splitUp(parcel, split);
  parcel.paid /= split;
}

function splitUp(held: Exits & { shares: number }, split: number): void {
  held.shares = exact(held.shares * split);
  held.stop = over(held.stop, split);
  held.target = over(held.target, split);
}
