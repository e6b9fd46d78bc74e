import { MemorySaver } from "@langchain/langgraph";
import { describe, expect, it } from "vitest";
import { parseSettings } from "../../../src/cli/settings/parse.js";
import { slotsOf } from "../../../src/domain/agenda.js";
import { callsOf } from "../../../src/domain/outcomes/calls.js";
import { memberSchema } from "../../../src/domain/panel/member.js";
import { panelOf } from "../../../src/domain/panel/panel.js";
import { schoolsPolicy } from "../../../src/domain/policy/schools.js";
import { analysisSchema } from "../../../src/domain/record/upgrade.js";
import { standingsOf } from "../../../src/domain/schools/ranking.js";
import { runTests } from "../../../src/domain/schools/tests.js";
import { verify } from "../../../src/evaluation/verify.js";
import { toolVerdictOf as mcpVerdict } from "../../../src/mcp/verdict.js";
import { openStore } from "../../../src/memory/store.js";
import { MEMBERS } from "../../../src/nodes/schools/members.js";
import { membersNamed, readSchools, schoolsFor } from "../../../src/nodes/schools/roster.js";
import { compare } from "../../../src/portfolio/compare.js";
import { rebalance } from "../../../src/portfolio/rebalance.js";
import { screen } from "../../../src/portfolio/screen.js";
import { noticeOf } from "../../../src/portfolio/watch/notice.js";
import { comparisonCsv, comparisonDocument } from "../../../src/report/portfolio/compare.js";
import { rebalancingDocument } from "../../../src/report/portfolio/rebalance.js";
import { toHtml, toMarkdown, toText } from "../../../src/report/reports.js";
import { demoSource } from "../../../src/tools/demo.js";
import { aCouncil, anAnalysis, aRecord } from "../../support/analysis.js";
import { scriptedCouncil } from "../../support/scripted-council.js";

const policy = schoolsPolicy.parse({});
const factsOf = (values) =>
  Object.fromEntries(
    Object.entries(values).map(([id, value]) => [
      id,
      { label: id, value, unit: "number", asOf: "2025-01-01", source: "t" },
    ]),
  );
const aMember = (tests, more = {}) => ({
  name: "mine",
  school: "own",
  philosophy: "Cheap is good.",
  tests,
  ...more,
});
const seatsIn = ({ turns }) => turns.map(({ seat }) => seat);
const memberIn = ({ schools }, name) =>
  schools.flatMap(({ members }) => members).find((one) => one.name === name);

describe("the roster", () => {
  it("is 25 rows in six schools, which pass the checks that a user's rows must", () => {
    expect(MEMBERS.map((row) => memberSchema.parse(row))).toHaveLength(25);
    expect(readSchools({ schools: "all", personas: MEMBERS }, [])?.schools).toEqual([
      "value",
      "quality",
      "growth",
      "macro",
      "quant",
      "sentiment",
    ]);
  });

  it.each([
    [{ schools: ["vaule"] }, /no school "vaule".*value, quality/],
    [
      { personas: [aMember([{ fact: "fundamentals.roee", min: 1 }])] },
      /"mine" tests "fundamentals.roee".*Did you mean "fundamentals.roe"/,
    ],
    [{ personas: [aMember([{ fact: "market.close", max: "sma50" }])] }, /Did you mean "market.sma50"/],
    [{ personas: [aMember([{ fact: "company.sector", min: 1 }])] }, /no numeric fact/],
    [{ personas: [aMember([{ fact: "market.close" }])] }, /a min, a max or both/],
    [{ personas: [aMember([{ fact: "market.close", min: 2, max: 1 }])] }, /min is above its max/],
    [
      { personas: [aMember([{ fact: "market.close", min: 1 }], { name: "value" })] },
      /both a member and a school/,
    ],
    [{ weights: { "member.grahm": 2 } }, /no seat "member.grahm"/],
  ])("refuses %j", (options, message) => {
    expect(() => aCouncil(options)).toThrow(message);
  });

  it.each([
    ["falling and volatile", ["value", "macro", "sentiment"]],
    ["rising and calm", ["quality", "growth", "quant", "sentiment"]],
    [undefined, ["value", "quality", "growth", "macro", "quant", "sentiment"]],
  ])("seats for a market that is %s", (regime, schools) => {
    expect(schoolsFor(readSchools({ schools: "regime" }, []), regime)).toEqual(schools);
  });
});

