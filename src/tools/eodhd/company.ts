import { z } from "zod";
import type { Parts } from "../../domain/contracts/source.js";
import { lenient } from "../../domain/lenient.js";
import type { Metrics } from "../../domain/snapshot/accounts.js";
import { currencySchema } from "../../domain/snapshot/prices.js";
import { dayField, numbersField, positiveOf, sectionOf, textField } from "../fields.js";

const source = "eodhd";

const companySchema = z.object({
  General: sectionOf({
    Name: textField(),
    Sector: textField(),
    Industry: textField(),
    Description: textField(2000),
    CurrencyCode: textField(),
    // `CountryName` is the exchange's country, not the company's.
    AddressData: sectionOf({ Country: textField() }),
  }),
  Highlights: numbersField,
  Valuation: numbersField,
  SplitsDividends: numbersField,
  SharesStats: numbersField,
  Technicals: numbersField,
  AnalystRatings: numbersField,
  Financials: sectionOf({ Income_Statement: sectionOf({ currency_symbol: lenient(currencySchema) }) }),
});
const periodSchema = z.object({ Highlights: sectionOf({ MostRecentQuarter: dayField }) });

/** EODHD writes 0 for a figure that it does not have. */
function metricsOf(company: z.output<typeof companySchema>, periodEnd?: string): Metrics | undefined {
  const { General, Highlights, Valuation, SplitsDividends, SharesStats, Financials } = company;
  if (!periodEnd && !Object.values(Highlights).some(Boolean)) return undefined;
  const currency = Financials.Income_Statement.currency_symbol;
  return {
    source,
    currency,
    periodEnd,
    totals: {
      ...(currency && {
        revenue: Highlights.RevenueTTM || undefined,
        ebitda: Highlights.EBITDA || undefined,
      }),
      sharesOutstanding: positiveOf(SharesStats.SharesOutstanding),
    },
    marketValue: positiveOf(Highlights.MarketCapitalization),
    // With a listing in pence, or in another currency than the accounts, a share's figures may be in either.
    ...(currency &&
      currency === General.CurrencyCode && {
        eps: Highlights.EarningsShare || undefined,
        dividendPerShare: Highlights.DividendShare || undefined,
        bookValuePerShare: Highlights.BookValue || undefined,
      }),
    ratios: {
      pe: positiveOf(Valuation.TrailingPE),
      pb: positiveOf(Valuation.PriceBookMRQ),
      ps: positiveOf(Valuation.PriceSalesTTM),
      operatingMargin: Highlights.OperatingMarginTTM || undefined,
      roe: Highlights.ReturnOnEquityTTM || undefined,
      roa: Highlights.ReturnOnAssetsTTM || undefined,
      dividendYield: Highlights.DividendYield || undefined,
      payout: SplitsDividends.PayoutRatio || undefined,
    },
  };
}

/** What a fundamentals reply says of the company today. */
export function readCompany(reply: unknown): Partial<Parts> {
  const company = companySchema.parse(reply);
  const { General, Technicals, AnalystRatings } = company;
  const { Name: name, Sector: sector, Industry: industry, Description: description, AddressData } = General;
  const country = AddressData.Country === "USA" ? "United States" : AddressData.Country;
  const { StrongBuy = 0, Buy = 0, Hold = 0, Sell = 0, StrongSell = 0 } = AnalystRatings;
  const ratings = { buy: StrongBuy + Buy, hold: Hold, sell: Sell + StrongSell };
  const analysts = ratings.buy + ratings.hold + ratings.sell;
  const short = {
    shares: positiveOf(Technicals.SharesShort),
    sharesMonthBefore: positiveOf(Technicals.SharesShortPriorMonth),
    daysToCover: positiveOf(Technicals.ShortRatio),
  };
  return {
    profile: name ? { source, name, country, sector, industry, description } : undefined,
    metrics: metricsOf(company, periodSchema.parse(reply).Highlights.MostRecentQuarter),
    coverage: analysts ? { source, analysts, ratings } : undefined,
    shortInterest: short.shares ? { source, ...short } : undefined,
  };
}
