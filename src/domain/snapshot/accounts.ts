import { z } from "zod";

const amount = z.number().optional();

/** Totals in whole units of one currency. A line that is not known is absent, never 0. */
export const figuresSchema = z.object({
  revenue: amount,
  costOfRevenue: amount,
  grossProfit: amount,
  operatingIncome: amount,
  research: amount,
  ebit: amount,
  ebitda: amount,
  depreciation: amount,
  /** Positive, as are `capitalSpending` and `dividendsPaid`. */
  interestExpense: amount,
  pretaxIncome: amount,
  tax: amount,
  /** The common shareholders' part, as is `equity`. */
  netIncome: amount,
  interestIncome: amount,
  /** Before tax: disposals, write-offs and the like, as the source marks them. A gain is positive. */
  unusualItems: amount,
  /** The part of `unusualItems` that some companies make every year: gains on securities and currencies. */
  otherGains: amount,
  /** After tax, and within `netIncome`. */
  discontinuedIncome: amount,
  dilutedEps: amount,
  dilutedShares: amount,
  operatingCashFlow: amount,
  capitalSpending: amount,
  dividendsPaid: amount,
  /** Interest paid that is shown under financing, and so is not yet out of `operatingCashFlow`. Positive. */
  financingInterest: amount,
  /** The principal of leases that is repaid under financing. Positive. */
  leasePayments: amount,
  /** As in the cash flow statement: negative when working capital took cash. */
  workingCapitalChange: amount,
  assets: amount,
  currentAssets: amount,
  currentLiabilities: amount,
  inventory: amount,
  receivables: amount,
  /** With short-term investments. */
  cash: amount,
  /** The part of `cash` that is not investments. */
  cashEquivalents: amount,
  /** Property, plant and equipment, net. */
  fixedAssets: amount,
  debt: amount,
  /** The part of `debt` that falls due after a year. */
  longTermDebt: amount,
  /** The lease liabilities within `debt`, and their part that falls due within a year. */
  leases: amount,
  leasesDue: amount,
  /** Long-term financial assets, and stakes in associates and joint ventures. Neither is in `cash`. */
  investments: amount,
  associates: amount,
  /** With the other intangible assets. */
  goodwill: amount,
  /** Other shareholders' part of the subsidiaries' equity. */
  minorities: amount,
  equity: amount,
  sharesOutstanding: amount,
});
export type Figures = z.infer<typeof figuresSchema>;

/** One period's flows, and the balance sheet at its end. `trailing` is the twelve months to `periodEnd`. */
export const statementSchema = z.object({
  source: z.string(),
  periodEnd: z.string(),
  span: z.enum(["year", "quarter", "trailing"]),
  currency: z.string(),
  /** When it became public, where the source says. */
  filedOn: z.string().optional(),
  /**
   * The day whose splits its share counts and per-share figures reflect: the filing day for figures as
   * filed, the day of the request for a vendor that restates them. In a snapshot, all are on its `asOf` basis.
   */
  sharesAsOf: z.string().optional(),
  figures: figuresSchema,
});
export type Statement = z.infer<typeof statementSchema>;

/** A vendor's view of the company today. It has no history, so an as-of run never has one. */
export const metricsSchema = z.object({
  source: z.string(),
  /** The currency that the vendor says `totals` and `bookValuePerShare` are in. */
  currency: z.string().optional(),
  /** The end of the latest reported quarter. */
  periodEnd: z.string().optional(),
  /** Flows over the last twelve months, and the latest balance sheet. */
  totals: figuresSchema,
  bookValuePerShare: amount,
  /** In major units of the listing's currency, as are the next three. */
  marketValue: amount,
  /** The price at which the vendor computed `marketValue` and `ratios`. */
  price: amount,
  eps: amount,
  dividendPerShare: amount,
  /** The latest single payment a share. */
  lastDividend: amount,
  /** The last twelve months' dividends a share, in the vendor's `currency`. */
  trailingDividend: amount,
  /** All classes together, in units of the listed share. */
  impliedShares: amount,
  /** The vendor's own ratios, as multiples and fractions. Those with a price in them may mix currencies. */
  ratios: z.object({
    pe: amount,
    pb: amount,
    ps: amount,
    debtToEquity: amount,
    currentRatio: amount,
    quickRatio: amount,
    grossMargin: amount,
    operatingMargin: amount,
    roe: amount,
    roa: amount,
    revenueGrowth: amount,
    epsGrowth: amount,
    dividendYield: amount,
    payout: amount,
  }),
  /** What the two growth ratios set against a year before. Twelve months, when absent. */
  growthSpan: z.enum(["quarter", "trailing"]).optional(),
  /** Analysts' expectations, as fractions: next year's EPS growth, and this year's estimate against 90 days ago. */
  expectedEpsGrowth: amount,
  estimateRevision: amount,
});
export type Metrics = z.infer<typeof metricsSchema>;
