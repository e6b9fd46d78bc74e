import {
  type Account,
  heldBefore,
  type Movement,
  moved,
  roundMoney,
  sharesOf,
  type Trade,
} from "../../domain/account/account.js";
import { exact } from "../../domain/account/ticks.js";
import type { ExpectedAccount } from "../../domain/book/broker.js";
import { compareDays, dayOf, daysBetween, HOUR_MS } from "../../domain/dates.js";
import { counted, formatMoney, formatNumber } from "../../domain/format.js";
import { hashOf } from "../../domain/hash.js";
import { sum } from "../../domain/statistics.js";
import { alpacaFailure } from "./client.js";
import type { AlpacaState } from "./state.js";
import type { AlpacaOrder, Leg } from "./wire.js";

type TradeMovement = Extract<Movement, { kind: "trade" }>;

/** New York's date, but for an hour of each summer night. */
export const marketDay = (time: number): string => dayOf(time - 5 * HOUR_MS);

export const isOwn = (order: AlpacaOrder, book: string): boolean => order.client_order_id.startsWith(book);

/** How the id of a stop and target begins, when they are placed apart from the lot's purchase. */
export const exitsPrefix = (book: string, lot = ""): string =>
  `${book}-exits-${lot && hashOf(lot).slice(0, 10)}`;

/** Whether an order holds the exits of the lot with this id. */
export const guards = ({ client_order_id: id }: AlpacaOrder, book: string, lot = "none"): boolean =>
  id === lot || id.startsWith(exitsPrefix(book, lot));

/** Alpaca's paper accounts pay no costs. */
function fillOf(trade: Omit<Trade, "value" | "costs">): TradeMovement {
  return { kind: "trade", ...trade, value: roundMoney(trade.shares * trade.price), costs: 0 };
}

function originOf(
  part: Leg,
  order: AlpacaOrder,
  { book, waiting, account }: ExpectedAccount,
): Pick<Trade, "cause" | "order" | "lot"> {
  const { client_order_id: id } = order;
  if (!isOwn(order, book)) return { cause: "hand", ...(part.side === "buy" && { lot: part.id }) };
  const level = part.type === "limit" ? "target" : "stop";
  if (id.startsWith(exitsPrefix(book)))
    return { cause: level, lot: account.lots.find((lot) => guards(order, book, lot.id))?.id };
  if (part.side !== order.side) return { cause: level, lot: id };
  const { exit = "order", lot } = waiting.find((given) => given.id === id) ?? {};
  return { cause: part === order ? exit : "stop", order: id, lot };
}

/** What has been filled since the cursor, oldest first. An order that fills in parts gives each part once. */
function newFills({ orders, before }: AlpacaState, standing: ExpectedAccount): TradeMovement[] {
  const fills = orders.flatMap((order) =>
    [order, ...order.legs].flatMap((part) => {
      const { symbol, side, filled_qty: filled, filled_avg_price: average } = part;
      const [known, knownAt] = before?.fills[part.id] ?? [0, 0];
      const shares = exact(filled - known);
      if (!(shares > 0)) return [];
      if (!average) throw alpacaFailure(`it gave no price for a fill of ${symbol}`);
      const price = exact((filled * average - known * knownAt) / shares);
      const time = part.filled_at ?? part.updated_at ?? part.submitted_at;
      const origin = originOf(part, order, standing);
      return { time, fill: fillOf({ date: marketDay(time), symbol, side, shares, price, ...origin }) };
    }),
  );
  return fills.sort((a, b) => a.time - b.time).map(({ fill }) => fill);
}

/** Alpaca counts shares to nine places. */
const DUST = 1e-8;
/** Each fill's value is rounded to the cent. A difference in cash under this is not worth a note. */
const ROUNDING = 1;
/** Splits of one listing that are this close are one split, seen by the broker and by the source. */
const SAME_SPLIT_DAYS = 7;

type Split = Extract<Movement, { kind: "split" }> & { open: number };

function newSplits({ listings, movements, openedAt }: ExpectedAccount): Split[] {
  const known = movements.filter((movement) => movement.kind === "split");
  const opened = marketDay(Date.parse(openedAt));
  const isNew = (symbol: string, date: string): boolean =>
    date > opened &&
    !known.some(
      (split) => split.symbol === symbol && Math.abs(daysBetween(split.date, date)) <= SAME_SPLIT_DAYS,
    );
  return [...listings.values()].flatMap(({ symbol, bars }) =>
    [...bars.values()].flatMap(({ date, split: ratio, open }) =>
      ratio !== 1 && isNew(symbol, date) ? { kind: "split" as const, date, symbol, ratio, open } : [],
    ),
  );
}

