import type { Condition } from "../decision.js";
import type { Exit, Exits } from "./exits.js";

/** What a purchase passes on to its shares. */
export interface LotTerms extends Exits {
  id?: string;
  /** The id of the analysis behind it. */
  analysis?: string;
  conditions?: Condition[];
}

/** The shares of one purchase, which keep that order's stop, target and horizon. Prices are in the listing's currency. */
export interface Lot extends LotTerms {
  symbol: string;
  /** The day of the purchase. No session up to it moves the lot again. */
  bought?: string;
  shares: number;
  paid: number;
  close: number;
  /** An exit that was reached with no buyer. It is sold at the next open that has one. */
  due?: Exit["cause"];
}

/** An order as a broker holds it. Prices are in the listing's currency. */
export interface PendingOrder extends LotTerms {
  symbol: string;
  side: "buy" | "sell";
  shares: number;
  /** With none, it trades at the next open. */
  limit?: number;
  /** The most that a purchase may take, costs included, in the account's currency. */
  budget?: number;
  /** It is not rounded to board lots. */
  fractions?: boolean;
  /** For how many of its listing's sessions it stands, where that is not the usual five. */
  sessions?: number;
  /** How many of its listing's sessions have passed without reaching its limit. */
  waited?: number;
  /** Sessions up to this day had opened before it was given, and cannot fill it. */
  after?: string;
  /** For a sale that carries out an exit: which one, and of which lot. Other sales take the oldest lots first. */
  exit?: Exit["cause"];
  lot?: string;
}

/** One fill. `price` is what was traded that day in the listing's currency; `value` and `costs` are in the account's. */
export interface Trade {
  date: string;
  symbol: string;
  side: "buy" | "sell";
  /** `hand` is a trade that the user made, and no order of the book's. A `transfer` is shares that came or went with no trade. */
  cause: "order" | "hand" | "transfer" | Exit["cause"];
  shares: number;
  price: number;
  value: number;
  costs: number;
  /** In a book: the ids of the order that it fills, and of the lot that a sale takes first. */
  order?: string;
  lot?: string;
}

/** Whatever changes an account's cash or shares. An `amount` is in the account's currency. */
export type Movement =
  | ({ kind: "trade" } & Trade)
  /** `ratio` is new shares for each old one. */
  | { kind: "split"; date: string; symbol: string; ratio: number }
  /** `levels` is what a large dividend divides the stops and targets by. */
  | { kind: "dividend"; date: string; symbol: string; amount: number; levels?: number }
  /** A simulated fill is put right: `shares` are added to its `lot`, which was bought at `price`. */
  | {
      kind: "correction";
      date: string;
      symbol: string;
      lot?: string;
      shares: number;
      price: number;
      amount: number;
    }
  /** Money that no trade explains, such as a deposit. It is no gain or loss. */
  | { kind: "cash"; date: string; amount: number; reason: string };

/** A long-only account with cash in one currency, as plain data. */
export interface Account {
  /** Negative for a debt, which sales repay first. No purchase adds to one. */
  cash: number;
  /** The places to which its money is counted. */
  decimals: number;
  /** Oldest first. */
  lots: readonly Lot[];
}

export const roundMoney = (amount: number, decimals = 2): number =>
  Math.round(amount * 10 ** decimals) / 10 ** decimals + 0;

export function decimalsOf(currency: string): number {
  return (
    new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions().maximumFractionDigits ?? 2
  );
}
