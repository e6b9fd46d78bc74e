import { z } from "zod";
import { roundPrice } from "../../domain/bars/history.js";
import { agreesWithQuote } from "../../domain/bars/quote.js";
import type { Query } from "../../domain/contracts/source.js";
import { dayOf } from "../../domain/dates.js";
import { lastTradeOf } from "../../domain/listing/exchanges.js";
import { majorUnit } from "../../domain/listing/money.js";
import type { Bar, PriceHistory } from "../../domain/snapshot/prices.js";
import { ENGINE_VERSION } from "../../domain/version.js";
import { getJson, unreadable } from "./reply.js";
import { figure, group, source, text } from "./wire.js";

const HOUR_S = 3600;
const DAY_S = 86_400;
/** Delayed feeds and the closing auction finish a bar after the bell. */
const SETTLING_S = 20 * 60;

const KINDS: Readonly<Record<string, string>> = { EQUITY: "share", ETF: "ETF", MUTUALFUND: "fund" };

/** Yahoo's instrument type in our words. */
export const instrumentKindOf = (type: string): string => KINDS[type.toUpperCase()] ?? type.toLowerCase();

// Checked value by value below: a schema would take longer than all the rest.
const column = z.custom<unknown[]>(Array.isArray).catch([]);

const chartSchema = z.object({
  meta: z.object({
    currency: text,
    instrumentType: text,
    longName: text,
    shortName: text,
    firstTradeDate: figure,
    regularMarketTime: figure,
    regularMarketPrice: figure,
    regularMarketDayHigh: figure,
    regularMarketDayLow: figure,
    regularMarketVolume: figure,
    gmtoffset: z
      .number()
      .min(-14 * HOUR_S)
      .max(14 * HOUR_S),
    currentTradingPeriod: group({ regular: group({ start: z.number(), end: z.number() }) }),
  }),
  timestamp: column,
  events: group({
    splits: z
      .record(z.string(), group({ date: z.number(), numerator: figure, denominator: figure }))
      .optional(),
    dividends: z.record(z.string(), group({ date: z.number(), amount: z.number() })).optional(),
  }),
  indicators: group({
    quote: z.array(z.object({ open: column, high: column, low: column, close: column, volume: column })),
  }),
});
const replySchema = z.object({ chart: z.object({ result: z.array(chartSchema).min(1) }) });

/** A history as it is cached, in a fraction of the room: each bar is its day's number, four prices and a volume. */
type Packed = Omit<PriceHistory, "bars"> & { numbers: number[] };
const BAR_LENGTH = 6;

const nameOfDay = (day: number): string => dayOf(day * DAY_S * 1000);

const positive = (value: unknown): number | undefined =>
  typeof value === "number" && value > 0 ? value : undefined;

function pack(
  { meta, timestamp, events, indicators }: z.infer<typeof chartSchema>,
  quotedIn: string,
  now: number,
): { value: Packed; isWhole: boolean } {
  const { currency, divisor } = majorUnit(quotedIn);
  // Bars are stamped at the open. The slack covers the hour by which summer time has moved the offset since.
  const localDay = (seconds: number, slack = 1.5 * HOUR_S): number =>
    Math.floor((seconds + meta.gmtoffset + slack) / DAY_S);
  const session = meta.currentTradingPeriod?.regular;
  const unfinished =
    session && now < session.end + SETTLING_S
      ? localDay(session.start)
      : localDay(now, 0) + (session ? 1 : 0);
  const made = Object.values(events?.splits ?? {}).flatMap((split) =>
    split?.numerator && split.denominator
      ? [{ day: localDay(split.date), ratio: split.numerator / split.denominator }]
      : [],
  );
  const splits = made.map(({ day, ratio }) => ({ date: nameOfDay(day), ratio }));
  const lastSplit = Math.max(0, ...made.map((split) => split.day));
  const quote = indicators?.quote[0];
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
  const value: Packed = {
    source,
    currency,
    quotedIn,
    kind: instrumentKindOf(meta.instrumentType ?? "EQUITY"),
    name: meta.longName ?? meta.shortName,
    splits,
    dividends: Object.values(events?.dividends ?? {}).flatMap((paid) =>
      paid ? { date: nameOfDay(localDay(paid.date)), amount: paid.amount / divisor } : [],
    ),
    ...(meta.firstTradeDate && { firstSession: nameOfDay(localDay(meta.firstTradeDate, 0)) }),
    ...(isQuoted && { lastSession: nameOfDay(traded) }),
    ...(isQuoted &&
      close && {
        lastQuote: {
          close,
          high: major(meta.regularMarketDayHigh),
          low: major(meta.regularMarketDayLow),
          volume: meta.regularMarketVolume,
        },
      }),
    numbers,
  };
  const isWhole = isQuoted
    ? traded === lastDay && agreesWithQuote(lastClose, close ?? lastClose)
    : lastDay > 0 && lastRow === lastDay;
  return { value, isWhole };
}

