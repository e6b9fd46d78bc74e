import { z } from "zod";
import { type Council, engineOf } from "../council.js";
import { decimalsOf, roundMoney } from "../domain/account/account.js";
import { type Holdings, otherHoldingsIn, type ValuedHolding } from "../domain/account/valuation.js";
import type { Analysis } from "../domain/analysis.js";
import { parseInput, refuseOption } from "../domain/errors.js";
import { spoilsFigures } from "../domain/lacks.js";
import { mandateSchema, type Portfolio } from "../domain/mandate.js";
import { mergePolicies } from "../domain/policy/policy.js";
import { MIN_ORDER_SHARE } from "../domain/trading/purchase.js";
import { reportAs, totalUsage, type Usage } from "../domain/turns.js";
import { refuseReading } from "../options/reading.js";
import { type Analysed, type BatchOptions, withUnfinished } from "./batch.js";
import { Drafts } from "./drafts.js";
import { Funding, mayPass, SHARED_LIMITS } from "./funding.js";
import type { Failure } from "./pool.js";
import { distinctTickers } from "./read-tickers.js";
import { pricePortfolio } from "./rebalance/holdings.js";
import { listOrders, type OrderList } from "./rebalance/orders.js";
import { type Trims, trimsFor } from "./rebalance/trim.js";
import { type Unjudged, unjudged, type Verdict, verdictOf } from "./verdict.js";

interface RebalanceOptions
  extends Omit<BatchOptions, "portfolio" | "peers" | "boardLot" | "foreignRevenue" | "documents" | "note"> {
  /** Listings that are not held and may be bought. */
  candidates?: readonly string[];
  /** The smallest order worth its cost, in the account's currency; 0.5% of capital by default. */
  minOrder?: number;
  /** Sell companies down to the caps on a position, a sector and a country, however small the sale. */
  trim?: boolean;
}

/** Amounts are in `currency`, and exact to its minor unit: `before.total` less `costs` is `after.total`. */
export interface Rebalancing extends OrderList {
  currency: string;
  /** What the council would have ordered, were there room or were it worth its cost. */
  leftOut: { symbol: string; side: "buy" | "sell"; reason: string }[];
  verdicts: Verdict[];
  /** Holdings that the council could not judge, such as funds. They are kept, and counted at their price. */
  unreviewed: Unjudged[];
  /** Holdings that are in no total. */
  unpriced: { ticker: string; reason: string }[];
  /** Candidates that could not be judged. */
  failures: Unjudged[];
  gaps: string[];
  usage: Usage;
}

/** A holding that is added to, or might be once the sales are made. */
function wantedRoom({ decision, turns }: Analysis): boolean {
  const { action, blockedBy, merits } = decision;
  if (action === "BUY") return true;
  const liked = merits === "attractive" || reportAs(turns, "portfolioManager")?.action === "BUY";
  return (
    action === "HOLD" && liked && blockedBy.length > 0 && blockedBy.every(({ id }) => SHARED_LIMITS.has(id))
  );
}

function positionsAfter(
  positions: readonly ValuedHolding[],
  { positions: changes }: OrderList,
): ValuedHolding[] {
  const left = new Map(changes.map(({ symbol, sharesAfter }) => [symbol, sharesAfter]));
  return positions.flatMap((position) => {
    const shares = left.get(position.symbol) ?? 0;
    const kept = shares / position.shares;
    const rows = position.rows.map((row) => ({ ...row, shares: row.shares * kept }));
    return shares ? { ...position, shares, rows, value: position.value * kept } : [];
  });
}

/** The sale that the manager asked for, when it was too small to make. */
function saleLeftOut({ instrument: { symbol }, decision }: Analysis): Rebalancing["leftOut"] {
  const refusal = decision.overrides.find(({ field, from }) => field === "action" && from === "SELL");
  return refusal ? [{ symbol, side: "sell", reason: refusal.reason }] : [];
}

/**
 * Reviews every holding, then the candidates as the account would stand after the sales, and proposes one list
 * of orders that the cash covers and the caps allow.
 *
 * @example const { orders } = await rebalance(council, await readPortfolio("positions.csv"), { candidates: ["BNP.PA"] });
 */
