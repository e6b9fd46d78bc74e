import { describe, expect, it } from "vitest";
import { deriveDossier } from "../../src/domain/derive.js";
import { decide } from "../../src/domain/trading/decide.js";
import { repeats } from "../../src/domain/trading/topics.js";
import { reportAs } from "../../src/domain/turns.js";
import { agendaFor, FIRST_ANALYSTS } from "../../src/graph/agenda.js";
import { twinTurnsOf } from "../../src/graph/run-agenda.js";
import { bear } from "../../src/nodes/bear.js";
import { bull } from "../../src/nodes/bull.js";
import { strengthsOf } from "../../src/nodes/business-points.js";
import { fundamentals } from "../../src/nodes/fundamentals.js";
import { notLowEnough, priceAgainst, priceFor } from "../../src/nodes/price-points.js";
import { aMandate, aSnapshot } from "../support/snapshot.js";

const seating = { analysts: FIRST_ANALYSTS, lineUp: { debateRounds: 1, sizingRounds: 1, consultant: false } };
const mandate = aMandate();

/** The same company and the same trend, at this multiple of its price. */
async function judged(times) {
  const { prices } = aSnapshot();
  const bars = prices.bars.map((bar) => ({
    ...bar,
    ...Object.fromEntries(["open", "high", "low", "close"].map((field) => [field, bar[field] * times])),
  }));
  const dossier = deriveDossier(aSnapshot({ prices: { ...prices, bars } }), mandate);
  const turns = await twinTurnsOf(seating, {
    dossier,
    mandate,
    agenda: agendaFor(seating, dossier, mandate),
  });
  return { dossier, turns, ...decide(dossier, mandate, turns) };
}

describe("the twins' verdict on one company", () => {
  it("follows the price through our range, and opens with the value that decided it", async () => {
    const { facts } = (await judged(1)).dossier;
    const at = (id, share = 1) => judged((share * facts[id].value) / facts["market.close"].value);
    const verdicts = [
      await at("valuation.value", 0.8),
      await at("valuation.value"),
      await at("valuation.high", 1.1),
    ];
    expect(verdicts.map(({ action }) => action)).toEqual(["BUY", "HOLD", "HOLD"]);
    const [cheap, fair, dear] = verdicts.map(({ rationale, wouldChange }) => [
      rationale[0].text,
      wouldChange[0].text,
    ]);
    expect(cheap[0]).toMatch(/our base case of .* is 25% above the close|under even our bear case/);
    expect(fair[0]).toMatch(/too near the close .* to leave a margin of safety/);
    expect(fair[1]).toMatch(/^A margin of safety takes a fall of 13(\.\d)?%/);
    expect(dear[0]).toMatch(/^The price assumes growth of .* above our range of/);
    expect(dear[1]).toMatch(/^The price comes into our range at/);
    expect(reportAs(verdicts[2].turns, "bull").targetPercent).toBe(0);
    for (const { rationale } of verdicts)
      expect(rationale.filter((claim, at) => repeats(claim, rationale.slice(0, at)))).toEqual([]);
  });

  it("is no sale on a multiple when there are no statements to explain it", async () => {
    const { facts, ...dossier } = (await judged(6)).dossier;
    const unvalued = Object.entries(facts).filter(([id]) => !id.startsWith("valuation."));
    const signalWith = (known) =>
      fundamentals.rules({
        dossier: { ...dossier, facts: Object.fromEntries(known), score: { ...dossier.score, value: 3 } },
        mandate,
        turns: [],
      }).signal;
    expect(signalWith(unvalued)).toBe("bearish");
    expect(signalWith(unvalued.filter(([id]) => !/Year\d$/.test(id)))).toBe("neutral");
  });

  it("does not sell a highly profitable business until the price is three times our bull case", async () => {
    const { facts } = (await judged(1)).dossier;
    const at = (share) => judged((share * facts["valuation.high"].value) / facts["market.close"].value);
    const [dear, absurd] = [await at(2.2), await at(3.1)];
    expect(dear.rationale[0].text).toContain(
      "We sell so profitable a business on price alone only at 3 times",
    );
    expect(absurd.turns.find(({ seat }) => seat === "fundamentals").report.signal).toBe("bearish");
  });

  it("cuts a model's targets to the band, and keeps its case", async () => {
    const { dossier, turns } = await judged(0.5);
    const input = { dossier, mandate, turns: [], round: 1 };
    const move = (id) => 100 * (dossier.facts[id].value / dossier.facts["market.close"].value - 1);
    const said = (role) => ({ ...reportAs(turns, role), rebuttals: [] });
    const hope = bull.reply(input).parse({ ...said("bull"), targetPercent: 60, bestCasePercent: 150 });
    const fear = bear.reply(input).parse({ ...said("bear"), targetPercent: -60, worstCasePercent: -90 });
    expect(hope.targetPercent).toBeGreaterThan(0);
    expect(hope.targetPercent).toBeLessThan(hope.bestCasePercent);
    expect(hope.bestCasePercent).toBeLessThanOrEqual(move("forecast.p90.d90"));
    expect(fear.targetPercent).toBeGreaterThan(move("forecast.p10.d90"));
  });
});

