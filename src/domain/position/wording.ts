import { FUNDAMENTALS } from "../catalogue/company.js";
import { MARKET, TRADING } from "../catalogue/market.js";
import type { Condition } from "../decision.js";
import type { Catalogue } from "../facts.js";
import { counted, formatMoney, formatValue } from "../format.js";
import type { HeldLot, Position } from "../position.js";
import { plainText } from "../text.js";

const SPECS: Catalogue = { ...FUNDAMENTALS, ...MARKET, ...TRADING };

/** "Return on equity stays above 12%", and with a `value` what it is now. */
export function conditionText({ fact, min, max, value }: Condition & { value?: number }): string {
  const [name, unit] = Object.hasOwn(SPECS, fact) ? (SPECS[fact] ?? []) : [];
  const shown = (figure: number): string => formatValue({ value: figure, unit: unit ?? "number" });
  const bounds = [min !== undefined && `above ${shown(min)}`, max !== undefined && `under ${shown(max)}`];
  const now = value === undefined ? "" : ` (now ${shown(value)})`;
  return `${name ?? plainText(fact, 80)} stays ${bounds.filter(Boolean).join(" and ")}${now}`;
}

export const brokenText = (condition: Position["conditions"][number]): string =>
  `A condition of the purchase is broken: ${conditionText(condition)}.`;

/** The exit that a lot has reached, as a sentence; empty if it has reached none. */
export function exitText(lot: HeldLot, currency: string): string {
  const { reached, own, order, renewal, restated } = lot;
  if (!reached) return "";
  const { cause, date, doubt } = reached;
  const isOwn = own.includes(cause === "horizon" ? "until" : cause);
  const set = isOwn || !order ? "" : `, set on ${(renewal ?? order).asOf},`;
  const whose = isOwn ? "The portfolio's own" : "The";
  if (cause === "horizon") return `${whose} horizon${set} ended on ${lot.until} with no renewal.`;
  const adjusted = restated && !isOwn ? " (adjusted for a split or a dividend)" : "";
  const caution = doubt ? ` Check it with your broker: ${doubt}.` : "";
  return `${whose} ${cause} of ${formatMoney(lot[cause] ?? 0, currency)}${adjusted}${set} was reached on ${date}.${caution}`;
}

const WHY = {
  heldBefore: "they were held before it",
  otherDay: "they were bought long after it",
  otherPrice: "they were bought at another price",
  unfilled: "the price has not come to its limit",
  tooMany: "they are far more than it was for, and have no purchase price or date",
  ended: "it reached an exit long ago, and they have no purchase date",
};

export function othersText({ shares, order, why }: NonNullable<Position["others"]>): string {
  return `Our order of ${order.asOf} is not taken to cover ${counted(shares, "share")}: ${WHY[why]}. Its exits force no sale of those.`;
}
