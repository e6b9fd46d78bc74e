import { dayOf } from "../../src/domain/dates.js";
import { demoSource, fictionalBars } from "../../src/tools/demo.js";

export const firms = (count: number) => Array.from({ length: count }, (_, index) => `FIRM${index}.L`);

/** Any number of fictional companies, FIRM0.L and on, each with the demo's sound accounts and prices of its own. */
export function firmsSource(news = "wins an order") {
  const demo = demoSource();
  const isFirm = (symbol) => /^FIRM\d+\.L$/.test(symbol);
  const nameOf = (symbol) => `Firm${symbol.slice(4, -2)} Valves plc`;
  const asKestrel = (query) => ({ ...query, symbol: isFirm(query.symbol) ? "KESTREL.L" : query.symbol });
  const shape = { price: 4.12, drift: 0.22, noise: 0.016, volume: 500_000 };
  return {
    name: "firms",
    fictional: true,
    prices: async (query) =>
      isFirm(query.symbol)
        ? {
            ...{ source: "firms", currency: "GBP", quotedIn: "GBp", kind: "share", splits: [] },
            bars: fictionalBars(query.symbol, shape, dayOf(Date.now())),
          }
        : demo.prices(query),
    profile: async (query) => ({ ...(await demo.profile(asKestrel(query))), name: nameOf(query.symbol) }),
    statements: (query) => demo.statements(asKestrel(query)),
    coverage: (query) => demo.coverage(asKestrel(query)),
    posts: async ({ symbol, asOf }) => [
      { source: "firms", date: asOf, venue: "StockTwits", text: `${nameOf(symbol)} looks sound` },
    ],
    headlines: async ({ symbol, asOf }) => [
      { source: "firms", date: asOf, title: `${nameOf(symbol)} ${news}` },
    ],
  };
}
