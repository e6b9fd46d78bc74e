import { beforeAll, describe, expect, it } from "vitest";
import type { Analysis } from "../../src/domain/analysis.js";
import { toolVerdictOf } from "../../src/mcp/verdict.js";
import { reasonFor } from "../../src/report/portfolio/cells.js";
import { toMarkdown, toText } from "../../src/report/reports.js";
import { anAnalysis } from "../support/analysis.js";

let kestrel: Analysis;
beforeAll(async () => {
  kestrel = await anAnalysis();
});

const fact = (value, unit = "GBP") => ({ label: "Given", value, unit, asOf: "2025-01-31", source: "test" });
const claim = (text, ...evidence) => ({ text, evidence });

/** The BUY at a close of GBP 4.12, without the facts that match `dropped`, and with `facts` and `more`. */
function changed(dropped: RegExp, facts = {}, more = {}): Analysis {
  const kept = Object.entries(kestrel.facts).filter(([id]) => !dropped.test(id));
  return { ...kestrel, facts: { ...Object.fromEntries(kept), ...facts }, ...more };
}
const read = (analysis, options = {}) => toText(analysis, options).replace(/\s+/g, " ");
const times = (text: string, part: string) => text.split(part).length - 1;

const RANGE = {
  "valuation.low": fact(2),
  "valuation.value": fact(3),
  "valuation.high": fact(4),
  "valuation.upside": fact(-0.272, "fraction"),
  "valuation.bearGrowth": fact(0.02, "fraction"),
  "valuation.growth": fact(0.06, "fraction"),
  "valuation.bullGrowth": fact(0.1, "fraction"),
  "valuation.impliedGrowth": fact(0.11, "fraction"),
};

describe("a report on a company", () => {
  it("opens with the business, the verdict, its reason and what would change it", () => {
    const titles = [...toMarkdown(kestrel).matchAll(/^## (.+)/gm)].map(([, title]) => title);
    expect(titles.slice(0, 7)).toEqual([
      "Why",
      "What would change the verdict",
      "Order",
      "For and against",
      "The accounts, year by year",
      "Value",
      "Peers",
    ]);
    const [business, verdict, why] = toolVerdictOf(kestrel).summary;
    expect(business).toMatch(/^Business: «A fictional maker of valves/);
    expect([verdict.slice(0, 12), why]).toEqual([
      "Verdict: BUY",
      `Why: ${kestrel.decision.rationale[0].text}`,
    ]);
  });

  it("sets the years side by side, oldest first, on one scale", () => {
    const years = { "fundamentals.revenueYear1": fact(25e9), "fundamentals.revenueYear2": fact(9e8) };
    years["fundamentals.revenueYear2"].asOf = "2024-01-31";
    expect(read(changed(/Year\d$/, years))).toContain(
      "GBP million, year to 2024-01 2025-01 Revenue 900 25,000 ",
    );
  });

  it("sets the range against the price, with its cases and what the price assumes", () => {
    const analysis = changed(/^valuation/, RANGE, {
      turns: [],
      decision: { ...kestrel.decision, rationale: [claim("It grows.")], wouldChange: [] },
    });
    expect(read(analysis)).toMatch(
      /The close is above that range\. The price assumes early growth of 11%, against 6%/,
    );
    expect(toMarkdown(analysis)).toContain(
      "| Against the close | -51.5% | -27.2% | -2.91% |\n| Early growth | 2% | 6% | 10% |",
    );
  });

  it.each([
    ["valuation", "Value"],
    ["peers", "Peers"],
    ["company.kind", "Not seen"],
    ["market.event", "Event"],
  ])("gives a gap on %s once, under %s", (topic, title) => {
    const gaps = [{ topic, reason: "Nobody knows.", serious: true }];
    const analysis = changed(/^(valuation|peers)/, {}, { gaps });
    expect(read(analysis)).toContain(`${title} Nobody knows.`);
    for (const report of [read(analysis, { verbose: true }), toMarkdown(analysis)])
      expect(times(report, "Nobody knows.")).toBe(1);
  });

  it("marks brokers' targets as theirs", () => {
    const targets = { "sentiment.targetMean": fact(5.15), "sentiment.targetUpside": fact(0.25, "fraction") };
    expect(read(changed(/target/, targets))).toContain(
      "Their view, not ours: the mean target of 4 brokers is GBP 5.15, 25% above the close.",
    );
  });

  it("puts each reason on its side, and drops one that is another in other words", () => {
    const analysis = structuredClone(kestrel);
    const reportOf = (seat) => analysis.turns.find((turn) => turn.seat === seat).report;
    const [cheap, debt] = [
      claim("It is cheap.", "fundamentals.pe"),
      claim("It owes much.", "fundamentals.netDebt"),
    ];
    analysis.decision.rationale = [claim("It grows.", "fundamentals.revenueGrowth"), debt, cheap];
    reportOf("bull").case = [claim("Its sales rise.", "fundamentals.revenueGrowth"), cheap];
    reportOf("bear").risks = [debt];
    const report = read(analysis);
    expect(report).toMatch(/Why It grows\. .* For (• )?It is cheap\. .*Against (• )?It owes much\./);
    expect(report).not.toContain("Its sales rise.");
    expect(times(toMarkdown(analysis), "It is cheap.")).toBe(1);
    analysis.turns[0].by = "model";
    expect(read(analysis)).toContain("Its sales rise.");
  });

  it("draws a record of release 0.1.0, which has one value and no years or table of peers", () => {
    const old = changed(/Year\d$|^peers\.(place|\w+\d)$|^valuation\.(?!value|upside)/);
    for (const report of [read(old), toMarkdown(old)]) {
      expect(report).toMatch(/Estimated at GBP [\d.]+ a share, .* the close\..*They are .*MERLIN-V\.L/s);
      expect(report).not.toMatch(/undefined|NaN|, year to/);
    }
  });
});

it("a listing's failure leads with its ticker, whatever the reason says", () => {
  expect(reasonFor({ ticker: "C", reason: "Check the day." })).toBe("C: Check the day.");
});

describe("two lines of one report agree", () => {
  it("no analyst has a view of the news when there is no headline", () => {
    const turns = kestrel.turns.map((turn) =>
      turn.seat === "news" ? { ...turn, report: { ...turn.report, signal: "bullish" } } : turn,
    );
    expect(read({ ...kestrel, turns })).toMatch(/Our analysts are [^.]*news/);
    expect(read(changed(/^news\.headline/, {}, { turns }))).not.toMatch(/Our analysts are [^.]*news/);
  });

  it("a D/E that is later than the table's debt is dated", () => {
    const later = { ...fact(0.23, "multiple"), asOf: "2099-03-31" };
    expect(read(changed(/^$/, { "fundamentals.debtToEquity": later }))).toContain("D/E 0.23 (at 2099-03)");
  });

  it("a P/E on other shares than the market value's gives both", () => {
    const pe = kestrel.facts["fundamentals.pe"];
    const { "fundamentals.netIncome": profit, "fundamentals.marketValue": worth } = kestrel.facts;
    const at = (times) =>
      read(
        changed(/^$/, {
          "fundamentals.pe": { ...pe, value: 20 },
          "fundamentals.marketValue": { ...worth, value: times * profit.value },
        }),
      );
    expect(at(21.3)).toContain("P/E 20 (on EPS; 21.3 on market value)");
    expect(at(20.4)).not.toContain("on market value");
  });
});
