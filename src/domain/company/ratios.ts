import type { FUNDAMENTALS } from "../catalogue/company.js";
import { sourceName } from "../display-names.js";
import type { Metrics } from "../snapshot/accounts.js";
import { per } from "../statistics.js";
import type { Financials } from "./financials.js";
import { lostInvestments } from "./lost-investments.js";
import { has, type LineItem, type Lines, type Period, yearsBefore } from "./periods.js";
import { agree } from "./subject.js";

type NameOf<Id> = Id extends `fundamentals.${infer Rest}` ? Rest : never;
/** A fundamental's id without its area: `pe`. */
export type Fundamental = NameOf<keyof typeof FUNDAMENTALS>;

/** A figure, and the one period that it comes from. */
export interface Measure {
  value: number;
  period: Period;
  /** How it departs from the catalogue's formula, to be added to its label. */
  note?: string;
}
export type Measures = Partial<Record<Fundamental, Measure>>;

/** The market value and the close, in a period's own currency. Not a number when they are not known. */
interface Market {
  value: number;
  close: number;
}

interface Rule {
  lines: readonly LineItem[];
  formula(figures: Lines, market: Market): number;
  /** The vendor's ratio that stands in when its totals lack the lines. Never one with a price in it. */
  stated?: keyof Metrics["ratios"];
}

const rule = <Known extends LineItem>(
  lines: Known[],
  formula: (figures: Lines & Record<Known, number>, market: Market) => number,
  stated?: Rule["stated"],
): Rule => ({ lines, formula, stated });

/** Filed EPS is the usual base, but it can be for another share than the listed one, so totals must bear it out. */
function priceToEarnings(
  { netIncome, dilutedEps = 0 }: Lines & { netIncome: number },
  market: Market,
): number {
  const [byTotals, byShare] = [per(market.value, netIncome), per(market.close, dilutedEps)];
  return agree(byShare, byTotals, 1.1) ? byShare : byTotals;
}

/** Amounts, in the period's currency until they are converted. */
const AMOUNTS = {
  revenue: rule(["revenue"], (f) => f.revenue),
  netIncome: rule(["netIncome"], (f) => f.netIncome),
  equity: rule(["equity"], (f) => f.equity),
  netDebt: rule(["debt", "cash"], (f) => f.debt - f.cash),
  operatingCashFlow: rule(["operatingCashFlow"], (f) => f.operatingCashFlow),
  freeCashFlow: rule(["freeCashFlow"], (f) => f.freeCashFlow),
  underlyingIncome: rule(["underlyingIncome"], (f) => f.underlyingIncome),
  oneOffGain: rule(["netIncome", "underlyingIncome"], (f) => f.netIncome - f.underlyingIncome || Number.NaN),
};

