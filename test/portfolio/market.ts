import { createCouncil } from "../../src/council.js";
import { demoSource } from "../../src/tools/demo.js";

/** The fictional companies, with copies of them such as KESTREL-2.L, and FUND.L, which is no share. */
export function aMarket({ before = async (_symbol) => {}, without = [] } = {}) {
  const demo = demoSource();
  const original = (symbol) => (symbol === "FUND.L" ? "KESTREL.L" : symbol.replace(/-\d+\./, "."));
  const abilities = Object.entries(demo).map(([name, ability]) => {
    if (typeof ability !== "function") return [name, ability];
    return [
      name,
      async (query, ...rest) => {
        if (name === "prices") await before(query.symbol);
        if (without.includes(query.symbol)) return undefined;
        const found = await ability({ ...query, symbol: original(query.symbol) }, ...rest);
        return name === "prices" && query.symbol === "FUND.L" ? { ...found, kind: "ETF" } : found;
      },
    ];
  });
  return [Object.fromEntries(abilities)];
}

export const marketCouncil = (options = {}, market = {}) =>
  createCouncil({ sources: aMarket(market), env: {}, ...options });

export const kestrels = (count) => Array.from({ length: count }, (_, index) => `KESTREL-${index + 1}.L`);
