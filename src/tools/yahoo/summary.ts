import { z } from "zod";
import type { Parts, Query } from "../../domain/contracts/source.js";
import { addDays, HOUR_MS } from "../../domain/dates.js";
import { lenient } from "../../domain/lenient.js";
import { majorUnit } from "../../domain/listing/money.js";
import type { InsiderTrade, RatingChange } from "../../domain/snapshot/company.js";
import { currencySchema, type PriceHistory } from "../../domain/snapshot/prices.js";
import {
  dayField,
  hasAny,
  numberField,
  numbersField,
  parseShape,
  positiveOf,
  rowsOf,
  sectionOf,
  textField,
  unreadable,
} from "../fields.js";
import { getInSession, instrumentKindOf, QUERY_2, remembered, source, today } from "./client.js";
import { metricsOf } from "./metrics.js";

/** The parts that one quoteSummary reply holds. */
export type Summary = Partial<Parts> & {
  inSession?: boolean;
  exchange?: string;
  listing?: Omit<PriceHistory, "bars" | "splits">;
};

const DIRECTIONS = new Map<unknown, RatingChange["direction"]>([
  ["up", "up"],
  ["down", "down"],
  ["init", "new"],
]);

const text = textField();
const modulesSchema = z.object({
  price: sectionOf({
    longName: text,
    shortName: text,
    currency: text,
    exchange: text,
    marketState: text,
    quoteType: text,
    marketCap: numberField,
    regularMarketPrice: numberField,
  }),
  assetProfile: sectionOf({
    country: text,
    sector: text,
    industry: text,
    longBusinessSummary: textField(1200),
  }),
  summaryDetail: numbersField,
  defaultKeyStatistics: numbersField,
  financialData: numbersField,
  earningsTrend: sectionOf({ trend: rowsOf({ period: text, epsTrend: numbersField }).catch([]) }),
  recommendationTrend: sectionOf({ trend: z.array(z.looseObject({ period: text })).catch([]) }),
  upgradeDowngradeHistory: sectionOf({
    history: lenient(rowsOf({ epochGradeDate: dayField, firm: text, toGrade: text, action: text })),
  }),
  calendarEvents: sectionOf({
    earnings: sectionOf({ earningsDate: z.array(dayField).catch([]) }),
    exDividendDate: dayField,
  }),
  insiderTransactions: sectionOf({
    transactions: lenient(
      rowsOf({
        startDate: dayField,
        filerName: text,
        transactionText: text,
        shares: numberField,
        value: numberField,
      }),
    ),
  }),
});
export type Modules = z.infer<typeof modulesSchema>;

/** The words in the modules that are otherwise read as numbers. */
const currenciesSchema = z.object({
  summaryDetail: sectionOf({ currency: text }),
  financialData: sectionOf({ financialCurrency: lenient(currencySchema) }),
});
const replySchema = z.object({ quoteSummary: z.object({ result: z.array(z.looseObject({})) }) });

/** A part with its source, unless none of its fields is known. */
const partOf = <Fields extends object>(fields: Fields) =>
  hasAny(fields) ? { source, ...fields } : undefined;

function coverageOf({ financialData, recommendationTrend }: Modules, divisor?: number): Summary["coverage"] {
  const latest = recommendationTrend.trend.find((row) => row.period === "0m");
  const { strongBuy = 0, buy = 0, hold = 0, sell = 0, strongSell = 0 } = numbersField.parse(latest);
  const rated = strongBuy + buy + hold + sell + strongSell;
  const price = (quoted: number | undefined) => divisor && positiveOf(quoted, divisor);
  return partOf({
    analysts: financialData.numberOfAnalystOpinions ?? (rated || undefined),
    ratings: rated ? { buy: strongBuy + buy, hold, sell: sell + strongSell } : undefined,
    meanTarget: price(financialData.targetMeanPrice),
    lowTarget: price(financialData.targetLowPrice),
    highTarget: price(financialData.targetHighPrice),
  });
}

