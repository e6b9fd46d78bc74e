import { type Lot, symbolsHeld } from "../../domain/account/account.js";
import type { Proposal } from "../../domain/account/brakes.js";
import { exitsOf } from "../../domain/account/exits.js";
import { otherHoldingsIn } from "../../domain/account/valuation.js";
import type { Analysis } from "../../domain/analysis.js";
import { STALE_DAYS } from "../../domain/bars/history.js";
import { daysBetween } from "../../domain/dates.js";
import { CouncilError } from "../../domain/errors.js";
import { numberOf } from "../../domain/facts.js";
import { groupBy } from "../../domain/group-by.js";
import { spoilsFigures, whyUnchecked } from "../../domain/lacks.js";
import { mandateSchema, type Portfolio } from "../../domain/mandate.js";
import { warningOf } from "../../domain/schools/warning.js";
import type { Analysed, BatchResult } from "../../portfolio/batch.js";
import { Drafts } from "../../portfolio/drafts.js";
import { Funding, mayPass } from "../../portfolio/funding.js";
import { pricePortfolio } from "../../portfolio/rebalance/holdings.js";
import {
  type Day,
  type ListingVerdict,
  policyOf,
  type Setting,
  type Strategy,
  type StrategyPlan,
} from "../strategy.js";
import { type Adviser, unrecorded } from "./advisers.js";
import { holdIndices, randomPicks } from "./controls.js";

type Row = NonNullable<Portfolio["holdings"]>[number];

function rowOf({ symbol, shares, paid, bought, stop, target, until, conditions }: Lot): Row {
  return { ticker: symbol, shares, purchasePrice: paid, opened: bought, stop, target, until, conditions };
}

function proposalOf(analysis: Analysis, date: string): Proposal | [] {
  const { id, instrument, decision } = analysis;
  const { order, exit, conditions, horizonDays, rationale } = decision;
  // The account sells a lot at its exit by itself. A second order would take the shares of another.
  if (!order || exit) return [];
  const { side, type, shares, entry } = order;
  const reason = [rationale[0]?.text, warningOf(analysis)].filter(Boolean).join(" ");
  return {
    ...{ symbol: instrument.symbol, side, shares, analysis: id || undefined, reason },
    ...(type === "limit" && { limit: entry }),
    ...(side === "buy" && { ...exitsOf(order, date, horizonDays), conditions }),
  };
}

function findingOf(result: BatchResult): ListingVerdict {
  const symbol = result.ticker;
  if ("error" in result) return { symbol, reason: result.error.message, failed: mayPass(result) };
  const { id, status, lacks = [], decision } = result.analysis;
  const analysis = id || undefined;
  return status === "degraded"
    ? { symbol, analysis, reason: whyUnchecked(lacks), failed: !lacks.some(spoilsFigures) }
    : { symbol, analysis, action: decision.action };
}

/** Every holding and ticker that has a current price, each against the account with its waiting purchases made. */
async function judge(
  { engine, tickers, book, options }: Setting,
  drafts: ReturnType<Adviser>,
  day: Day,
): Promise<BatchResult[]> {
  const { date, account, waiting, quoteOf } = day;
  const { currency, signal, fresh } = options;
  const own = groupBy(account.lots.map(rowOf), ({ ticker }) => ticker);
  const purchases = waiting.filter(({ side }) => side === "buy");
  const coming = purchases.map(({ symbol, shares }) => ({ ticker: symbol, shares }));
  const cash = { [currency]: account.cash < 0 ? account.cash : day.cash };
  const portfolio = { holdings: [...[...own.values()].flat(), ...coming], cash };
  const results: BatchResult[] = [];
  const symbols = [...new Set([...own.keys(), ...tickers])].sort().filter((ticker) => {
    const last = quoteOf(ticker)?.sessions.at(-1)?.date;
    if (!last || daysBetween(last, date) <= STALE_DAYS)
      return own.has(ticker) || !purchases.some(({ symbol }) => symbol === ticker);
    results.push({ ticker, error: new CouncilError("NO_PRICES", `${ticker} was last priced on ${last}.`) });
    return false;
  });
  // On prices alone no company is looked up, which a valuation of the whole account would do.
  const priced = engine.backtest?.priceOnly
    ? undefined
    : await pricePortfolio(engine.data, mandateSchema.parse({ portfolio, currency }), {
        asOf: date,
        signal,
        fresh,
      });
  const othersOf = priced && otherHoldingsIn(priced);
  const runs = drafts.analyze(symbols, (ticker) =>
    othersOf
      ? {
          portfolio: { holdings: own.get(ticker), cash },
          // A lot has the exits that the book shows. No stored order is guessed to be behind it.
          terms: (snapshot) => ({ book, otherHoldings: othersOf(snapshot), pastOrders: undefined }),
        }
      : { portfolio },
  );
  for await (const result of runs) results.push(result);
  return results;
}

