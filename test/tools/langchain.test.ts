import { describe, expect, it } from "vitest";
import { demoSource } from "../../src/tools/demo.js";
import { councilTools, sourceTool } from "../../src/tools/index.js";

const ask = async (tool, ticker, part) => JSON.parse(await tool.invoke({ ticker, part }));
const profile = async () => ({ source: "desk", name: "Toyota Motor Corporation" });

describe("sourceTool", () => {
  it("takes a ticker as people type it, and keeps the headlines about the company", async () => {
    const story = (title) => ({ source: "desk", date: "2025-03-01", title });
    const headlines = async () => [story("Toyota lifts its forecast"), story("Oil slips")];
    expect(await ask(sourceTool({ name: "desk", profile, headlines }), "tyo:7203", "headlines")).toEqual({
      symbol: "7203.T",
      part: "headlines",
      data: [story("Toyota lifts its forecast")],
    });
  });

  it("gives the newest of a long list, and says how much it left out", async () => {
    const { bars } = (await ask(sourceTool(demoSource()), "KESTREL.L", "prices")).data;
    const all = (await demoSource().prices({ symbol: "KESTREL.L" })).bars;
    expect(bars[0]).toEqual(all.at(-1));
    expect(bars.at(-1)).toBe("1468 more left out");
  });

  it("fits oversized text into 8,000 characters of JSON", async () => {
    const filings = async () =>
      Array(500).fill({ source: "desk", date: "2025-03-01", form: "8-K", title: "x".repeat(60_000) });
    const json = await sourceTool({ name: "desk", filings }).invoke({ ticker: "AAPL", part: "filings" });
    expect(json.length).toBeLessThanOrEqual(8000);
    expect(JSON.parse(json).data.length).toBeGreaterThan(10);
  });

  it("gives null for a listing that is not covered", async () => {
    const tool = sourceTool({ name: "desk", filings: async () => undefined });
    expect((await ask(tool, "AAPL", "filings")).data).toBeNull();
  });

  it("refuses a bad ticker, and a part that the source lacks", async () => {
    const tool = sourceTool({ name: "desk", profile });
    await expect(ask(tool, "../x", "profile")).rejects.toMatchObject({ code: "BAD_TICKER" });
    await expect(ask(tool, "AAPL", "prices")).rejects.toThrow(/schema/);
  });
});

describe("councilTools", () => {
  it("has a tool for each source that can be used", () => {
    const names = (env) => councilTools({ env }).map((tool) => tool.name);
    expect(names({})).toEqual(["yahoo", "stocktwits", "google_news", "wikimedia"]);
    expect(names({ TAVILY_API_KEY: "key" })).toContain("tavily");
  });

  it("names a failure without its key", async () => {
    const fetch = async (url) => {
      throw new Error(`cannot reach ${url}`);
    };
    const tool = councilTools({ env: { EODHD_API_KEY: "secret" }, fetch }).find(
      ({ name }) => name === "eodhd",
    );
    await expect(ask(tool, "AAPL", "prices")).rejects.toMatchObject({
      code: "SOURCE_UNAVAILABLE",
      message: "eodhd gave no prices for AAPL: no connection. Try again later.",
    });
  });
});