describe("a member's tests", () => {
  const tests = ["a", "b", "c", "d", "e"].map((id, at) => ({ fact: `x.${id}`, min: 1, must: at < 2 }));
  const read = (values, more = {}) =>
    runTests(
      aMember(tests, more),
      factsOf(Object.fromEntries(values.map((value, at) => [tests[at].fact, value]))),
      policy,
    );

  it.each([
    [[1, 1, 1, 1, 0], "bullish"],
    [[0, 1, 1, 1, 1], "neutral"],
    [[1, 1, 1, 0, 0], "neutral"],
    [[1, 1, 0, 0, 0], "bearish"],
    [[0, 0, 1, 1, 1], "bearish"],
    [[1, 1, 1], "bullish"],
    [[1, 1], "none"],
  ])("make of %j a signal that is %s", (values, signal) => {
    expect(read(values).signal).toBe(signal);
  });

  it("abstain from a kind of company that they do not suit", () => {
    const bank = factsOf({ "company.kind": "bank", "fundamentals.currentRatio": 3 });
    expect(runTests(membersNamed("graham")[0], bank, policy)).toEqual({
      tests: [],
      signal: "none",
      abstains: "Its tests do not suit a bank.",
    });
  });

  it.each([
    ["lynch", { "schools.earningsYield": -0.2 }, "ffupuu", "bearish"],
    ["lynch", { "schools.earningsYield": 0.1, "fundamentals.profitTrend": -0.1 }, "fufpuu", "bearish"],
    ["lynch", { "schools.earningsYield": 0.1 }, "uuupuu", "none"],
    ["buffett", { "schools.earningsYield": -0.2, "schools.lossYears": 4 }, "uufffuu", "bearish"],
    ["marks", { "fundamentals.equity": -5 }, "ufuuup", "none"],
  ])("of %s fail, and are not unknown, where %j leaves a ratio no value", (name, values, marks, signal) => {
    const facts = factsOf({ "schools.debtToCapital": 0.1, ...values });
    const reading = runTests(membersNamed(name)[0], facts, policy);
    expect([reading.tests.map(({ status }) => status[0]).join(""), reading.signal]).toEqual([marks, signal]);
    expect(reading.tests.flatMap(({ evidence }) => evidence).filter((id) => !facts[id])).toEqual([]);
  });

  it("do not make a view of the brokers' target alone, which a collapse leaves far above the price", () => {
    const facts = factsOf({ "sentiment.targetUpside": 0.7, "sentiment.targetMean": 17, "market.close": 10 });
    expect(runTests(membersNamed("sentimentAnalyst")[0], facts, policy).signal).toBe("none");
  });

  it("are ranked within a screen's list, whatever their bounds", () => {
    const list = [
      [0.01, 0.01],
      [0.04, 0.03],
      [0.02, 0.04],
      [0.03, 0.02],
    ].map(([ebit, capital]) =>
      factsOf({ "schools.ebitYield": ebit, "schools.returnOnTangibleCapital": capital }),
    );
    const standings = standingsOf(
      membersNamed("greenblatt"),
      [...list, factsOf({ "company.kind": "bank" })],
      policy,
    );
    expect(standings.map(({ signal }) => signal)).toEqual([
      "bearish",
      "bullish",
      "neutral",
      "neutral",
      "none",
    ]);
    expect(standings.map(({ fit }) => fit && Math.round(fit * 6))).toEqual([0, 5, 4, 3, null]);
  });
});

describe("the panel", () => {
  const ballot = (school, signal, conviction, weight = 1) => ({
    school,
    name: "m",
    signal,
    conviction,
    weight,
  });
  const panel = (...ballots) => panelOf([{ ballots }], policy);

  it("goes by conviction and weight, and not by headcount", () => {
    const against = [ballot("a", "bearish", 0.2), ballot("a", "bearish", 0.2), ballot("a", "none", 0)];
    expect(panel(ballot("a", "bullish", 1), ...against).schools).toMatchObject([
      { stance: "bullish", lean: 0.4286 },
    ]);
    expect(panel(ballot("a", "bullish", 1, 0.1), ...against).schools).toMatchObject([
      { stance: "bearish", lean: -0.6 },
    ]);
  });

  it.each([
    [["bullish", "bearish", "bullish"], "opposed", 0.3333],
    [["bullish", "bullish", "neutral", "none"], "agreed", 0.6667],
    [["bearish", "bearish", "neutral", "neutral"], undefined, -0.5],
    [["bullish"], undefined, 1],
    [["none"], undefined, null],
  ])("of %j is %s", (signals, mood, tilt) => {
    expect(panel(...signals.map((signal, at) => ballot(`s${at}`, signal, 1)))).toMatchObject({ mood, tilt });
  });
});

