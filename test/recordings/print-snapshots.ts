// Usage: AS_OF TICKER... Prints each snapshot, or its error's code, as a line of JSON.
import { createMarketData } from "../../src/tools/market-data.js";
import { defaultSources } from "../../src/tools/sources.js";

const [asOf, ...tickers] = process.argv.slice(2);
const data = createMarketData({ sources: defaultSources(process.env) });
const request = { asOf: asOf || undefined, currencies: ["USD"], reportingLag: { year: 120, quarter: 60 } };
for (const ticker of tickers) {
  console.log(JSON.stringify(await data.snapshot(ticker, request).catch(({ code }) => ({ code }))));
}
