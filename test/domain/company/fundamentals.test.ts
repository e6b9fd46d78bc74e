import { describe, expect, it } from "vitest";
import { assess, priced, profile, rate, vendor, withFigures, year } from "./fixtures.js";

const quarter = (periodEnd, figures) => ({ ...year(periodEnd), span: "quarter", figures });
const quarters = ["2024-03-31", "2024-06-30", "2024-09-30", "2024-12-31"].map((end, index) =>
  quarter(end, { revenue: 250, netIncome: 20 * (index + 1), equity: 400, sharesOutstanding: 100 }),
);

describe("ratios", () => {
  it.each(
    Object.entries({
      marketValue: 1000,
      marketValueUsd: 1300,
      pe: 10,
      pb: 2,
      ps: 1.25,
      evToEbitda: 7.25,
      grossMargin: 0.4,
      operatingMargin: 0.175,
      netMargin: 0.125,
      roe: 0.2,
      roa: 0.1,
      debtToEquity: 0.42,
      netDebt: 160,
      netDebtToEbitda: 1,
      currentRatio: 2,
      quickRatio: 1.6,
      interestCover: 14,
      freeCashFlow: 90,
      fcfYield: 0.09,
      cashConversion: 1.2,
      assetTurnover: 0.8,
      inventoryTurnover: 8,
      dividendYield: 0.04,
      payout: 0.4,
    }),
  )("%s is %d", (name, expected) => expect(assess().value(name)).toBeCloseTo(expected, 9));

  it("says whose equity bears the debt, where minorities own much of the group", () => {
    const caveat = (minorities) => withFigures({ minorities }).facts["fundamentals.debtToEquity"].caveat;
    expect([caveat(400), caveat(50)]).toEqual([expect.stringContaining("without minorities"), undefined]);
  });

  it("takes no equity from statements that two of a vendor's figures outvote", () => {
    const pb = (debtToEquity) =>
      assess({
        metrics: [
          vendor({
            periodEnd: "2024-12-31",
            marketValue: 1000,
            bookValuePerShare: 4,
            totals: { debt: 210 },
            ratios: { debtToEquity },
          }),
        ],
      }).value("pb");
    expect([pb(210 / 400), pb(210 / 500)]).toEqual([2.5, 2]);
  });

  it("takes filed EPS for the P/E only when the totals bear it out", () => {
    expect(withFigures({ dilutedEps: 0.96 }).value("pe")).toBeCloseTo(10.4167, 4);
    expect(withFigures({ dilutedEps: 96 }).value("pe")).toBe(10);
  });

  it("measures growth against the same source's year before", () => {
    const { value } = assess({
      statements: [
        year("2022-12-31", { revenue: 512 }),
        year("2023-12-31", { revenue: 640, netIncome: 80 }),
        year(),
      ],
    });
    expect([value("revenueGrowth"), value("epsGrowth"), value("peg"), value("revenueTrend")]).toEqual([
      0.25, 0.25, 0.4, 0.25,
    ]);
  });

  it("measures growth over several years from after a trough", () => {
    const statements = [200, 512, 640].map((revenue, at) => year(`${2021 + at}-12-31`, { revenue }));
    expect(assess({ statements: [...statements, year()] }).value("revenueTrend")).toBe(0.25);
  });

  it("gives a life insurer no revenue growth, and does not score it", () => {
    const { value, score } = assess({
      profile: profile({ sector: "Financial Services", industry: "Insurance - Life" }),
      statements: [year("2023-12-31", { revenue: 640 }), year()],
    });
    expect(value("revenueGrowth")).toBeUndefined();
    expect(score.items.map(({ id }) => id)).not.toContain("revenueGrowth");
  });

  it("measures no growth across a change of currency, or from a loss", () => {
    const before = (figures, rest) => assess({ statements: [year("2023-12-31", figures, rest), year()] });
    expect(before({}, { currency: "USD" }).value("revenueGrowth")).toBeUndefined();
    expect(before({ netIncome: -50 }).value("epsGrowth")).toBeUndefined();
  });

  it("leaves what a hollow statement lacks unknown, and says so", () => {
    const { value, score, reasons, thesis } = assess({
      statements: [{ ...year(), figures: { revenue: 800, netIncome: 100, dilutedShares: 100 } }],
    });
    expect(value("pe")).toBe(10);
    for (const name of ["pb", "debtToEquity", "netDebt", "grossMargin", "score"])
      expect(value(name)).toBeUndefined();
    expect(score.value).toBeNull();
    expect(reasons).toContain("No source gives a recent figure for equity, net debt or free cash flow.");
    expect(thesis.passed).toBe(false);
  });
});

