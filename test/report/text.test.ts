import { stripVTControlCharacters } from "node:util";
import { beforeAll, describe, expect, it } from "vitest";
import type { Analysis } from "../../src/domain/analysis.js";
import { toText } from "../../src/report/reports.js";
import { anAnalysis } from "../support/analysis.js";

const TICKERS = ["KESTREL.L", "LUMENWERK.DE", "HALCYON.AX"];
const analyses: Record<string, Analysis> = {};
beforeAll(async () => {
  for (const ticker of TICKERS) analyses[ticker] = await anAnalysis(ticker);
});

/** The report as one line, after `change` to a copy of the analysis. */
function read(ticker: string, change = (_: Analysis): unknown => undefined, options = {}) {
  const analysis = structuredClone(analyses[ticker]);
  change(analysis);
  return toText(analysis, options).replace(/\s+/g, " ");
}

const order = {
  side: "buy",
  type: "limit",
  shares: 1200,
  entry: 4,
  stop: 3.605,
  target: 5,
  allocation: 0.0624,
  lossAtStop: 650.004,
  costs: 46.8,
  limitedBy: "lossAtStop",
} as const;

describe("the terminal report", () => {
  it.each(TICKERS)("keeps %s brief, and wraps at 80 columns", (ticker) => {
    expect(toText(analyses[ticker]).split("\n").length).toBeLessThanOrEqual(52);
    const rows = toText(analyses[ticker], { width: 80, verbose: true }).split("\n");
    expect(rows.filter((row) => row.length > 80)).toEqual([]);
  });

  it("keeps its room for the gaps that bear on the verdict", () => {
    const gap = (reason: string, minor?: boolean) => ({ topic: "news", reason, serious: false, minor });
    const gaps = [gap("A feed is down.", true), gap("First unknown."), gap("Second unknown.")];
    const text = read("KESTREL.L", (analysis) => Object.assign(analysis, { gaps }));
    expect(text).toContain("Second unknown.");
    expect(text).not.toContain("A feed is down.");
  });

  it.each(TICKERS)("says no sentence of %s twice", (ticker) => {
    const { decision, thesis, validation, gaps } = analyses[ticker];
    const report = read(ticker, undefined, { verbose: true });
    const sentences = [
      ...decision.rationale.map(({ text }) => text),
      ...[...decision.blockedBy, ...decision.overrides, ...gaps].map(({ reason }) => reason),
      ...[...thesis.criteria.filter(({ status }) => status !== "pass"), ...validation.flags].map(
        ({ detail }) => detail,
      ),
    ].flatMap((text) => text.split(/(?<=\.) (?=[A-Z])/));
    expect(sentences.length).toBeGreaterThan(1);
    expect(sentences.filter((sentence) => report.split(sentence).length > 2)).toEqual([]);
    for (const { text } of decision.rationale) expect(report).toContain(text);
  });

  it("leads with the decision and a ticket in pence", () => {
    const report = read("KESTREL.L", ({ decision }) => Object.assign(decision, { order }));
    expect(report).toMatch(
      /maker of valves.* Fictional company.* BUY Open a position .* Why .* Would change .* Order Buy 1,200 shares/,
    );
    expect(report).toContain("Limit 400p (GBP 4) ");
    expect(report).toContain("Stop 360.5p (GBP 3.605, -9.88%)");
    expect(report).toContain("Target 500p (GBP 5, +25%)");
    expect(report).toContain(
      "Worth USD 6,240 (6.24% of capital), a size set by the cap on the loss at the stop.",
    );
    expect(report).toContain(
      "Loss at the stop USD 650 (0.65% of capital), with the costs of buying and selling. This order's trading costs are USD 46.80.",
    );
  });

  it("gives a sale no stop, and warns of an unknown board lot", () => {
    const sale = { ...order, side: "sell", stop: null, target: null, lossAtStop: null, unrounded: true };
    const report = read("KESTREL.L", ({ decision }) => Object.assign(decision, { order: sale }));
    expect(report).toMatch(/Sell 1,200 shares · Limit 400p \(GBP 4\) Worth USD 6,240/);
    expect(report).toContain("The board lot is not known");
  });

  it("names the criterion that failed, apart from the merits", () => {
    const failed = analyses["LUMENWERK.DE"].thesis.criteria.find(({ status }) => status === "fail");
    expect(read("LUMENWERK.DE")).toMatch(
      new RegExp(`Merits .* Thesis Does not fit .*✗ Fails "${failed?.label}"`),
    );
  });

  it("says that a red flag stopped a company before the debate", () => {
    expect(read("HALCYON.AX")).toMatch(/Why Red flag: .* No order\. A red flag stopped it before the debate/);
  });

  it("says what code overrode", () => {
    const overrides = [
      { field: "conviction", from: "high", to: "low", reason: "Conviction is lowered because of dissent." },
      { field: "action", from: "BUY", to: "HOLD", reason: "A transaction is pending." },
    ];
    const page = read("KESTREL.L", ({ decision }) => Object.assign(decision, { overrides }));
    expect(page).toContain("Conviction is lowered because of dissent. (high → low)");
    expect(page).toContain("Action changed from BUY to HOLD. A transaction is pending.");
  });

  it("says who answered, why a twin stood in, what was struck, and that a cost is unknown", () => {
    const report = read("KESTREL.L", ({ turns, usage }) => {
      const struck = [
        { field: "findings", text: "It bounced from 181.30.", evidence: [], reason: "No such figure." },
      ];
      Object.assign(turns[0], { by: "model", model: "gemini-x", struck });
      Object.assign(
        turns.find(({ seat }) => seat === "bear"),
        { failure: "No reply in 60 s." },
      );
      Object.assign(usage, { calls: 2, costUsd: null });
    });
    expect(report).toContain("Answered by gemini-x (1 turn) and rules (11)");
    expect(report).toContain("rules stood in for the model at bear. Cause: No reply in 60 s.");
    expect(report).toContain("[struck] It bounced from 181.30.");
    expect(report).toContain("cost unknown");
  });

  it("labels a past view, and prints the id and the whole hash", () => {
    const { id, hash } = analyses["KESTREL.L"];
    const report = read("KESTREL.L", (analysis) =>
      Object.assign(analysis, { origin: "asOf", asOf: "2024-05-10" }),
    );
    for (const part of ["As of 2024-05-10", id, hash]) expect(report).toContain(part);
  });

  it("shows every gap and seat only when verbose", () => {
    const gaps = [1, 2, 3, 4, 5].map((n) => ({ topic: "news", reason: `Gap ${n}.`, serious: n === 5 }));
    const [brief, verbose] = [false, true].map((verbose) =>
      read("KESTREL.L", (analysis) => Object.assign(analysis, { gaps }), { verbose }),
    );
    expect(brief).toMatch(/Serious gap: Gap 5\..*Gap 1\..*3 more with --verbose/);
    expect(brief).not.toContain("Gap 4.");
    expect(verbose).toContain("Gap 4.");
    expect(verbose.match(/\(rules · /g)).toHaveLength(12);
  });

  it("says the same with colour as without", () => {
    const coloured = toText(analyses["KESTREL.L"], { colour: true });
    expect(coloured).toContain("\x1b[1;32mBUY");
    expect(stripVTControlCharacters(coloured)).toBe(toText(analyses["KESTREL.L"]));
  });
});
