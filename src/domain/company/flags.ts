import type { Check, CheckStatus, Flag } from "../checks.js";
import type { Fact } from "../facts.js";
import { formatPercent } from "../format.js";
import type { Policy } from "../policy/policy.js";
import { passagesOf } from "../reading/facts.js";
import type { Alarm } from "../snapshot/reading.js";
import { listOf } from "../text.js";
import { type CompanyFigures, debtLoad, earningsOf, ofAmount } from "./company-figures.js";
import { checkLimit, checkResult, citing, testOf } from "./compare.js";
import { hasFinanceArm, isCapitalIntensive, type Kind } from "./kind.js";
import { has, latest, SAME_PERIOD_DAYS, yearsBefore } from "./periods.js";
import {
  capital,
  cashBurn,
  erosion,
  funding,
  gearing,
  insolvency,
  interestCover,
  runway,
} from "./solvency.js";

type Limits = Policy["flags"];

function paperProfits({ financials: { current, history } }: CompanyFigures): Check {
  const named = { id: "profitsWithoutCash", label: "Profits without cash" };
  const lines = ["netIncome", "operatingCashFlow"] as const;
  const found = (status: CheckStatus, detail: string): Check => checkResult(named, status, detail, ...lines);
  const onPaper = ({ figures }: { figures: Record<(typeof lines)[number], number> }): boolean =>
    figures.netIncome > 0 && figures.operatingCashFlow < 0;
  const last = latest(current, ...lines);
  if (!last)
    return checkResult(named, "unknown", "Operating cash flow and profit are not known for one period.");
  if (last.figures.netIncome <= 0) return found("pass", "It reported no profit to doubt.");
  if (!onPaper(last)) return found("pass", "Its profit came with cash from operations.");
  const once = `Operations used cash beside a profit in the year to ${last.end}`;
  for (const period of current) {
    const before = yearsBefore(history, period, 1, lines);
    if (!before || !has(period, lines)) continue;
    const twice = `It reported profits while its operations used cash in both the years to ${before.end} and ${period.end}.`;
    return onPaper(period) && onPaper(before)
      ? found("fail", twice)
      : found("pass", `${once}, but not for two years running.`);
  }
  return found("unknown", `${once}, and the year before is not known.`);
}

function lossMaking(company: CompanyFigures): Check {
  const named = { id: "loss", label: "Loss-making" };
  const { loss, name, words } = earningsOf(company);
  if (loss === undefined) return checkResult(named, "unknown", "Net profit is not known.");
  return checkResult(named, loss ? "fail" : "pass", `It made ${words}.`, name);
}

/** Made only where a profit has one-off gains in it. */
function oneOffProfit(company: CompanyFigures, limit: number): Check[] {
  const { oneOffGain, netIncome } = company.measures;
  if (!oneOffGain || !netIncome || netIncome.value <= 0) return [];
  const named = { id: "oneOffProfit", label: "Profit raised by one-off gains" };
  const detail = `Its net profit${ofAmount(company, "netIncome")} includes one-off gains${ofAmount(company, "oneOffGain")}, from ${listOf(oneOffGain.period.oneOffs ?? [])}.`;
  const status = oneOffGain.value > limit * netIncome.value ? "fail" : "pass";
  return [checkResult(named, status, detail, "oneOffGain", "netIncome")];
}

function peakMargin({ measures }: CompanyFigures, limit: number): Check {
  const { netMargin, meanMargin, oneOffGain } = measures;
  const named = { id: "peakMargin", label: "Margin far above its mean" };
  if (!netMargin || !meanMargin) return checkResult(named, "unknown", "Its mean net margin is not known.");
  const high = netMargin.value > Math.max(meanMargin.value * limit, 0);
  const detail = `Its ${oneOffGain ? "underlying " : ""}net margin is ${formatPercent(netMargin.value)}, against a mean of ${formatPercent(meanMargin.value)} over its last years, weighted by revenue.`;
  return checkResult(named, high ? "fail" : "pass", detail, "netMargin", "meanMargin");
}

/** Made only where a filing states it. A later report that does not repeat it may mean that it is over. */
function admitted({ facts }: CompanyFigures, id: Alarm, label: string, severity: Flag["severity"]): Flag[] {
  return passagesOf(facts, "filing", id).map((fact) => {
    const { asOf, passage } = facts[fact] as Fact;
    const isLatest = passagesOf(facts, "filing").every((other) => (facts[other] as Fact).asOf <= asOf);
    const detail = `Its ${passage?.document} of ${asOf} states a ${label.toLowerCase()}${isLatest ? "" : ", which was not found in its later report"}.`;
    const check = checkResult({ id, label }, "fail", detail);
    return { ...check, evidence: [fact], severity: isLatest ? severity : "warning" };
  });
}

type Tests = (company: CompanyFigures, limits: Limits) => Record<Flag["severity"], Check[]>;

const leverageOf = ({ financials }: CompanyFigures, limits: Limits): Limits["leverage"] =>
  isCapitalIntensive(financials.subject.profile) ? limits.capitalIntensiveLeverage : limits.leverage;

/** "The year's change in assets", with the year where it is not the latest. */
function changeIn(what: string, { facts }: CompanyFigures, name: string): string {
  const fact = facts[`fundamentals.${name}`];
  return fact?.dated ? `The change in ${what} in the year to ${fact.asOf}` : `The year's change in ${what}`;
}

