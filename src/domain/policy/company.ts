import { z } from "zod";

const above0 = (value: number) => z.number().positive().default(value);
const share = (value: number) => z.number().min(0).max(1).default(value);

const leverage = (netDebtToEbitda: number, interestCover: number, debtToEquity: number) =>
  z
    .strictObject({
      maxNetDebtToEbitda: above0(netDebtToEbitda),
      /** Cover under this is critical while D/E is above `debtToEquity` or equity is negative. */
      minInterestCover: above0(interestCover),
      debtToEquity: above0(debtToEquity),
    })
    .prefault({});

export const flagsPolicy = z.strictObject({
  leverage: leverage(6, 2, 1),
  /** For energy, materials, utilities and real estate. */
  capitalIntensiveLeverage: leverage(8, 1.5, 2),
  minCashYears: above0(1),
  minBankEquityToAssets: share(0.03),
  warnDebtToEquity: above0(2),
  warnDilution: above0(0.1),
  warnAssetGrowth: above0(0.4),
});

export const scorePolicy = z.strictObject({
  maxPe: above0(18),
  maxPeg: above0(1.2),
  maxPb: above0(1.5),
  maxPs: above0(1),
  minFcfYield: share(0.04),
  minRoe: share(0.12),
  minOperatingMargin: share(0.1),
  minRevenueGrowth: share(0.05),
  minEpsGrowth: share(0.08),
  maxNetDebtToEbitda: above0(2),
  minCurrentRatio: above0(1.2),
  minCashConversion: above0(0.8),
  minKnownItems: z.int().min(1).max(10).default(6),
});

export const thesisPolicy = z.strictObject({
  preset: z.enum(["undiscovered", "open"]).default("undiscovered"),
  maxPe: above0(40),
  /** P/E as a multiple of the peers' median. */
  maxPeerMultiple: above0(1.5),
  minScore: z.number().min(0).max(10).default(5),
  minForeignRevenue: share(0.3),
  /** Undiscovered means fewer analysts than this or, with no count, a market value under the next. */
  analystLimit: above0(15),
  maxMarketValueUsd: above0(5e9),
  /** Social posts a day from which it counts as hype. */
  hypePostsPerDay: above0(20),
  minTurnoverUsd: z.number().min(0).default(250_000),
  maxSpread: share(0.02),
  /** The user's own criteria: each keeps one fact within bounds. */
  criteria: z
    .array(
      z
        .strictObject({
          label: z.string().min(1),
          fact: z.string().min(1),
          min: z.number().optional(),
          max: z.number().optional(),
        })
        .refine(({ min, max }) => min !== undefined || max !== undefined, "give a min, a max or both"),
    )
    .default([]),
});

export const statementsPolicy = z.strictObject({
  /** Days after a period's end at which a statement with no filing date counts as public. */
  reportingLag: z.strictObject({ year: above0(120), quarter: above0(60) }).prefault({}),
});

export const valuationPolicy = z.strictObject({
  marketPremium: share(0.06),
});
