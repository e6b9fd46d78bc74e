import { VALUATION } from "../catalogue/company.js";
import { FactSheet, type Findings, numberOf } from "../facts.js";
import type { Policy } from "../policy/policy.js";
import { clamp } from "../statistics.js";
import { listOf } from "../text.js";
import { cashFlowScale, type Outlook, presentValue, weighted } from "./discounting.js";
import { latest, type Period, yearsBefore } from "./periods.js";
import type { Standing } from "./standing.js";

type Terms = Policy["valuation"];

interface Assumptions extends Outlook {
  costOfEquity: number;
  wacc: number;
  /** Of free cash flow, for how uneven it has been. */
  scale: number;
}

const METHODS = {
  dcf: "discounted cash flow",
  ownerEarnings: "owner earnings",
  peerMultiple: "the peers' multiple",
  residualIncome: "residual income",
} as const;
type Method = keyof typeof METHODS;

const CASH_LINES = ["operatingCashFlow", "capitalSpending"] as const;

/** An amount of a period in the listing's currency; not a number when it cannot be converted. */
const converted = ({ books }: Standing, amount: number, period: Period): number =>
  amount * (books.rates.get(period.currency) ?? Number.NaN);

/** A bank grows no faster than the profit that it keeps lets its capital grow. */
function pastGrowth({ readings, books }: Standing): number | undefined {
  const { revenueTrend, revenueGrowth, roe, payout } = readings;
  const revenue = (revenueTrend ?? revenueGrowth)?.value;
  if (!books.bank || !roe || revenue === undefined) return revenue;
  return Math.min(revenue, roe.value * Math.max(0, 1 - (payout?.value ?? 0)));
}

function yearlyCashFlows({ books: { current, history } }: Standing): number[] {
  const last = latest(
    current.filter((period) => period.year),
    ...CASH_LINES,
  );
  return [0, 1, 2, 3].flatMap((years) => {
    const figures = last && yearsBefore(history, last, years, CASH_LINES)?.figures;
    return figures ? [figures.operatingCashFlow - figures.capitalSpending] : [];
  });
}

function assume(standing: Standing, terms: Terms, riskFree: number, marketValue: number): Assumptions {
  const bounded = (rate: number): number => clamp(rate, terms.minDiscountRate, terms.maxDiscountRate);
  // A year's beta is noisy, and an extreme one says more about the index than about the company.
  const beta = clamp(numberOf(standing.facts, "market.beta") ?? 1, 0.8, 2);
  const costOfEquity = riskFree + beta * terms.marketPremium;
  const debt = Math.max(numberOf(standing.facts, "fundamentals.netDebt") ?? 0, 0);
  const costOfDebt = (riskFree + terms.creditSpread) * (1 - terms.taxRate);
  const terminalGrowth = Math.min(terms.terminalGrowth, riskFree);
  return {
    growth: terms.growth ?? clamp(pastGrowth(standing) ?? terminalGrowth, terms.minGrowth, terms.maxGrowth),
    terminalGrowth,
    growthYears: terms.growthYears,
    fadeYears: terms.fadeYears,
    costOfEquity: bounded(costOfEquity),
    wacc: bounded((costOfEquity * marketValue + costOfDebt * debt) / (marketValue + debt)),
    scale: cashFlowScale(yearlyCashFlows(standing), terms.minCashFlowScale),
  };
}