function expansion(company: CompanyFigures, limits: Limits): Check {
  const named = testOf("assetGrowth", changeIn("assets", company, "assetGrowth"), "Fast asset growth");
  return checkLimit(company.facts, named, "max", limits.warnAssetGrowth);
}

const trading: Tests = (company, limits) => ({
  critical: [
    debtLoad(company, "Heavy debt", leverageOf(company, limits).maxNetDebtToEbitda),
    interestCover(company, leverageOf(company, limits)),
    insolvency(company),
    runway(company, limits.minCashYears),
    paperProfits(company),
  ],
  warning: [
    gearing(company, limits.warnDebtToEquity),
    cashBurn(company),
    ...funding(company, limits.warnFundingYears),
    expansion(company, limits),
  ],
});

/** Debt and an outflow of cash are the trade of those who live on their capital, so only that is tested. */
const onCapital =
  (minimum: (limits: Limits) => number): Tests =>
  (company, limits) => ({
    critical: [capital(company, minimum(limits)), erosion(company, limits.maxLossToEquity)],
    warning: [lossMaking(company), expansion(company, limits)],
  });

const TESTS: Record<Kind, Tests> = {
  general: trading,
  cyclical: (company, limits) => {
    const { critical, warning } = trading(company, limits);
    return { critical, warning: [...warning, peakMargin(company, limits.warnPeakMargin)] };
  },
  bank: onCapital((limits) => limits.minBankEquityToAssets),
  lender: onCapital((limits) => limits.minLenderEquityToAssets),
  insurer: onCapital((limits) => limits.minInsurerEquityToAssets),
  broker: onCapital((limits) => limits.minInsurerEquityToAssets),
  holding: onCapital((limits) => limits.minHoldingEquityToAssets),
  // Buildings carry more debt than a year's EBITDA would, and a developer buys land from its operating cash.
  property: (company, limits) => ({
    critical: [
      interestCover(company, limits.capitalIntensiveLeverage),
      insolvency(company),
      runway(company, limits.minCashYears),
    ],
    warning: [
      checkLimit(
        company.facts,
        testOf("netDebtToAssets", "Net debt to assets", "Heavy debt on its properties"),
        "max",
        limits.warnNetDebtToAssets,
      ),
      paperProfits(company),
      expansion(company, limits),
    ],
  }),
};

const ON_BALANCE_SHEET = [
  "debtToEquity",
  "netDebtToEbitda",
  "netDebtToAssets",
  "equityToAssets",
  "equity",
] as const;

/** A flag that rests on a later balance sheet than the last year's says so, or that year would seem to refute it. */
function dated({ financials, measures }: CompanyFigures, check: Check): Check {
  // Interest cover is not from the balance sheet, and its test dates its two figures itself.
  if (check.id === "interestCover") return check;
  const lastYear = financials.history.find(({ year }) => year);
  const name = ON_BALANCE_SHEET.find((one) => check.evidence.includes(`fundamentals.${one}`));
  const period = name && measures[name]?.period;
  if (check.status !== "fail" || !period || !lastYear || period.day - lastYear.day <= SAME_PERIOD_DAYS)
    return check;
  return { ...check, detail: `${check.detail.replace(/\.$/, "")}, on figures to ${period.end}.` };
}

const RAISED_BY_LENDING = ["cashBurn", "highDebtToEquity", "netDebtToEbitda", "profitsWithoutCash"];

/** The group's statements do not part its loans to customers from its trade. */
function withFinanceArm({ financials }: CompanyFigures, check: Check): Check {
  const applies = check.status === "fail" && RAISED_BY_LENDING.includes(check.id);
  if (!applies || !hasFinanceArm(financials.subject.profile)) return check;
  return { ...check, detail: `${check.detail} Its finance arm's lending counts in that.` };
}

/** A warning is not given beside the critical flag that says the same and worse. */
const GRAVER: Record<string, string> = { loss: "capitalErosion", funding: "cashRunway" };

/** Every red-flag test that applies to this kind of company. One that fails is a raised flag. */
export function flagChecksOf(company: CompanyFigures, limits: Limits): Flag[] {
  const { facts, financials } = company;
  const graded = (severity: Flag["severity"], checks: Check[]): Flag[] =>
    checks.map((check) => citing(facts, { ...withFinanceArm(company, dated(company, check)), severity }));
  const { critical, warning } = TESTS[financials.kind](company, limits);
  const dilution = testOf(
    "shareGrowth",
    changeIn("the share count", company, "shareGrowth"),
    "Fast dilution",
    "dilution",
  );
  const raised = critical.filter(({ status }) => status === "fail").map(({ id }) => id);
  return [
    ...admitted(company, "goingConcern", "Going-concern doubt", "critical"),
    ...graded("critical", critical),
    ...admitted(company, "materialWeakness", "Material weakness in controls", "warning"),
    ...graded("warning", [
      ...warning.filter(({ id }) => !raised.includes(GRAVER[id] ?? "")),
      checkLimit(facts, dilution, "max", limits.warnDilution),
      ...oneOffProfit(company, limits.warnOneOffShare),
    ]),
  ];
}
