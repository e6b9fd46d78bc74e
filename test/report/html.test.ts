import axe from "axe-core";
import { describe, expect, it } from "vitest";
import { analysisSchema } from "../../src/domain/record/upgrade.js";
import { table } from "../../src/report/blocks.js";
import { renderHtml } from "../../src/report/render/html.js";
import { toHtml, toMarkdown, toText } from "../../src/report/reports.js";
import { anAnalysis } from "../support/analysis.js";
import { chromiumPath, DESKTOP, PHONE, pageFaults, withPage } from "../support/browser.js";

const MARKUP = '<img src="https://evil.test/x" onerror="alert(1)"><script>alert(1)</script>[a](//evil.test)';

/** The BUY as an imported record might have it: every string that the schema leaves free is hostile. */
async function tampered() {
  const analysis = await anAnalysis();
  const spoil = (node) => {
    for (const [key, value] of Object.entries(node)) {
      if (value && typeof value === "object") spoil(value);
      else if (typeof value === "string" && !kept.has(key) && !Array.isArray(node))
        node[key] = `\x1b[2J${MARKUP}${"W".repeat(70)}`;
    }
  };
  const kept = new Set(
    `origin status mode by route severity action intent conviction merits side type timing orderType entry signal
     trend liquidity mood volume momentum discovery tone regulatory evidenceQuality recommendation confidence proposal
     seat role skipped market sentiment news fundamentals`.split(/\s+/),
  );
  spoil(analysis);
  analysis.chart.date[0] = MARKUP;
  return analysisSchema.parse(analysis);
}

describe("the page and the Markdown", () => {
  it("have the same sections, with the decision's reasons first and the sources last", async () => {
    const analysis = await anAnalysis();
    const sections = [...toMarkdown(analysis).matchAll(/^## (.+)/gm)].map(([, title]) => title);
    const headings = [...toHtml(analysis).matchAll(/<h2>(.+?)<\/h2>/g)].map(([, title]) =>
      title.replace("&#39;", "'"),
    );
    expect(headings).toEqual(sections);
    expect([sections[0], sections.at(-1)]).toEqual(["Why", "Sources"]);
    expect(sections).toEqual(
      expect.arrayContaining([
        "Price",
        "Thesis",
        "Red flags",
        "The figures",
        "Bull and bear",
        "The three sizes",
        "What code overrode",
        "Cost and versions",
      ]),
    );
  });

  it("chart the levels of an order, and none without one", async () => {
    const levels = async (ticker) => toHtml(await anAnalysis(ticker)).match(/(?<=dy="-5">)\w+/g);
    expect(await levels("KESTREL.L")).toEqual(["Target", "Entry", "Stop"]);
    expect(await levels("LUMENWERK.DE")).toBeNull();
  });

  it("show no debate for a rejection", async () => {
    const markdown = toMarkdown(await anAnalysis("HALCYON.AX"));
    expect(markdown).toContain("✗ Critical");
    expect(markdown).not.toContain("Bull and bear");
  });

  it("keep a tampered record's text as text, as the terminal does", async () => {
    const analysis = await tampered();
    expect(toHtml(analysis)).not.toMatch(/<(img|script)|NaN/);
    expect(toMarkdown(analysis).replace(/`[^`\n]+`/g, "")).not.toMatch(/<|evil/);
    expect(toText(analysis, { verbose: true }).replaceAll("\n", "")).not.toMatch(/\p{Cc}|https:\/\//u);
  });
});

describe.skipIf(!chromiumPath)("the page in Chromium", () => {
  it.each(["KESTREL.L", "LUMENWERK.DE", "HALCYON.AX"])(
    "opens %s with no error, request or sideways scroll",
    async (ticker) => {
      expect(await pageFaults(toHtml(await anAnalysis(ticker)))).toEqual([]);
    },
  );

  it("shows markup as text", async () => {
    const html = toHtml(await tampered());
    expect(await pageFaults(html)).toEqual([]);
    expect(await withPage(html, PHONE, (page) => page.innerText("h1"))).toContain(MARKUP);
  });

  it("would notice a page that had these faults", async () => {
    const html = '<img src="data:,"><p style="width:2000px">x</p><script>console.error("no")</script>';
    expect(await pageFaults(html)).toEqual(
      expect.arrayContaining(["360px sideways scroll", "360px console: no", "1280px element: script"]),
    );
  });

  it("shows a citation's value, date and source on a tap, and on paper", async () => {
    const analysis = await anAnalysis();
    analysis.facts.x = { label: "Order book", value: 2e6, unit: "GBP", asOf: "2025-01-31", source: "filing" };
    analysis.decision.rationale = [{ text: "Orders are strong.", evidence: ["x"] }];
    const expected = /^1\s+Order book: GBP 2 million\s+2025-01-31 · filing$/;
    await withPage(toHtml(analysis), PHONE, async (page) => {
      const card = page.locator(".card").first();
      expect(await card.isVisible()).toBe(false);
      await page.locator(".cite").first().tap();
      expect(await card.isVisible()).toBe(true);
      expect(await card.innerText()).toMatch(expected);
      await page.emulateMedia({ media: "print" });
      expect(await card.isVisible()).toBe(false);
      expect(await page.locator(".sources .fact").first().innerText()).toMatch(expected);
    });
  });

  it("lets a keyboard reach a table that scrolls sideways, with no script", async () => {
    const rows = [["123456789012", "123456789012", "123456789012", "123456789012"]];
    const html = renderHtml({ title: "Wide", sections: [{ blocks: [table(["A", "B", "C", "D"], rows)] }] });
    await withPage(html, PHONE, async (page) => {
      await page.evaluate(axe.source);
      const { passes } = await page.evaluate(() =>
        window.axe.run({ runOnly: "scrollable-region-focusable" }),
      );
      expect(passes).toHaveLength(1);
    });
  });

  it("is dark on a dark screen, and light on paper", async () => {
    await withPage(toHtml(await anAnalysis()), DESKTOP, async (page) => {
      const paper = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
      await page.emulateMedia({ colorScheme: "dark" });
      expect(await paper()).toBe("rgb(18, 21, 27)");
      await page.emulateMedia({ media: "print" });
      expect(await paper()).toBe("rgb(255, 255, 255)");
    });
  });
});
