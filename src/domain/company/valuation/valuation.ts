import { VALUATION } from "../../catalogue/valuation.js";
import { FactSheet, type Findings } from "../../facts.js";
import type { ValuationPolicy } from "../../policy/valuation.js";
import { exchangeRate } from "../../snapshot/prices.js";
import { sum } from "../../statistics.js";
import type { CompanyFigures } from "../company-figures.js";
import { assume } from "./assumptions.js";
import { type Business, beyondRecovery, businessOf } from "./business.js";
import { solve } from "./discounting.js";
import { type Model, modelFor, type Scenario } from "./models.js";
import { riskFreeOn } from "./risk-free.js";
import { whyUnsuited } from "./unsuited.js";

/** Beyond these, the price rests on something else than the assumption, and the figure would mislead. */
const IMPLIED_GROWTH = [-0.2, 0.6] as const;
const IMPLIED_RETURN = [0, 0.6] as const;

const ASSUMPTIONS = [
  ["growth", "Growth"],
  ["margin", "Margin"],
  ["return", "Return"],
  ["lasting", "Lasting"],
  ["discount", "Discount"],
] as const;

const none = (why: string, remedy?: string): Findings => ({
  facts: {},
  gaps: [
    {
      topic: "valuation",
      reason: `No value is given, because ${why}.`,
      ...(remedy && { remedy }),
      serious: false,
    },
  ],
});

function whyNoProfit({ now, years, netInvestments }: Business): string {
  return netInvestments > 0 && now.earnings > 0 && sum(years.map((year) => year.earnings)) > 0
    ? "its profit is no more than its cash and investments would earn at the risk-free rate, which leaves none to value its business on"
    : "its years, taken together, show no normal profit after interest and tax";
}

/** Returns are shown on the basis of `fundamentals.roe`, beside which they are read. */
const shownReturn = ({ onEquity }: Model, earned: number | undefined): number | undefined =>
  earned !== undefined && onEquity ? onEquity(earned) : earned;

/** Growth that enlarges the business this many times as much as its value is mostly spent on the capital that it needs. */
const IDLE_GROWTH = 1.35;

/** The growth, and on a book the return, that would by itself make the base case worth the price. */
function addImplied(
  sheet: FactSheet<typeof VALUATION>,
  model: Model,
  price: number,
  equity: number,
  costOfEquity: number,
  { returnSpread, growthYears }: ValuationPolicy,
): void {
  const { base, worth } = model;
  const implied = (name: "growth" | "return", bounds: readonly [number, number]): number | undefined =>
    solve((rate) => worth({ ...base, [name]: rate }), price, bounds);
  // Where growth adds next to nothing, a low price is no forecast of shrinking.
  const excess = (base.return ?? Number.POSITIVE_INFINITY) - costOfEquity;
  if (base.growth !== undefined && (excess > 0 || price > worth(base))) {
    const growth = implied("growth", IMPLIED_GROWTH);
    const larger = ((1 + (growth ?? 0)) / (1 + base.growth)) ** growthYears;
    const idle = excess < returnSpread.min || larger > IDLE_GROWTH * Math.max(price / worth(base), 1);
    const caveat = idle ? "not an expectation: at its return, growth adds little value" : undefined;
    sheet.add("valuation.impliedGrowth", growth, { caveat });
  }
  const needed = base.margin === undefined ? implied("return", IMPLIED_RETURN) : undefined;
  if (needed === undefined) return;
  // The model lets a low return recover. One that pays for the price only with that recovery is not what it assumes.
  const recovers = price > worth(base) && needed < costOfEquity * Math.min(price / equity, 1);
  if (!recovers) sheet.add("valuation.impliedReturn", shownReturn(model, needed));
}

