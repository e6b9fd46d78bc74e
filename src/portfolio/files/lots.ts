import { splitTicker } from "../../domain/listing/symbols.js";
import { sum } from "../../domain/statistics.js";
import { type Amount, isBlank, isCurrency } from "./amounts.js";
import { type Header, keyOf } from "./columns.js";
import { daysIn } from "./days.js";
import {
  type Clues,
  cluesIn,
  type Dialect,
  type Entry,
  figureIn,
  hasPrice,
  moneyIn,
  otherAsset,
} from "./entries.js";
import { badFile, quoted } from "./text.js";

/** A row of a portfolio, as it was written. */
export interface WrittenLot extends Clues {
  /** Below zero for a sale. */
  shares: number;
  /** For each share. */
  paid?: Amount;
  /** Whether `paid` is in hundredths where the exchange quotes those; unknown when absent. */
  asQuoted?: boolean;
  /** The investor's own exits. */
  stop?: Amount;
  target?: Amount;
  until?: string;
  /** Of the whole row. */
  value?: Amount;
  /** The days on which it may have been traded. */
  traded: string[];
  /** What it is, when it has no listing: "option". */
  asset?: string;
  /** It is part of a position, whose summary may be another row. */
  isPart?: boolean;
  /** It is labelled as the total of its listing's other rows. */
  isSum?: boolean;
}

/** What a portfolio's file says. */
export interface Positions {
  lots: WrittenLot[];
  cash?: Record<string, number>;
  days: string[];
}

const NOT_HELD = /^(pending|working|queued|cancell?ed|rejected|expired|unvested)\b/i;
const LOT_SIZES = [100, 1000];

export const labelOf = ({ ticker, name, isin }: Clues): string => ticker || name || isin;

/** The investor's own stop or target. A level of 0 is none. A target in per cent is a weight, and no exit. */
function levelIn(entry: Entry, field: "stop" | "target", dialect: Dialect): Amount | undefined {
  const cell = entry[field];
  if (isBlank(cell) || (field === "target" && cell.includes("%"))) return undefined;
  const amount = figureIn(entry, field, dialect);
  if (!amount || amount.value < 0)
    throw badFile(`The ${field} ${quoted(cell)} is no price. Give one, or leave it blank.`);
  return amount.value ? amount : undefined;
}

/** The day by which the investor means to sell. */
export function untilIn(entry: Entry): string | undefined {
  const [until, other] = daysIn(entry.until, "2099-12-31");
  if (other || !(until || isBlank(entry.until)))
    throw badFile(`Write the day to sell by, ${quoted(entry.until)}, as YYYY-MM-DD.`);
  return until;
}

