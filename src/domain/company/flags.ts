import type { Check, Flag } from "../checks.js";
import type { Policy } from "../policy/policy.js";
import { citing, clause, compare, verdict } from "./compare.js";
import { isCapitalIntensive } from "./kind.js";
import { has, latest, yearsBefore } from "./periods.js";
import type { Fundamental } from "./ratios.js";
import { debtLoad, isNegative, ofAmount, type Standing } from "./standing.js";

type Limits = Policy["flags"];

const ids = (...names: Fundamental[]): string[] => names.map((name) => `fundamentals.${name}`);
const test = (id: string, label: string, subject: string, name: Fundamental) => ({
  id,
  label,
  subject,
  fact: `fundamentals.${name}`,
});

function interestCover(standing: Standing, limits: Limits["leverage"]): Check {
  const { facts, readings } = standing;
  const named = test("interestCover", "Interest barely covered", "Interest cover", "interestCover");
  const cover = compare(facts, named, "min", limits.minInterestCover);
  if (cover.status === "pass") return cover;
  if (readings.netDebt && readings.netDebt.value <= 0) {
    return verdict(named, "pass", "With net cash, interest is no threat.", ids("netDebt"));
  }
  const gearing = isNegative(standing, "equity")
    ? verdict(named, "fail", "Equity is negative.", ids("equity"))
    : compare(
        facts,
        { ...named, subject: "Debt to equity", fact: "fundamentals.debtToEquity" },
        "max",
        limits.debtToEquity,
      );
  const evidence = [...cover.evidence, ...gearing.evidence];
  const both = (word: string): string => `${cover.detail.replace(/\.$/, "")}, ${word} ${clause(gearing)}.`;
  if (gearing.status === "pass") return verdict(named, "pass", both("but"), evidence);
  if (cover.status === "unknown" && gearing.status === "unknown") return cover;
  const known = cover.status === "fail" && gearing.status === "fail" && readings.netDebt;
  return { ...cover, status: known ? "fail" : "unknown", detail: both("and"), evidence };
}

function insolvency(standing: Standing): Check {
  const named = { id: "negativeEquity", label: "Negative equity with losses" };
  const [deficit, loss] = [isNegative(standing, "equity"), isNegative(standing, "netIncome")];
  const evidence = ids("equity", "netIncome");
  const equity = `It has ${deficit ? "negative" : "positive"} equity${ofAmount(standing, "equity")}`;
  const result = `a net ${loss ? "loss" : "profit"}${ofAmount(standing, "netIncome")}`;
  if (deficit && loss) return verdict(named, "fail", `${equity} and made ${result}.`, evidence);
  if (deficit === false) return verdict(named, "pass", `${equity}.`, ids("equity"));
  if (loss === false) return verdict(named, "pass", `It made ${result}.`, ids("netIncome"));
  return verdict(named, "unknown", `${deficit ? "Net profit" : "Equity"} is not known.`, evidence);
}

function runway(standing: Standing, minYears: number): Check {
  const named = test(
    "cashRunway",
    "Losses with little cash",
    "Cash, in years of operating outflow,",
    "cashYears",
  );
  const loss = isNegative(standing, "netIncome");
  if (loss === false) return verdict(named, "pass", "It is profitable.", ids("netIncome"));
  if (isNegative(standing, "operatingCashFlow") === false) {
    return verdict(named, "pass", "Its operations bring in cash.", ids("operatingCashFlow"));
  }
  if (!loss) return verdict(named, "unknown", "Net profit is not known.");
  const check = compare(standing.facts, named, "min", minYears);
  const detail = `It made a net loss${ofAmount(standing, "netIncome")}, and ${clause(check)}.`;
  return { ...check, detail, evidence: [...check.evidence, ...ids("netIncome")] };
}

function paperProfits({ books: { current, history } }: Standing): Check {
  const named = { id: "profitsWithoutCash", label: "Profits without cash" };
  const lines = ["netIncome", "operatingCashFlow"] as const;
  const evidence = ids(...lines);
  const onPaper = ({ figures }: { figures: Record<(typeof lines)[number], number> }): boolean =>
    figures.netIncome > 0 && figures.operatingCashFlow < 0;
  const last = latest(current, ...lines);
  if (!last) return verdict(named, "unknown", "Operating cash flow and profit are not known for one period.");
  if (!onPaper(last)) {
    const detail =
      last.figures.netIncome > 0
        ? "Its profit came with cash from operations."
        : "It reported no profit to doubt.";
    return verdict(named, "pass", detail, evidence);
  }
  for (const period of current) {
    const before = yearsBefore(history, period, 1, lines);
    if (!before || !has(period, lines)) continue;
    return onPaper(period) && onPaper(before)
      ? verdict(
          named,
          "fail",
          `It reported profits while its operations used cash in both the years to ${before.end} and ${period.end}.`,
          evidence,
        )
      : verdict(
          named,
          "pass",
          `Operations used cash beside a profit in the year to ${last.end}, but not for two years running.`,
          evidence,
        );
  }
  return verdict(
    named,
    "unknown",
    `Operations used cash beside a profit in the year to ${last.end}, and the year before is not known.`,
    evidence,
  );
}

function gearing(standing: Standing, limit: number): Check {
  const named = test("highDebtToEquity", "High debt to equity", "Debt to equity", "debtToEquity");
  if (!isNegative(standing, "equity") || isNegative(standing, "netDebt") !== false) {
    return compare(standing.facts, named, "max", limit);
  }
  const detail = `It has net debt${ofAmount(standing, "netDebt")} and negative equity.`;
  return verdict(named, "fail", detail, ids("netDebt", "equity"));
}

function cashBurn(standing: Standing): Check {
  const named = { id: "cashBurn", label: "Cash burn" };
  const burning = isNegative(standing, "freeCashFlow");
  if (burning === undefined) return verdict(named, "unknown", "Free cash flow is not known.");
  const end = standing.readings.freeCashFlow?.period.end;
  const detail = `After capital spending it ${burning ? "used" : "was left with"} cash${ofAmount(standing, "freeCashFlow")} in the year to ${end}.`;
  return verdict(named, burning ? "fail" : "pass", detail, ids("freeCashFlow"));
}

/** Every red-flag test that applies to this kind of company. One that fails is a raised flag. */
export function flagChecksOf(standing: Standing, limits: Limits): Flag[] {
  const { facts, books } = standing;
  const graded = (severity: Flag["severity"], checks: Check[]): Flag[] =>
    checks.map((check) => citing(facts, { ...check, severity }));
  if (books.bank) {
    const capital = test("bankCapital", "Thin capital", "Equity to assets", "equityToAssets");
    return graded("critical", [compare(facts, capital, "min", limits.minBankEquityToAssets)]);
  }
  const leverage = isCapitalIntensive(books.subject.profile)
    ? limits.capitalIntensiveLeverage
    : limits.leverage;
  const dilution = test("dilution", "Fast dilution", "The year's change in the share count", "shareGrowth");
  const expansion = test("assetGrowth", "Fast asset growth", "The year's growth in assets", "assetGrowth");
  return [
    ...graded("critical", [
      debtLoad(standing, "Heavy debt", leverage.maxNetDebtToEbitda),
      interestCover(standing, leverage),
      insolvency(standing),
      runway(standing, limits.minCashYears),
      paperProfits(standing),
    ]),
    ...graded("warning", [
      gearing(standing, limits.warnDebtToEquity),
      cashBurn(standing),
      compare(facts, dilution, "max", limits.warnDilution),
      compare(facts, expansion, "max", limits.warnAssetGrowth),
    ]),
  ];
}