async function planWith(setting: Setting, adviser: Adviser, day: Day): Promise<StrategyPlan> {
  const { engine, options, onJudged } = setting;
  const drafts = adviser({ ...options, asOf: day.date });
  const results = new Map((await judge(setting, drafts, day)).map((result) => [result.ticker, result]));
  const funding = new Funding<Analysed>(policyOf(setting));
  for (const result of results.values()) {
    if ("analysis" in result) funding.add(result, result.analysis);
    else if (mayPass(result)) funding.miss(result.ticker);
  }
  const unchecked = symbolsHeld(day.account.lots).filter(
    (symbol) => findingOf(results.get(symbol) as BatchResult).failed,
  );
  const dropped: StrategyPlan["dropped"] = [];
  await funding.share(async (draft, others) => {
    const { ticker: symbol, analysis } = draft;
    const result = await drafts.settle(draft, {
      ...others,
      ...(engine.backtest?.priceOnly && { sector: 0, country: 0 }),
      ...(unchecked.length > 0 && { unchecked }),
    });
    // It moves to the end, so that the purchases stand in the order of their rank.
    results.delete(symbol);
    results.set(symbol, result);
    const final = "analysis" in result ? result.analysis : undefined;
    if (!final?.decision.order) {
      const { id: brake = "unsaved", reason = findingOf(result).reason ?? "" } =
        final?.decision.blockedBy[0] ?? {};
      dropped.push({ symbol, side: "buy", shares: analysis.decision.order?.shares ?? 0, brake, reason });
    }
    return final ?? analysis;
  });
  const sorted = [...results.keys()].sort().map((symbol) => results.get(symbol) as BatchResult);
  for (const result of sorted) onJudged?.(result, day.date);
  const awaited = day.waiting.filter(({ symbol }) => !results.has(symbol));
  const sound = [...results.values()].flatMap((result) =>
    "analysis" in result && result.analysis.status === "complete" ? result.analysis : [],
  );
  return {
    orders: sound.flatMap((analysis) => proposalOf(analysis, day.date)),
    renewals: sound.flatMap(({ instrument: { symbol }, decision: { renewal } }) =>
      renewal ? { symbol, ...renewal } : [],
    ),
    findings: sorted.map(findingOf),
    notes: [
      ...awaited.map(({ symbol }) => `${symbol} is not judged again while its purchase waits.`),
      ...day.account.lots.flatMap(({ symbol, due }) =>
        due ? `A lot of ${symbol} has reached its ${due}, and is due to be sold.` : [],
      ),
      ...(results.size || awaited.length
        ? []
        : ["Nothing is held and no ticker was named, so nothing was judged."]),
    ],
    dropped,
    choices: sound
      .flatMap(({ instrument: { symbol }, facts }) => {
        const atr = numberOf(facts, "market.atr14");
        return atr && day.quoteOf(symbol) ? { symbol, atr } : [];
      })
      .sort((a, b) => (a.symbol < b.symbol ? -1 : 1)),
  };
}

/** Follows an adviser's verdicts on the holdings and the tickers. Purchases get room by rank, as in `rebalance`. */
export function advisedBy(adviser: Adviser, id: string, label: string, setting: Setting): Strategy {
  return { id, label, plan: (day) => planWith(setting, adviser, day) };
}

export function twinsAlone(setting: Setting): Strategy {
  return advisedBy(unrecorded(setting.engine), "twins", "Twins alone", setting);
}

/** The council, beside the index, its rules twins and random picks. */
export function council(setting: Setting): Strategy {
  const { engine, tickers, seed } = setting;
  const byRules = Object.values(engine.lineUp.models).every((name) => name === "rules");
  // With no model to wait for and no record to keep, the graph would only be slower.
  const isTwins = byRules && engine.backtest;
  const adviser: Adviser = isTwins ? unrecorded(engine) : (options) => new Drafts(engine, options);
  const twins = isTwins ? [] : [twinsAlone({ ...setting, onJudged: undefined })];
  return {
    ...advisedBy(adviser, "council", byRules ? "Council (rules)" : "Council", setting),
    controls: [...twins, holdIndices(tickers), randomPicks(seed)],
  };
}
