import { mandateSchema } from "../../src/domain/mandate.js";
import type { Snapshot } from "../../src/domain/snapshot/snapshot.js";
import { fictionalBars, fictionalStatements } from "../../src/tools/demo.js";
import { DEMO_COMPANIES } from "../../src/tools/demo-companies.js";

const asOf = "2025-03-14";

/** A sound, cheap, liquid London company in an uptrend, with four years of statements and little else. */
export function aSnapshot(overrides: Partial<Snapshot> = {}): Snapshot {
  const [company] = DEMO_COMPANIES;
  const { symbol, name, country, sector, industry, description, price, drift } = company;
  const index = fictionalBars("^FTSE", { price: 8000, drift: 0.08, noise: 0.008, volume: 0 }, asOf);
  return {
    symbol,
    asOf,
    origin: "live",
    prices: {
      source: "demo",
      currency: "GBP",
      quotedIn: "GBp",
      kind: "share",
      bars: fictionalBars(symbol, { price, drift, noise: 0.016, volume: 500_000 }, asOf),
      splits: [],
    },
    index: { symbol: "^FTSE", source: "demo", closes: index.map(({ date, close }) => ({ date, close })) },
    rates: { GBP: { usd: 1.3, date: asOf, source: "demo" } },
    profile: { source: "demo", name, country, sector, industry, description },
    statements: fictionalStatements(company, asOf),
    metrics: [],
    peers: [],
    coverage: { source: "demo", analysts: 4 },
    holdings: [],
    gaps: [],
    ...overrides,
  };
}

export const aMandate = (terms = {}) => mandateSchema.parse(terms);