/** Yahoo ends some exchanges' sessions before their closing auction. */
function extendSession(
  { currentTradingPeriod, gmtoffset }: z.infer<typeof chartSchema>["meta"],
  symbol: string,
): void {
  const session = currentTradingPeriod?.regular;
  if (!session) return;
  const midnight = session.start - ((session.start + gmtoffset) % DAY_S);
  session.end = Math.max(session.end, midnight + lastTradeOf(symbol));
}

/** Seconds until another session can have ended. With none announced, the next cannot open sooner than a day after the last. */
function secondsToNextBar(session: { start: number; end: number } | undefined, now: number): number {
  if (session && now < session.end + SETTLING_S) return session.end + SETTLING_S - now;
  return Math.max(HOUR_S, (session?.start ?? 0) + 24 * HOUR_S - now);
}

/**
 * Completed daily bars in major units. The endpoint is called directly: it needs no cookie, and the library
 * would validate every number and print to stdout on an odd reply.
 *
 * @param calendar Days already written out, which all histories share.
 * @param currencyOf Asked when a chart with bars names no currency.
 */
export async function yahooPrices(
  { symbol, since, http }: Query,
  calendar: Map<number, string>,
  currencyOf: () => Promise<string | undefined>,
): Promise<PriceHistory | undefined> {
  const packed = await http.remember(
    `yahoo ${ENGINE_VERSION} chart ${symbol} ${since} ${dayOf(Date.now())}`,
    async (shared) => {
      const now = Math.floor(Date.now() / 1000);
      const period = `period1=${since ? Date.parse(since) / 1000 - DAY_S : 0}&period2=${now}`;
      const body = await getJson(
        shared,
        `https://query2.finance.yahoo.com/v8/finance/chart/${encodeURIComponent(symbol)}?${period}&interval=1d&events=div%2Csplit&includePrePost=false`,
      );
      const reply = body === undefined ? undefined : replySchema.safeParse(body);
      if (reply?.success === false) throw unreadable();
      const chart = reply?.data.chart.result[0];
      if (chart) extendSession(chart.meta, symbol);
      const quotedIn = chart?.meta.currency ?? (chart?.timestamp.length ? await currencyOf() : undefined);
      if (!chart || !quotedIn) return { value: undefined, freshForMs: 0 };
      const { value, isWhole } = pack(chart, quotedIn, now);
      return {
        value,
        freshForMs: isWhole ? secondsToNextBar(chart.meta.currentTradingPeriod?.regular, now) * 1000 : 0,
      };
    },
  );
  if (!packed) return undefined;
  const { numbers, ...listing } = packed;
  const at = (index: number): number => numbers[index] ?? Number.NaN;
  const bars: Bar[] = [];
  for (let first = 0; first < numbers.length; first += BAR_LENGTH) {
    const date = calendar.get(at(first)) ?? nameOfDay(at(first));
    calendar.set(at(first), date);
    bars.push({
      date,
      open: at(first + 1),
      high: at(first + 2),
      low: at(first + 3),
      close: at(first + 4),
      volume: at(first + 5),
    });
  }
  return { ...listing, bars };
}
