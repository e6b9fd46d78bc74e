import { z } from "zod";
import { roundPrice } from "../../domain/bars.js";
import type { Query } from "../../domain/contracts/source.js";
import { dayOf } from "../../domain/dates.js";
import { majorUnit } from "../../domain/money.js";
import type { Bar, PriceHistory } from "../../domain/snapshot/prices.js";
import { HttpFailure } from "../http/failure.js";
import { figure, group, source, text } from "./wire.js";

const HOUR_S = 3600;
/** Delayed feeds and the closing auction finish a bar after the bell. */
const SETTLING_S = 20 * 60;

const KINDS: Readonly<Record<string, string>> = { EQUITY: "share", ETF: "ETF", MUTUALFUND: "fund" };

/** Yahoo's instrument type in our words. */
export const kindOf = (type: string): string => KINDS[type.toUpperCase()] ?? type.toLowerCase();

// Checked value by value below: a schema would take longer than all the rest.
const column = z.custom<unknown[]>(Array.isArray).catch([]);

const chartSchema = z.object({
  meta: z.object({
    currency: text,
    instrumentType: text,
    longName: text,
    shortName: text,
    gmtoffset: z
      .number()
      .min(-14 * HOUR_S)
      .max(14 * HOUR_S),
    currentTradingPeriod: group({ regular: group({ start: z.number(), end: z.number() }) }),
  }),
  timestamp: column,
  events: group({
    splits: z.record(z.string(), group({ date: z.number(), numerator: figure, denominator: figure })),
  }),
  indicators: group({
    quote: z.array(z.object({ open: column, high: column, low: column, close: column, volume: column })),
  }),
});
const replySchema = z.object({ chart: z.object({ result: z.array(chartSchema).nullable() }) });

type Row = [open: number, high: number, low: number, close: number, volume: number];

/** A history as it is cached: half the size of one with named fields. */
type Packed = Omit<PriceHistory, "bars"> & { dates: string[]; rows: Row[] };

const positive = (value: unknown): number | undefined =>
  typeof value === "number" && value > 0 ? value : undefined;

function pack(
  { meta, timestamp, events, indicators }: z.infer<typeof chartSchema>,
  now: number,
): Packed | undefined {
  if (!meta.currency) return undefined;
  const { currency, divisor } = majorUnit(meta.currency);
  // Bars are stamped at the open. The slack covers the hour by which summer time has moved the offset since.
  const localDay = (seconds: number, slack = 1.5 * HOUR_S): string =>
    dayOf((seconds + meta.gmtoffset + slack) * 1000);
  const session = meta.currentTradingPeriod?.regular;
  const unfinished = !session
    ? localDay(now, 0)
    : now < session.end + SETTLING_S
      ? localDay(session.start)
      : "9999";
  const splits = Object.values(events?.splits ?? {}).flatMap((split) =>
    split?.numerator && split.denominator
      ? [{ date: localDay(split.date), ratio: split.numerator / split.denominator }]
      : [],
  );
  const lastSplit =
    splits
      .map((split) => split.date)
      .sort()
      .at(-1) ?? "";
  const quote = indicators?.quote[0];
  const dates: string[] = [];
  const rows: Row[] = [];
  timestamp.forEach((seconds, index) => {
    const close = positive(quote?.close[index]);
    if (typeof seconds !== "number" || !close) return;
    // The last bar may be stamped with its latest trade, which can be close to midnight.
    const late = index === timestamp.length - 1 && (seconds + meta.gmtoffset) % HOUR_S !== 0;
    const date = localDay(seconds, late ? 0 : undefined);
    if (date >= unfinished) return;
    // A bar before a split keeps every digit, since an as-of run multiplies it back before rounding.
    const major = (value: unknown): number => {
      const price = (positive(value) ?? close) / divisor;
      return date < lastSplit ? price : roundPrice(price);
    };
    dates.push(date);
    rows.push([
      major(quote?.open[index]),
      major(quote?.high[index]),
      major(quote?.low[index]),
      major(close),
      positive(quote?.volume[index]) ?? 0,
    ]);
  });
  const kind = kindOf(meta.instrumentType ?? "EQUITY");
  return {
    source,
    currency,
    quotedIn: meta.currency,
    kind,
    name: meta.longName ?? meta.shortName,
    splits,
    dates,
    rows,
  };
}

/** Seconds until another session can have ended. With none announced, the next cannot open sooner than a day after the last. */
function secondsToNextBar(session: { start: number; end: number } | undefined, now: number): number {
  if (session && now < session.end + SETTLING_S) return session.end + SETTLING_S - now;
  return Math.max(HOUR_S, (session?.start ?? 0) + 24 * HOUR_S - now);
}

/**
 * Completed daily bars in major units. The endpoint is called directly: it needs no cookie, and the library
 * would validate every number and print to stdout on an odd reply.
 */
export async function yahooPrices({ symbol, since, http }: Query): Promise<PriceHistory | undefined> {
  const packed = await http.remember(
    `yahoo chart ${symbol} ${since} ${dayOf(Date.now())}`,
    async (shared) => {
      const now = Math.floor(Date.now() / 1000);
      const period = `period1=${since ? Date.parse(since) / 1000 - 86_400 : 0}&period2=${now}`;
      const body = await shared.json({
        url: `https://query2.finance.yahoo.com/v8/finance/chart/${encodeURIComponent(symbol)}?${period}&interval=1d&events=split&includePrePost=false`,
      });
      const reply = body === undefined ? undefined : replySchema.safeParse(body);
      if (reply?.success === false) throw new HttpFailure("invalid", "its reply could not be read");
      const chart = reply?.data.chart.result?.[0];
      const value = chart && pack(chart, now);
      return {
        value,
        freshForMs: value ? secondsToNextBar(chart?.meta.currentTradingPeriod?.regular, now) * 1000 : 0,
      };
    },
  );
  if (!packed) return undefined;
  const { dates, rows, ...listing } = packed;
  const bars = rows.map(
    ([open, high, low, close, volume], index): Bar => ({
      date: dates[index] ?? "",
      open,
      high,
      low,
      close,
      volume,
    }),
  );
  return { ...listing, bars };
}
