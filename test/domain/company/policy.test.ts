import { describe, expect, it } from "vitest";
import { assess, fact, profile, vendor, withFigures, year } from "./fixtures.js";

const bank = { profile: profile({ sector: "Financial Services", industry: "Banks - Diversified" }) };

describe("red flags", () => {
  it.each([
    ["a sound company", {}, []],
    ["net debt of exactly 6 times EBITDA", { debt: 1010 }, []],
    ["net debt of more", { debt: 1030 }, ["netDebtToEbitda"]],
    ["net debt with no EBITDA", { operatingIncome: -30 }, ["netDebtToEbitda"]],
    ["net cash with no EBITDA", { operatingIncome: -30, debt: 600, cash: 700 }, []],
    ["thin cover with much debt", { interestExpense: 100, debt: 600 }, ["interestCover"]],
    ["thin cover with negative equity", { interestExpense: 100, equity: -5 }, ["interestCover"]],
    ["thin cover with little debt", { interestExpense: 100 }, []],
    ["negative equity with losses", { equity: -5, netIncome: -5 }, ["negativeEquity"]],
    ["negative equity with profits", { equity: -5 }, []],
    ["losses and half a year of cash", { netIncome: -5, operatingCashFlow: -100 }, ["cashRunway"]],
    ["losses and two years of cash", { netIncome: -5, operatingCashFlow: -25 }, []],
  ])("for %s", (_, figures, raised) => expect(withFigures(figures).raised()).toEqual(raised));

  it("say that interest is not covered, and date each figure by its own period", () => {
    const statements = [
      year("2024-06-30", { interestExpense: 280 }),
      year("2024-12-31", { interestExpense: undefined, debt: 600 }),
    ];
    expect(assess({ statements }).flagChecks[1]).toMatchObject({
      label: "Interest not covered",
      detail:
        "Interest cover for the year to 2024-06-30 is 0.5, below the minimum of 2, and its debt is 1.2 times its equity at 2024-12-31.",
    });
  });

  it("allow a utility more debt", () => {
    const utility = { profile: profile({ sector: "Utilities" }) };
    expect(withFigures({ debt: 1170 }, utility).raised()).toEqual([]);
    expect(withFigures({ debt: 1490 }, utility).raised()).toEqual(["netDebtToEbitda"]);
  });

  it("take two years of profits without cash", () => {
    const after = (operatingCashFlow) =>
      assess({
        statements: [
          year("2023-12-31", { operatingCashFlow }),
          year("2024-12-31", { operatingCashFlow: -1 }),
        ],
      });
    expect([after(-1).raised(), after(1).raised()]).toEqual([["profitsWithoutCash"], []]);
  });

  it("only warn of buyback leverage, investment, dilution and asset growth", () => {
    const now = year("2024-12-31", {
      equity: 20,
      capitalSpending: 200,
      sharesOutstanding: 115,
      assets: 1500,
    });
    const { raised } = assess({ statements: [year("2023-12-31"), now] });
    expect(raised()).toEqual([]);
    expect(raised("warning")).toEqual(["highDebtToEquity", "cashBurn", "assetGrowth", "dilution"]);
  });

  it("judge a bank on its capital alone", () => {
    const geared = { debt: 9000, interestExpense: 500, operatingCashFlow: -900 };
    expect(withFigures({ ...geared, assets: 10_000 }, bank).raised()).toEqual([]);
    expect(withFigures({ ...geared, assets: 20_000 }, bank).raised()).toEqual(["bankCapital"]);
  });

  it("give the value, the threshold and the distance", () => {
    expect(withFigures({ debt: 1170 }).flagChecks[0]).toMatchObject({
      value: 7,
      threshold: 6,
      distance: -1,
      detail: "Net debt to EBITDA is 7, above the limit of 6.",
      evidence: ["fundamentals.netDebtToEbitda"],
    });
  });
});

describe("the score", () => {
  it("leaves unknown items out of the denominator", () => {
    // One year gives no growth; of the other eight items, only P/B or P/S fails.
    expect(assess().score.value).toBe(8.8);
  });

  it("counts a loss against the items that it makes meaningless", () => {
    const failed = withFigures({ netIncome: -10 }).score.items.filter((item) => item.status === "fail");
    expect(failed.map((item) => item.id)).toEqual(["pe", "pb", "roe", "epsGrowth"]);
  });

  it("has a list of its own for a bank", () => {
    const { items, value } = withFigures({ assets: 10_000 }, bank).score;
    expect(items.filter((item) => item.status === "fail").map((item) => item.id)).toEqual([
      "pb",
      "equityToAssets",
    ]);
    expect([items.length, value]).toEqual([10, 7.1]);
  });
});

