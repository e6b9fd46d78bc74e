import { describe, expect, test } from "vitest";
import { compare } from "../../../src/portfolio/compare.js";
import { rebalance } from "../../../src/portfolio/rebalance.js";
import { screen } from "../../../src/portfolio/screen.js";
import { comparisonDocument } from "../../../src/report/portfolio/compare.js";
import { rebalancingDocument } from "../../../src/report/portfolio/rebalance.js";
import { screeningDocument } from "../../../src/report/portfolio/screen.js";
import { renderHtml } from "../../../src/report/render/html.js";
import { renderText } from "../../../src/report/render/text.js";
import { kestrels, marketCouncil } from "../../portfolio/market.js";
import { chromiumPath, PHONE, pageFaults, withPage } from "../../support/browser.js";

const tickers = ["KESTREL.L", "HALCYON.AX", "NOPE.L"];
const portfolio = { holdings: [{ ticker: "HALCYON.AX", shares: 200_000 }] };
const screened = async () => screeningDocument(await screen(marketCouncil(), tickers));
const compared = async () => comparisonDocument(await compare(marketCouncil(), tickers));
const rebalanced = async () => rebalancingDocument(await rebalance(marketCouncil(), portfolio));

test("a list of sales speaks of no purchases, stops or targets", async () => {
  const text = renderText(await rebalanced());
  expect(text).toContain("1 sale · ");
  expect(text).not.toMatch(/Stop|Target/);
});

test("a comparison says what capital its orders are for", async () => {
  expect(renderText(await compared())).toContain("sized for a capital of USD 100,000");
});

describe.skipIf(!chromiumPath)("in a browser", () => {
  test.each([
    ["screen", screened, /^1\. KESTREL\.L · \w/],
    ["compare", compared, /^1\. KESTREL\.L · \w/],
    ["rebalance", rebalanced, /^SELL HALCYON\.AX$/],
  ])(
    "the %s page fits, and a phone's first card names its listing",
    async (_name, document, heading) => {
      const html = renderHtml(await document());
      expect(await pageFaults(html)).toEqual([]);
      expect(await withPage(html, PHONE, (page) => page.locator("td").first().innerText())).toMatch(heading);
    },
    60_000,
  );

  test("three listings stand side by side on a phone, with none cut off", async () => {
    const html = renderHtml(comparisonDocument(await compare(marketCouncil(), kestrels(3))));
    const hidden = await withPage(html.replaceAll("KESTREL-", "KES"), PHONE, (page) =>
      page.$$eval(".table", (tables) => tables.map((table) => table.scrollWidth - table.clientWidth)),
    );
    expect(hidden).toEqual([0, 0]);
  }, 60_000);
});
