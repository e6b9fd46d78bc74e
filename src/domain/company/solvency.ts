import type { Check } from "../checks.js";
import { formatNumber, formatPercent } from "../format.js";
import type { Policy } from "../policy/policy.js";
import { type CompanyFigures, earningsOf, isNegative, ofAmount } from "./company-figures.js";
import { checkLimit, checkResult, clause, testOf } from "./compare.js";
import { latest, SAME_PERIOD_DAYS } from "./periods.js";

type Limits = Policy["flags"];

export function interestCover(company: CompanyFigures, limits: Limits["leverage"]): Check {
  const { facts, measures } = company;
  const { interestCover: earned, debtToEquity, equity } = measures;
  const balance = (debtToEquity ?? equity)?.period;
  const apart = earned && balance && Math.abs(earned.period.day - balance.day) > SAME_PERIOD_DAYS;
  const { ebit = 0, operatingIncome = ebit } = earned?.period.figures ?? {};
  const mostlyOther =
    ebit > 0 && operatingIncome < ebit / 2 ? ", mostly from what the source calls non-operating income," : "";
  const subject = `Interest cover${apart ? ` for the year to ${earned.period.end}` : ""}${mostlyOther}`;
  const named = testOf("interestCover", subject, "Interest barely covered");
  const cover = checkLimit(facts, named, "min", limits.minInterestCover);
  if (cover.status === "pass") return cover;
  if (measures.netDebt && measures.netDebt.value <= 0) {
    return checkResult(named, "pass", "With net cash, interest is no threat.", "netDebt");
  }
  const gearing = isNegative(company, "equity")
    ? checkResult(named, "fail", "Equity is negative.", "equity")
    : checkLimit(facts, testOf("debtToEquity", "Debt to equity"), "max", limits.debtToEquity);
  const evidence = [...cover.evidence, ...gearing.evidence];
  // Gearing is a condition of this flag. Its own limit is another test's.
  const geared =
    gearing.value === null ? clause(gearing) : `its debt is ${formatNumber(gearing.value)} times its equity`;
  const when = apart ? ` at ${balance.end}` : "";
  const both = (word: string): string => `${cover.detail.replace(/\.$/, "")}, ${word} ${geared}${when}.`;
  if (gearing.status === "pass") return { ...checkResult(named, "pass", both("but")), evidence };
  if (cover.status === "unknown" && gearing.status === "unknown") return cover;
  const known = cover.status === "fail" && gearing.status === "fail" && measures.netDebt;
  const label = known && earned && earned.value < 1 ? "Interest not covered" : named.label;
  return { ...cover, label, status: known ? "fail" : "unknown", detail: both("and"), evidence };
}

export function insolvency(company: CompanyFigures): Check {
  const named = { id: "negativeEquity", label: "Negative equity with losses" };
  const [deficit, loss] = [isNegative(company, "equity"), isNegative(company, "netIncome")];
  const equity = `It has ${deficit ? "negative" : "positive"} equity${ofAmount(company, "equity")}`;
  const result = `a net ${loss ? "loss" : "profit"}${ofAmount(company, "netIncome")}`;
  if (deficit && loss)
    return checkResult(named, "fail", `${equity} and made ${result}.`, "equity", "netIncome");
  if (deficit === false) return checkResult(named, "pass", `${equity}.`, "equity");
  if (loss === false) return checkResult(named, "pass", `It made ${result}.`, "netIncome");
  return checkResult(
    named,
    "unknown",
    `${deficit ? "Net profit" : "Equity"} is not known.`,
    "equity",
    "netIncome",
  );
}

export function runway(company: CompanyFigures, minYears: number): Check {
  const named = testOf(
    "cashYears",
    "Cash, in years of operating outflow,",
    "Losses with little cash",
    "cashRunway",
  );
  const { loss, name, words } = earningsOf(company);
  if (loss === false) return checkResult(named, "pass", "It is profitable.", name);
  if (isNegative(company, "operatingCashFlow") === false) {
    return checkResult(named, "pass", "Its operations bring in cash.", "operatingCashFlow");
  }
  if (!loss) return checkResult(named, "unknown", "Net profit is not known.");
  const check = checkLimit(company.facts, named, "min", minYears);
  const detail = `It made ${words}, and ${clause(check)}.`;
  return { ...check, detail, evidence: [...check.evidence, `fundamentals.${name}`] };
}

export function gearing(company: CompanyFigures, limit: number): Check {
  const named = testOf("debtToEquity", "Debt to equity", "High debt to equity", "highDebtToEquity");
  if (!isNegative(company, "equity") || isNegative(company, "netDebt") !== false) {
    return checkLimit(company.facts, named, "max", limit);
  }
  const detail = `It has net debt${ofAmount(company, "netDebt")} and negative equity.`;
  return checkResult(named, "fail", detail, "netDebt", "equity");
}

export function cashBurn(company: CompanyFigures): Check {
  const named = { id: "cashBurn", label: "Cash burn" };
  const burning = isNegative(company, "freeCashFlow");
  if (burning === undefined) return checkResult(named, "unknown", "Free cash flow is not known.");
  const period = company.measures.freeCashFlow?.period;
  const released =
    (period?.figures.workingCapitalChange ?? 0) > 0
      ? " and without the working capital that it released"
      : "";
  const detail = `It had ${burning ? "negative " : ""}free cash flow${ofAmount(company, "freeCashFlow")} in the year to ${period?.end}, after interest and any lease payments shown${released}.`;
  return checkResult(named, burning ? "fail" : "pass", detail, "freeCashFlow");
}

/** Made only for a loss-maker that burns cash, and so must raise more or stop. It counts investment too. */
export function funding({ financials, measures }: CompanyFigures, minYears: number): Check[] {
  const figures = latest(financials.current, "cash", "freeCashFlow")?.figures;
  if (!financials.lossMaker || !measures.equity || !figures || figures.freeCashFlow >= 0) return [];
  const short = figures.cash < -figures.freeCashFlow * minYears;
  const named = { id: "funding", label: "May need new money" };
  const detail = `It makes a loss, and its cash would last ${short ? "under" : "at least"} ${formatNumber(minYears)} years at its latest rate of spending.`;
  return [checkResult(named, short ? "fail" : "pass", detail, "freeCashFlow")];
}

export function capital(company: CompanyFigures, minimum: number): Check {
  const named = testOf("equityToAssets", "Equity to assets", "Thin capital", "bankCapital");
  return isNegative(company, "equity")
    ? checkResult(
        { ...named, label: "Negative equity" },
        "fail",
        `It has negative equity${ofAmount(company, "equity")}.`,
        "equity",
      )
    : checkLimit(company.facts, named, "min", minimum);
}

/** A company that lives on its capital cannot lose much of it and go on. */
export function erosion(company: CompanyFigures, limit: number): Check {
  const named = { id: "capitalErosion", label: "Losses eating its capital" };
  const { netIncome, equity } = company.measures;
  if (!netIncome || !equity) return checkResult(named, "unknown", "Net profit or equity is not known.");
  if (netIncome.value >= 0) return checkResult(named, "pass", "It is profitable.", "netIncome");
  const loss = `It made a net loss${ofAmount(company, "netIncome")}`;
  if (equity.value <= 0)
    return checkResult(named, "fail", `${loss}, with no equity to bear it.`, "netIncome");
  const heavy = -netIncome.value > limit * equity.value;
  const detail = `${loss}, ${heavy ? "more" : "no more"} than ${formatPercent(limit)} of its equity.`;
  return checkResult(named, heavy ? "fail" : "pass", detail, "netIncome", "equity");
}
