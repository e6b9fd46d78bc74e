import { sourceName } from "../display-names.js";
import type { Gap } from "../facts.js";
import { exchangeRate } from "../snapshot/prices.js";
import { listOf } from "../text.js";
import { has, type LineItem, latest, type Period, SAME_PERIOD_DAYS, yearsBefore } from "./periods.js";
import type { Shares } from "./shares.js";
import { agree, type CompanyData, equityByDebt } from "./subject.js";

const INCOME_STATEMENT: LineItem[] = [
  "revenue",
  "costOfRevenue",
  "grossProfit",
  "operatingIncome",
  "ebit",
  "ebitda",
  "interestExpense",
  "pretaxIncome",
  "tax",
  "netIncome",
  "unusualItems",
  "otherGains",
  "discontinuedIncome",
  "dilutedEps",
];

const gap = (reason: string): Gap => ({ topic: "fundamentals", reason, serious: false });

/** Statements that exceed a vendor's totals of the same label by the exchange rate are in the listing's currency. */
function relabel(periods: readonly Period[], { rates, currency }: CompanyData): Gap[] {
  const stated = periods.filter((period) => !period.vendor);
  const [ours, theirs] = [stated, periods.filter((period) => period.vendor)].map((some) =>
    latest(some, "revenue"),
  );
  const label = ours?.currency;
  if (!ours || !theirs || !label || theirs.currency !== label) return [];
  const rate = exchangeRate(rates, label, currency);
  if (!rate || agree(rate, 1, 3) || !agree(ours.figures.revenue, theirs.figures.revenue * rate, 1.5))
    return [];
  for (const period of stated) {
    if (period.source === ours.source && period.currency === label) period.currency = currency;
  }
  return [
    gap(
      `The statements from ${sourceName(ours.source)} are labelled ${label}, but match the company's other figures only in ${currency}, so they are read in ${currency}.`,
    ),
  ];
}

/** Years whose revenue fell to about a quarter with the assets whole and no loss, which no real year does. */
function partYears(periods: readonly Period[]): Period[] {
  const whole = new Map<string, { revenue: number; assets: number }>();
  return [...periods].reverse().filter((period) => {
    if (!period.year || !has(period, ["revenue", "assets", "netIncome"])) return false;
    const { revenue, assets, netIncome } = period.figures;
    const series = `${period.source} ${period.currency}`;
    const before = whole.get(series);
    const confirmed = agree(totalsBeside(period, periods)?.figures.revenue ?? 0, revenue, 1.5);
    // What lives on its assets, as a developer or a holding company does, has revenue that comes in lumps.
    const steady = before && before.revenue > 0.15 * before.assets && assets > 0.9 * before.assets;
    if (steady && !confirmed && netIncome > 0 && revenue < 0.42 * before.revenue) return true;
    whole.set(series, period.figures);
    return false;
  });
}

function totalsBeside({ day, currency }: Period, periods: readonly Period[]): Period | undefined {
  return periods.find(
    (one) => one.vendor && one.currency === currency && Math.abs(one.day - day) <= SAME_PERIOD_DAYS,
  );
}

/** Periods whose profit is far from a vendor's for the same twelve months, where its EPS bears the vendor out. */
function outvoted(periods: readonly Period[], subject: CompanyData, shares: Shares | undefined): Period[] {
  return periods.filter((period) => {
    const totals = totalsBeside(period, periods);
    const { netIncome, discontinuedIncome = 0 } = period.figures;
    const theirs = totals?.figures.netIncome;
    if (period.vendor || !netIncome || !theirs || !period.currency) return false;
    if ([netIncome, netIncome - discontinuedIncome].some((ours) => agree(ours, theirs, 1.5))) return false;
    const rate = exchangeRate(subject.rates, period.currency, subject.currency) ?? Number.NaN;
    return agree((totals?.vendor?.eps ?? 0) * (shares?.count ?? 0), theirs * rate, 1.3);
  });
}

/** No company's equity exceeds its assets: one of the two is in another unit, or of another company. */
function overstated({ figures: { equity, assets } }: Period): boolean {
  return (equity ?? Number.NaN) > (assets ?? Number.NaN) * 1.02;
}

/** A series whose equity is well above what a vendor's book value a share and its D/E, which counts minorities too, agree on. */
function inflated(periods: readonly Period[], shares: Shares | undefined): Period[] {
  const found = periods.find((period) => {
    const vendor = totalsBeside(period, periods)?.vendor;
    const byDebt = vendor && equityByDebt(vendor);
    if (period.vendor || !byDebt) return false;
    const confirmed = agree((vendor.bookValuePerShare ?? 0) * (shares?.count ?? 0), byDebt, 1.02);
    return confirmed && (period.figures.equity ?? 0) > 1.15 * byDebt;
  });
  return periods.filter((one) => !one.vendor && one.source === found?.source && has(one, ["equity"]));
}

/** Cash that doubled in a statement, but not by a vendor's total for the same day, has taken in other financial assets. */
function trimCash(periods: readonly Period[]): Gap[] {
  return periods.flatMap((period) => {
    const theirs = totalsBeside(period, periods)?.figures.cash ?? 0;
    if (period.vendor || !has(period, ["cash", "cashEquivalents", "currentAssets"])) return [];
    const { cash, cashEquivalents } = period.figures;
    const before = yearsBefore(periods, period, 1, ["cash"])?.figures.cash ?? cash;
    if (!theirs || theirs < cashEquivalents || cash <= Math.max(theirs * 1.5, before * 2)) return [];
    period.figures.cash = theirs;
    const reason = `${sourceName(period.source)} gives two figures for cash and short-term investments at ${period.end}, and the lower is used.`;
    return [{ ...gap(reason), minor: true }];
  });
}

function strike(
  periods: readonly Period[],
  lines: readonly LineItem[],
  says: (ends: string) => string,
): Gap[] {
  for (const { figures } of periods) for (const line of lines) delete figures[line];
  return periods.length ? [gap(says(listOf(periods.map(({ end }) => end).sort())))] : [];
}

/** Mends or strikes out what the other figures contradict, and names it. The periods come newest first. */
export function reconcile(
  periods: readonly Period[],
  subject: CompanyData,
  shares: Shares | undefined,
): Gap[] {
  return [
    ...relabel(periods, subject),
    ...trimCash(periods),
    ...strike(
      partYears(periods),
      INCOME_STATEMENT,
      (ends) =>
        `The income figures to ${ends} look like part of a year, and are left out: revenue is under half of an earlier year's, with no loss and no fall in assets.`,
    ),
    ...strike(
      outvoted(periods, subject, shares),
      INCOME_STATEMENT,
      (ends) =>
        `The profit in the statements to ${ends} contradicts both the twelve months' total and the earnings a share, so that income statement is left out.`,
    ),
    ...strike(
      inflated(periods, shares),
      ["equity"],
      () =>
        "The statements' equity is well above what the source's book value a share and D/E both give, so it is left out.",
    ),
    ...strike(
      periods.filter(overstated),
      ["equity", "assets"],
      (ends) => `The balance sheet at ${ends} gives more equity than assets, so both are left out.`,
    ),
  ];
}
