import { exact } from "../../../domain/account/ticks.js";
import { whyNotTrading } from "../../../domain/bars/history.js";
import { dayOf, daysBetween } from "../../../domain/dates.js";
import { CouncilError } from "../../../domain/errors.js";
import { formatNumber, formatPercent } from "../../../domain/format.js";
import { parseTicker } from "../../../domain/listing/symbols.js";
import { logReturns, SESSIONS_A_YEAR, sma, volatility } from "../../../domain/market/indicators.js";
import type { Policy } from "../../../domain/policy/policy.js";
import type { Allocation } from "../../../domain/policy/strategies.js";
import type { Snapshot } from "../../../domain/snapshot/snapshot.js";
import { deviation } from "../../../domain/statistics.js";
import { isLackOfData } from "../../market.js";
import { type Day, policyOf, type Setting, snapshotOf, type Weight } from "../../strategy.js";

/** Shares of the US, other developed and emerging markets, US government bonds, gold and bitcoin. */
const DEFAULT_LINES: readonly Allocation[] = Object.entries({
  ...{ SPY: 0.4, VEA: 0.15, VWO: 0.05, IEF: 0.25, GLD: 0.1, "BTC-USD": 0.05 },
}).map(([ticker, weight]) => ({ ticker, weight, fund: true }));

/** The sessions over which a line's usual volatility is measured. */
const USUAL_SESSIONS = 3 * SESSIONS_A_YEAR;

/** A line's weight, with what it was worked out from. */
export interface Weighed extends Weight {
  fund?: boolean;
  /** The most that it may weigh. */
  cap: number;
  /** The close and the 50-day average over the 200-day average, less 1, and the annual volatility of 60 sessions. */
  figures?: { close: number; sma50: number; volatility: number };
  /** Why nothing may be added to it today. */
  event?: string;
}

/** The lines of the settings, or else these. */
export function referenceLinesOf({ reference }: Policy, otherwise = DEFAULT_LINES): Allocation[] {
  const lines = (reference.lines ?? otherwise).map((line) => ({ ...line, ticker: parseTicker(line.ticker) }));
  const twice = lines.find(({ ticker }, at) => lines.findIndex((one) => one.ticker === ticker) < at);
  if (twice) throw new CouncilError("BAD_OPTION", `policy.reference.lines has ${twice.ticker} twice.`);
  return lines;
}

function unweighed({ ticker: symbol, weight: base }: Allocation, why: string): Weighed {
  const note = `${why} It is not traded, and the rest of its part stays in cash.`;
  return { symbol, base, trend: null, reference: 0, tilt: 0, final: 0, cap: 0, note };
}

/** Scales a base weight by the trend of its closes, trims it when they are unusually volatile, and holds it to `cap`. */
function weigh(
  line: Allocation,
  closes: readonly number[],
  cap: number,
  { reference: rules }: Policy,
): Weighed {
  const [close, sma50, sma200] = [closes.at(-1), sma(closes, 50), sma(closes, 200)];
  if (!close || !sma50 || !sma200) return unweighed(line, "It has no trend before its 200th session.");
  const above = Math.sign(exact(close / sma200) - 1) + Math.sign(exact(sma50 / sma200) - 1);
  const trend = above === 2 ? "up" : above === -2 ? "down" : "mixed";
  const recent = volatility(closes) ?? 0;
  const usual = (deviation(logReturns(closes.slice(-USUAL_SESSIONS - 1))) ?? 0) * Math.sqrt(SESSIONS_A_YEAR);
  const trim = recent > rules.maxVolatility * usual ? (rules.maxVolatility * usual) / recent : 1;
  const scaled = line.weight * (trend === "up" ? 1 : rules[trend]) * trim;
  const reference = exact(Math.min(scaled, cap));
  const notes = [
    trim < 1 && `Trimmed, at ${formatNumber(recent / usual)} times its usual volatility.`,
    scaled > cap && `Held to the cap on one company, from ${formatPercent(scaled)}.`,
  ];
  return {
    ...{ symbol: line.ticker, base: line.weight, trend, reference, tilt: 0, final: reference, cap },
    figures: { close: close / sma200 - 1, sma50: sma50 / sma200 - 1, volatility: recent },
    note: notes.filter(Boolean).join(" ") || undefined,
  };
}

const orNothing = (error: unknown): undefined => {
  if (!isLackOfData(error)) throw error;
};

/** A line's headlines, filings and coming dates, and the market around it. */
export function pressOf(setting: Setting, symbol: string, asOf: string): Promise<Snapshot | undefined> {
  return snapshotOf(setting, policyOf(setting), symbol, { asOf, scope: "press", extras: ["macro"] }).catch(
    orNothing,
  );
}

/** A company's results day is known only in the present. */
async function eventFor(
  setting: Setting,
  symbol: string,
  fund: boolean,
  date: string,
  policy: Policy,
): Promise<string | undefined> {
  const { events, eventDays } = policy.reference;
  const isNear = (day: string): boolean => Math.abs(daysBetween(day, date)) <= eventDays;
  const listed = events.find(isNear);
  if (listed) return `Nothing is added around the event of ${listed}.`;
  if (fund || date !== dayOf(Date.now())) return undefined;
  const press = await pressOf(setting, symbol, date);
  const results = press?.calendar?.nextResults;
  if (results) return isNear(results) ? `Nothing is added around its results of ${results}.` : undefined;
  const isDown = !press || press.outages?.some(({ part }) => part === "calendar");
  return isDown ? "Nothing is added while its results day cannot be looked up." : undefined;
}

/** The reference on a day, for a `share` of the account. */
export function weighLines(
  setting: Setting,
  lines: readonly Allocation[],
  { date, quoteOf }: Day,
  share = 1,
): Promise<Weighed[]> {
  const policy = policyOf(setting);
  const known = [...referenceLinesOf(policy), ...DEFAULT_LINES];
  const weighed = lines.map(async (line) => {
    const { ticker } = line;
    const quote = quoteOf(ticker);
    const history =
      quote &&
      (await setting.engine.data
        .prices(ticker, { asOf: date, signal: setting.options.signal })
        .catch(orNothing));
    if (!quote || !history) return unweighed(line, "It has no price or exchange rate.");
    if (["index", "currency", "future"].includes(history.kind))
      return unweighed(line, "It is no fund, share or coin.");
    const stopped = whyNotTrading(history.bars, date);
    if (stopped) return unweighed(line, `It ${stopped}.`);
    const closes = history.bars.map(({ close }) => close);
    const fund = quote.fund || known.some((one) => one.ticker === ticker && one.fund);
    const cap = fund ? 1 : policy.sizing.maxPosition / share;
    return {
      ...weigh(line, closes, cap, policy),
      fund,
      event: await eventFor(setting, ticker, fund, date, policy),
    };
  });
  return Promise.all(weighed);
}