describe("the period", () => {
  it("is the last four quarters when they are newer than the last year", () => {
    const { facts } = assess({ statements: [year("2024-03-31"), ...quarters] });
    expect(facts["fundamentals.pe"]).toMatchObject({ value: 5, asOf: "2024-12-31", source: "filed" });
    expect(facts["fundamentals.roe"].value).toBe(0.5);
  });

  it("is never summed over a missing quarter", () => {
    const gapped = [quarter("2023-12-31", { netIncome: 5 }), ...quarters.toSpliced(1, 1)];
    const { facts } = assess({ statements: [year("2024-03-31"), ...gapped] });
    expect(facts["fundamentals.pe"]).toMatchObject({
      value: 10,
      label: "P/E, as of 2024-03-31",
      caveat: "as of 2024-03-31",
      dated: true,
    });
    // The newer equity gives the P/B, but is not set against the older profit.
    expect([facts["fundamentals.pb"].value, facts["fundamentals.roe"].value]).toEqual([2.5, 0.2]);
  });

  it("is the vendor's when that is newer, and the statements' when they end together", () => {
    const metrics = [vendor({ totals: { netIncome: 125 } })];
    const pe = (end) => assess({ statements: [year(end)], metrics }).facts["fundamentals.pe"];
    expect(pe("2024-06-30")).toMatchObject({ value: 8, source: "vendor" });
    expect(pe("2024-12-28")).toMatchObject({ value: 10, source: "filed" });
  });

  it("does not fall back from a loss on an older profit", () => {
    expect(
      assess({ statements: [year("2023-12-31"), year("2024-12-31", { netIncome: -1 })] }).value("pe"),
    ).toBeUndefined();
  });

  it("is named when it is old, and not used when it is too old", () => {
    const old = assess({ statements: [year("2024-03-31")] });
    expect([old.value("pe"), old.reasons]).toEqual([10, expect.stringContaining("11 months ago")]);
    const ancient = assess({ statements: [year("2023-03-31")] });
    expect([ancient.value("pe"), ancient.reasons]).toEqual([
      undefined,
      expect.stringContaining("too old to use"),
    ]);
  });
});

describe("mixed currencies", () => {
  const listing = {
    symbol: "SOFT.NS",
    prices: priced(1531.4, "INR"),
    statements: [],
    metrics: [
      vendor({
        currency: "USD",
        price: 1531.4,
        marketValue: 153_140,
        bookValuePerShare: 2.67,
        totals: { revenue: 450 },
        ratios: { pb: 573.6 },
      }),
    ],
  };

  it("are converted before a ratio is taken", () => {
    const { value, facts } = assess({ ...listing, rates: { INR: rate(1 / 88) } });
    expect(value("pb")).toBeCloseTo(6.52, 2);
    expect(facts["fundamentals.revenue"]).toMatchObject({ value: 39_600, unit: "INR" });
  });

  it("withhold amounts and price ratios when there is no rate", () => {
    const { value, reasons } = assess({ ...listing, rates: {} });
    expect([value("pb"), value("revenue")]).toEqual([undefined, undefined]);
    expect(reasons).toContain("no exchange rate to INR");
  });

  it("still raise red flags when there is no rate", () => {
    const statements = [year("2024-12-31", { equity: -10, netIncome: -10 }, { currency: "CHF" })];
    expect(assess({ statements }).raised()).toEqual(["negativeEquity"]);
  });

  it.each([
    ["its EPS", { eps: 1 }, "labelled USD"],
    ["their size alone", {}, "wrong unit"],
  ])("see from %s that lira are labelled as dollars", (_, clue, reason) => {
    const totals = { netIncome: 100, revenue: 1600, equity: 1400 };
    const { value, reasons } = assess({
      prices: priced(10, "TRY"),
      rates: { TRY: rate(1 / 36) },
      statements: [],
      metrics: [vendor({ currency: "USD", totals, ...clue })],
    });
    expect([value("pe"), value("ps"), value("revenue"), value("netMargin")]).toEqual([
      undefined,
      undefined,
      undefined,
      0.0625,
    ]);
    expect(reasons).toContain(reason);
  });
});

