import { expect, it } from "vitest";
import { diffAnalyses, diffRecords } from "../../src/domain/record/diff.js";
import { anAnalysis, aRecord } from "../support/analysis.js";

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

it("names the setting of the policy that changed", async () => {
  const [from, to] = [
    await aRecord(),
    await aRecord("KESTREL.L", { policy: { sizing: { maxPosition: 0.03 } } }),
  ];
  const { settings, reasons } = diffRecords(from, to);
  expect(settings).toMatchObject([{ id: "policy.sizing.maxPosition", from: "0.15", to: "0.03" }]);
  expect(reasons).toContain("The policy changed, in 1 of its settings.");
});

it("gives a new version behind the same model's name as a reason", () => {
  const by = (model, conviction) => ({
    ...before,
    decision: { ...before.decision, conviction },
    turns: before.turns.map((turn) => ({ ...turn, by: "model", model })),
  });
  expect(diffAnalyses(by("m-1", "low"), by("m-2", "high")).reasons).toEqual([
    "Model versions went from m-1 to m-2.",
  ]);
});

it("gives both labels when one id stood for two things", () => {
  const recalling = (label, value) => ({
    ...before,
    facts: { "memory.case1": { label, value, unit: "text" } },
  });
  expect(diffAnalyses(recalling("JPM", "BUY"), recalling("C", "SELL")).facts).toEqual([
    { id: "memory.case1", label: "JPM → C", from: "BUY", to: "SELL" },
  ]);
});

it("falls back on the checks, and then the facts, for a reason", () => {
  const mixed = (after) => Object.assign(after.decision, { merits: "unknown" });
  expect(diffWith(mixed).reasons).toEqual([expect.stringContaining("the cause is in the facts")]);
  const { reasons } = diffWith((after) => {
    mixed(after);
    after.score.items.find((item) => item.status === "pass").status = "fail";
  });
  expect(reasons).toEqual([expect.stringMatching(/^Score: .* went from pass to fail\.$/)]);
});

it("names the schools and the user's own seats that changed", () => {
  const seated = (schools, version) => ({
    ...before,
    lineUp: {
      ...before.lineUp,
      panel: { schools },
      own: [{ name: "cynic", like: "bear", rules: true, version }],
    },
  });
  const { settings } = diffAnalyses(seated(["value"], "1"), seated(["value", "growth"], "2"));
  expect(settings.map(({ label, from, to }) => [label, from, to])).toEqual([
    ["Line-up: schools", "value", "value, growth"],
    ["Line-up: own seats", "cynic 1", "cynic 2"],
  ]);
});
