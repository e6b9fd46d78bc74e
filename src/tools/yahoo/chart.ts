import { z } from "zod";
import { roundPrice } from "../../domain/bars/history.js";
import { agreesWithQuote } from "../../domain/bars/quote.js";
import type { Query } from "../../domain/contracts/source.js";
import { dayOf } from "../../domain/dates.js";
import { lenient } from "../../domain/lenient.js";
import { lastTradeOf } from "../../domain/listing/exchanges.js";
import { majorUnit } from "../../domain/listing/money.js";
import type { Bar, PriceHistory } from "../../domain/snapshot/prices.js";
import { numberField, parseShape, rowsOf, sectionOf, textField } from "../fields.js";
import { getJson, instrumentKindOf, QUERY_2, remembered, source } from "./client.js";
import { quoteSummaryOf } from "./summary.js";

const HOUR_S = 3600;
const DAY_S = 86_400;
/** Delayed feeds and the closing auction finish a bar after the bell. */
const SETTLING_S = 20 * 60;

// Checked value by value below: a schema would take longer than all the rest.
const column = z.custom<unknown[]>(Array.isArray).catch([]);

const text = textField();
const events = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess((byTime) => Object.values(byTime ?? {}), rowsOf({ date: z.number(), ...shape }));

const chartSchema = z.object({
  meta: z.object({
    currency: text,
    instrumentType: text,
    longName: text,
    shortName: text,
    firstTradeDate: numberField,
    regularMarketTime: numberField,
    regularMarketPrice: numberField,
    regularMarketDayHigh: numberField,
    regularMarketDayLow: numberField,
    regularMarketVolume: numberField,
    gmtoffset: z.number().refine((seconds) => Math.abs(seconds) <= 14 * HOUR_S),
    currentTradingPeriod: sectionOf({ regular: lenient(z.object({ start: z.number(), end: z.number() })) }),
  }),
  timestamp: column,
  events: sectionOf({
    splits: events({ numerator: z.number().positive(), denominator: z.number().positive() }),
    dividends: events({ amount: z.number() }),
  }),
  indicators: sectionOf({
    quote: rowsOf({ open: column, high: column, low: column, close: column, volume: column }).catch([]),
  }),
});
type Chart = z.infer<typeof chartSchema>;
const replySchema = z.object({ chart: z.object({ result: z.array(chartSchema).min(1) }) });

/** A history as it is cached, in a fraction of the room: each bar is its day's number, four prices and a volume. */
type Packed = Omit<PriceHistory, "bars"> & { numbers: number[]; freshForMs: number };
const BAR_LENGTH = 6;

const nameOfDay = (day: number): string => dayOf(day * DAY_S * 1000);

const positive = (value: unknown): number | undefined =>
  typeof value === "number" && value > 0 ? value : undefined;

/** The current session. Yahoo ends some exchanges' before their closing auction. */
function sessionOf({ currentTradingPeriod: { regular }, gmtoffset }: Chart["meta"], symbol: string) {
  if (!regular) return undefined;
  const midnight = regular.start - ((regular.start + gmtoffset) % DAY_S);
  return {
    start: regular.start,
    settled: Math.max(regular.end, midnight + lastTradeOf(symbol)) + SETTLING_S,
  };
}