describe("cross-checks", () => {
  const against = (rest, overrides = {}) => assess({ metrics: [vendor(rest)], ...overrides });

  it("withhold the market value when price times shares contradicts it", () => {
    const { value, reasons } = against({ marketValue: 2500, totals: { sharesOutstanding: 100 } });
    expect([value("marketValue"), value("pe"), value("roe")]).toEqual([undefined, undefined, 0.2]);
    expect(reasons).toContain(
      "The price times 100 shares is GBP 1,000, but vendor gives a market value of GBP 2,500",
    );
  });

  it("accept a market value that counts a second class of share", () => {
    expect(against({ totals: { sharesOutstanding: 45 } }).value("marketValue")).toBe(1000);
  });

  it("withhold the market value when the vendor's price is in another unit", () => {
    expect(against({ price: 1000 }).value("marketValue")).toBeUndefined();
  });

  it("withhold a ratio that the vendor contradicts, and the valuation with the P/E", () => {
    const { value, reasons } = against({ ratios: { pe: 20, pb: 2.1 } });
    expect([value("pe"), value("pb"), value("valuation.value")]).toEqual([undefined, 2, undefined]);
    expect(reasons).toContain("P/E comes to 10 from its latest totals, but vendor gives 20");
  });

  it("see through a vendor's ratio that is in pence", () => {
    expect(against({ ratios: { pb: 200 } }, { prices: priced(10, "GBP", "GBp") }).value("pb")).toBe(2);
    expect(against({ ratios: { pb: 200 } }).value("pb")).toBeUndefined();
  });

  it("ignore a book value that is for another class of share", () => {
    const metrics = (bookValuePerShare) => ({
      bookValuePerShare,
      totals: { revenue: 800, debt: 250 },
      ratios: { debtToEquity: 0.5 },
    });
    expect(against(metrics(5), { statements: [] }).value("pb")).toBe(2);
    expect(against(metrics(7500), { statements: [] }).value("pb")).toBeUndefined();
  });
});

describe("a depositary receipt", () => {
  const adr = { symbol: "KEST", prices: priced(52, "USD") };

  it("is not priced on the filed ordinary shares", () => {
    const { value, reasons } = assess(adr);
    expect([value("marketValue"), value("pe")]).toEqual([undefined, undefined]);
    expect(reasons).toContain("KEST may be a depositary receipt");
  });

  it("is priced once the vendor or the user establishes the ratio", () => {
    const filed = { ...adr, statements: [year("2024-12-31", { dilutedEps: 1 })] };
    expect(assess({ ...filed, metrics: [vendor({ price: 52, marketValue: 1300 })] }).value("pe")).toBe(10);
    expect(assess(filed, { policy: { statements: { sharesPerReceipt: { KEST: 4 } } } }).value("pe")).toBe(10);
  });
});

