import type { Check, Score } from "../checks.js";
import type { Policy } from "../policy/policy.js";
import { type CompanyFigures, debtLoad, earningsOf, isNegative, ofAmount } from "./company-figures.js";
import { type Bound, checkLimit, checkResult, citing, either, testOf } from "./compare.js";
import { insuresLives, type Kind } from "./kind.js";
import { checkMidCycle } from "./mid-cycle.js";
import type { Fundamental } from "./ratios.js";

type Limits = Policy["score"];

/** Every item that some kind of company is scored on, each as a function of its limit. */
function itemsFor(company: CompanyFigures, limits: Limits) {
  const item = (name: Fundamental, subject: string, bound: Bound, limit: number, label = subject): Check => {
    const note = company.measures[name]?.note;
    return checkLimit(
      company.facts,
      testOf(name, note ? `${subject}, ${note},` : subject, label),
      bound,
      limit,
    );
  };
  const earnings = earningsOf(company);
  // A ratio that is missing because of a loss is a failure. Left as unknown, it would raise the score.
  const failsOn = (amount: Fundamental, why: string) => (check: Check) =>
    check.status === "unknown" && isNegative(company, amount)
      ? checkResult(check, "fail", `${check.label} cannot pass with ${why}.`, amount)
      : check;
  const needsProfit = failsOn(earnings.name, earnings.words);
  const needsEquity = failsOn("equity", `negative equity${ofAmount(company, "equity")}`);
  const needsCash = failsOn("freeCashFlow", `an outflow${ofAmount(company, "freeCashFlow")}`);
  const pe = (max: number): Check =>
    checkLimit(company.facts, { ...earnings.pe, label: "Price to earnings" }, "max", max);
  const roa = (min: number): Check => item("roa", "Return on assets", "min", min);
  const orElse = (first: Check, second: Check): Check =>
    first.status === "unknown" && second.status !== "unknown" ? second : first;
  const conversion = item(
    "cashConversion",
    "Operating cash flow to profit",
    "min",
    limits.minCashConversion,
    "Cash conversion",
  );
  return {
    pe: (max: number) => needsProfit(pe(max)),
    peOrPeg: needsProfit(either(pe(limits.maxPe), item("peg", "PEG", "max", limits.maxPeg))),
    midCyclePe: needsProfit(orElse(checkMidCycle(company, limits.maxPe), pe(limits.maxPe))),
    pb: (max: number) => needsEquity(item("pb", "P/B", "max", max, "Price to book")),
    pbOrPs: needsEquity(
      either(
        item("pb", "P/B", "max", limits.maxPb, "Price to book or sales"),
        item("ps", "P/S", "max", limits.maxPs),
      ),
    ),
    fcfYield: needsCash(item("fcfYield", "Free cash flow yield", "min", limits.minFcfYield)),
    roe: (min: number) => needsProfit(item("roe", "Return on equity", "min", min)),
    roa,
    // Where buybacks or past losses have left little equity, a return on it says nothing.
    returns: needsProfit(orElse(item("roe", "Return on equity", "min", limits.minRoe), roa(limits.minRoa))),
    margin: needsProfit(item("operatingMargin", "Operating margin", "min", limits.minOperatingMargin)),
    capital: (min: number) => item("equityToAssets", "Equity to assets", "min", min),
    revenueGrowth: item("revenueGrowth", "Revenue growth", "min", limits.minRevenueGrowth),
    epsGrowth: company.leapt
      ? checkResult(
          testOf("epsGrowth", "EPS growth"),
          "pass",
          "EPS more than trebled in a year.",
          earnings.name,
        )
      : needsProfit(item("epsGrowth", "EPS growth", "min", limits.minEpsGrowth)),
    profitTrend: needsProfit(item("profitTrend", "Yearly profit growth", "min", limits.minEpsGrowth)),
    bookGrowth: needsEquity(item("bookGrowth", "Growth in book value a share", "min", limits.minEpsGrowth)),
    debt: debtLoad(company, "Debt load", limits.maxNetDebtToEbitda),
    loanToValue: item("netDebtToAssets", "Net debt to assets", "max", limits.maxNetDebtToAssets),
    liquidity: item("currentRatio", "The current ratio", "min", limits.minCurrentRatio, "Current ratio"),
    cash: conversion.status === "unknown" ? cashBesideLoss(company, conversion) : conversion,
    income: item(
      "dividendYield",
      "The dividend yield",
      "min",
      limits.bank.minDividendYield,
      "Dividend yield",
    ),
    payout: needsProfit(item("payout", "The payout ratio", "max", limits.bank.maxPayout, "Dividend cover")),
    dilution: item(
      "shareGrowth",
      "The change in the share count",
      "max",
      limits.bank.maxShareGrowth,
      "Dilution",
    ),
  };
}

