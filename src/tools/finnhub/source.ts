import { z } from "zod";
import type { Query, Source } from "../../domain/contracts/source.js";
import { addDays, daysBetween, HOUR_MS } from "../../domain/dates.js";
import { lenient } from "../../domain/lenient.js";
import { isUsShare } from "../../domain/listing/symbols.js";
import type { InsiderTrade } from "../../domain/snapshot/company.js";
import type { Headline } from "../../domain/snapshot/press.js";
import { dayField, numberField, parseShape, positiveOf, rowsOf, textField, unreadable } from "../fields.js";
import { readFinnhubMetrics } from "./metrics.js";

const source = "finnhub";
/** A free key's limit. */
const PER_MINUTE = 60;
const NEWS_DAYS = 30;
/** A reply has the latest 250 stories or a few less, which for Apple is five days. */
const NEWS_CAP = 230;
/** The most further requests for one listing's news. */
const MORE_NEWS = 6;
const INSIDER_DAYS = 180;
const CALENDAR_DAYS = 120;

const newsSchema = rowsOf({
  datetime: dayField.nonoptional(),
  headline: textField().nonoptional(),
  summary: textField(500),
  source: textField(),
  related: textField(),
});
const errorSchema = z.object({ error: z.string() });
const peersSchema = z.array(z.string().catch(""));
const calendarSchema = z.object({ earningsCalendar: rowsOf({ date: dayField, epsActual: numberField }) });
const tradesSchema = z.object({
  data: rowsOf({
    name: textField().nonoptional(),
    change: numberField,
    filingDate: dayField.nonoptional(),
    transactionDate: dayField.nonoptional(),
    transactionPrice: numberField,
    // Purchases and sales in the market; the other codes are grants, exercises, gifts and the like.
    transactionCode: z.enum(["P", "S"]),
    isDerivative: lenient(z.boolean()),
  }),
});

const toFinnhub = (symbol: string) => symbol.replace("-", ".");
const fromFinnhub = (symbol: string) => symbol.replace(/\.([ABC])$/, "-$1");

/** Finnhub: headlines, ratios, peers, results dates and insiders' trades, for US listings. */
export function finnhub(key: string): Source {
  async function get(query: Query, path: string, params: Record<string, string> = {}, freshForMs = HOUR_MS) {
    if (!isUsShare(query.symbol)) return undefined;
    const search = new URLSearchParams({ symbol: toFinnhub(query.symbol), ...params });
    const url = `https://finnhub.io/api/v1/${path}?${search}`;
    const headers = { "x-finnhub-token": key };
    const reply = await query.http.json({ url, headers, freshForMs, perMinute: PER_MINUTE });
    if (errorSchema.safeParse(reply).success) throw unreadable();
    return reply;
  }

  async function news(query: Query, from: string, to: string): Promise<Headline[] | undefined> {
    const reply = await get(query, "company-news", { from, to }, HOUR_MS / 4);
    if (reply === undefined) return undefined;
    return parseShape(newsSchema, reply).flatMap<Headline>((story) => {
      const { datetime: date, headline: title, source: publisher, summary, related } = story;
      const symbols = related?.split(",").map(fromFinnhub);
      return date >= from && date <= to ? { source, date, title, publisher, summary, symbols } : [];
    });
  }

  return {
    name: source,

    async headlines(query) {
      const from = addDays(query.asOf, -NEWS_DAYS);
      const latest = await news(query, from, query.asOf);
      if (!latest || latest.length < NEWS_CAP) return latest;
      // The reply stops short of `from`. The rest is asked for at once, in spans as long as the one that it covered.
      const [oldest = from] = latest.map(({ date }) => date).sort();
      const days = Math.max(daysBetween(oldest, query.asOf), 1);
      const ends = Array.from({ length: MORE_NEWS }, (_, index) => addDays(oldest, -index * days));
      const earlier = await Promise.all(
        ends
          .filter((to) => to >= from)
          .map((to) =>
            news(query, addDays(to, -Math.min(days - 1, daysBetween(from, to))), to).catch(() => []),
          ),
      );
      const all = [latest, ...earlier].flatMap((stories) => stories ?? []);
      return [...new Map(all.map((story) => [`${story.date} ${story.title}`, story])).values()];
    },

    async metrics(query) {
      const [reply, profile] = await Promise.all([
        get(query, "stock/metric", { metric: "all" }),
        get(query, "stock/profile2", {}, 24 * HOUR_MS),
      ]);
      return reply === undefined ? undefined : readFinnhubMetrics(reply, profile, toFinnhub(query.symbol));
    },

    async peers(query) {
      const reply = await get(query, "stock/peers", {}, 24 * HOUR_MS);
      if (reply === undefined) return undefined;
      const peers = parseShape(peersSchema, reply)
        .map(fromFinnhub)
        .filter((peer) => peer !== query.symbol && isUsShare(peer));
      return peers.length ? peers : undefined;
    },

    async calendar(query) {
      const to = addDays(query.asOf, CALENDAR_DAYS);
      const reply = await get(query, "calendar/earnings", { from: query.asOf, to });
      if (reply === undefined) return undefined;
      const [nextResults] = parseShape(calendarSchema, reply)
        .earningsCalendar.flatMap(({ date, epsActual }) =>
          date && date >= query.asOf && epsActual === undefined ? date : [],
        )
        .sort();
      return nextResults ? { source, nextResults } : undefined;
    },

    async insiderTrades(query) {
      const from = addDays(query.asOf, -INSIDER_DAYS);
      const reply = await get(query, "stock/insider-transactions", { from, to: query.asOf });
      if (reply === undefined) return undefined;
      return parseShape(tradesSchema, reply).data.flatMap<InsiderTrade>((trade) => {
        const { name, change, transactionDate: date, filingDate: filedOn, transactionPrice: price } = trade;
        if (!change || filedOn > query.asOf || trade.isDerivative) return [];
        const shares = Math.abs(change);
        const side = trade.transactionCode === "P" ? "buy" : "sell";
        return { source, date, filedOn, name, side, shares, value: positiveOf(price && price * shares) };
      });
    },
  };
}