describe("a bank", () => {
  const lender = { assets: 8000, currentAssets: undefined };
  const financial = (industry) => ({ profile: profile({ sector: "Financial Services", industry }) });

  it("gets no ratio that means nothing for it", () => {
    const { value } = withFigures(lender, financial("Banks - Regional"));
    for (const name of ["ps", "evToEbitda", "debtToEquity", "freeCashFlow", "grossMargin", "interestCover"]) {
      expect(value(name)).toBeUndefined();
    }
    expect([value("pb"), value("equityToAssets")]).toEqual([2, 0.0625]);
  });

  it.each([
    ["Insurance - Life", {}, true],
    ["Credit Services", lender, true],
    ["Credit Services", {}, false],
    ["Capital Markets", {}, false],
    ["Insurance Brokers", {}, false],
    ["Financial Data & Stock Exchanges", lender, false],
  ])("is told from the rest of %s by its balance sheet (%o)", (industry, figures, bank) => {
    expect(withFigures(figures, financial(industry)).value("kind") !== undefined).toBe(bank);
  });

  it("is recognised with no profile", () => {
    expect(withFigures(lender, { profile: undefined }).value("kind")).toBe("a bank");
  });
});

describe("a vendor's figures", () => {
  const given = (rest) => assess({ statements: [], metrics: [vendor(rest)] });

  it("give the equity that two of their ratios agree on, over their book value a share", () => {
    const totals = { revenue: 800, debt: 100, netIncome: 50 };
    const equity = (roe) =>
      given({ bookValuePerShare: 4, totals, ratios: { debtToEquity: 0.2, roe } }).value("equity");
    expect([equity(0.1), equity(0.125)]).toEqual([500, 400]);
  });

  it("give no more equity than its own debt to equity implies", () => {
    const equity = (debtToEquity) =>
      given({ bookValuePerShare: 5.5, totals: { revenue: 800, debt: 100 }, ratios: { debtToEquity } }).value(
        "equity",
      );
    expect([equity(0.2), equity(0.16)]).toEqual([500, 550]);
  });

  it("give no ratio to an EBITDA that the profit and the accounts belie", () => {
    const earning = (netIncome) =>
      assess({
        statements: [year("2024-12-31")],
        metrics: [
          vendor({ periodEnd: "2025-03-31", totals: { ebitda: 10, netIncome, debt: 150, cash: 50 } }),
        ],
        asOf: "2025-06-30",
      });
    expect([earning(90).value("netDebtToEbitda"), earning(90).value("evToEbitda")]).toEqual([
      undefined,
      undefined,
    ]);
    expect(earning(-20).value("netDebtToEbitda")).toBe(10);
  });

  it("give no growth a share across a fall in the count that nothing paid for", () => {
    const from = (equity) =>
      assess({
        statements: [
          year("2024-12-31", { equity: 500, netIncome: 100, sharesOutstanding: 100 }),
          year("2023-12-31", {
            equity,
            netIncome: 100,
            sharesOutstanding: 125,
            dilutedShares: 125,
            dilutedEps: 0.8,
          }),
        ],
      });
    expect([from(400).value("shareGrowth"), from(400).value("epsGrowth")]).toEqual([undefined, undefined]);
    expect(from(400).reasons).toContain("20% lower than a year before, but equity shows no buyback");
    expect(from(650).value("shareGrowth")).toBeCloseTo(-0.2);
    expect(from(650).value("epsGrowth")).toBeCloseTo(0.25);
  });

  it("give no market value on a count that both EPS and book value a share belie", () => {
    const booked = (bookValuePerShare) =>
      given({
        eps: 1,
        bookValuePerShare,
        totals: { netIncome: 140, debt: 70 },
        ratios: { debtToEquity: 0.1 },
      });
    expect([booked(5).value("marketValue"), booked(7).value("marketValue")]).toEqual([undefined, 1000]);
    expect(booked(5).reasons).toContain(
      "counts 100 shares, but its earnings and book value a share imply 140",
    );
  });

  it("blame earnings a share, not the profit, when only the count differs", () => {
    const { reasons } = assess({
      metrics: [vendor({ totals: { netIncome: 100 }, eps: 1.5, ratios: { pe: 6.67 } })],
    });
    expect(reasons).toContain("its P/E could not be confirmed");
  });

  it("are ignored when their period has not ended", () => {
    const { value } = assess({
      metrics: [vendor({ periodEnd: "2026-03-31", marketValue: 3000, ratios: { roe: 0.9 } })],
    });
    expect([value("period"), value("pe"), value("roe")]).toEqual(["2024-12-31", 10, 0.2]);
  });

  it("give no quarter's growth for a company listed within the year", () => {
    const metrics = [
      vendor({ growthSpan: "quarter", totals: { revenue: 800 }, ratios: { revenueGrowth: 0.04 } }),
    ];
    const growth = (firstSession) =>
      assess({ statements: [], metrics, prices: { ...priced(10), firstSession } }).value("revenueGrowth");
    expect([growth("2024-11-01"), growth("2020-01-02")]).toEqual([undefined, 0.04]);
  });

  it("name a quarter's growth in revenue, and give none in earnings", () => {
    const growing = (growthSpan) =>
      given({ growthSpan, totals: { revenue: 800 }, ratios: { revenueGrowth: 0.04, epsGrowth: -0.1 } });
    expect(growing("quarter").facts["fundamentals.revenueGrowth"].caveat).toBe("latest quarter only");
    expect([growing("quarter").value("epsGrowth"), growing(undefined).value("epsGrowth")]).toEqual([
      undefined,
      -0.1,
    ]);
  });
});

