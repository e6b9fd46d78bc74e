import { cashOf } from "../domain/account/account.js";
import type { Store } from "../domain/contracts/store.js";
import { messageOf } from "../domain/errors.js";
import { plainText } from "../domain/text.js";
import { journalsIn } from "../memory/journal.js";
import { journalIn, stateOf } from "./book.js";
import { type BookEvent, OWN } from "./events.js";
import { type BookState, investedIn, sealOf } from "./state.js";

/** What verification found of one book. */
export interface BookCheck {
  name: string;
  entries: number;
  /** Covers every entry. Compare it with one noted earlier to see that none was taken off the end. */
  hash: string;
  /** One sentence for each; none when it adds up. */
  differences: string[];
}

/** What is wrong with an event, given the book before it. */
function faultBefore(state: BookState, event: BookEvent): string | false {
  const cycle = state.cycles.at(-1);
  if (event.type === "sealed") {
    const hash = sealOf(state.opened.id, state.cycles.length + 1, event.own.orders, event.expiresAt);
    return hash !== event.hash && "its orders do not give their seal";
  }
  if (event.type === "ruled") {
    const isOthers = event.approval.approved && event.approval.hash !== cycle?.sealed.hash;
    return (
      (cycle?.approval !== undefined || isOthers) && "its approval is not the one ruling on the last seal"
    );
  }
  return (
    event.type === "sent" &&
    state.orders.get(event.order)?.status !== "approved" &&
    "an order is sent without approval, or twice"
  );
}

/** What is wrong with a settlement, given the book after it. Cash and shares are summed apart from the ledger. */
function faultAfter({ own, marks }: BookState, sums: Map<string, number>, event: BookEvent): string | false {
  if (event.type !== "settled") return false;
  const add = (key: string, amount: number): unknown => sums.set(key, (sums.get(key) ?? 0) + amount);
  for (const one of event.ledgers[OWN]?.movements ?? []) {
    add("", one.kind === "trade" ? cashOf(one) : "amount" in one ? one.amount : 0);
    if (one.kind === "split") add(one.symbol, (sums.get(one.symbol) ?? 0) * (one.ratio - 1));
    if ("shares" in one)
      add(one.symbol, one.kind === "trade" && one.side === "sell" ? -one.shares : one.shares);
  }
  const { account, value } = own.ledger;
  const left = new Map(sums).set("", (sums.get("") ?? 0) - account.cash);
  for (const { symbol, shares } of account.lots) left.set(symbol, (left.get(symbol) ?? 0) - shares);
  const [key] = [...left].find(([, rest]) => !(Math.abs(rest) < 1e-3)) ?? [];
  if (key !== undefined) return `the ${key ? `shares of ${key}` : "cash"} cannot be added up`;
  const isValued =
    Math.abs(value.equity - account.cash - investedIn(account, marks)) <= 0.02 + 1e-9 * value.equity;
  return !isValued && "its value is not that of its cash and holdings";
}

/** Adds up every journal again, entry by entry. A whole store gives every customer's. */
export async function verifyBooks(store: Store): Promise<BookCheck[]> {
  const checks: BookCheck[] = [];
  for await (const { name, entries } of journalsIn(store.notes, true)) {
    const differences: string[] = [];
    let hash = "";
    try {
      const journal = journalIn(store, name);
      const state = stateOf(name, journal.take(entries[0] as string));
      const sums = new Map([["", state.opened.cash]]);
      for (const { symbol, shares } of state.opened.lots) sums.set(symbol, (sums.get(symbol) ?? 0) + shares);
      for (const entry of entries.slice(1)) {
        for (const event of journal.take(entry)) {
          const early = faultBefore(state, event);
          state.apply(event);
          const fault = early || faultAfter(state, sums, event);
          if (fault) throw new Error(`In entry ${journal.length}, ${fault}.`);
        }
      }
      ({ hash } = journal);
    } catch (error) {
      differences.push(plainText(messageOf(error), 300));
    }
    checks.push({ name, entries: entries.length, hash, differences });
  }
  return checks;
}
