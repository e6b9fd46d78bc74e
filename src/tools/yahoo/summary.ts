import { z } from "zod";
import type { Parts } from "../../domain/contracts/source.js";
import { addDays } from "../../domain/dates.js";
import { majorUnit } from "../../domain/listing/money.js";
import type { InsiderTrade, RatingChange } from "../../domain/snapshot/company.js";
import type { PriceHistory } from "../../domain/snapshot/prices.js";
import { instrumentKindOf } from "./chart.js";
import type { YahooCall } from "./client.js";
import { parseMetrics } from "./metrics.js";
import { unreadable } from "./reply.js";
import { day, figure, group, rows, source, text } from "./wire.js";

const SUMMARY_URL = "https://query2.finance.yahoo.com/v10/finance/quoteSummary";
const MODULES = [
  "price",
  "assetProfile",
  "summaryDetail",
  "defaultKeyStatistics",
  "financialData",
  "earningsTrend",
  "recommendationTrend",
  "upgradeDowngradeHistory",
  "calendarEvents",
  "insiderTransactions",
].join(",");

const replySchema = z.object({
  quoteSummary: z.object({ result: z.array(z.record(z.string(), z.unknown())) }),
});

/** The library adds the cookie and the crumb. Its own module would also turn `sharesShortPriorMonth` into a date. */
export function summaryCall(symbol: string): YahooCall {
  return async (client, options) => {
    const query = { formatted: "false", modules: MODULES };
    const reply = await client._fetch(`${SUMMARY_URL}/${symbol}`, query, options, "json", true);
    const modules = replySchema.safeParse(reply).data?.quoteSummary.result[0];
    // Where Yahoo has no module it answers 404.
    if (!Object.keys(modules ?? {}).length) throw unreadable();
    return modules;
  };
}

/** The parts that one quoteSummary reply holds. */
export type Summary = Partial<Parts> & {
  inSession: boolean;
  exchange?: string;
  listing?: Omit<PriceHistory, "bars" | "splits">;
};

const summarySchema = z.object({
  price: group({
    longName: text,
    shortName: text,
    currency: text,
    exchange: text,
    marketState: text,
    quoteType: text,
  }),
  assetProfile: group({ country: text, sector: text, industry: text, longBusinessSummary: text }),
  summaryDetail: group({ bid: figure, ask: figure }),
  defaultKeyStatistics: group({
    heldPercentInstitutions: figure,
    heldPercentInsiders: figure,
    sharesShort: figure,
    sharesShortPriorMonth: figure,
    shortPercentOfFloat: figure,
    shortRatio: figure,
    dateShortInterest: day,
  }),
  financialData: group({
    numberOfAnalystOpinions: figure,
    targetMeanPrice: figure,
    targetLowPrice: figure,
    targetHighPrice: figure,
  }),
  recommendationTrend: group({
    trend: rows({
      period: text,
      strongBuy: figure,
      buy: figure,
      hold: figure,
      sell: figure,
      strongSell: figure,
    }),
  }),
  upgradeDowngradeHistory: group({
    history: rows({ epochGradeDate: day, firm: text, toGrade: text, action: text }),
  }),
  calendarEvents: group({ earnings: group({ earningsDate: z.array(day) }), exDividendDate: day }),
  insiderTransactions: group({
    transactions: rows({
      startDate: day,
      filerName: text,
      transactionText: text,
      shares: figure,
      value: figure,
    }),
  }),
});
type Modules = z.infer<typeof summarySchema>;

const DIRECTIONS = new Map<string | undefined, RatingChange["direction"]>([
  ["up", "up"],
  ["down", "down"],
  ["init", "new"],
]);

/** A part with its source, unless none of its fields is known. */
function known<Fields extends object>(fields: Fields): (Fields & { source: string }) | undefined {
  return Object.values(fields).some((value) => value !== undefined) ? { source, ...fields } : undefined;
}