describe("the thesis", () => {
  const american = { profile: profile({ country: "United States" }) };
  const status = (id, ...args) => assess(...args).criterion(id).status;

  it("passes a sound, cheap, little-followed company abroad", () => {
    const { thesis } = assess();
    expect(thesis.criteria.map(({ id }) => id)).toEqual([
      "valueToGrowth",
      "exUs",
      "undiscovered",
      "liquid",
      "noCriticalFlag",
    ]);
    expect(thesis.passed).toBe(true);
  });

  it("drops domicile and coverage when it is open", () => {
    const followed = { "sentiment.analysts": fact(40, "count") };
    expect(assess(american, { policy: { thesis: { preset: "open" } } }, followed).thesis.passed).toBe(true);
  });

  it("fails on a loss, and on a P/E above 40 even by a hair", () => {
    expect(withFigures({ netIncome: -1 }).criterion("valueToGrowth").status).toBe("fail");
    expect(withFigures({ netIncome: 24.99 }).criterion("valueToGrowth").detail).toBe(
      "P/E is 40, just above the limit of 40.",
    );
  });

  it("takes the user's word on a US company's foreign revenue", () => {
    const outcomes = [undefined, 0.29, 0.3].map((foreignRevenue) =>
      status("exUs", american, { foreignRevenue }),
    );
    expect(outcomes).toEqual(["fail", "fail", "pass"]);
    expect(status("exUs", { profile: undefined })).toBe("unknown");
  });

  it("counts 15 analysts as discovered, and goes by market value with no count", () => {
    const covered = (count) => ({ "sentiment.analysts": count && fact(count, "count") });
    expect([14, 15].map((count) => status("undiscovered", {}, {}, covered(count)))).toEqual(["pass", "fail"]);
    const capped = (maxMarketValueUsd) =>
      status("undiscovered", {}, { policy: { thesis: { maxMarketValueUsd } } }, covered());
    expect([capped(1400), capped(1200)]).toEqual(["pass", "fail"]);
  });

  it("fails on hype or a wide spread when they are known", () => {
    expect(status("undiscovered", {}, {}, { "sentiment.postsPerDay": fact(50) })).toBe("fail");
    expect(status("liquid", {}, {}, { "market.spread": fact(0.03, "fraction") })).toBe("fail");
  });

  it("does not read missing accounts as no red flag", () => {
    expect(status("noCriticalFlag", { statements: [] })).toBe("unknown");
  });

  it("adds the user's criteria, and never passes one on an unknown fact", () => {
    const criteria = [
      { label: "Income", fact: "fundamentals.dividendYield", min: 0.03, max: 0.08 },
      { label: "Cheap", fact: "fundamentals.pb", max: 1 },
      { label: "Typo", fact: "fundamentals.rao", min: 0 },
    ];
    const own = assess({}, { policy: { thesis: { criteria } } }).thesis.criteria.slice(5);
    expect(own.map((one) => one.status)).toEqual(["pass", "fail", "unknown"]);
    expect(own[2].detail).toContain('"fundamentals.rao"');
  });

  it("is liquidity alone on prices alone", () => {
    expect(assess({}, { priceOnly: true })).toMatchObject({
      gaps: [],
      flagChecks: [],
      thesis: { passed: true, criteria: [{ id: "liquid" }] },
    });
    expect(assess({}, { priceOnly: true }).facts).toEqual({});
  });
});

describe("peers", () => {
  const peer = (symbol, netIncome, rest = {}) => ({
    symbol,
    named: false,
    industry: "Specialty Industrial—Machinery",
    currency: "GBP",
    metrics: vendor({ totals: { netIncome, revenue: 800 } }),
    ...rest,
  });
  const two = [peer("A.L", 250), peer("B.L", 200)];

  it("give a median that can fail the thesis", () => {
    const { value, criterion } = assess({ peers: [...two, peer("C.L", 150)] });
    expect([value("peers.pe"), value("peers.names")]).toEqual([5, "A.L, B.L and C.L"]);
    expect(criterion("valueToGrowth").detail).toBe("P/E is 10, more than 1.5 times the peers' median of 5.");
  });

  it("count from another industry only when named", () => {
    const stranger = (named) => assess({ peers: [...two, peer("C.L", 150, { industry: "Steel", named })] });
    expect([stranger(false).value("peers.pe"), stranger(true).value("peers.pe")]).toEqual([undefined, 5]);
    expect(stranger(false).reasons).toContain("A median takes 3 peers of like size, and it has fewer.");
  });

  it("count a company once, and never the subject's own second listing", () => {
    const median = (...more) => assess({ peers: [...two, ...more] }).value("peers.pe");
    expect(median(peer("SELF.DE", 100, { name: profile().name }))).toBeUndefined();
    // P/Es of 4, 5 and 10; the second class would make the median 7.5.
    expect(median(peer("C-A.L", 100, { name: "C plc" }), peer("C-B.L", 100, { name: "C PLC" }))).toBe(5);
  });

  it("are not asked of the reader for a past day, when naming them would not help", () => {
    expect(assess().reasons).toContain("--peers");
    expect(assess({ origin: "asOf" }).reasons).not.toContain("--peers");
  });

  it("need three values for each median, in a currency that can be converted", () => {
    const foreign = peer("C.L", 10, { metrics: vendor({ currency: "CHF", totals: { netIncome: 10 } }) });
    expect(assess({ peers: [...two, foreign] }).value("peers.pe")).toBeUndefined();
    expect(assess({ peers: [...two, two[0]] }).value("peers.pe")).toBeUndefined();
  });
});
