import { expect, test } from "vitest";
import { openStore } from "../../src/memory/store.js";
import { screen, screenerTickers } from "../../src/portfolio/screen.js";
import { screeningCsv } from "../../src/report/portfolio/screen.js";
import { scriptedCouncil } from "../support/scripted-council.js";
import { aMarket, kestrels, marketCouncil } from "./market.js";

test("a screen ranks, says why each one fell out, calls no model and stores no analysis", async () => {
  const store = await openStore(":memory:");
  const { council, calls } = scriptedCouncil({ store });
  const { rows, failures } = await screen(council, [
    "HALCYON.AX",
    "NOPE.L",
    "LUMENWERK.DE",
    "KESTREL.L",
    "kestrel.l",
  ]);
  expect(rows.map(({ symbol, passed }) => [symbol, passed])).toEqual([
    ["KESTREL.L", true],
    ["LUMENWERK.DE", false],
    ["HALCYON.AX", false],
  ]);
  expect(rows[1].fellOut[0].reason).toMatch(/P\/E is [\d.]+, above/);
  expect(rows[2].fellOut.map(({ criterion }) => criterion)).toContain("No critical flag");
  expect(failures).toMatchObject([{ ticker: "NOPE.L", code: "UNKNOWN_SYMBOL" }]);
  expect([calls, await store.history()]).toEqual([[], []]);
  await store.close();
});

test("a screen asks for each index and rate once", async () => {
  const asked = [];
  await screen(marketCouncil({}, { before: async (symbol) => asked.push(symbol) }), kestrels(12));
  expect(asked.filter((symbol) => !symbol.startsWith("KESTREL")).sort()).toEqual(["GBPUSD=X", "^FTSE"]);
});

test("a screener's list can be screened", async () => {
  const sources = [{ ...aMarket()[0], screener: async (_id, count) => kestrels(count) }];
  expect(await screenerTickers(marketCouncil({ sources }), "cheap", { count: 2 })).toEqual([
    "KESTREL-1.L",
    "KESTREL-2.L",
  ]);
});

test("in the CSV, a ticker that looks like a formula stays text", async () => {
  const csv = screeningCsv(await screen(marketCouncil(), ["=1+1", "KESTREL.L"]));
  expect(csv.split("\n").slice(1, 3)).toEqual([
    expect.stringMatching(/^1,KESTREL\.L,/),
    expect.stringMatching(/^,'=1\+1,/),
  ]);
});