it("says when interest is covered mostly by non-operating income", () => {
  const detail = (operatingIncome) =>
    assess({
      statements: [year("2024-12-31", { ebit: 150, operatingIncome, interestExpense: 100, debt: 600 })],
    }).flagChecks.find(({ id }) => id === "interestCover").detail;
  expect(detail(30)).toContain(
    "Interest cover, mostly from what the source calls non-operating income, is 1.5,",
  );
  expect(detail(140)).toContain("Interest cover is 1.5,");
});

it("dates a ratio by its own period when the newest one lacks a line", () => {
  const statements = [
    year("2023-12-31"),
    year("2024-12-31", { interestExpense: undefined, operatingIncome: 200 }),
  ];
  expect(assess({ statements }).facts["fundamentals.interestCover"]).toMatchObject({
    value: 14,
    asOf: "2023-12-31",
    label: expect.stringContaining("as of 2023-12-31"),
  });
});

describe("a vendor's figure that the accounts belie", () => {
  it("withholds an operating margin that is far from the year's 17.5%", () => {
    const later = (operatingMargin) =>
      assess({
        statements: [year("2024-06-30")],
        metrics: [vendor({ totals: { revenue: 800 }, ratios: { operatingMargin } })],
      });
    expect(later(0.2).value("operatingMargin")).toBe(0.2);
    expect(later(0.5).value("operatingMargin")).toBeUndefined();
    expect(later(0.5).reasons).toContain("an operating margin of 50%, but the last accounts give 17.5%");
  });
});

describe("a company that was listed after its last balance sheet", () => {
  const listed = (firstSession) =>
    withFigures(
      { netIncome: -100, operatingIncome: -80, operatingCashFlow: -90 },
      { prices: { ...priced(10), firstSession } },
    );

  it("is not judged on the cash, debt and book value that it had before", () => {
    const { value, raised, reasons } = listed("2025-02-03");
    expect([value("pb"), value("netDebt"), value("ps")]).toEqual([undefined, undefined, 1.25]);
    expect([raised(), raised("warning")]).toEqual([[], ["cashBurn"]]);
    expect(reasons).toContain("It was listed on 2025-02-03");
  });

  it("is, once a balance sheet has the proceeds", () => {
    expect(listed("2024-11-04").raised()).toContain("cashRunway");
  });
});

it("gives no score when the price cannot be judged, since it would rise for what is withheld", () => {
  const { score, reasons } = assess({
    statements: [year("2023-12-31", { revenue: 640, netIncome: 80 }), year()],
    metrics: [vendor({ price: 30 })],
  });
  expect(score.value).toBeNull();
  expect(reasons).toContain("There is no score: it needs a price to earnings.");
});

