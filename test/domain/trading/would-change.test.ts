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
    const { said } = changes(pricedAt(40));
    const price = Number(
      /its P\/E falls from [\d.]+ to under 40 \(a price of GBP ([\d.]+), against GBP 40 now\)/.exec(
        said[0],
      )?.[1],
    );
    const peStatus = (close) =>
      deriveDossier(pricedAt(close), aMandate()).thesis.criteria[0].checks.find(({ id }) => id === "pe")
        .status;
    expect([peStatus(price), peStatus(price * 1.01)]).toEqual(["pass", "fail"]);
  });

  it("points a misfit to the open thesis, under which it is a BUY", () => {
    const famous = aSnapshot({ coverage: { source: "test", analysts: 22 } });
    expect(changes(famous).said).toEqual([
      "The open thesis (--thesis open) drops the undiscovered criterion, and nothing else forbids a purchase.",
      expect.stringContaining("its analyst coverage falls from 22 to under 15"),
    ]);
    expect(changes(famous, { policy: { thesis: { preset: "open" } } }).action).toBe("BUY");
  });

  it("gives a BUY its stop and the threshold that is nearest to failing", () => {
    const { said, order } = changes(aSnapshot({ coverage: { source: "test", analysts: 14 } }));
    expect(said[0]).toContain(`the stop at GBP ${order.stop}`);
    expect(said[1]).toMatch(/^"Undiscovered" would fail if .* rises from 14 to /);
  });

  it("names the flag that must lift, with its figures", () => {
    const { said } = changes(aSnapshot(), { policy: { flags: { leverage: { maxNetDebtToEbitda: 0.01 } } } });
    expect(said[0]).toMatch(
      /^The red flag "Heavy debt" lifts if its net debt to EBITDA falls from [\d.]+ to under 0.01\.$/,
    );
  });

  it.each(["HOLD", "SELL"])("gives an unblocked %s the failing score items and the trend", (action) => {
    const { said } = changes(
      aSnapshot(),
      { policy: { score: { minOperatingMargin: 0.16 } } },
      manager({ action }),
    );
    expect(said[0]).toBe("The score improves if its operating margin rises from 15% to above 16%.");
    expect(said.at(-1)).toMatch(/^A close (under|above) the \d+-day average of GBP/);
  });
});