const RATIOS = {
  pe: rule(["netIncome"], priceToEarnings),
  underlyingPe: rule(["netIncome", "underlyingIncome"], (f, market) =>
    f.underlyingIncome === f.netIncome ? priceToEarnings(f, market) : per(market.value, f.underlyingIncome),
  ),
  pb: rule(["equity"], (f, market) => per(market.value, f.equity)),
  ps: rule(["revenue"], (f, market) => per(market.value, f.revenue)),
  evToEbitda: rule(["ebitda", "debt", "cash"], (f, { value }) =>
    value + f.debt > f.cash ? per(value + f.debt - f.cash, f.ebitda) : Number.NaN,
  ),
  fcfYield: rule(["freeCashFlow"], (f, market) => per(f.freeCashFlow, market.value)),
  grossMargin: rule(["grossProfit", "revenue"], (f) => per(f.grossProfit, f.revenue), "grossMargin"),
  operatingMargin: rule(
    ["operatingIncome", "revenue"],
    (f) => per(f.operatingIncome, f.revenue),
    "operatingMargin",
  ),
  netMargin: rule(["underlyingIncome", "revenue"], (f) => per(f.underlyingIncome, f.revenue)),
  roe: rule(["underlyingIncome", "equity"], (f) => per(f.underlyingIncome, f.equity), "roe"),
  roa: rule(["underlyingIncome", "assets"], (f) => per(f.underlyingIncome, f.assets), "roa"),
  debtToEquity: rule(["debt", "equity"], (f) => per(f.debt, f.equity), "debtToEquity"),
  netDebtToEbitda: rule(["debt", "cash", "ebitda"], (f) => per(f.debt - f.cash, f.ebitda)),
  netDebtToAssets: rule(["debt", "cash", "assets"], (f) => per(f.debt - f.cash, f.assets)),
  cashYears: rule(["cash", "operatingCashFlow"], (f) => per(f.cash, -f.operatingCashFlow)),
  equityToAssets: rule(["equity", "assets"], (f) => per(f.equity, f.assets)),
  currentRatio: rule(
    ["currentAssets", "currentLiabilities"],
    (f) => per(f.currentAssets, f.currentLiabilities),
    "currentRatio",
  ),
  quickRatio: rule(
    ["currentAssets", "currentLiabilities", "inventory"],
    (f) => per(f.currentAssets - f.inventory, f.currentLiabilities),
    "quickRatio",
  ),
  interestCover: rule(["ebit", "interestExpense"], (f) => per(f.ebit, f.interestExpense)),
  cashConversion: rule(["operatingCashFlow", "underlyingIncome"], (f) =>
    per(f.operatingCashFlow, f.underlyingIncome),
  ),
  assetTurnover: rule(["revenue", "assets"], (f) => per(f.revenue, f.assets)),
  // Stock of under 1% of costs is stationery, and its turnover is noise.
  inventoryTurnover: rule(["costOfRevenue", "inventory"], (f) =>
    f.inventory > f.costOfRevenue / 100 ? per(f.costOfRevenue, f.inventory) : Number.NaN,
  ),
  payout: rule(["dividendsPaid", "netIncome"], (f) => per(f.dividendsPaid, f.netIncome), "payout"),
};

const RULES = Object.entries({ ...AMOUNTS, ...RATIOS } satisfies Partial<Record<Fundamental, Rule>>);

export const WITHOUT_GAINS = "without one-off gains";
/** Those whose names do not say that they are underlying. */
const RESTATED = new Set<Fundamental>(["netMargin", "roe", "roa", "cashConversion"]);

function noteOn(name: Fundamental, period: Period, history: readonly Period[]): string | undefined {
  const { minorities = 0, equity = 0 } = period.figures;
  if (name === "debtToEquity" && minorities > equity / 2)
    return "all the group's debt, on equity without minorities";
  if (name.startsWith("netDebt") && lostInvestments(period, yearsBefore(history, period, 1, ["cash"])))
    return "on cash that may lack some investments";
  return period.oneOffs && RESTATED.has(name) ? WITHOUT_GAINS : undefined;
}

export const isAmount = (name: string): boolean => name in AMOUNTS;

/** Each amount and ratio, from the newest period that has all its lines. */
export function readRatios({ current, history, rates, shares, subject }: Financials): Measures {
  const measures: Measures = {};
  for (const [name, { lines, formula, stated }] of RULES as [Fundamental, Rule][]) {
    const given = (period: Period): number | undefined => stated && period.vendor?.ratios[stated];
    const period = current.find((one) => has(one, lines) || given(one) !== undefined);
    if (!period) continue;
    const close = subject.close / (rates.get(period.currency) ?? Number.NaN);
    const market = { close, value: close * (shares?.count ?? Number.NaN) };
    const theirs = lines.every((line) => period.figures[line] !== undefined) ? undefined : given(period);
    const value = theirs ?? formula(period.figures, market);
    const note =
      theirs === undefined ? noteOn(name, period, history) : `as ${sourceName(period.source)} gives it`;
    if (Number.isFinite(value)) measures[name] = { value, period, note };
  }
  return measures;
}
