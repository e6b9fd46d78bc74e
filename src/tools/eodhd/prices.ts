import { z } from "zod";
import { compareDays } from "../../domain/dates.js";
import { lenient } from "../../domain/lenient.js";
import { majorUnit } from "../../domain/listing/money.js";
import type { Bar, PriceHistory, Split } from "../../domain/snapshot/prices.js";
import {
  dayField,
  known,
  latestOf,
  numberField,
  parseShape,
  positiveField,
  replyList,
  rowsOf,
  textField,
} from "../fields.js";
import type { Code } from "./codes.js";

const barsSchema = replyList(
  z.object({
    date: dayField,
    open: positiveField,
    high: positiveField,
    low: positiveField,
    close: positiveField,
    volume: numberField,
  }),
);
const splitsSchema = replyList(z.object({ date: dayField, split: z.string() }));
const listingsSchema = rowsOf(
  z.object({
    Code: z.string(),
    Exchange: z.string(),
    Name: textField(),
    Type: textField(),
    Currency: lenient(z.string().length(3)),
  }),
);

/** Joins three replies, since the bars come as traded and with no currency. */
export function readPrices(
  code: Code,
  replies: { bars: unknown; splits?: unknown; search?: unknown },
): PriceHistory | undefined {
  const rows = parseShape(barsSchema, replies.bars);
  const lastDay = latestOf(rows.map(({ date }) => date));
  if (!lastDay) return undefined;

  const listing = listingsSchema
    .parse(replies.search)
    .find((found) => found.Code === code.ticker && found.Exchange === code.venue);
  const quotedIn = listing?.Currency?.replace("GBX", "GBp").replace("ZAC", "ZAc") ?? code.quotedIn;
  if (!quotedIn) throw new Error("it did not say which unit the prices are in");
  const { currency, divisor } = majorUnit(quotedIn);
  const splits = readSplits(replies.splits ?? []).filter(({ date }) => date <= lastDay);

  const bars = rows.flatMap<Bar>(({ date, open, high, low, close, volume = 0 }) => {
    if (!date || !open || !high || !low || !close) return [];
    const scale = splits.reduce(
      (product, split) => (split.date > date ? product * split.ratio : product),
      divisor,
    );
    // The volume arrives already adjusted for splits.
    return { date, open: open / scale, high: high / scale, low: low / scale, close: close / scale, volume };
  });
  bars.sort((a, b) => compareDays(a.date, b.date));

  const kind = listing?.Type && !/stock/i.test(listing.Type) ? listing.Type : code.kind;
  return known({ source: "eodhd", currency, quotedIn, kind, name: listing?.Name, bars, splits });
}

/** A 4:1 split is written "4.000000/1.000000". */
function readSplits(reply: unknown): Split[] {
  return parseShape(splitsSchema, reply).flatMap(({ date, split }) => {
    const [after, before] = split.split("/").map((part) => positiveField.parse(part));
    return date && after && before ? { date, ratio: after / before } : [];
  });
}
