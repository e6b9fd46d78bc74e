import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, it } from "vitest";
import { hasRecordings, replay } from "../support/replay.js";

const script = fileURLToPath(new URL("print-dossiers.ts", import.meta.url));
const DAYS = {
  "2025-04-15": ["HSBA.L", "BNP.PA", "JPM", "C"],
  "2025-06-20": ["TCS.NS", "TCS.NS+open", "INFY.NS", "HDFCBANK.NS", "IDEA.NS"],
  "2025-02-24": ["AAPL", "ABBV", "BABA", "THYAO.IS", "AAPL@2024-05-10", "NVDA@2024-05-10"],
  "2022-06-29": ["OCDO.L", "SIX", "BFLY"],
};

describe.skipIf(!hasRecordings)("recorded companies", () => {
  const dossiers = {};
  const value = (name, id) => dossiers[name].facts[`fundamentals.${id}`]?.value;

  beforeAll(async () => {
    for (const [day, names] of Object.entries(DAYS)) {
      const env = day === "2025-02-24" ? { SEC_USER_AGENT: "Test test@example.com" } : {};
      const { code, stdout, stderr } = await replay(day, names, { script, env });
      expect(code, stderr).toBe(0);
      Object.assign(dossiers, JSON.parse(stdout));
    }
  }, 180_000);

  it("set HSBC's pence against its dollar statements", () => {
    expect(value("HSBA.L", "pb")).toBeCloseTo(0.99, 2);
    expect(value("HSBA.L", "dividendYield")).toBeCloseTo(0.0656, 4);
    expect(value("HSBA.L", "grossMargin")).toBeUndefined();
  });

  it("take Infosys's book value from its latest quarter, not its year-old statements", () => {
    expect(value("INFY.NS", "pb")).toBeCloseTo(7, 0);
    expect(dossiers["INFY.NS"].facts["fundamentals.pb"].asOf).toBe("2025-03-31");
  });

  it("price Alibaba's receipts against its accounts in yuan", () => {
    // Each receipt earned USD 6.87, and has CNY 432.5 of book value at 7.25 to the dollar.
    const close = dossiers.BABA.facts["market.close"].value;
    expect(value("BABA", "pe") / (close / 6.87)).toBeCloseTo(1, 1);
    expect(value("BABA", "pb") / (close / (432.5 / 7.25))).toBeCloseTo(1, 1);
  });

  it("withhold Turkish Airlines' P/E, because its lira are labelled as dollars", () => {
    expect([value("THYAO.IS", "pe"), value("THYAO.IS", "revenue")]).toEqual([undefined, undefined]);
    expect(dossiers["THYAO.IS"].gaps).toContainEqual(
      expect.objectContaining({ serious: true, reason: expect.stringContaining("labelled USD") }),
    );
  });

  it("rebuild a past P/E from filings, across a later split", () => {
    expect(value("AAPL@2024-05-10", "pe")).toBeCloseTo(28.5, 0);
    expect(value("NVDA@2024-05-10", "pe")).toBeCloseTo(75, 0);
  });

  it("are rejected for distress, and never for a bank's or a buyback's leverage", () => {
    const rejected = Object.keys(dossiers).filter((name) => dossiers[name].validation.route === "reject");
    expect(rejected).toEqual(["IDEA.NS", "OCDO.L"]);
    expect(dossiers.ABBV.validation.flags).toMatchObject([{ id: "highDebtToEquity", severity: "warning" }]);
  });

  it("let TCS pass the open thesis, and fail the default one for its coverage alone", () => {
    expect(dossiers["TCS.NS+open"].thesis.passed).toBe(true);
    expect(dossiers["TCS.NS"].thesis.criteria.filter(({ status }) => status !== "pass")).toMatchObject([
      {
        id: "undiscovered",
        status: "fail",
        detail: expect.stringContaining("analysts; the thesis wants fewer than 15"),
      },
    ]);
  });

  it("cite only facts that exist", () => {
    for (const { facts, score, validation, thesis } of Object.values(dossiers)) {
      const checks = [...score.items, ...validation.checks, ...thesis.criteria.flatMap((one) => one.checks)];
      expect(checks.flatMap((check) => check.evidence).filter((id) => !facts[id])).toEqual([]);
    }
  });
});
