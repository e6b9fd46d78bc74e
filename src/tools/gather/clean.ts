import { z } from "zod";
import { withPrices } from "../../domain/bars/repair.js";
import type { Part, Parts } from "../../domain/contracts/source.js";
import { compareDays } from "../../domain/dates.js";
import { majorUnit } from "../../domain/listing/money.js";
import { type Bar, daySchema, type PriceHistory, priceHistorySchema } from "../../domain/snapshot/prices.js";
import { PASSAGE_LENGTH } from "../../domain/snapshot/reading.js";
import { snapshotSchema } from "../../domain/snapshot/snapshot.js";
import { plainText } from "../../domain/text.js";
import { ONCE, unreadable } from "../fields.js";

const MAX_ITEMS = 1000;
const MAX_BARS = 20_000;
const MAX_DEPTH = 4;
const TEXT_LIMITS: Readonly<Record<string, number>> = {
  content: PASSAGE_LENGTH,
  description: 1200,
  summary: 500,
  text: 500,
  title: 300,
};
const DAY_FIELD =
  /^(?:date|periodEnd|filedOn|sharesAsOf|expiry|nextResults|exDividend|(?:first|last)Session)$/;
const DAY = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/;

const { shape } = snapshotSchema;
/** A source gives each part as a snapshot holds it, but for these. */
const SHAPES = {
  ...shape,
  quote: shape.quote.unwrap().refine(({ bid, ask }) => bid > 0 && ask >= bid),
  metrics: shape.metrics.element,
  peers: z.array(z.string()),
};
const listingSchema = priceHistorySchema.omit({ bars: true, splits: true });

/** A bounded copy as plain JSON: text is one clean line, and what is no real number, day or currency is gone. */
function scrub(value: unknown, field = "", depth = 0): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value + 0 : undefined;
  if (typeof value === "string") {
    if (DAY_FIELD.test(field)) return daySchema.safeParse(value.slice(0, 10)).data;
    if (field === "currency") return /^[A-Z]{3}$/.test(value) ? value : undefined;
    return plainText(value, Object.hasOwn(TEXT_LIMITS, field) ? TEXT_LIMITS[field] : 120) || undefined;
  }
  if (typeof value === "boolean") return value;
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return undefined;
  if (Array.isArray(value)) {
    return value
      .slice(0, MAX_ITEMS)
      .map((item) => scrub(item, field, depth + 1))
      .filter((item) => item !== undefined);
  }
  const fields = Object.entries(value).map(([key, item]) => [key, scrub(item, key, depth + 1)]);
  return Object.fromEntries(fields.filter(([, item]) => item !== undefined));
}

function read<Value>(schema: z.ZodType<Value>, value: unknown, source: string): Value | undefined {
  const plain = scrub(value);
  return schema.safeParse(typeof plain === "object" ? { source, ...plain } : plain, ONCE).data;
}

const isPrice = (value: unknown): value is number =>
  typeof value === "number" && value > 1e-12 && value < 1e15;

const byDate = (a: { date: string }, b: { date: string }): number => compareDays(a.date, b.date);

/** Such a bar is not copied, since copies would double the memory that a large screen needs. */
const isWhole = (bar: Bar): boolean =>
  isPrice(bar.open) &&
  isPrice(bar.high) &&
  isPrice(bar.low) &&
  (isPrice(bar.volume) || Object.is(bar.volume, 0)) &&
  Object.keys(bar).length === 6;

/** One bar for each day, oldest first. A bar with no close is dropped, and the close stands in for any other price. */
function readBars(given: readonly (Bar | null)[], divisor: number): Bar[] {
  const bars: Bar[] = [];
  let sorted = true;
  for (const bar of given.slice(-MAX_BARS)) {
    if (typeof bar?.date !== "string" || !DAY.test(bar.date) || !isPrice(bar.close)) continue;
    sorted &&= bar.date > (bars.at(-1)?.date ?? "");
    if (divisor === 1 && isWhole(bar)) bars.push(bar);
    else {
      const major = withPrices(bar, (price) => (isPrice(price) ? price : bar.close) / divisor);
      bars.push({ ...major, volume: isPrice(bar.volume) ? bar.volume : 0 });
    }
  }
  return sorted ? bars : [...new Map(bars.map((bar) => [bar.date, bar])).values()].sort(byDate);
}

function readPrices(value: Partial<PriceHistory>, source: string): PriceHistory {
  const {
    bars,
    name,
    firstSession,
    lastSession,
    lastQuote,
    kind = "share",
    quotedIn = value.currency,
  } = value;
  const { currency, divisor } = majorUnit(String(value.currency));
  const given = { source: value.source, currency, quotedIn, kind, name, firstSession, lastSession };
  const listing = read(listingSchema, given, source);
  if (!listing || !Array.isArray(bars)) throw unreadable();
  const eventsOf = <Event extends { date: string }>(events: Event[] | undefined): Event[] =>
    (Array.isArray(events) ? events.slice(-MAX_ITEMS) : [])
      .map((event) => ({ ...event, date: String(event?.date).slice(0, 10) }))
      .filter(({ date }) => DAY.test(date))
      .sort(byDate);
  const splits = eventsOf(value.splits).flatMap(({ date, ratio }) => (isPrice(ratio) ? { date, ratio } : []));
  const dividends = eventsOf(value.dividends).flatMap(({ date, amount }) =>
    isPrice(amount) ? { date, amount: amount / divisor } : [],
  );
  const major = (price: unknown): number | undefined => (isPrice(price) ? price / divisor : undefined);
  const [close, high, low] = [lastQuote?.close, lastQuote?.high, lastQuote?.low].map(major);
  const volume = isPrice(lastQuote?.volume) ? lastQuote.volume : 0;
  return {
    ...listing,
    bars: readBars(bars, divisor),
    splits,
    ...(dividends.length > 0 && { dividends }),
    ...(close && { lastQuote: { close, high, low, volume } }),
  };
}

/** What a source gave, checked and bounded. A bad item leaves its list; a reply of the wrong form is a failure. */
export function cleanPart<P extends Part>(part: P, value: unknown, source: string): Parts[P] | undefined {
  if (value === undefined || value === null) return undefined;
  if (part === "prices") return readPrices(value, source) as Parts[P];
  const held: z.ZodType = SHAPES[part];
  const schema = (held instanceof z.ZodOptional ? held.unwrap() : held) as z.ZodType;
  const readItem = (item: unknown) => read((schema as z.ZodArray<z.ZodType>).element, item, source) ?? [];
  const clean =
    schema instanceof z.ZodArray
      ? Array.isArray(value) && value.slice(0, MAX_ITEMS).flatMap(readItem)
      : read(schema, value, source);
  if (!clean) throw unreadable();
  return clean as Parts[P];
}
