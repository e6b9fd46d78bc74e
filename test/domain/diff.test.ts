import { expect, it } from "vitest";
import { diffAnalyses } from "../../src/domain/diff.js";
import { anAnalysis } from "../support/analysis.js";

const before = await anAnalysis();

function diffWith(change) {
  const after = structuredClone(before);
  change(after);
  return diffAnalyses(before, after);
}

it("finds nothing between two runs on the same facts", async () => {
  expect(Object.values(diffAnalyses(before, await anAnalysis())).flat()).toEqual([]);
});

it("lists changed, new and lost facts, and gives no reason while the decision stands", () => {
  const fact = (value) => ({ label: "Yield", value, unit: "fraction" });
  const [from, to] = [
    { ...before, facts: { moved: fact(0.04), lost: fact(0.5), slight: fact(0.250001), same: fact(1) } },
    { ...before, facts: { moved: fact(0.05), added: fact(0.1), slight: fact(0.250002), same: fact(1) } },
  ];
  const { facts, reasons } = diffAnalyses(from, to);
  expect(facts.map(({ id, from, to }) => [id, from, to])).toEqual([
    ["moved", "4%", "5%"],
    ["lost", "50%", null],
    ["added", null, "10%"],
  ]);
  expect(reasons).toEqual([]);
});

it("gives a new block, then the seats that changed their minds, as the reasons", () => {
  const { decision, reasons } = diffWith((after) => {
    Object.assign(after.decision, {
      action: "HOLD",
      order: null,
      blockedBy: [{ id: "liquid", reason: "It is thin." }],
    });
    after.turns.find((turn) => turn.seat === "fundamentals").report.signal = "bearish";
    after.turns.find((turn) => turn.seat === "portfolioManager").report.action = "HOLD";
  });
  expect(decision[0]).toEqual({ id: "action", label: "Action", from: "BUY", to: "HOLD" });
  expect(reasons).toEqual([
    "A purchase is now blocked: It is thin.",
    "Portfolio manager: action went from BUY to HOLD.",
    "Fundamentals: signal went from bullish to bearish.",
  ]);
});

it("traces a smaller order to a smaller account", async () => {
  const { decision, reasons } = diffAnalyses(before, await anAnalysis("KESTREL.L", { capital: 50_000 }));
  expect(decision.map(({ id }) => id)).toContain("shares");
  expect(reasons).toContain("Capital went from USD 100,000 to USD 50,000.");
});