/** A share's value in a bear, a base and a bull case, what each assumes, and what the price assumes. */
export function valuationFacts({ financials, measures }: CompanyFigures, terms: ValuationPolicy): Findings {
  const { subject, shares, rates } = financials;
  const { asOf, close } = subject;
  const business = businessOf(financials);
  const rate = rates.get(business?.currency);
  if (financials.withheld || !shares) return none("its accounts are missing or cannot be trusted");
  if (!business || !rate) return none("its latest revenue, profit or book value is not known");
  const { kind, currency, now, years, source } = business;
  if ((measures.underlyingIncome?.value ?? 0) > 0 && !measures.underlyingPe)
    return none("its P/E could not be confirmed");
  // Growth is measured in the statements' currency, so the rate must be that currency's too.
  const riskFree = riskFreeOn(asOf, currency, terms);
  if (!riskFree)
    return none(
      `no risk-free rate is known for ${currency} by ${asOf}`,
      "Give one in the policy's valuation.riskFree.",
    );
  if (riskFree.rate >= terms.maxDiscountRate)
    return none(`the risk-free rate for ${currency} is above the policy's highest discount rate`);

  const toUsd = exchangeRate(subject.rates, currency, "USD");
  const assumed = assume(
    {
      kind,
      sector: subject.profile?.sector ?? "",
      riskFree: riskFree.rate,
      dollarRate: (riskFreeOn(asOf, "USD", terms) ?? riskFree).rate,
      revenueUsd: toUsd && now.revenue * toUsd,
      netDebtToEbitda: measures.netDebtToEbitda?.value,
      trend: measures.revenueTrend?.value,
      latestGrowth: beyondRecovery(business, measures.revenueGrowth?.value),
    },
    terms,
  );
  const unsuited = whyUnsuited(business, measures, assumed, terms);
  if (unsuited) return none(unsuited);
  if (!measures.equity) return none("its book value is withheld");
  const model = modelFor(business, assumed, terms);
  if (!model) return none(whyNoProfit(business));
  if (!(model.worth(model.bear) > 0)) return none("our bear case leaves nothing for its shareholders");
  const growing = years.some((past) => past.revenue < now.revenue || past.earnings < now.earnings);
  const floor = growing ? terms.minMultiple * now.earnings : 0;
  if (model.worth(model.base) <= floor)
    return none(
      `our base case comes to no more than ${terms.minMultiple} times its underlying profit, so either that profit or our model is no guide`,
    );

  const perShare = rate / shares.count;
  const value = model.worth(model.base) * perShare;
  const upside = value / close - 1;
  const sheet = new FactSheet(VALUATION, { asOf, currency: subject.currency, source: `${source}, policy` });
  sheet.add("valuation.model", model.name);
  const bear = model.worth(model.bear);
  sheet.add("valuation.low", Math.max(bear, floor) * perShare, {
    caveat: bear < floor ? `raised to ${terms.minMultiple} times underlying profit` : undefined,
  });
  sheet.add("valuation.value", value);
  sheet.add("valuation.high", model.worth(model.bull) * perShare);
  sheet.add("valuation.upside", upside);
  sheet.add(
    "valuation.signal",
    Math.abs(upside) <= terms.signalBeyond ? "fair" : upside > 0 ? "undervalued" : "overvalued",
  );
  addImplied(sheet, model, close / perShare, business.equity, assumed.costOfEquity, terms);
  for (const [name, suffix] of ASSUMPTIONS) {
    const own = { caveat: model.caveats?.[name] || undefined };
    const of = (one: Scenario) => (name === "return" ? shownReturn(model, one.return) : one[name]);
    sheet.add(`valuation.bear${suffix}`, of(model.bear), own);
    sheet.add(`valuation.${name}`, of(model.base), own);
    sheet.add(`valuation.bull${suffix}`, of(model.bull), own);
  }
  if (model.base.margin !== undefined)
    sheet.add("valuation.return", model.base.return, {
      label: "Return assumed on reinvested profit",
      caveat: model.caveats?.return || undefined,
    });
  if (model.netCash) sheet.add("valuation.netCash", model.netCash * perShare);
  if (model.base.discount !== undefined) return sheet;
  sheet.add("valuation.discountRate", assumed.costOfEquity);
  if (model.base.growth !== undefined)
    sheet.add("valuation.terminalGrowth", assumed.terminalGrowth, { source: "policy" });
  sheet.add("valuation.riskFree", riskFree.rate, {
    source: "policy",
    label: `Risk-free rate for ${currency}, the policy's assumption${riskFree.asOf ? ` of ${riskFree.asOf}` : ""} and not the day's rate`,
  });
  return sheet;
}