describe("a run with schools", () => {
  const always = (name, min) => aMember([{ fact: "market.close", min }], { name, school: `${name}s` });
  const personas = [always("fan", 0), always("friend", 0), always("foe", 1e9)];

  it.each([
    [["fans", "foes"], ["panel.moderator"]],
    [["fans", "friends"], ["panel.contrarian"]],
    [["fans"], []],
  ])("seats %j, and so %j beside the bull; records that, and verifies", async (schools, called) => {
    const store = await openStore(":memory:");
    const analysis = await anAnalysis("KESTREL.L", {}, { schools, personas, store });
    expect(analysis.agenda).toHaveLength(7);
    expect(analysis.agenda[1]).toEqual({ seats: ["bull", ...called], round: 1 });
    expect(slotsOf(analysis.agenda).map(({ seat }) => seat)).toEqual(seatsIn(analysis));
    expect([analysis.moderator, analysis.contrarian].filter(Boolean)).toHaveLength(called.length);
    expect(analysisSchema.parse(analysis)).toEqual(analysis);
    expect((await verify(store)).records).toMatchObject([{ status: "verified", differences: [] }]);
  });

  it("finds a place for them in a council with no bull, in a checkpointed graph", async () => {
    const options = { schools: ["fans", "foes"], personas, agenda: { remove: ["bull"] }, debateRounds: 2 };
    const { graph } = aCouncil({ ...options, checkpointer: new MemorySaver() });
    const { analysis } = await graph.invoke({ ticker: "KESTREL.L" }, { configurable: { thread_id: "t" } });
    expect(seatsIn(analysis).slice(6, 10)).toEqual(["bear", "panel.moderator", "bear", "researchManager"]);
  });

  it("seats only the schools that suit the regime", async () => {
    const { facts, schools } = await anAnalysis("KESTREL.L", { asOf: "2024-02-01" }, { schools: "regime" });
    expect(facts["forecast.regime"].value).toBe("rising and calm");
    expect(schools.map(({ name }) => name)).toEqual(["quality", "growth", "quant", "sentiment"]);
  });

  it("adds nothing to a run without them", async () => {
    const demo = demoSource();
    const statements = async (query) =>
      (await demo.statements(query))?.map((one) => ({ ...one, figures: { ...one.figures, fixedAssets: 1 } }));
    const text = async (options) =>
      JSON.stringify(await aRecord("KESTREL.L", {}, { sources: [{ ...demo, statements }], ...options }));
    expect(await text({ personas })).not.toMatch(/schools\.|fixedAssets|"panel"|contrarian|ballots/);
    expect(await text({ schools: "all" })).toMatch(/fixedAssets/);
  });

  it("leaves room for a user's analyst called contrarian", async () => {
    const analysts = [{ name: "contrarian", facts: () => ({}) }];
    const analysis = await anAnalysis("KESTREL.L", {}, { schools: ["fans", "friends"], personas, analysts });
    expect(analysis.turns.filter(({ seat }) => /contrarian/.test(seat)).map(({ role }) => role)).toEqual([
      "analyst",
      "contrarian",
    ]);
  });

  it("leaves room for an analyst called schools, unless they sit too", async () => {
    const roll = { label: "Pupils", value: 900, unit: "count", asOf: "2020-01-01", source: "desk" };
    const analysts = [{ name: "schools", facts: () => ({ facts: { "schools.roic": roll } }) }];
    const store = await openStore(":memory:");
    const analysis = await anAnalysis("KESTREL.L", {}, { analysts, store });
    expect(toText(analysis, { verbose: true })).toContain("Pupils: 900");
    expect((await verify(store)).ok).toBe(true);
    expect(() => aCouncil({ analysts, schools: "all" })).toThrow(/analyst "schools".*Rename/);
    await expect(screen(aCouncil({ analysts }), ["KESTREL.L"], { by: "munger" })).rejects.toThrow(/Rename/);
  });

  it("says what part they had in the verdict, and when they are against it", async () => {
    const said = (analysis) => toText(analysis).replace(/\s+/g, " ");
    const against = await anAnalysis("KESTREL.L", {}, { schools: ["foes"], personas });
    expect(said(against)).toContain("against this BUY than for it. The schools had no part in the verdict");
    const heard = await scriptedCouncil({ schools: ["fans"], personas }).council.analyze("KESTREL.L");
    expect(said(heard)).toContain("the portfolio manager heard them");
    expect(said(heard)).not.toContain("against this");
  });

  it("gives a school of a settings file its own model and prompt", () => {
    const parse = (more) => parseSettings(JSON.stringify({ personas, ...more }), "s.json");
    const own = { models: { seats: { "school.fans": "rules" } }, prompts: { "member.foe": "foe.md" } };
    expect(parse(own)).toMatchObject(own);
    expect(() => parse({ models: { seats: { "school.fanz": "rules" } } })).toThrow(/no setting/);
    expect(() => parse({ prompts: { "school.fans": ".env" } })).toThrow(/Markdown file/);
  });

  it("keeps the contrarian's warning with the decision, wherever that is given", async () => {
    const council = aCouncil({ schools: ["fans", "friends"], personas });
    const analysis = await council.analyze("KESTREL.L");
    const comparison = await compare(council, ["KESTREL.L", "LUMENWERK.DE"]);
    const portfolio = { holdings: [{ ticker: "KESTREL.L", shares: 100 }], cash: { USD: 9000 } };
    const outputs = [
      ...[toText, toMarkdown, toHtml].map((render) => render(analysis)),
      await council.asTool().invoke({ ticker: "KESTREL.L" }),
      ...[
        mcpVerdict(analysis),
        comparisonDocument(comparison),
        rebalancingDocument(await rebalance(council, portfolio)),
      ].map((one) => JSON.stringify(one)),
      comparisonCsv(comparison),
      noticeOf({ ticker: "KESTREL.L", from: analysis.decision, triggers: [], analysis }).text,
    ];
    for (const output of outputs) expect(output).toMatch(/bullish\s+consensus/);
  });

  it("ranks a screen by a member, and refuses a name that it does not know", async () => {
    const tickers = ["HALCYON.AX", "LUMENWERK.DE", "KESTREL.L"];
    const dearest = aMember([{ fact: "fundamentals.pe", min: 30, ranked: true }]);
    const { rows } = await screen(aCouncil({ personas: [dearest] }), tickers, { by: "mine" });
    expect(rows[0]).toMatchObject({
      symbol: "LUMENWERK.DE",
      passed: false,
      standing: { signal: "bullish", fit: 1 },
    });
    await expect(screen(aCouncil(), tickers, { by: "mine" })).rejects.toThrow(/no school or member "mine"/);
  });
});

