import { describe, expect, it } from "vitest";
import { notEvaluable } from "../../../src/domain/outcomes/outcome.js";
import { scorecardOf } from "../../../src/domain/outcomes/scorecard.js";
import { renderHtml } from "../../../src/report/render/html.js";
import { renderText } from "../../../src/report/render/text.js";
import { scorecardPage } from "../../../src/report/scorecard/page.js";
import { aHistory, aScored } from "../../domain/outcomes/fixtures.js";
import { chromiumPath, DESKTOP, pageFaults, withPage } from "../../support/browser.js";

const MARKUP = '<img src="x" onerror="alert(1)">';
const long = scorecardOf(
  [
    ...aHistory(8, 6, ({ right, guess }) => ({
      action: right,
      twins: guess(),
      seats: { market: right, news: guess() },
    })),
    aScored({ symbol: "GONE", outcome: notEvaluable("delisted", `No source knows it. ${MARKUP}`) }),
    aScored({
      symbol: "OPEN",
      day: 400,
      outcome: { status: "inProgress", entry: null, dueOn: "2021-03-06" },
    }),
  ],
  "2021-02-04",
);
const textOf = (scorecard, options) => renderText(scorecardPage(scorecard, options)).replace(/\s+/g, " ");

describe("a scorecard's report", () => {
  it("says what the figures come to", () => {
    const text = textOf(long);
    for (const words of [
      "50 decisions on 2021-02-04: 48 mature, 1 in progress (the next is due on 2021-03-06), 1 not evaluable",
      "biased sample",
      "Right more often than the baseline.",
      "Council 48 100% (93% to 100%)",
      "The council did better than its twins.",
      "Market twin",
      "earned weights: market 1.38",
      "(1 decision on GONE)",
    ])
      expect(text).toContain(words);
  });

  it("calls one lucky call too small a sample, and shows no rate for none", () => {
    expect(textOf(scorecardOf([aScored()], "2021-02-04"))).toContain(
      "The sample is too small. 1 independent",
    );
    const held = textOf(scorecardOf([aScored({ action: "HOLD" })], "2021-02-04"));
    expect(held).not.toMatch(/Hit rate|\b0%/);
  });

  it("lists each decision only when verbose", () => {
    expect(textOf(long)).not.toContain("S3-60");
    for (const { id } of long.decisions) expect(textOf(long, { verbose: true })).toContain(id);
  });
});

describe.skipIf(!chromiumPath)("a scorecard's page", () => {
  const page = renderHtml(scorecardPage(long, { verbose: true, drawn: true }));

  it("loads nothing, keeps outside text as text, and fits a phone", async () => {
    expect(await pageFaults(page)).toEqual([]);
  });

  it("draws each hit rate on its interval", async () => {
    const rows = await withPage(page, DESKTOP, (tab) =>
      tab.$$eval("figure:first-of-type .interval", (lines) =>
        lines.map((line) =>
          [line.x1, line.nextElementSibling.cx, line.x2].map(({ baseVal }) => baseVal.value),
        ),
      ),
    );
    expect(rows).toHaveLength(6);
    for (const [low, dot, high] of rows) expect(low < dot && dot <= high).toBe(true);
  });
});
