import { clamp, median, sum } from "../statistics.js";
import { isFinancial, type Kind } from "./kind.js";
import { has, type Lines, type Period, yearsBefore } from "./periods.js";
import { agree, type CompanyData } from "./subject.js";

/** Nearly every year has some small disposal. Under this share of the profit, it is left in. */
const MATERIAL = 0.05;
/** Twelve months that end this soon after others have at least a quarter in common with them. */
const OVERLAP_DAYS = 285;

/** A gain so large that the rest of a profitable business would have lost all its revenue is a source's error. */
function unusualOf({ unusualItems = 0, pretaxIncome, revenue, operatingIncome = 0 }: Lines): number {
  const impossible = unusualItems - (pretaxIncome ?? Number.NaN) > (revenue ?? Number.NaN);
  return impossible && operatingIncome >= 0 ? 0 : unusualItems;
}

/** The unusual items that do not recur. */
function oneOffItems(period: Period, history: readonly Period[], kind: Kind): number {
  const { figures, source, day } = period;
  const years = history.filter((one) => one.year && one.source === source && one.figures.revenue);
  const unusual = unusualOf(figures);
  if (years.length < 3) return unusual;
  if (isFinancial(kind)) {
    // Selling securities and loans is its trade, if it has such gains in most years.
    const share = (lines: Lines): number => unusualOf(lines) / (lines.revenue ?? Number.NaN);
    return share(figures) <= 2 * (median(years.map((one) => share(one.figures))) ?? 0) ? 0 : unusual;
  }
  // Any company's spare cash brings gains, of a like size from year to year.
  const { otherGains = 0 } = figures;
  const recurs = years.some(
    (one) => Math.abs(one.day - day) > OVERLAP_DAYS && otherGains <= 3 * (one.figures.otherGains ?? 0),
  );
  return recurs ? unusual - otherGains : unusual;
}

/** The gains after tax, by what a sentence calls them. No charge is added back: a lender's bad loans are among them. */
function gainsOf(period: Period, history: readonly Period[], kind: Kind): Record<string, number> {
  const { netIncome = 0, pretaxIncome = 0, tax = 0, discontinuedIncome = 0 } = period.figures;
  const taxRate = pretaxIncome > 0 ? clamp(tax / pretaxIncome, 0, 0.4) : 0;
  return {
    "disposals or other unusual items": oneOffItems(period, history, kind) * (1 - taxRate),
    "discontinued operations": discontinuedIncome,
    "a tax credit": netIncome > 0 ? -tax : 0,
  };
}

/** A source's net profit can be without the gain already. With no minorities, it then falls short of the profit after tax by about that. */
function withGain(figures: Lines & { netIncome: number }, gain: number): number {
  const { netIncome, pretaxIncome = Number.NaN, tax = 0, discontinuedIncome, minorities } = figures;
  const afterTax = pretaxIncome - tax;
  return !minorities && !discontinuedIncome && gain > 0 && agree(afterTax - netIncome, gain, 1.5)
    ? afterTax
    : netIncome;
}

function takeOutGains(period: Period, history: readonly Period[], kind: Kind): void {
  if (!has(period, ["netIncome"])) return;
  const { figures } = period;
  const gains = Object.entries(gainsOf(period, history, kind)).filter(
    ([, gain]) => gain > MATERIAL * Math.abs(figures.netIncome),
  );
  const total = sum(gains.map(([, gain]) => gain));
  figures.netIncome = withGain(figures, total);
  figures.underlyingIncome = figures.netIncome - total;
  if (gains.length) period.oneOffs = gains.map(([name]) => name);
}

/** Twelve months that are given without detail hold a gain of the statements that they overlap, if they are as high as with it. */
function carryGains(period: Period, history: readonly Period[]): void {
  const { netIncome, unusualItems } = period.figures;
  if (period.year || period.oneOffs || unusualItems !== undefined || netIncome === undefined) return;
  const stated = history.find(
    ({ oneOffs, vendor, currency, day }) =>
      oneOffs && !vendor && currency === period.currency && Math.abs(period.day - day) <= OVERLAP_DAYS,
  );
  if (!stated || !has(stated, ["netIncome", "underlyingIncome"])) return;
  const gain = stated.figures.netIncome - stated.figures.underlyingIncome;
  if (netIncome < stated.figures.netIncome - gain / 2) return;
  period.figures.underlyingIncome = netIncome - gain;
  period.oneOffs = stated.oneOffs;
}

/** Some sources' EBIT holds the unusual items. It does so at most by what parts it from operating profit. */
function beforeUnusualItems(figures: Lines): void {
  const { ebit, ebitda, operatingIncome } = figures;
  if (ebit === undefined || operatingIncome === undefined) return;
  const beyond = ebit - operatingIncome;
  const unusual = clamp(unusualOf(figures), Math.min(beyond, 0), Math.max(beyond, 0));
  figures.ebit = ebit - unusual;
  if (ebitda !== undefined) figures.ebitda = ebitda - unusual;
}

/** Under US rules rent is paid within operating cash flow, and under IFRS it is repaid as debt. */
function rentIsOperating({ profile, symbol }: CompanyData): boolean {
  return profile?.country ? /^(United States|USA?$)/i.test(profile.country) : !symbol.includes(".");
}

function freeCashFlow(period: Period, history: readonly Period[], subject: CompanyData): number | undefined {
  if (!has(period, ["operatingCashFlow"])) return undefined;
  const { figures } = period;
  const { operatingCashFlow, capitalSpending = 0, financingInterest = 0, workingCapitalChange = 0 } = figures;
  // With no line for capital spending, an outflow is still an outflow.
  if (figures.capitalSpending === undefined && (period.vendor || operatingCashFlow >= 0)) return undefined;
  // Where the payments are not given, they are what was to fall due in the year.
  const due = (yearsBefore(history, period, 1, ["leasesDue"]) ?? period).figures.leasesDue ?? 0;
  const leases = figures.leasePayments ?? (rentIsOperating(subject) ? 0 : due);
  return operatingCashFlow - capitalSpending - financingInterest - leases - Math.max(workingCapitalChange, 0);
}

/** Gives each period its underlying profit and its owners' free cash flow, and takes unusual items out of its EBIT. */
export function addUnderlying(periods: readonly Period[], kind: Kind, subject: CompanyData): void {
  for (const period of periods) {
    takeOutGains(period, periods, kind);
    beforeUnusualItems(period.figures);
    const cash = isFinancial(kind) ? undefined : freeCashFlow(period, periods, subject);
    if (cash !== undefined) period.figures.freeCashFlow = cash;
  }
  for (const period of periods) carryGains(period, periods);
}