describe("an adjective fits its figure", () => {
  const factsOf = (kind, figures, more = {}) =>
    Object.fromEntries(
      Object.entries({
        "company.kind": kind,
        ...Object.fromEntries(
          Object.entries(figures).map(([name, value]) => [`fundamentals.${name}`, value]),
        ),
        ...more,
      }).map(([id, value]) => [id, { label: id, value, unit: "multiple" }]),
    );

  it.each([
    ["general", { underlyingPe: 12 }, {}, true],
    ["bank", { underlyingPe: 12 }, {}, false],
    ["cyclical", { underlyingPe: 6, midCyclePe: 20 }, {}, false],
    ["general", { underlyingPe: 12, epsGrowth: -0.4 }, {}, false],
    ["general", { underlyingPe: 2 }, { "market.return12m": -0.95 }, false],
    ["general", { pe: 4, underlyingPe: 21 }, {}, false],
  ])("a %s company with %j and %j is modestly priced: %s", (kind, figures, more, modest) => {
    expect(/modest/.test(priceFor(factsOf(kind, figures, more))?.text ?? "")).toBe(modest);
  });

  it.each([
    [0.1, 0.105, true],
    [0.121, 0.124, false],
    [0.11, 0.126, false],
  ])("a return of %d that settles at %d is called short of its cost: %s", (roe, lasting, short) => {
    const figures = {
      low: 2,
      value: 3,
      high: 5,
      discountRate: 0.125,
      lasting,
      model: "return on book value",
    };
    const valued = Object.fromEntries(Object.entries(figures).map(([id, one]) => [`valuation.${id}`, one]));
    const { text } = priceAgainst(factsOf("insurer", { roe }, { ...valued, "market.close": 4 }));
    expect(text.includes("short of")).toBe(short);
  });

  it("a high multiple of a depressed profit is not dear under book value", () => {
    const against = (pb) => priceAgainst(factsOf("lender", { underlyingPe: 53, pb }));
    expect([against(0.94), against(3)?.text]).toEqual([undefined, expect.stringContaining("53 times")]);
  });

  it("a cyclical with no value is dear by its mean margin, and a holding company by no multiple", () => {
    expect(priceAgainst(factsOf("cyclical", { underlyingPe: 20, midCyclePe: 70 })).text).toMatch(
      /mean margin.* 70 times/,
    );
    expect(notLowEnough(factsOf("general", { underlyingPe: 20 })).text).toContain(
      "20 times earnings is not low enough",
    );
    expect(notLowEnough(factsOf("holding", { underlyingPe: 5 }))).toBeUndefined();
  });

  it("debt above the equity is not modest, whatever the EBITDA", () => {
    expect(strengthsOf(factsOf("general", { netDebt: 1, netDebtToEbitda: 0.9, debtToEquity: 7 }))).toEqual(
      [],
    );
  });

  it("debt of twice EBITDA is not small", () => {
    const said = (netDebtToEbitda) => strengthsOf(factsOf("general", { netDebt: 1, netDebtToEbitda }));
    expect([said(0.5).length, said(1.99).length]).toEqual([1, 0]);
  });
});