describe("a model in a school's seat", () => {
  const isSchool = ({ system }) => system.startsWith("You judge a company for a school");

  it("is called once for a school, or once for each member that does not abstain", async () => {
    for (const memberCalls of [false, true]) {
      const { council, calls } = scriptedCouncil({ schools: "all", memberCalls });
      const { schools, status } = await council.analyze("KESTREL.L");
      const judging = schools.flatMap(({ members }) => members).filter(({ signal }) => signal !== "none");
      expect([status, calls.filter(isSchool).length]).toEqual(["complete", memberCalls ? judging.length : 6]);
    }
  });

  it("moves a signal only with a reason that passes the audit, and later seats hear the outcome", async () => {
    const split = (name) =>
      aMember(
        [
          { fact: "market.close", min: 1e9 },
          { fact: "market.close", min: 0 },
        ],
        { name },
      );
    const store = await openStore(":memory:");
    const options = {
      schools: ["own"],
      personas: [split("sound"), split("wild")],
      weights: { "member.sound": 3 },
      store,
    };
    const wild_reason = [{ text: "Sales rose 987.6% last week.", evidence: ["market.close"] }];
    const { council, promptOf } = scriptedCouncil(options, (call, reply) =>
      isSchool(call) ? { ...reply, wild_reason } : reply,
    );
    const analysis = await council.analyze("KESTREL.L");
    expect(analysis.schools).toMatchObject([{ stance: "bullish", lean: 0.75, twin: "neutral" }]);
    expect(memberIn(analysis, "sound")).toMatchObject({
      signal: "bullish",
      twin: "neutral",
      conviction: 0.5,
      weight: 3,
      decisive: true,
    });
    expect(memberIn(analysis, "wild")).toMatchObject({ signal: "neutral", decisive: false });
    for (const seat of ["bull", "bear", "researchManager", "portfolioManager"])
      expect(promptOf(seat)).toMatch(/own: bullish\nTilt/);
    expect(callsOf(analysis)).toMatchObject({
      seats: { "school.own": { action: "BUY" }, "member.wild": { action: "HOLD" } },
      seatTwins: { "school.own": { action: "HOLD" } },
      changedStance: { "school.own": true, "member.sound": true, "member.wild": false },
    });
    expect((await verify(store)).ok).toBe(true);
  });

  it("has the contrarian scored as a call against the consensus", async () => {
    const analysis = await scriptedCouncil({ schools: "all" }).council.analyze("KESTREL.L");
    expect(callsOf(analysis).seats["panel.contrarian"]).toMatchObject({ action: "SELL", conviction: "high" });
  });
});