/** A row's lot, or undefined when nothing is held. `more` is the shares in further columns. */
export function writtenLotOf(
  entry: Entry,
  place: string,
  { layout, columns, cells }: Header,
  dialect: Dialect,
  more: number,
): WrittenLot | undefined {
  const clues = cluesIn(entry, place, dialect);
  const label = quoted(labelOf(clues));
  const quantity = dialect.amount(entry.shares, "quantity");
  if (!labelOf(clues)) throw badFile("The row has no ticker. Add one, or remove the row.");
  if (!quantity && !layout?.trades) throw badFile(`${label} has no quantity. Add one, or remove the row.`);
  if (quantity?.currency)
    throw badFile(`The quantity ${quoted(entry.shares)} is money. Give the number of shares.`);
  if (/[1-9]/.test(entry.sold + entry.proceeds))
    throw badFile(
      `${label} was sold. Remove the row, or export your positions (holdings) from the broker instead.`,
    );
  if (NOT_HELD.test(entry.status))
    throw badFile(
      `${label} is ${quoted(entry.status)}, so its shares may not be held. Remove the row, or its status.`,
    );
  if (/000/.test(cells[columns.shares ?? -1] ?? ""))
    throw badFile("The quantity is in thousands. Give the number of shares.");
  const count = (quantity?.value ?? 0) + more;
  if (!count) return undefined;
  const shares = Math.abs(count);
  const short =
    count < 0 || /^(short( .*)?|s)$/i.test(entry.side) || /^short( sale| position)?$/i.test(entry.kind);
  const worth = figureIn(entry, "value", dialect);
  const value = worth && {
    value: short ? -Math.abs(worth.value) : worth.value,
    currency: worth.currency ?? (entry.value.includes("$") ? dialect.dollar : undefined),
  };
  const unlisted = !clues.ticker && !clues.isin && columns.ticker !== undefined;
  const asset = otherAsset(entry) ?? (unlisted && value ? "holding" : undefined);
  if (asset) return { ...clues, shares, value, traded: [], asset };
  if (unlisted) throw badFile(`${label} has no ticker. Add one, or remove the row.`);
  if (short && !layout?.trades)
    throw badFile(`${label} is held short, and the council is long only. Remove the row.`);
  if (isCurrency(clues.ticker.toUpperCase()) && !hasPrice(entry) && !clues.name)
    throw badFile(
      `${label} could be cash or a listing. Write "Cash ${clues.ticker}" or "${clues.ticker}.US".`,
    );
  const { price } = clues;
  const size = price && worth && price.currency === worth.currency ? worth.value / price.value / shares : 1;
  const lotSize = LOT_SIZES.find((one) => Math.abs(size / one - 1) < 0.002);
  if (lotSize)
    throw badFile(
      `${label} is worth ${lotSize} times its quantity at its price, so it counts lots or contracts. Give the number of shares, or write "option" in a Type column.`,
    );

  const each = moneyIn(entry, "purchasePrice", dialect);
  const total = each ? undefined : moneyIn(entry, "cost", dialect);
  const paid = total ? { ...total, value: total.value / count } : each;
  if (paid && paid.value < 0) throw badFile(`The purchase price of ${label} is below zero.`);
  // A value that names no currency may be in the account's, so it is heard only where nothing else places the row.
  const tells = value?.currency || (!clues.name && !clues.exchange && splitTicker(clues.ticker).bare);
  return {
    ...clues,
    currency: clues.currency ?? paid?.currency,
    price: clues.price ?? (value?.value && tells ? { ...value, value: value.value / shares } : undefined),
    maybePaid: !paid && !worth && keyOf(cells[columns.price ?? -1] ?? "") === "price",
    shares: short || /^(sell|sold)$/i.test(entry.kind) ? -shares : shares,
    paid,
    until: untilIn(entry),
    stop: levelIn(entry, "stop", dialect),
    target: levelIn(entry, "target", dialect),
    asQuoted: layout?.trades,
    value,
    // With no price for it to be the day of, a plain "Date" is the purchase's.
    traded: daysIn(entry.traded || (clues.price || worth ? "" : entry.dated)),
    isPart: /^lot$/i.test(entry.level),
  };
}

/** Without the rows that add up their listing's others. One that has no others is the holding itself. */
export function withoutSums(lots: readonly WrittenLot[]): WrittenLot[] {
  const keyOfLot = (lot: WrittenLot): string => `${labelOf(lot)} ${lot.asset}`;
  const parts = new Map<string, number>();
  for (const lot of lots)
    if (!lot.isSum) parts.set(keyOfLot(lot), (parts.get(keyOfLot(lot)) ?? 0) + lot.shares);
  return lots.filter((lot) => {
    const shares = lot.isSum ? parts.get(keyOfLot(lot)) : undefined;
    if (shares && Math.abs(shares / lot.shares - 1) > 1e-4)
      throw badFile(
        `${lot.place}: The total of ${quoted(labelOf(lot))} is not the sum of its other rows. Remove it, or them.`,
      );
    return !shares;
  });
}

/** Without the lots that a summary beside them counts already: those marked as such, or that add up to it. */
export function withoutParts(lots: readonly WrittenLot[]): WrittenLot[] {
  const marked = new Set(lots.filter(({ isPart }) => !isPart).map(labelOf));
  // An undated row with a value may be the summary of the dated rows of its listing that follow it.
  const runs: { head: WrittenLot; parts: WrittenLot[] }[] = [];
  for (const lot of lots.filter((one) => !(one.isPart && marked.has(labelOf(one))))) {
    const { head, parts } = runs.at(-1) ?? {};
    const follows = head?.value && !head.traded.length && lot.traded.length && labelOf(lot) === labelOf(head);
    if (follows) parts?.push(lot);
    else runs.push({ head: lot, parts: [] });
  }
  return runs.flatMap(({ head, parts }) =>
    Math.abs(sum(parts.map(({ shares }) => shares)) / head.shares - 1) < 1e-6 ? head : [head, ...parts],
  );
}