function pack(
  { meta, timestamp, events, indicators }: Chart,
  symbol: string,
  quotedIn: string,
  now: number,
): Packed {
  const { currency, divisor } = majorUnit(quotedIn);
  // Bars are stamped at the open. The slack covers the hour by which summer time has moved the offset since.
  const localDay = (seconds: number, slack = 1.5 * HOUR_S): number =>
    Math.floor((seconds + meta.gmtoffset + slack) / DAY_S);
  const session = sessionOf(meta, symbol);
  const isOpen = session && now < session.settled;
  const unfinished = isOpen ? localDay(session.start) : localDay(now, 0) + (session ? 1 : 0);
  // With no session announced, the next cannot open sooner than a day after the last.
  const secondsToNextBar = isOpen
    ? session.settled - now
    : Math.max(HOUR_S, (session?.start ?? 0) + DAY_S - now);
  const lastSplit = Math.max(0, ...events.splits.map(({ date }) => localDay(date)));
  const [quote] = indicators.quote;
  const columns = [quote?.open, quote?.high, quote?.low, quote?.close];
  const numbers: number[] = [];
  let lastRow = 0;
  timestamp.forEach((seconds, index) => {
    const close = positive(quote?.close[index]);
    if (typeof seconds !== "number") return;
    // The last bar may be stamped with its latest trade, which can be close to midnight.
    const late = index === timestamp.length - 1 && (seconds + meta.gmtoffset) % HOUR_S !== 0;
    const day = localDay(seconds, late ? 0 : undefined);
    if (day >= unfinished) return;
    lastRow = day;
    if (!close) return;
    numbers.push(day);
    for (const prices of columns) {
      const price = (positive(prices?.[index]) ?? close) / divisor;
      // A bar before a split keeps every digit, since an as-of run multiplies it back before rounding.
      numbers.push(day < lastSplit ? price : roundPrice(price));
    }
    numbers.push(positive(quote?.volume[index]) ?? 0);
  });
  const traded = meta.regularMarketTime ? localDay(meta.regularMarketTime, 0) : 0;
  const major = (price: number | undefined): number | undefined =>
    positive(price && roundPrice(price / divisor));
  const close = major(positive(meta.regularMarketPrice));
  const [lastDay = 0, , , , lastClose = 0] = numbers.slice(-BAR_LENGTH);
  const isQuoted = lastDay > 0 && traded >= lastDay && traded < unfinished;
  const isWhole = isQuoted
    ? traded === lastDay && agreesWithQuote(lastClose, close ?? lastClose)
    : lastDay > 0 && lastRow === lastDay;
  const [high, low] = [meta.regularMarketDayHigh, meta.regularMarketDayLow].map(major);
  const dateOf = ({ date }: { date: number }): string => nameOfDay(localDay(date));
  return {
    source,
    currency,
    quotedIn,
    kind: instrumentKindOf(meta.instrumentType ?? "EQUITY"),
    name: meta.longName ?? meta.shortName,
    splits: events.splits.map((split) => ({
      date: dateOf(split),
      ratio: split.numerator / split.denominator,
    })),
    dividends: events.dividends.map((paid) => ({ date: dateOf(paid), amount: paid.amount / divisor })),
    firstSession: meta.firstTradeDate ? nameOfDay(localDay(meta.firstTradeDate, 0)) : undefined,
    lastSession: isQuoted ? nameOfDay(traded) : undefined,
    lastQuote: isQuoted && close ? { close, high, low, volume: meta.regularMarketVolume } : undefined,
    numbers,
    freshForMs: isWhole ? secondsToNextBar * 1000 : 0,
  };
}

function unpack({ numbers, freshForMs: _, ...listing }: Packed): PriceHistory {
  const at = (index: number): number => numbers[index] ?? Number.NaN;
  const bars: Bar[] = [];
  for (let bar = 0; bar < numbers.length; bar += BAR_LENGTH) {
    const date = nameOfDay(at(bar));
    bars.push({
      date,
      open: at(bar + 1),
      high: at(bar + 2),
      low: at(bar + 3),
      close: at(bar + 4),
      volume: at(bar + 5),
    });
  }
  return { ...listing, bars };
}

async function fetchChart(query: Query): Promise<Packed | undefined> {
  const { symbol, since, http } = query;
  const now = Math.floor(Date.now() / 1000);
  const reply = await getJson(http, `${QUERY_2}/v8/finance/chart/${encodeURIComponent(symbol)}`, {
    period1: `${since ? Date.parse(since) / 1000 - DAY_S : 0}`,
    period2: `${now}`,
    interval: "1d",
    events: "div,split",
    includePrePost: "false",
  });
  const [chart] = reply === undefined ? [] : parseShape(replySchema, reply).chart.result;
  if (!chart) return undefined;
  const quotedIn =
    chart.meta.currency ?? (chart.timestamp.length && (await quoteSummaryOf(query)).listing?.quotedIn);
  return quotedIn ? pack(chart, symbol, quotedIn, now) : undefined;
}

/** Completed daily bars in major units. */
export async function fetchPrices(query: Query): Promise<PriceHistory | undefined> {
  const packed = await remembered<Packed | undefined>(
    query.http,
    `chart ${query.symbol} ${query.since}`,
    (made) => made?.freshForMs ?? 0,
    (http) => fetchChart({ ...query, http }),
  );
  if (packed) return unpack(packed);
  if (/[\^=]/.test(query.symbol)) return undefined;
  // A symbol with no chart may still be known: a fund, or a company that was delisted.
  const { listing } = await quoteSummaryOf(query).catch(() => ({ listing: undefined }));
  return listing && { ...listing, bars: [], splits: [] };
}