function coverageOf(
  { financialData, recommendationTrend }: Modules,
  divisor: number | undefined,
): Summary["coverage"] {
  const latest = recommendationTrend?.trend?.find((row) => row.period === "0m");
  const { strongBuy = 0, buy = 0, hold = 0, sell = 0, strongSell = 0 } = latest ?? {};
  const rated = strongBuy + buy + hold + sell + strongSell;
  const price = (quoted: number | undefined) => (quoted && divisor ? quoted / divisor : undefined);
  return known({
    analysts: financialData?.numberOfAnalystOpinions ?? (rated || undefined),
    ratings: rated ? { buy: strongBuy + buy, hold, sell: sell + strongSell } : undefined,
    meanTarget: price(financialData?.targetMeanPrice),
    lowTarget: price(financialData?.targetLowPrice),
    highTarget: price(financialData?.targetHighPrice),
  });
}

function ratingChangesOf({ upgradeDowngradeHistory }: Modules, since: string): RatingChange[] | undefined {
  return upgradeDowngradeHistory?.history?.flatMap(
    ({ epochGradeDate: date, firm, toGrade: grade, action }) => {
      const direction = DIRECTIONS.get(action);
      return date && date >= since && firm && grade && direction
        ? [{ source, date, firm, direction, grade }]
        : [];
    },
  );
}

function insiderTradesOf(
  { insiderTransactions }: Modules,
  currency: string | undefined,
): InsiderTrade[] | undefined {
  return insiderTransactions?.transactions?.flatMap(
    ({ startDate: date, filerName: name, transactionText = "", shares, value }) => {
      const side = /^(purchase|bought) at/i.test(transactionText)
        ? "buy"
        : /^(sale|sold) at/i.test(transactionText)
          ? "sell"
          : undefined;
      // Yahoo does not say which currency a value is in, and for listings abroad it is not theirs.
      return date && name && side && shares
        ? [{ source, date, name, side, shares, value: currency === "USD" ? value : undefined }]
        : [];
    },
  );
}

/** Reads an unvalidated quoteSummary result. */
export function parseSummary(result: unknown, today: string): Summary {
  const modules = summarySchema.safeParse(result).data;
  if (!modules) return { inSession: false };
  const { price, summaryDetail, defaultKeyStatistics: statistics, calendarEvents } = modules;
  const { longBusinessSummary: description, ...about } = modules.assetProfile ?? {};
  const { currency, divisor } = price?.currency ? majorUnit(price.currency) : {};
  const name = price?.longName ?? price?.shortName;
  const inSession = price?.marketState === "REGULAR";
  const { bid, ask } = summaryDetail ?? {};
  return {
    inSession,
    exchange: price?.exchange,
    listing:
      price?.quoteType && price.currency && currency
        ? { source, currency, quotedIn: price.currency, kind: instrumentKindOf(price.quoteType), name }
        : undefined,
    profile: name ? { source, name, currency, ...about, description } : undefined,
    quote:
      inSession && divisor && bid && ask && ask >= bid
        ? { source, bid: bid / divisor, ask: ask / divisor }
        : undefined,
    metrics: parseMetrics(result),
    coverage: coverageOf(modules, divisor),
    ratingChanges: ratingChangesOf(modules, addDays(today, -365)),
    ownership: known({
      institutions: statistics?.heldPercentInstitutions,
      insiders: statistics?.heldPercentInsiders,
    }),
    calendar: known({
      nextResults: calendarEvents?.earnings?.earningsDate.find((date) => date && date >= today),
      exDividend: calendarEvents?.exDividendDate,
    }),
    insiderTrades: insiderTradesOf(modules, currency),
    shortInterest: statistics?.sharesShort
      ? {
          source,
          date: statistics.dateShortInterest,
          shares: statistics.sharesShort,
          sharesMonthBefore: statistics.sharesShortPriorMonth,
          shareOfFloat: statistics.shortPercentOfFloat,
          daysToCover: statistics.shortRatio,
        }
      : undefined,
  };
}
