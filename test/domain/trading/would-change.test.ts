import { describe, expect, it } from "vitest";
import { deriveDossier } from "../../../src/domain/derive.js";
import { decide } from "../../../src/domain/trading/decide.js";
import { aMandate, aSnapshot } from "../../support/snapshot.js";
import { council, manager } from "./desk.js";

function changes(snapshot, terms = {}, replies = {}) {
  const mandate = aMandate(terms);
  const dossier = deriveDossier(snapshot, mandate);
  const decision = decide(dossier, mandate, council(replies));
  for (const id of decision.wouldChange.flatMap(({ evidence }) => evidence))
    expect(dossier.facts[id]).toBeDefined();
  return { ...decision, said: decision.wouldChange.map(({ text }) => text) };
}

function pricedAt(close) {
  const { prices } = aSnapshot();
  const scale = close / prices.bars.at(-1).close;
  const bars = prices.bars.map((bar) => ({
    ...bar,
    open: bar.open * scale,
    high: bar.high * scale,
    low: bar.low * scale,
    close: bar.close * scale,
  }));
  return aSnapshot({ prices: { ...prices, bars } });
}

describe("what would change the verdict", () => {
  it("names a price at which the P/E really passes, and above which it does not", () => {
    const terms = { policy: { thesis: { maxPe: 10 } } };
    const { said } = changes(pricedAt(8), terms);
    const price = Number(
      /its P\/E falls from [\d.]+ to under 10 \(a price of GBP ([\d.]+), against GBP 8 now\)/.exec(
        said.join(" "),
      )?.[1],
    );
    const peStatus = (close) =>
      deriveDossier(pricedAt(close), aMandate(terms)).thesis.criteria[0].checks.find(({ id }) => id === "pe")
        .status;
    expect([peStatus(price), peStatus(price * 1.01)]).toEqual(["pass", "fail"]);
  });

  it("names no price that is a fraction of today's", () => {
    const { said } = changes(pricedAt(40), { policy: { thesis: { maxPe: 10 } } });
    expect(said.join(" ")).toMatch(/its P\/E falls from [\d.]+ to under 10\./);
  });

  it("offers no price that our range would still forbid", () => {
    expect(changes(pricedAt(40)).said.join(" ")).not.toContain("its P/E falls");
  });

  it("names every rule in the way beside a lower price", () => {
    const { said } = changes(pricedAt(40), { policy: { thesis: { minScore: 10 } } });
    expect(said[0]).toMatch(
      /At the least, a purchase needs "Value to growth".* to pass, and a lower price\.$/,
    );
  });

  it("names the thesis beside a lower price, which alone would buy nothing", () => {
    const famous = { ...pricedAt(5), coverage: { source: "test", analysts: 22 } };
    const { said, blockedBy } = changes(
      famous,
      {},
      { researchManager: { recommendation: "HOLD" }, ...manager({ action: "HOLD" }) },
    );
    expect(blockedBy.map(({ id }) => id)).toEqual(["undiscovered"]);
    expect(said[0]).toMatch(
      /^A margin of safety .* A purchase also needs the open thesis \(--thesis open\)\.$/,
    );
  });

  it("points a misfit to the open thesis, under which it is a BUY", () => {
    const famous = aSnapshot({ coverage: { source: "test", analysts: 22 } });
    expect(changes(famous).said).toEqual([
      "The open thesis (--thesis open) drops the undiscovered criterion, and nothing else forbids a purchase.",
    ]);
    expect(changes(famous, { policy: { thesis: { preset: "open" } } }).action).toBe("BUY");
  });

  it("offers a loss of coverage only to a company that is near the limit", () => {
    const { said } = changes(aSnapshot({ coverage: { source: "test", analysts: 16 } }));
    expect(said[1]).toContain("its analyst coverage falls from 16 to under 15");
  });

  it("says when the open thesis would not be enough, and offers no score that would change nothing", () => {
    const { said } = changes(
      aSnapshot({ coverage: { source: "test", analysts: 22 } }),
      { policy: { score: { minOperatingMargin: 0.16 } } },
      { ...manager({ action: "HOLD" }), researchManager: { recommendation: "HOLD" } },
    );
    expect(said[0]).toContain("but the council would still not buy it on its merits");
    expect(said).toHaveLength(1);
  });

  it("says when one more item would lift the score past the thesis's minimum", () => {
    const score = { minOperatingMargin: 0.16 };
    const { value } = deriveDossier(aSnapshot(), aMandate({ policy: { score } })).score;
    const said = (minScore) =>
      changes(
        aSnapshot(),
        { policy: { score, thesis: { minScore } } },
        { researchManager: { recommendation: "HOLD" } },
      ).said;
    expect(said(value + 0.5)).toEqual([
      expect.stringMatching(
        /its operating margin rises .* That would meet the thesis, so it could tip the verdict/,
      ),
    ]);
  });

  it("gives a BUY its stop, our base case and the threshold that is nearest to failing", () => {
    const { said, order } = changes(aSnapshot({ coverage: { source: "test", analysts: 14 } }));
    expect(said[0]).toContain(`the stop at GBP ${order.stop}`);
    expect(said[1]).toMatch(/^At GBP [\d.]+, [\d.]+% higher, the price would meet our base case/);
    expect(said[2]).toMatch(/^"Undiscovered" would fail if .* rises from 14 to /);
  });

  it("names the flag that must lift, with its figures", () => {
    const { said } = changes(aSnapshot(), { policy: { flags: { leverage: { maxNetDebtToEbitda: 0.01 } } } });
    expect(said[0]).toMatch(
      /^The red flag "Heavy debt" lifts if its net debt to EBITDA falls from [\d.]+ to under 0.01\.$/,
    );
  });

  it.each([
    ["HOLD", "could tip the verdict."],
    ["SELL", "weaken the case for selling."],
  ])(
    "gives an unblocked %s the failing score items, and not the end of an uptrend, which would change nothing",
    (action, effect) => {
      const { said } = changes(
        aSnapshot(),
        { policy: { score: { minOperatingMargin: 0.16 } } },
        manager({ action }),
      );
      expect(said[0]).toMatch(
        /^The score goes from [\d.]+ to [\d.]+ if its operating margin rises from 15% to at least 16%/,
      );
      expect(said[0]).toContain(effect);
      expect(said.join(" ")).not.toContain("-day average");
    },
  );
});