export async function rebalance(
  council: Council,
  portfolio: Portfolio,
  { candidates = [], minOrder: least, trim = false, ...options }: RebalanceOptions = {},
): Promise<Rebalancing> {
  const engine = engineOf(council);
  refuseReading(options);
  const { capital, currency, committedCash, asOf, fresh, signal } = options;
  if (!portfolio) refuseOption("A rebalance needs a portfolio: give its holdings and cash.");
  const policy = mergePolicies(engine.policy, options.policy);
  const mandate = parseInput(
    mandateSchema,
    { portfolio, capital, currency, committedCash, policy },
    "option",
  );
  parseInput(z.number().nonnegative().optional(), least, "minOrder");
  parseInput(z.boolean(), trim, "trim");
  const wanted = distinctTickers(candidates);
  const account = await pricePortfolio(engine.data, mandate, { asOf, fresh, signal });
  const decimals = decimalsOf(mandate.currency);
  const minOrder = least ?? roundMoney(MIN_ORDER_SHARE * account.capital, decimals);

  const drafts = new Drafts(engine, options);
  const results = new Map<string, Analysed>();
  const faults: Failure[] = [];
  const spent: Usage[] = [];
  const analyses = (): Analysis[] => [...results.values()].map(({ analysis }) => analysis);
  /** Each run is given its own lots, and only the totals of the rest. */
  async function review(
    tickers: readonly string[],
    holdings: Holdings,
    cash: Portfolio["cash"],
    trims: Trims = new Map(),
  ): Promise<void> {
    const rows = new Map(holdings.positions.map((position) => [position.symbol, position.rows]));
    const othersOf = otherHoldingsIn(holdings);
    const runs = drafts.analyze(tickers, (ticker) => ({
      portfolio: { holdings: rows.get(ticker), cash },
      terms: (snapshot) => ({
        otherHoldings: othersOf(snapshot),
        minOrder,
        ...(trims.has(ticker) && { trim: trims.get(ticker) }),
      }),
    }));
    const unfinished = new Set(tickers);
    try {
      for await (const result of runs) {
        unfinished.delete(result.ticker);
        if ("error" in result) faults.push(result);
        else results.set(result.ticker, result);
        if ("analysis" in result && !result.reused) spent.push(result.analysis.usage);
      }
    } catch (error) {
      throw withUnfinished(error, [...unfinished]);
    }
  }

  const held = account.positions.flatMap(({ symbol, closes }) => (closes.length ? symbol : []));
  // Without a value for everything, the caps are not known.
  const trimming = trim && !account.unpriced.length && !Object.values(account.unconverted).some(Boolean);
  const planned: Trims = trimming ? trimsFor(account.positions, account.capital, mandate, wanted) : new Map();
  await review(held, account, portfolio.cash, planned);
  const selling = (): Analysis[] => analyses().filter(({ decision }) => decision.action === "SELL");
  const chosen = selling().filter(({ decision }) => !decision.trimmed);
  if (planned.size && chosen.length) {
    // The council's own sales may leave less to trim.
    const after = listOrders(account, chosen, mandate);
    const trimmed = held.filter((symbol) => results.get(symbol)?.analysis.decision.trimmed);
    const fixed = new Set(held.filter((symbol) => !trimmed.includes(symbol)));
    const left = positionsAfter(account.positions, after);
    const needed = trimsFor(left, account.capital - after.costs, mandate, wanted, fixed);
    const changed = trimmed.filter(
      (symbol) => Math.ceil(planned.get(symbol)?.shares ?? 0) !== Math.ceil(needed.get(symbol)?.shares ?? 0),
    );
    await review(changed, account, portfolio.cash, needed);
  }
  const sold = listOrders(account, selling(), mandate);
  const known = new Set([...held, ...account.unpriced.map(({ ticker }) => ticker)]);
  const newcomers = wanted.filter((ticker) => !known.has(ticker));
  if (sold.orders.length) {
    const again = [...results].flatMap(([ticker, { analysis }]) => (wantedRoom(analysis) ? [ticker] : []));
    const standing = { ...account, positions: positionsAfter(account.positions, sold) };
    const cash = { ...account.unconverted, [mandate.currency]: sold.after.cash };
    await review([...again, ...newcomers], standing, cash);
  } else await review(newcomers, account, portfolio.cash);

  const funding = new Funding<Analysed>(mandate.policy);
  const missed = new Set(faults.filter(mayPass).map(({ ticker }) => ticker));
  for (const ticker of missed) funding.miss(ticker);
  for (const result of results.values()) funding.add(result, result.analysis);
  const unchecked = held.filter((symbol) => {
    const { status, lacks } = results.get(symbol)?.analysis ?? {};
    return missed.has(symbol) || (status === "degraded" && !lacks?.some(spoilsFigures));
  });
  // The list rounds each value and each cost to a minor unit.
  const rounding = (2 * (held.length + newcomers.length)) / 10 ** decimals;
  // A capital that is not stated has already lost what the first sales cost.
  const saleCosts = listOrders(account, selling(), mandate).costs - (capital === undefined ? sold.costs : 0);
  const costs = roundMoney(saleCosts + funding.mostCosts(sold.after.cash) + rounding, decimals);
  const leftOut = analyses().flatMap(saleLeftOut);
  await funding.share(async (draft, others) => {
    const beside = { ...others, cash: others.cash + rounding, costs };
    const result = await drafts.settle(draft, unchecked.length ? { ...beside, unchecked } : beside);
    if ("error" in result) {
      faults.push(result);
      results.delete(draft.ticker);
      return draft.analysis;
    }
    results.set(draft.ticker, result);
    const { order, blockedBy } = result.analysis.decision;
    if (!order) leftOut.push({ symbol: draft.ticker, side: "buy", reason: blockedBy[0]?.reason ?? "" });
    return result.analysis;
  });

  return {
    currency: mandate.currency,
    ...listOrders(account, analyses(), mandate),
    leftOut,
    verdicts: analyses().map(verdictOf),
    unreviewed: faults.filter(({ ticker }) => known.has(ticker) && !results.has(ticker)).map(unjudged),
    unpriced: account.unpriced,
    failures: faults.filter(({ ticker }) => !known.has(ticker)).map(unjudged),
    gaps:
      trim && !trimming
        ? [...account.gaps, "Nothing is trimmed while part of the account has no value."]
        : account.gaps,
    usage: totalUsage(spent),
  };
}
