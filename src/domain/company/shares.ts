import { daysBetween } from "../dates.js";
import { sourceName } from "../display-names.js";
import type { Gap } from "../facts.js";
import { formatMoney, formatValue } from "../format.js";
import type { Policy } from "../policy/policy.js";
import type { Metrics, Statement } from "../snapshot/accounts.js";
import { agree, type CompanyData, equityByDebt } from "./subject.js";

/** All classes together, in units of the listed share. */
export interface Shares {
  count: number;
  source: string;
  asOf: string;
}

/** By suffix, the venues where a foreign company usually trades as receipts, with the countries that do not. */
const RECEIPT_VENUES: Readonly<Record<string, readonly string[]>> = {
  "": ["United States", "Canada"],
  AX: ["Australia", "New Zealand"],
  BA: ["Argentina"],
  BK: ["Thailand"],
  IL: [],
  NE: ["Canada"],
  SA: ["Brazil"],
  TO: ["Canada"],
};

const count = (value: number): string => formatValue({ value, unit: "count" });

function withheld(cause: string): Gap {
  const reason = `${cause}, so the market value and every ratio to the price are withheld.`;
  return { topic: "fundamentals.marketValue", reason, serious: true };
}

function mayBeReceipt({ symbol, profile, statements, currency }: CompanyData): boolean {
  const home = RECEIPT_VENUES[symbol.split(".")[1] ?? ""];
  if (!home) return false;
  if (profile?.country) return !home.includes(profile.country);
  // With no profile, only filed quarterly reports in the listing's currency mark a company as domestic.
  return !statements.some((one) => one.filedOn && one.span !== "year" && one.currency === currency);
}

function lastFiled({ statements, asOf }: CompanyData, maxAgeDays: number): Statement | undefined {
  let last: Statement | undefined;
  for (const one of statements) {
    if (!(one.figures.sharesOutstanding || one.figures.dilutedShares) || one.periodEnd > asOf) continue;
    const better = one.periodEnd === last?.periodEnd && one.span === "quarter" && last.span === "trailing";
    if (!last || one.periodEnd > last.periodEnd || better) last = one;
  }
  return last && daysBetween(last.periodEnd, asOf) <= maxAgeDays ? last : undefined;
}

/** The count that a vendor's EPS and its book value a share both rest on, where they agree. */
function countPerShare(vendor: Metrics): number | undefined {
  const { totals, eps, bookValuePerShare } = vendor;
  const equity = equityByDebt(vendor);
  if (!totals.netIncome || !equity || !eps || !bookValuePerShare) return undefined;
  const byEarnings = totals.netIncome / eps;
  return agree(byEarnings, equity / bookValuePerShare, 1.05) ? byEarnings : undefined;
}

/** The count behind a vendor's market value, which is in listed shares even for an ADR or several classes. */
function fromVendor(subject: CompanyData, vendor: Metrics, value: number, filed?: Statement): Shares | Gap {
  const { close, currency, asOf } = subject;
  const { source, impliedShares, totals, price = close } = vendor;
  if (!agree(price, close, 1.8)) {
    const [theirs, ours] = [price, close].map((amount) => formatMoney(amount, currency));
    return withheld(
      `The price behind the market value from ${sourceName(source)}, ${theirs}, is far from the close of ${ours}`,
    );
  }
  const listed = totals.sharesOutstanding;
  const stated = [listed, impliedShares].filter((one): one is number => Boolean(one));
  const others = [filed?.figures.sharesOutstanding, filed?.figures.dilutedShares];
  const [first] = stated;
  if (first && ![...stated, ...others].some((one) => one && agree(one, value / price, 1.2))) {
    const [product, theirs] = [first * price, value].map((amount) => formatMoney(amount, currency));
    return withheld(
      `The price times ${count(first)} shares is ${product}, but ${sourceName(source)} gives a market value of ${theirs}`,
    );
  }
  // A vendor's count can date from before an issue of shares.
  const later = vendor.currency === currency ? countPerShare(vendor) : undefined;
  if (later && later > (value / price) * 1.2) {
    return withheld(
      `The market value from ${sourceName(source)} counts ${count(value / price)} shares, but its earnings and book value a share imply ${count(later)}`,
    );
  }
  return { count: value / price, source, asOf };
}

function fromFilings(subject: CompanyData, filed: Statement, perReceipt: number | undefined): Shares | Gap {
  const { symbol } = subject;
  if (!perReceipt && mayBeReceipt(subject)) {
    return withheld(
      `${symbol} may be a depositary receipt, and how many filed shares it stands for is not known (the policy's statements.sharesPerReceipt gives it)`,
    );
  }
  const { sharesOutstanding, dilutedShares } = filed.figures;
  const outstanding = sharesOutstanding || dilutedShares || 0;
  const diluted = dilutedShares || outstanding;
  if (!agree(outstanding, diluted, outstanding > diluted ? 1.8 : 3)) {
    return withheld(`The statements give both ${count(outstanding)} and ${count(diluted)} shares`);
  }
  // A count well under the diluted average has left out a class.
  const ordinary = diluted > outstanding * 1.15 ? diluted : outstanding;
  return { count: ordinary / (perReceipt ?? 1), source: filed.source, asOf: filed.periodEnd };
}

/** How many shares the close is to be multiplied by, or why that cannot be said. */
export function shareCountOf(subject: CompanyData, policy: Policy["statements"]): Shares | Gap {
  const filed = lastFiled(subject, policy.maxAgeDays);
  const vendor = subject.metrics.find((one) => one.marketValue);
  if (vendor?.marketValue) return fromVendor(subject, vendor, vendor.marketValue, filed);
  if (filed) return fromFilings(subject, filed, policy.sharesPerReceipt[subject.symbol]);
  return withheld("No source gives a recent share count");
}
