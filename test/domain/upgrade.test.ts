import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { END, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { expect, it } from "vitest";
import { z } from "zod";
import { slotsOf } from "../../src/domain/agenda.js";
import { analysisSchema, upgrade } from "../../src/domain/record/upgrade.js";
import { toHtml, toText } from "../../src/report/reports.js";
import { aRecord } from "../support/analysis.js";
import { sealed, storeWith } from "../support/records.js";

const [plain, degraded, rejected] = gunzipSync(
  readFileSync(join(import.meta.dirname, "../memory/released/0.1.0/export.jsonl.gz")),
)
  .toString()
  .split("\n", 3)
  .map((line) => JSON.parse(line).analysis);

it("gives an old analysis an agenda that calls for just its turns, and changes neither it nor its hash", () => {
  for (const old of [plain, degraded, rejected]) {
    const before = structuredClone(old);
    const { formatVersion, hash, agenda } = upgrade(old);
    expect([formatVersion, hash, old]).toEqual([2, before.hash, before]);
    expect(slotsOf(agenda)).toEqual(old.turns.map(({ seat, round }) => ({ seat, round })));
  }
  const flagged = upgrade({ ...plain, validation: { ...plain.validation, route: "reject" } });
  expect(slotsOf(flagged.agenda).map(({ seat }) => seat)).toEqual([
    ...plain.lineUp.analysts,
    "portfolioManager",
  ]);
});

it("gives each turn its role", () => {
  const roles = Object.fromEntries(upgrade(degraded).turns.map(({ seat, role }) => [seat, role]));
  expect(roles).toMatchObject({ market: "analyst", macro: "analyst", bear: "bear", safe: "risk" });
});

it("makes fields of who overrode, of caveats and of remedies", () => {
  const fact = { value: 0.1, unit: "fraction", asOf: "2023-06-30", source: "demo" };
  const { facts, gaps, decision } = upgrade({
    ...rejected,
    facts: {
      "fundamentals.epsGrowth": { ...fact, label: "EPS growth, latest quarter only, as of 2023-06-30" },
      "market.volatility": { ...fact, label: "Volatility, annualised" },
    },
    gaps: [
      { topic: "levels", reason: "The lot of 1.HK is not known. Give it with --board-lot.", serious: false },
    ],
  });
  expect(facts["fundamentals.epsGrowth"]).toMatchObject({
    caveat: "latest quarter only, as of 2023-06-30",
    dated: true,
  });
  expect(facts["market.volatility"].caveat).toBeUndefined();
  expect(gaps).toMatchObject([
    { reason: "The lot of 1.HK is not known.", remedy: "Give it with --board-lot." },
  ]);
  expect(decision.overrides.at(-1)).toMatchObject({ field: "action", by: "reviewer", block: "review" });
  expect(upgrade(degraded).decision.overrides.map(({ by }) => by)).toEqual(["policy", "policy"]);
});

it("names the seat that failed, and still shows the verdict that was given", () => {
  expect(upgrade(degraded).lacks).toMatchObject([{ kind: "model", need: "bear" }]);
  for (const page of [toText(degraded), toHtml(degraded)]) {
    expect(page).toContain("1,529");
    expect(page).not.toContain("no verdict");
  }
});

it("parses an old analysis, also in a host's state, and has a JSON Schema of today's format", async () => {
  const graph = new StateGraph(new StateSchema({ analysis: analysisSchema }))
    .addNode("load", () => ({ analysis: plain }))
    .addEdge(START, "load")
    .addEdge("load", END)
    .compile();
  expect((await graph.invoke({})).analysis).toEqual(upgrade(plain));
  for (const io of ["input", "output"] as const)
    expect(z.toJSONSchema(analysisSchema, { io }).required).toContain("agenda");
  expect(z.object({ analysis: analysisSchema }).safeParse({}).success).toBe(false);
});

it("names the field that a broken old analysis lacks", () => {
  expect(analysisSchema.safeParse({ ...plain, turns: 3 }).error.issues[0].path).toEqual(["turns"]);
  expect(analysisSchema.safeParse(null).success).toBe(false);
});

it("refuses a later format, in a schema, a report and a store", async () => {
  const record = await aRecord();
  const later = { ...record.analysis, formatVersion: 3 };
  expect(() => analysisSchema.parse(later)).toThrow("needs a newer release");
  expect(() => toText(later)).toThrow("format 3, which needs a newer release");
  const store = await storeWith([sealed({ ...record, analysis: later })]);
  await expect(store.get(later.id)).rejects.toMatchObject({ code: "STORE_TOO_NEW" });
});
