import { z } from "zod";
import { amount, fieldsOf, fraction, group, positive } from "./fields.js";

const rateSchema = z.number().min(-0.5).max(1);
const rate = fieldsOf(rateSchema);
const years = fieldsOf(z.int().min(1).max(30));
const reportedYears = fieldsOf(z.int().min(2).max(4));
const spread = (min: number, max: number, about: string) =>
  group(about, { min: fraction(min, "The least."), max: fraction(max, "The greatest.") });
/** Stored records and settings files of 0.1.0 hold these keys, and must open. */
const retired = z.unknown().optional().meta({ deprecated: true, description: "Has no effect. Remove it." });

/** docs/valuation.md gives the reasons for the main defaults. */
const assumptions = group("The assumptions behind the estimates of value.", {
  riskFree: z
    .record(z.string().regex(/^[A-Z]{3}$/), rateSchema)
    .default({})
    .describe("Risk-free rates by the currency of the statements, laid over the built-in ones."),
  riskFreeAsOf: z.iso.date().optional().describe("The day of those rates. An earlier day does not use them."),
  marketPremium: fraction(0.05, "What shares must return above the risk-free rate."),
  riskStep: fraction(0.01, "Added if it is financial, cyclical or indebted; taken off in a steady sector."),
  /** Three is about where investment grade ends. */
  gearedAbove: positive(3, "Net debt over this many times EBITDA counts as indebted."),
  sizePremium: fraction(0.02, "Added to the discount rate for a small company."),
  smallRevenueUsd: amount(100e6, "A company with less revenue than this, in dollars, is small."),
  minDiscountRate: fraction(0.08, "The floor on the discount rate."),
  maxDiscountRate: fraction(0.25, "The ceiling on the discount rate."),
  minLenderRate: fraction(0.1, "The floor on a bank's or other lender's discount rate."),
  taxRate: fraction(0.25, "The assumed rate of tax on what net cash earns."),
  growth: rateSchema.optional().describe("Replaces the growth that is read from the company's record."),
  minGrowth: rate(-0.05, "The floor on past yearly growth, in dollars: higher where rates are higher."),
  maxGrowth: rate(0.25, "The ceiling on past yearly growth, likewise."),
  growthYears: years(5, "Years at the first rate of growth."),
  fadeYears: years(5, "Years over which growth then fades to the terminal rate."),
  terminalGrowth: rate(0.03, "Growth for ever after, likewise in dollars; never above the risk-free rate."),
  lastingExcessReturn: fraction(0.5, "The part of a return above or below the cost of equity that lasts."),
  /** A higher return shows a book shrunk by buybacks. */
  maxReturn: positive(0.5, "The most that reinvested profit is taken to earn."),
  scenarioSpread: fraction(0.05, "How far growth in the bear and bull cases lies from the base case's."),
  marginSpread: spread(0.1, 0.3, "How far their margins lie from the base case's, as a share of it."),
  returnSpread: spread(0.02, 0.03, "How far their returns on equity lie from the base case's."),
  holdingDiscount: group("What is taken off a holding company's book value.", {
    bear: fraction(0.7, "The discount in the bear case."),
    base: fraction(0.45, "The discount in the base case."),
    bull: fraction(0.2, "The discount in the bull case."),
  }),
  upkeep: fraction(0.2, "The part of a landlord's funds from operations that keeps its buildings let."),
  minYears: reportedYears(3, "The financial years that a value needs."),
  minInterestCover: amount(1.5, "With thinner cover no value is given, since it turns on the lenders."),
  /** Such spending builds another business. */
  maxBuilding: positive(3, "No value for a borrower that invests over this many times its cash profit."),
  minMultiple: amount(5, "The fewest years of underlying profit that a growing company is worth."),
  signalBeyond: fraction(0.15, "A value this far above or below the close is a signal."),
  creditSpread: retired,
  scenarios: retired,
  minCashFlowScale: retired,
  marginOfSafety: retired,
  weights: retired,
  maxValueToPrice: retired,
});

export const valuationPolicy = assumptions
  .refine(
    (terms) => terms.minDiscountRate <= terms.maxDiscountRate,
    "minDiscountRate is above maxDiscountRate",
  )
  .refine((terms) => terms.minGrowth <= terms.maxGrowth, "minGrowth is above maxGrowth")
  .refine(
    (terms) => terms.terminalGrowth < terms.minDiscountRate,
    "terminalGrowth must be under minDiscountRate",
  )
  .refine(
    ({ marginSpread, returnSpread }) => [marginSpread, returnSpread].every(({ min, max }) => min <= max),
    "a spread's min is above its max",
  )
  .refine(
    ({ holdingDiscount: { bear, base, bull } }) => bear >= base && base >= bull,
    "holdingDiscount must fall from bear to base to bull",
  );
export type ValuationPolicy = z.output<typeof valuationPolicy>;
