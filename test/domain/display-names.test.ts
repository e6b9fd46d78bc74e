import { expect, it } from "vitest";
import { seriesName, sourceName } from "../../src/domain/display-names.js";
import { EXCHANGES } from "../../src/domain/listing/exchanges.js";
import { defaultSources } from "../../src/tools/sources.js";

it("every exchange's index has a name for readers", () => {
  expect([...EXCHANGES.values()].filter(({ index }) => index && seriesName(index) === index)).toEqual([]);
  expect(["^NSEI", "GBPUSD=X"].map(seriesName)).toEqual(["Nifty 50", "GBP/USD rate"]);
});

it("every built-in source has a name for readers, and a user's keeps its own", () => {
  const env = { TAVILY_API_KEY: "t", EODHD_API_KEY: "e", FINNHUB_API_KEY: "f", SEC_USER_AGENT: "s" };
  expect(defaultSources(env).filter(({ name }) => sourceName(name) === name)).toEqual([]);
  expect(sourceName("desk")).toBe("desk");
});
