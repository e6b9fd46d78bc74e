import type { OrderView } from "../../book/view.js";
import { cashOf, type Movement } from "../../domain/account/account.js";
import { formatNumber } from "../../domain/format.js";
import { spaced } from "../../domain/spelling.js";
import { fixed } from "../analysis/wording.js";
import { CAUSES, percent } from "../backtest/page.js";
import { table, tickerLink } from "../blocks.js";
import { type Cell, right, type Table, type Tone } from "../document.js";

const TONES: Partial<Record<OrderView["status"], Tone>> = {
  filled: "good",
  awaitingApproval: "warn",
  rejected: "bad",
  refused: "bad",
};

export const FOOTER = "A paper book: research, with no real money and no claim of returns.";

export const price = (value: number | null | undefined): string | null =>
  value ? fixed(value, value < 10 ? 4 : 2) : null;

/** With the `book`, each order has its cycle too. */
export function ordersTable(orders: readonly OrderView[], book?: string): Table {
  return table(
    [
      ...(book ? ["Cycle"] : []),
      "Order",
      "Ticker",
      ...["Shares", "Limit", "Stop", "Target", "Of book"].map(right),
      "Status",
    ],
    orders.map(({ cycle, date, status, filled, shares, ...order }) => [
      ...(book ? [{ text: `${cycle}: ${date}`, link: { book, cycle } }] : []),
      order.side.toUpperCase(),
      tickerLink(order.ticker, order.analysis),
      formatNumber(shares),
      price(order.limit) ?? "market",
      price(order.stop),
      price(order.target),
      percent(order.weight),
      {
        text: `${spaced(status)}${filled && filled !== shares ? `, ${formatNumber(filled)} done` : ""}`,
        tone: TONES[status],
      },
    ]),
  );
}

function cellsOf(movement: Movement): Cell[] {
  const money = (amount: number): string => fixed(amount, 2);
  if (movement.kind === "cash") return [null, movement.reason, null, null, money(movement.amount)];
  const symbol = tickerLink(movement.symbol);
  if (movement.kind === "split")
    return [symbol, `Split, ${formatNumber(movement.ratio, 4)} for 1`, null, null, null];
  if (movement.kind === "dividend") return [symbol, "Dividend", null, null, money(movement.amount)];
  const figures = [formatNumber(movement.shares), price(movement.price)];
  if (movement.kind === "correction") return [symbol, "Fill put right", ...figures, money(movement.amount)];
  const bought =
    movement.cause === "hand" ? "Bought by hand" : movement.cause === "transfer" ? "Brought in" : "Bought";
  const what = movement.side === "buy" ? bought : CAUSES[movement.cause];
  return [symbol, what, ...figures, money(cashOf(movement))];
}

export function movementsTable(movements: readonly Movement[], currency: string): Table {
  return table(
    ["Date", "Ticker", "What", ...["Shares", "Local price", `Cash, ${currency}`].map(right)],
    movements
      .filter((one) => one.kind !== "dividend" || one.amount)
      .map((one) => [one.date, ...cellsOf(one)]),
  );
}

export const pauseNotice = (book: string, reason: string): string =>
  `No new swing trade is entered until \`book resume ${book}\`. ${reason}`;

export function haltNotice(
  book: string,
  reason: string,
  proposal: readonly { symbol: string; shares: number }[],
): string {
  const sales = proposal.map(({ symbol, shares }) => `${formatNumber(shares)} ${symbol}`).join(", ");
  const proposed =
    sales && ` Proposed, and not ordered: sell ${sales}. \`book run ${book} --sell-all\` does that.`;
  return `Halted: only exits are traded until \`book resume ${book}\`. ${reason}${proposed}`;
}