/** The movements that bring a book's cash and shares to Alpaca's, and the account after them. */
export function catchUp(
  state: AlpacaState,
  standing: ExpectedAccount,
): { movements: Movement[]; notes: string[]; account: Account } {
  const today = marketDay(Date.now());
  const fills = newFills(state, standing);
  const movements: Movement[] = [];
  const notes: string[] = [];
  let { account } = standing;

  function enter(movement: Movement): void {
    movements.push(movement);
    account = moved(account, movement, standing.waiting);
  }

  /** Shares that come or go with no trade are entered with their value in cash, so that they are no gain or loss. */
  function transfer(
    change: number,
    terms: Pick<TradeMovement, "date" | "symbol" | "price" | "lot">,
    reason: string,
  ): void {
    const fill = fillOf({
      ...terms,
      side: change > 0 ? "buy" : "sell",
      cause: "transfer",
      shares: exact(Math.abs(change)),
    });
    enter(fill);
    enter({ kind: "cash", date: terms.date, amount: Math.sign(change) * fill.value, reason });
  }

  function enterFill(fill: TradeMovement): void {
    const { symbol, side, cause, date } = fill;
    if (cause === "hand")
      notes.push(
        `${counted(fill.shares, "share")} of ${symbol} ${side === "buy" ? "bought" : "sold"} at Alpaca by hand, on ${date}.`,
      );
    // What is sold beyond the holding is a short, which no book has.
    const shares = side === "buy" ? fill.shares : Math.min(fill.shares, sharesOf(account.lots, symbol));
    if (shares > 0) enter(fillOf({ ...fill, shares }));
  }

  function enterSplit({ open: price, ...split }: Split): void {
    const { symbol, date, ratio } = split;
    const lots = account.lots.filter((lot) => lot.symbol === symbol && heldBefore(lot, date));
    if (!lots.length) return;
    const later = fills.filter((fill) => fill.symbol === symbol && fill.date >= date);
    const unsplit =
      sharesOf(account.lots, symbol) +
      sum(later.map(({ side, shares }) => (side === "buy" ? shares : -shares)));
    enter(split);
    if (Math.abs(unsplit - (state.positions.get(symbol)?.qty ?? 0)) > DUST) return;
    const reason = `Alpaca's paper account did not apply the split of ${symbol} on ${date}.`;
    notes.push(
      `${reason} The book keeps Alpaca's count of shares, restates the stop and target, and counts no gain or loss.`,
    );
    for (const { id: lot, shares } of lots)
      transfer(shares * (1 - ratio), { date, symbol, price, lot }, reason);
  }

  function matchShares(symbol: string): void {
    const { qty = 0, avg_entry_price: paid = 0, current_price: price } = state.positions.get(symbol) ?? {};
    const lots = account.lots.filter((lot) => lot.symbol === symbol);
    const held = sharesOf(lots, symbol);
    if (qty < 0)
      notes.push(`The Alpaca account is short of ${symbol}. A book is long only, so close that by hand.`);
    const change = Math.max(qty, 0) - held;
    if (Math.abs(change) < DUST) return;
    const reason = `Alpaca holds ${formatNumber(qty, 6)} of ${symbol} and the book had ${formatNumber(held, 6)}, with no order to explain it.`;
    // Another count at the same total cost is a split that the source does not show yet.
    const isSplit =
      Math.abs(qty * paid - sum(lots.map((lot) => lot.shares * lot.paid))) < ROUNDING && qty > 0 && held > 0;
    notes.push(isSplit ? `${reason} It is taken for a split.` : reason);
    if (isSplit) enter({ kind: "split", date: today, symbol, ratio: qty / held });
    else
      transfer(
        change,
        { date: today, symbol, price: price ?? lots.at(-1)?.close ?? paid, lot: `${symbol} ${today}` },
        reason,
      );
  }

  // A split comes before the trades of its day.
  for (const event of [...newSplits(standing), ...fills].sort((a, b) => compareDays(a.date, b.date)))
    if (event.kind === "split") enterSplit(event);
    else enterFill(event);
  for (const symbol of new Set([...account.lots.map((lot) => lot.symbol), ...state.positions.keys()]))
    matchShares(symbol);
  const amount = roundMoney(roundMoney(state.cash) - account.cash);
  if (amount) enter({ kind: "cash", date: today, amount, reason: "To match Alpaca's cash." });
  if (Math.abs(amount) >= ROUNDING)
    notes.push(
      `${formatMoney(Math.abs(amount), "USD")} ${amount > 0 ? "came into" : "left"} the Alpaca account with no trade to explain it.`,
    );
  return { movements, notes, account };
}
