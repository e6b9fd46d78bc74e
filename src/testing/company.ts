import { z } from "zod";
import { parseInput } from "../domain/errors.js";
import { exchangeOf } from "../domain/listing/exchanges.js";
import { figuresSchema } from "../domain/snapshot/accounts.js";
import { currencySchema } from "../domain/snapshot/prices.js";
import { type FictionalCompany, KESTREL } from "../tools/demo-companies.js";

/** Any of a fictional company's figures. Its currency and country are by default those of its symbol's exchange. */
export type CompanyFigures = Partial<Omit<FictionalCompany, "quotedIn">>;

const text = z.string().min(1);
const positive = z.number().positive();
const companySchema: z.ZodType<CompanyFigures> = z
  .strictObject({
    symbol: text.toUpperCase(),
    ...{ name: text, country: text, sector: text, industry: text, description: text },
    ...{ currency: currencySchema, usdRate: positive, price: positive, shares: positive, revenue: positive },
    ...{ drift: z.number(), growth: z.number().gt(-1), margin: z.number(), equity: z.number() },
    debt: z.number().nonnegative(),
    analysts: z.int().nonnegative(),
    headlines: z.array(text),
    peers: z.record(text, positive),
    latest: figuresSchema.strict(),
  })
  .partial();

export function fictionalCompanyOf(given: CompanyFigures): FictionalCompany {
  const stated = Object.entries(parseInput(companySchema, given, "company")).filter(
    ([, one]) => one !== undefined,
  );
  const figures: CompanyFigures = Object.fromEntries(stated);
  const { symbol = "ACME.L" } = figures;
  const exchange = exchangeOf(symbol);
  const { currency = exchange?.currency ?? "USD" } = figures;
  const peers = Object.values(KESTREL.peers).map((multiple, at) => [`PEER${at + 1}-${symbol}`, multiple]);
  return {
    ...KESTREL,
    symbol,
    name: `Fictional ${symbol}`,
    country: exchange?.country ?? KESTREL.country,
    description: "A fictional company.",
    currency,
    quotedIn: currency,
    headlines: [],
    peers: Object.fromEntries(peers),
    ...figures,
  };
}