/** What all the shares are worth by each method; not a number where one does not apply. */
function worth(standing: Standing, terms: Terms, assumed: Assumptions): Record<Method, number> {
  const { books, facts } = standing;
  const positive = <Of extends Period>(
    period: Of | undefined,
    amount: (f: Of["figures"]) => number,
  ): number =>
    period && amount(period.figures) > 0 ? converted(standing, amount(period.figures), period) : Number.NaN;
  const own = latest(books.current, "netIncome", "equity");
  const equity = positive(own, (f) => f.equity);
  const excess = positive(own, (f) => f.netIncome) - assumed.costOfEquity * equity;
  const residualIncome =
    equity + presentValue(excess, assumed, assumed.costOfEquity, terms.lastingExcessReturn);
  if (books.bank)
    return { dcf: Number.NaN, ownerEarnings: Number.NaN, peerMultiple: Number.NaN, residualIncome };

  const netDebt = numberOf(facts, "fundamentals.netDebt") ?? Number.NaN;
  // US GAAP always takes interest out of operating cash flow; it goes back in because the debt is deducted whole.
  const addBack = books.subject.profile?.country === "United States" ? 1 - terms.taxRate : 0;
  const cashFlow = positive(
    latest(books.current, ...CASH_LINES),
    (f) => f.operatingCashFlow - f.capitalSpending + addBack * (f.interestExpense ?? 0),
  );
  const scenario = (shift: number): number =>
    presentValue(
      cashFlow * assumed.scale,
      { ...assumed, growth: assumed.growth + shift * terms.scenarioSpread },
      assumed.wacc,
    );
  const { bear, base, bull } = terms.scenarios;
  const enterprise =
    weighted([
      [scenario(-1), bear],
      [scenario(0), base],
      [scenario(1), bull],
    ]) ?? Number.NaN;
  // Cash released from working capital does not recur, so only cash tied up in it counts.
  const earnings = positive(
    latest(books.current, "netIncome", "depreciation", "capitalSpending"),
    (f) => f.netIncome + f.depreciation - f.capitalSpending + Math.min(f.workingCapitalChange ?? 0, 0),
  );
  const ebitda = positive(latest(books.current, "ebitda"), (f) => f.ebitda);
  return {
    dcf: enterprise - netDebt,
    ownerEarnings: presentValue(earnings, assumed, assumed.costOfEquity) * (1 - terms.marginOfSafety),
    peerMultiple: (numberOf(facts, "peers.evToEbitda") ?? Number.NaN) * ebitda - netDebt,
    residualIncome,
  };
}

/** Intrinsic value a share by each method that applies, their blend, and what was assumed. */
export function valuationFacts(standing: Standing, terms: Terms): Findings {
  const { subject, shares, current, rates, bank } = standing.books;
  const { asOf, currency, close } = subject;
  const basis = latest(current, "netIncome");
  const sheet = new FactSheet(VALUATION, { asOf, currency, source: `${basis?.source}, policy` });
  const none = (why: string): Findings => ({
    facts: {},
    gaps: [{ topic: "valuation", reason: `There is no intrinsic value, because ${why}.`, serious: false }],
  });
  if (!basis?.currency || !shares || !rates.has(basis.currency))
    return none("the accounts cannot be set against the price");
  if (basis.figures.netIncome > 0 && !standing.readings.pe) return none("the sources disagree on the profit");
  // Growth is measured in the statements' currency, so the rate must be that currency's too.
  const riskFree = terms.riskFree[basis.currency];
  if (riskFree === undefined)
    return none(`the policy's valuation.riskFree has no rate for ${basis.currency}`);

  const assumed = assume(standing, terms, riskFree, close * shares.count);
  const totals = worth(standing, terms, assumed);
  const methods = (Object.keys(METHODS) as Method[]).filter((method) => Number.isFinite(totals[method]));
  // Debt above a method's value makes the shares worthless by it. Leaving it out would flatter the blend.
  const perShare = (method: Method): number => Math.max(totals[method], 0) / shares.count;
  const value = weighted(methods.map((method) => [perShare(method), bank ? 1 : terms.weights[method]]));
  if (value === undefined) return none("it has no positive profit or cash flow on record to value");
  if (value === 0)
    return none(`nothing is left for the shares by ${listOf(methods.map((one) => METHODS[one]))}`);

  const upside = value / close - 1;
  for (const method of methods) sheet.add(`valuation.${method}`, perShare(method));
  sheet.add("valuation.value", value);
  sheet.add("valuation.upside", upside);
  sheet.add(
    "valuation.signal",
    Math.abs(upside) <= terms.signalBeyond ? "fair" : upside > 0 ? "undervalued" : "overvalued",
  );
  const dcf = methods.includes("dcf");
  sheet.add("valuation.discountRate", dcf ? assumed.wacc : assumed.costOfEquity);
  if (dcf && assumed.wacc < assumed.costOfEquity - 1e-4)
    sheet.add("valuation.costOfEquity", assumed.costOfEquity);
  if (dcf) sheet.add("valuation.cashFlowScale", assumed.scale);
  sheet.add("valuation.growth", assumed.growth);
  sheet.add("valuation.terminalGrowth", assumed.terminalGrowth, { source: "policy" });
  sheet.add("valuation.riskFree", riskFree, {
    source: "policy",
    label: `Risk-free rate assumed for ${basis.currency}, set on ${terms.riskFreeAsOf}`,
  });
  if (!bank && !dcf && !methods.includes("ownerEarnings")) {
    const names = listOf(methods.map((method) => METHODS[method]));
    sheet.gap(
      "valuation",
      `The intrinsic value rests on ${names} alone, with no cash flow behind it, so it is a weak guide.`,
    );
  }
  return sheet;
}
