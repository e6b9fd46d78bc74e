import { z } from "zod";
import { amount, fieldsOf, fraction, group, positive, properFraction } from "./fields.js";

const outOfTen = fieldsOf(z.number().min(0).max(10));
const items = fieldsOf(z.int().min(1).max(10));

const leverage = (netDebtToEbitda: number, interestCover: number, debtToEquity: number) => ({
  maxNetDebtToEbitda: positive(netDebtToEbitda, "Net debt above this multiple of EBITDA is critical."),
  minInterestCover: positive(interestCover, "Less cover is critical, if debt is high or equity negative."),
  debtToEquity: positive(debtToEquity, "Above this multiple of equity debt is high, for the test of cover."),
});

export const flagsPolicy = group("Red flags. A critical one forbids a BUY.", {
  leverage: group("When net debt is a critical flag.", leverage(6, 2, 1)),
  capitalIntensiveLeverage: group("For energy, materials, utilities and real estate.", leverage(8, 1.5, 2)),
  minCashYears: positive(1, "A loss-maker with fewer years of cash than this has a critical flag."),
  minBankEquityToAssets: fraction(0.03, "A bank with less equity than this has a critical flag."),
  minLenderEquityToAssets: fraction(0.05, "The same, for another lender."),
  /** Most of the assets of both are their customers'. */
  minInsurerEquityToAssets: fraction(0.01, "The same, for an insurer or a broker."),
  minHoldingEquityToAssets: fraction(0.4, "The same, for a holding company."),
  maxLossToEquity: positive(0.2, "A greater loss in a year is critical for a financial or holding company."),
  warnNetDebtToAssets: fraction(0.5, "More net debt than this is a warning for a property company."),
  warnOneOffShare: fraction(0.15, "One-off gains above this share of net profit are a warning."),
  warnPeakMargin: positive(1.5, "A cyclical's net margin above this multiple of its mean is a warning."),
  warnFundingYears: positive(2, "Years of negative free cash flow that a loss-maker's cash should cover."),
  warnDebtToEquity: positive(2, "Debt above this multiple of equity is a warning."),
  warnDilution: positive(0.1, "Faster growth in the share count is a warning."),
  warnAssetGrowth: positive(0.4, "Faster growth in assets is a warning."),
});

export const scorePolicy = group("The thresholds of the score out of 10.", {
  maxPe: positive(18, "The highest P/E that passes."),
  maxPeg: positive(1.2, "The highest ratio of P/E to growth that passes."),
  maxPb: positive(1.5, "The highest price to book that passes."),
  maxPs: positive(1, "The highest price to sales that passes."),
  minFcfYield: fraction(0.04, "The lowest free cash flow yield that passes."),
  minRoe: fraction(0.12, "The lowest return on equity that passes."),
  minRoa: fraction(0.06, "The lowest return on assets that passes, where equity is too small to measure by."),
  minOperatingMargin: fraction(0.1, "The lowest operating margin that passes."),
  minRevenueGrowth: fraction(0.05, "The slowest growth in revenue that passes."),
  minEpsGrowth: fraction(0.08, "The slowest growth in earnings a share that passes."),
  maxNetDebtToEbitda: positive(2, "The highest ratio of net debt to EBITDA that passes."),
  maxNetDebtToAssets: fraction(0.35, "The highest net debt to assets that passes, for a property company."),
  minCurrentRatio: positive(1.2, "The lowest current ratio that passes."),
  minCashConversion: positive(0.8, "The lowest ratio of cash flow to profit that passes."),
  bank: group("The thresholds for banks, and for other kinds that have the same items.", {
    maxPe: positive(12, "The highest P/E that passes."),
    maxPb: positive(1.2, "The highest price to book that passes."),
    minRoe: fraction(0.1, "The lowest return on equity that passes."),
    minRoa: fraction(0.008, "The lowest return on assets that passes."),
    minEquityToAssets: fraction(0.06, "The lowest ratio of equity to assets that passes."),
    minDividendYield: fraction(0.03, "The lowest dividend yield that passes."),
    maxPayout: positive(0.7, "The highest share of profit paid out that passes."),
    maxShareGrowth: fraction(0.02, "The fastest growth in the share count that passes."),
  }),
  /** With no deposits, a lender needs more capital and a higher return on its assets than a bank. */
  lender: group("Where other lenders' thresholds differ from banks'.", {
    minRoa: fraction(0.015, "The lowest return on assets that passes."),
    minEquityToAssets: fraction(0.12, "The lowest ratio of equity to assets that passes."),
  }),
  holding: group("The thresholds for holding companies.", {
    maxPb: positive(0.6, "The highest price to book that passes."),
    minEquityToAssets: fraction(0.75, "The lowest ratio of equity to assets that passes."),
  }),
  minKnownItems: items(6, "With fewer known items there is no score."),
});

const presetSchema = z.enum(["undiscovered", "open"]).default("undiscovered");

const criterionSchema = z
  .strictObject({
    label: z.string().min(1).describe("The name that reports give the criterion."),
    fact: z.string().min(1).describe("The id of the fact, such as fundamentals.pb."),
    min: z.number().optional().describe("The lowest value that passes."),
    max: z.number().optional().describe("The highest value that passes."),
  })
  .refine(({ min, max }) => min !== undefined || max !== undefined, "give a min, a max or both");

export const thesisPolicy = group("What may be bought. A BUY needs every criterion to pass.", {
  preset: presetSchema.describe("undiscovered has every criterion; open drops ex-US and undiscovered."),
  maxPe: positive(40, "The highest P/E that may be bought."),
  maxHoldingPb: positive(1, "The highest price to book for a holding company, in place of the P/E."),
  maxPeerMultiple: positive(1.5, "The highest P/E, as a multiple of the peers' median."),
  minScore: outOfTen(5, "The lowest score out of 10."),
  minForeignRevenue: fraction(0.3, "The share of revenue from abroad at which a US company counts as ex-US."),
  analystLimit: positive(15, "Undiscovered means fewer analysts than this."),
  maxMarketValueUsd: positive(5e9, "Undiscovered also means a market value under this."),
  hypePostsPerDay: positive(20, "Social posts a day from which they count as hype."),
  minTurnoverUsd: amount(250_000, "The least that must be traded on a median day."),
  maxSpread: fraction(0.02, "The widest spread between bid and ask."),
  conditionSlack: properFraction(0.3, "A figure that worsens by this part of itself breaks its condition."),
  criteria: z.array(criterionSchema).default([]).describe("Your own: each keeps one fact within bounds."),
});

export const statementsPolicy = group("When statements count as public, and as too old.", {
  reportingLag: group("Days after a period's end at which a statement with no filing date is public.", {
    year: positive(120, "The lag for annual statements, in days."),
    quarter: positive(60, "The lag for quarterly statements, in days."),
  }),
  staleDays: positive(270, "Days after its end from which the latest period is named as old."),
  maxAgeDays: positive(550, "Days after its end from which a period is not used."),
  sharesPerReceipt: z
    .record(z.string(), z.number().positive())
    .default({})
    .describe('Ordinary shares in one listed share, as in { "BABA": 8 }, where no vendor has the count.'),
});