type Items = ReturnType<typeof itemsFor>;

const growth = (is: Items): Check[] => [is.revenueGrowth, is.epsGrowth];
const toOwners = (is: Items): Check[] => [is.income, is.payout, is.dilution];
const onBook = (is: Items, { bank }: Limits): Check[] => [
  is.pe(bank.maxPe),
  is.pb(bank.maxPb),
  is.roe(bank.minRoe),
];
const lending = (is: Items, limits: Limits, own: Limits["lender"]): Check[] => [
  ...onBook(is, limits),
  is.roa(own.minRoa),
  is.capital(own.minEquityToAssets),
  ...growth(is),
  ...toOwners(is),
];
const trading = (is: Items): Check[] => [
  is.pbOrPs,
  is.fcfYield,
  is.returns,
  is.margin,
  ...growth(is),
  is.debt,
  is.liquidity,
  is.cash,
];

const ITEMS: Record<Kind, (is: Items, limits: Limits) => Check[]> = {
  general: (is) => [is.peOrPeg, ...trading(is)],
  // A year's growth is the cycle's, and a PEG would make its top look cheap.
  cyclical: (is) => [is.midCyclePe, ...trading(is)],
  bank: (is, limits) => lending(is, limits, limits.bank),
  lender: (is, limits) => lending(is, limits, limits.lender),
  // Most of an insurer's assets, and of a broker's, are its customers'.
  insurer: (is, limits) => [
    ...onBook(is, limits),
    is.bookGrowth,
    is.profitTrend,
    ...growth(is),
    ...toOwners(is),
  ],
  broker: (is, limits) => [
    is.peOrPeg,
    is.pb(limits.maxPb),
    is.roe(limits.minRoe),
    is.capital(limits.lender.minEquityToAssets),
    is.profitTrend,
    ...growth(is),
    ...toOwners(is),
  ],
  holding: (is, { holding, maxPe }) => [
    is.pe(maxPe),
    is.pb(holding.maxPb),
    is.capital(holding.minEquityToAssets),
    is.bookGrowth,
    is.profitTrend,
    is.epsGrowth,
    is.income,
    is.dilution,
  ],
  property: (is, limits) => [
    is.pe(limits.maxPe),
    is.pb(limits.maxPb),
    is.returns,
    is.margin,
    ...growth(is),
    is.loanToValue,
    is.bookGrowth,
    is.income,
    is.cash,
  ],
};

/** With a loss there is no ratio, and what is left to ask is whether operations bring in cash. */
function cashBesideLoss(company: CompanyFigures, unknown: Check): Check {
  const burning = isNegative(company, "operatingCashFlow");
  const { loss, name, words } = earningsOf(company);
  if (!loss || burning === undefined) return unknown;
  const cash = `cash${ofAmount(company, "operatingCashFlow")}`;
  const detail = burning
    ? `Operations used ${cash}, beside ${words}.`
    : `Operations brought in ${cash} despite ${words}.`;
  return checkResult(unknown, burning ? "fail" : "pass", detail, "operatingCashFlow", name);
}

/** The items that suit the kind of company, of which the unknown leave the denominator. */
export function scoreOf(company: CompanyFigures, limits: Limits): Score {
  const { financials } = company;
  const is = itemsFor(company, limits);
  const unsuited = insuresLives(financials) && is.revenueGrowth;
  const chosen = ITEMS[financials.kind](is, limits).filter((item) => item !== unsuited);
  const items = chosen.map((item) => citing(company.facts, item));
  const known = items.filter((item) => item.status !== "unknown").length;
  const passed = items.filter((item) => item.status === "pass").length;
  // The first item is the price. Without it, a score would rise as figures were withheld.
  const enough = items[0]?.status !== "unknown" && known >= Math.min(limits.minKnownItems, items.length);
  return { value: enough ? Math.round((100 * passed) / known) / 10 : null, items };
}