function ratingChangesOf({ upgradeDowngradeHistory: { history } }: Modules): Summary["ratingChanges"] {
  const since = addDays(today(), -365);
  return history?.flatMap(({ epochGradeDate: date, firm, toGrade: grade, action }) => {
    const direction = DIRECTIONS.get(action);
    return date && date >= since && firm && grade && direction
      ? { source, date, firm, direction, grade }
      : [];
  });
}

function insiderTradesOf({ insiderTransactions, price }: Modules): Summary["insiderTrades"] {
  return insiderTransactions.transactions?.flatMap<InsiderTrade>((trade) => {
    const { startDate: date, filerName: name, transactionText = "", shares } = trade;
    const [isTrade, bought] = /^(?:(purchase|bought)|sale|sold) at/i.exec(transactionText) ?? [];
    // Yahoo does not say which currency a value is in, and for listings abroad it is not theirs.
    const value = price.currency === "USD" ? trade.value : undefined;
    return isTrade && date && name && shares
      ? { source, date, name, side: bought ? "buy" : "sell", shares, value }
      : [];
  });
}

/** Reads the modules of a quoteSummary reply, any of which may be missing. */
export function parseSummary(result: object): Summary {
  const modules = parseShape(modulesSchema, result);
  const { price, summaryDetail, defaultKeyStatistics: statistics, calendarEvents } = modules;
  const { longBusinessSummary: description, ...about } = modules.assetProfile;
  const stated = parseShape(currenciesSchema, result);
  const quotedIn = price.currency ?? stated.summaryDetail.currency;
  const { currency, divisor } = quotedIn ? majorUnit(quotedIn) : {};
  const name = price.longName ?? price.shortName;
  const kind = price.quoteType && instrumentKindOf(price.quoteType);
  const inSession = price.marketState === "REGULAR";
  const { bid, ask } = summaryDetail;
  return {
    inSession,
    exchange: price.exchange,
    listing: kind && quotedIn && currency ? { source, currency, quotedIn, kind, name } : undefined,
    profile: name ? { source, name, currency, ...about, description } : undefined,
    quote:
      inSession && divisor && bid && ask && ask >= bid
        ? { source, bid: bid / divisor, ask: ask / divisor }
        : undefined,
    metrics: metricsOf(modules, stated.financialData.financialCurrency, divisor),
    coverage: coverageOf(modules, divisor),
    ratingChanges: ratingChangesOf(modules),
    ownership: partOf({
      institutions: statistics.heldPercentInstitutions,
      insiders: statistics.heldPercentInsiders,
    }),
    calendar: partOf({
      nextResults: calendarEvents.earnings.earningsDate.find((date) => date && date >= today()),
      exDividend: calendarEvents.exDividendDate,
    }),
    insiderTrades: insiderTradesOf(modules),
    shortInterest: statistics.sharesShort
      ? {
          source,
          date: dayField.parse(statistics.dateShortInterest),
          shares: statistics.sharesShort,
          sharesMonthBefore: statistics.sharesShortPriorMonth,
          shareOfFloat: statistics.shortPercentOfFloat,
          daysToCover: statistics.shortRatio,
        }
      : undefined,
  };
}

/** One request serves every part. */
export function quoteSummaryOf({ symbol, http }: Query): Promise<Summary> {
  const freshForMs = ({ inSession }: Summary): number => (inSession ? HOUR_MS / 12 : HOUR_MS);
  return remembered(http, `summary ${symbol}`, freshForMs, async (shared) => {
    const query = { formatted: "false", modules: Object.keys(modulesSchema.shape).join(",") };
    const reply = await getInSession(shared, `${QUERY_2}/v10/finance/quoteSummary/${symbol}`, query);
    if (reply === undefined) return {};
    const [result = {}] = parseShape(replySchema, reply).quoteSummary.result;
    // Where Yahoo has no module it answers 404.
    if (!hasAny(result)) throw unreadable();
    return parseSummary(result);
  });
}
