import { describe, expect, it } from "vitest";
import { figureCheck } from "../../../src/domain/audit/grounds.js";
import { assess, profile, vendor, year } from "./fixtures.js";

/** Against the company's own market value of 1,000, P/E of 10, P/B of 2 and return of 20%. */
const peer = (symbol, marketValue, netIncome, rest = {}) => ({
  symbol,
  name: `${symbol[0]} plc`,
  named: false,
  industry: profile().industry,
  currency: "GBP",
  metrics: vendor({
    marketValue,
    totals: { netIncome, equity: 400, revenue: 900, debt: 0, cash: 0, ebitda: 200 },
  }),
  ...rest,
});
const three = [peer("A.L", 800, 100), peer("B.L", 1400, 70), peer("C.L", 1080, 72)];

describe("the table of peers", () => {
  it("runs from the largest down, with each one's ratios", () => {
    const { value } = assess({ peers: three });
    const row = (n) =>
      ["company", "name", "marketValue", "pe", "pb", "roe"].map((name) => value(`peers.${name}${n}`));
    expect([row(1), row(3)]).toEqual([
      ["B.L", "B plc", 1400, 20, 3.5, 0.175],
      ["A.L", "A plc", 800, 8, 2, 0.25],
    ]);
  });

  it("gives the company's place, from the nearer end", () => {
    expect(assess({ peers: three }).value("peers.place")).toBe(
      "the second lowest P/E, about the lowest P/B and the second highest return on equity",
    );
  });

  it("places it by its P/E without a one-off gain", () => {
    const statements = [year("2024-12-31", { pretaxIncome: 100, tax: 0, unusualItems: 80 })];
    expect(assess({ peers: three, statements }).value("peers.place")).toMatch(/^the highest P\/E/);
  });

  it("leaves out a holding company that is filed under the same trade", () => {
    const industry = "Credit Services";
    const idle = { totals: { netIncome: 5, equity: 4000, revenue: 10, cash: 0 } };
    const peers = [...three, peer("H.L", 900, 5, { metrics: vendor(idle) })].map((one) => ({
      ...one,
      industry,
    }));
    expect(assess({ peers, profile: profile({ industry }) }).value("peers.names")).toBe("B.L, C.L and A.L");
  });

  it("gives no median that is a loss", () => {
    const { value } = assess({ peers: three.map(({ symbol }) => peer(symbol, 900, -10)) });
    expect([value("peers.pb"), value("peers.roe")]).toEqual([2.25, undefined]);
  });

  it("says when a loss-maker leaves fewer to rank", () => {
    const { value } = assess({ peers: [...three, peer("D.L", 900, -10)] });
    expect(value("peers.place")).toContain("P/E (of the 4 compared)");
  });

  it("lists the nearest when they are not of like size, with no median or place", () => {
    const { value } = assess({ peers: ["A.L", "B.L", "C.L"].map((symbol) => peer(symbol, 50_000, 2000)) });
    expect(["names", "unlike", "pe1", "pe", "place"].map((name) => value(`peers.${name}`))).toEqual([
      "A.L, B.L and C.L",
      "A.L, B.L and C.L are far larger",
      25,
      undefined,
      undefined,
    ]);
  });

  it("keeps a far smaller company and an absurd P/E out of the median", () => {
    const { value } = assess({ peers: [...three, peer("D.L", 50, 1), peer("E.L", 900, 1)] });
    expect([value("peers.pe"), value("peers.unlike")]).toEqual([15, "D.L is far smaller"]);
  });

  it("gives no median of figures that are far apart, and still ranks it", () => {
    const { value } = assess({
      peers: [peer("A.L", 400, 100), peer("B.L", 1800, 200), peer("C.L", 7000, -190)],
    });
    expect(["pb", "roe", "place", "names"].map((name) => value(`peers.${name}`))).toEqual([
      undefined,
      undefined,
      "the second lowest P/B and the second lowest return on equity",
      "C.L, B.L and A.L",
    ]);
  });

  it("is there for fewer than three, with no median and no place", () => {
    const { value } = assess({ peers: three.slice(0, 1) });
    expect(["pe1", "pe", "place"].map((name) => value(`peers.${name}`))).toEqual([8, undefined, undefined]);
  });

  it("sets a bank beside both of the sources' kinds of bank, and without EV/EBITDA", () => {
    const bank = profile({ sector: "Financial Services", industry: "Banks - Diversified" });
    const peers = three.map((one) => ({ ...one, industry: "Banks—Regional" }));
    const { value } = assess({ profile: bank, peers });
    expect([value("peers.pb"), value("peers.evToEbitda1")]).toEqual([2.7, undefined]);
  });
});

it("the audit lets a seat quote a peer or a past year, and not invent one", () => {
  const statements = [year(), year("2023-12-31", { revenue: 560 })];
  const { facts } = assess({ peers: three, statements });
  const check = figureCheck({ shown: "", facts, own: {}, language: null });
  const cites = ["fundamentals.operatingMarginYear2", "fundamentals.revenueYear2", "peers.pe1"];
  expect(
    check("In the year to 2023-12 it made 25% on GBP 560, and B.L costs 20 times earnings.", cites),
  ).toBeUndefined();
  expect(check("In the year to 2023-12 it made 33% on GBP 560.", cites)).toMatch(/33%/);
});
