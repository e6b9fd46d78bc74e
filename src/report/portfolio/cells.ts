import type { Order } from "../../domain/decision.js";
import type { Instrument } from "../../domain/dossier.js";
import { formatNumber, formatValue } from "../../domain/format.js";
import type { Origin } from "../../domain/snapshot/snapshot.js";
import { listOf } from "../../domain/text.js";
import { ENGINE_VERSION } from "../../domain/version.js";
import type { Unjudged, Verdict } from "../../portfolio/verdict.js";
import { ACTION_TONES, amountOf, ticketPrice } from "../analysis/wording.js";
import type { Cell, Span } from "../document.js";

export const SMALL_PRINT = `stock-council ${ENGINE_VERSION} · research, not investment advice`;

export function figureCell(value: number | null | undefined, unit: string): Cell {
  return typeof value === "number" ? formatValue({ value, unit }) : null;
}

export function actionOf({ action, lacks, id }: Pick<Verdict, "action" | "lacks"> & { id?: string }): Span {
  const link = id && { analysis: id };
  if (lacks) return { text: "not checked", tone: "warn", link };
  return { text: action, tone: ACTION_TONES[action], style: "strong", link };
}

/** A row's first cell, which heads its card on a phone: "1. HSBA.L · HSBC Holdings plc". */
export function ranked(rank: number, { symbol, name }: { symbol: string; name: string }): Cell {
  return [{ text: `${rank}. ${symbol}`, style: "strong", link: { company: symbol } }, ` · ${name}`];
}

/** An order means little without the account that it was sized for. */
export function sizedFor(verdicts: readonly Verdict[]): string[] {
  const account = verdicts.find(({ order }) => order)?.account;
  return account ? [`Orders are sized for a capital of ${amountOf(account.capital, account.currency)}.`] : [];
}

/** What follows a number of shares that may be no whole number of lots. */
export const lotNote = ({ unrounded }: Order): string => (unrounded ? " (board lot unknown)" : "");

/** For a spreadsheet. */
export const boardLotCell = ({ boardLot }: Instrument): Cell => boardLot ?? "unknown";

/** "buy 1,200 at 412p". */
export function orderOf({ order, instrument }: Verdict): string {
  return order
    ? `${order.side} ${formatNumber(order.shares, 4)} at ${ticketPrice(order.entry, instrument).value}${lotNote(order)}`
    : "none";
}

/** What a reader of many results must know first: that they are fictional, past, degraded, or warned against. */
export function noticesOf(
  results: readonly { origin: Origin; asOf: string }[],
  verdicts: readonly Verdict[],
): string[] {
  const [first] = results;
  const degraded = verdicts
    .filter(({ status }) => status === "degraded")
    .map(({ instrument }) => instrument.symbol);
  return [
    first?.origin === "demo" && "Fictional companies: every figure is made up.",
    first?.origin === "asOf" &&
      `As of ${first.asOf}: a past view, on the data that was public then. Not for trading today.`,
    degraded.length > 0 &&
      `Degraded: ${listOf(degraded)} could not be checked, for want of data or of a model's answer, so there is no verdict or order.`,
    ...verdicts.flatMap(({ instrument, contrarian }) =>
      contrarian ? `Contrarian on ${instrument.symbol}. ${contrarian}` : [],
    ),
  ].filter((notice) => notice !== false);
}

/** "AAPL: why". */
export function reasonFor({ ticker, reason }: Pick<Unjudged, "ticker" | "reason">): string {
  return `${ticker}: ${reason}`;
}
