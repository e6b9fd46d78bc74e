import type { Gap } from "../facts.js";
import { formatMoney, formatNumber } from "../format.js";
import type { Policy } from "../policy/policy.js";
import type { Metrics } from "../snapshot/accounts.js";
import { exchangeRate } from "../snapshot/prices.js";
import { type Kind, kindOf } from "./kind.js";
import { dayNumber, latest, newestFirst, type Period, statementPeriods } from "./periods.js";
import { reconcile } from "./reconcile.js";
import { type Shares, shareCountOf } from "./shares.js";
import { agree, type CompanyData, equityByDebt } from "./subject.js";
import { addUnderlying } from "./underlying.js";

/** A company's accounts, as far as they can be trusted. */
export interface Financials {
  subject: CompanyData;
  kind: Kind;
  /** True when it made a loss, or would have without one-off gains. */
  lossMaker: boolean;
  /** True when nothing can be set against the price: there are no accounts, or their currency or share count is in doubt. */
  withheld: boolean;
  /** The periods that are recent enough to describe the company today, newest first. */
  current: Period[];
  /** Those and the older ones, for growth and trends. */
  history: Period[];
  shares: Shares | undefined;
  /** Units of the listing's currency for one of each reporting currency that can be converted. */
  rates: Map<string | undefined, number>;
  gaps: Gap[];
}

type Unpriced = Omit<Financials, "withheld">;

/** A line that the newest period lacks may come from the year before it, and from no earlier. */
const FALLBACK_DAYS = 380;

/** A vendor's book value a share can be for another class, or for the share behind an ADR. */
function vendorEquity(vendor: Metrics, shares: Shares | undefined): number | undefined {
  const { bookValuePerShare, totals, ratios } = vendor;
  if (totals.equity !== undefined || !bookValuePerShare || !shares) return totals.equity;
  const equity = bookValuePerShare * shares.count;
  const byDebt = equityByDebt(vendor);
  const byReturn = totals.netIncome && ratios.roe && totals.netIncome / ratios.roe;
  const implied = byDebt || byReturn;
  if (implied && !agree(equity, implied, 1.8)) return undefined;
  // Its two ratios, where they agree, outvote its book value a share.
  if (byDebt && byReturn && agree(byDebt, byReturn, 1.02) && byDebt > equity * 1.15) return byDebt;
  // A book value a share from before an issue, times the count after it, is no one's equity.
  if (byDebt && byDebt > 0 && equity > byDebt * 1.25) return undefined;
  // The equity behind D/E includes minorities, so the shareholders' part is no more than that.
  return byDebt && byDebt > 0 && equity > byDebt * 1.03 ? byDebt : equity;
}

function vendorPeriod(vendor: Metrics, asOf: string, shares: Shares | undefined): Period {
  const { source, currency, periodEnd: end = asOf, totals } = vendor;
  const figures = { ...totals, equity: vendorEquity(vendor, shares) };
  return { source, currency, end, day: dayNumber(end), year: false, figures, vendor };
}

/** Why totals labelled with this currency cannot be believed to be in it, if they cannot. */
function mislabelled(financials: Unpriced, currency: string, rate: number): string | undefined {
  const { subject, shares, current } = financials;
  for (const { currency: label, totals, eps } of subject.metrics) {
    if (label !== currency || !eps || !totals.netIncome || !shares) continue;
    const profit = eps * shares.count;
    if (!agree(profit, totals.netIncome, 1.3) || agree(profit, totals.netIncome * rate, 1.8)) continue;
    return `The accounts are labelled ${currency}, but their profit matches EPS of ${formatMoney(eps, subject.currency)} only if they are in ${subject.currency}`;
  }
  const labelled = current.filter((period) => period.currency === currency);
  const revenue = latest(labelled, "revenue")?.figures.revenue ?? 0;
  const equity = latest(labelled, "equity")?.figures.equity ?? 0;
  if (!shares || revenue <= 0 || equity <= 0) return undefined;
  const value = (subject.close * shares.count) / rate;
  const [ps, pb] = [value / revenue, value / equity];
  if (Math.max(ps, pb) >= 0.03 && Math.min(ps, pb) <= 300) return undefined;
  return `The accounts would put the price at ${formatNumber(ps, 4)} times sales and ${formatNumber(pb, 4)} times book value, which points to a wrong unit`;
}

function convertCurrencies(financials: Unpriced): void {
  const { subject, current, rates, gaps } = financials;
  for (const currency of new Set(current.map((period) => period.currency))) {
    if (!currency) continue;
    const rate = exchangeRate(subject.rates, currency, subject.currency);
    const cause = rate
      ? mislabelled(financials, currency, rate)
      : `The accounts are in ${currency} and no exchange rate to ${subject.currency} is known`;
    if (rate && !cause) rates.set(currency, rate);
    else {
      const reason = `${cause}, so their amounts and their ratios to the price are withheld.`;
      gaps.push({ topic: "fundamentals.pe", reason, serious: true });
    }
  }
}

function ageGap(newest: Period | undefined, asOf: string, policy: Policy["statements"]): Gap[] {
  const gap = (reason: string, serious: boolean): Gap[] => [{ topic: "fundamentals", reason, serious }];
  if (!newest) return gap("No source has the company's accounts, so its finances could not be judged.", true);
  const age = dayNumber(asOf) - newest.day;
  const old = `The latest accounts run to ${newest.end}, ${Math.round(age / 30.4)} months ago`;
  if (age > policy.maxAgeDays) return gap(`${old}, which is too old to use.`, true);
  return age > policy.staleDays ? gap(`${old}, and may no longer describe the company.`, age > 490) : [];
}

/** Puts every source's periods in order, and settles the share count and which currencies can be converted. */
export function financialsOf(subject: CompanyData, policy: Policy["statements"]): Financials {
  const { asOf, statements, metrics, profile } = subject;
  const counted = shareCountOf(subject, policy);
  const shares = "count" in counted ? counted : undefined;
  const vendors = metrics.map((vendor) => vendorPeriod(vendor, asOf, shares));
  // Statements go first, so that they win a tie with a vendor's totals for the same date.
  const dated = newestFirst([
    ...statementPeriods(statements, asOf),
    ...vendors.filter((period) => period.vendor?.periodEnd),
  ]);
  const mended = reconcile(dated, subject, shares);
  const history = dated.filter(
    ({ figures: { revenue, netIncome, equity }, vendor }) =>
      (revenue ?? netIncome ?? equity ?? vendor?.ratios.roe) !== undefined,
  );
  const [newest] = history;
  const oldest = Math.max(dayNumber(asOf) - policy.maxAgeDays, (newest?.day ?? 0) - FALLBACK_DAYS);
  // Totals with no date cannot be shown to be newer than anything, so they only fill in.
  const undated = vendors.filter(
    ({ vendor, figures }) => !vendor?.periodEnd && (figures.revenue ?? vendor?.ratios.roe) !== undefined,
  );
  const current = [...history.filter((period) => period.day >= oldest), ...undated];
  const gaps = [...ageGap(current[0] ?? newest, asOf, policy), ...mended];
  if (!("count" in counted) && current.length) gaps.push(counted);
  const kind = kindOf(profile, current);
  addUnderlying([...history, ...undated], kind, subject);
  const lossMaker = (latest(current, "underlyingIncome")?.figures.underlyingIncome ?? 0) < 0;
  const financials = { subject, kind, lossMaker, current, history, shares, rates: new Map(), gaps };
  convertCurrencies(financials);
  return { ...financials, withheld: !shares || !financials.rates.has(current[0]?.currency) };
}