it("gives no trend across a year whose revenue trebled on the same assets", () => {
  const trendWith = (assets) =>
    assess({
      statements: [
        year("2021-12-31", { revenue: 200 }),
        year("2022-12-31", { revenue: 220 }),
        year("2023-12-31", { revenue: 700, assets }),
        year("2024-12-31", { revenue: 800, assets }),
      ],
    }).value("revenueTrend");
  expect(trendWith(1000)).toBeUndefined();
  expect(trendWith(3000)).toBeCloseTo(4 ** (1 / 3) - 1, 4);
});

it("counts an outflow from operations as cash burn, though no capital spending is given", () => {
  const burn = (operatingCashFlow) => withFigures({ operatingCashFlow, capitalSpending: undefined });
  expect([burn(-20).value("freeCashFlow"), burn(20).value("freeCashFlow")]).toEqual([-20, undefined]);
});

it("does not take a health insurer for the life insurer that it is filed as", () => {
  const insurer = (description) =>
    assess({
      profile: profile({ sector: "Financial Services", industry: "Insurance - Life", description }),
      statements: [year("2023-12-31", { revenue: 640 }), year()],
    }).value("revenueGrowth");
  expect([insurer("It sells health insurance."), insurer("It sells life and health insurance.")]).toEqual([
    0.25,
    undefined,
  ]);
});

it("gives the P/E on today's shares after an issue, though the vendor's is on the year's average", () => {
  const { value } = assess({
    statements: [
      year("2023-12-31", { sharesOutstanding: 60, dilutedShares: 60 }),
      year("2024-12-31", { dilutedShares: 70, dilutedEps: 1.43 }),
    ],
    metrics: [vendor({ ratios: { pe: 7 } })],
  });
  expect(value("pe")).toBe(10);
});

it("says when net cash leaves out larger investments", () => {
  const caveat = (investments) => withFigures({ debt: 10, investments }).facts["fundamentals.netDebt"].caveat;
  expect([caveat(400), caveat(20)]).toEqual([
    "before its long-term investments, which are larger",
    undefined,
  ]);
});

it("sets the P/E at the mean margin on the count of shares behind the filed EPS", () => {
  const { value } = assess({
    profile: profile({ industry: "Steel" }),
    statements: [
      year("2022-12-31", { netIncome: 25 }),
      year("2023-12-31", { netIncome: 25 }),
      year("2024-12-31", { dilutedEps: 1.08 }),
    ],
  });
  // Its profit of 100 would be 50 at the mean margin.
  expect(value("midCyclePe")).toBeCloseTo((2 * 10) / 1.08, 3);
});

describe("growth in earnings a share", () => {
  const growth = (before, after) =>
    assess({
      statements: [year("2023-12-31", { netIncome: 80, ...before }), year("2024-12-31", after)],
    }).facts["fundamentals.epsGrowth"];

  it("is against the year before's average shares, when this year has only a closing count", () => {
    // From 80 / 80 to 100 / 100, though the profit rose by a quarter.
    expect(growth({ dilutedShares: 80 }, { dilutedShares: undefined }).value).toBe(0);
    expect(growth({}, { dilutedShares: undefined, sharesOutstanding: 125 })).toMatchObject({
      value: 0,
      caveat: "on year-end shares",
    });
  });

  it("says that it misses a flotation's new shares, where the source shows none", () => {
    const statements = [year("2023-12-31", { netIncome: 80 }), year("2024-12-31")];
    const caveat = (firstSession) =>
      assess({ statements, prices: { ...priced(10), firstSession } }).facts["fundamentals.epsGrowth"].caveat;
    expect([caveat("2024-06-03"), caveat("2020-01-02")]).toEqual([
      "before any dilution by its flotation",
      undefined,
    ]);
  });

  it("compares closing counts with each other where shares were bought back", () => {
    const after = { dilutedShares: undefined, sharesOutstanding: 80 };
    expect(growth({ dilutedShares: 110 }, after).value).toBeCloseTo(100 / 80 / (80 / 100) - 1, 9);
  });
});
