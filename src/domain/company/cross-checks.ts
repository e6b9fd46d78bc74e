import { sourceName } from "../display-names.js";
import type { Gap } from "../facts.js";
import { formatMoney, formatPercent, formatValue } from "../format.js";
import type { Financials } from "./financials.js";
import { dayNumber, latest, SAME_PERIOD_DAYS, yearsBefore } from "./periods.js";
import type { Fundamental, Measures } from "./ratios.js";
import { agree } from "./subject.js";

/** A figure that another figure contradicts, and that is therefore withheld. */
interface Contradiction {
  name: Fundamental;
  /** The figures that rest on the same line, and go with it. */
  along: readonly Fundamental[];
  gap: Gap;
}

const LABELS = { pe: "P/E", pb: "P/B", ps: "P/S" } as const;
/** Dilution, hybrid capital and moving exchange rates explain differences up to this factor. */
const TOLERANCE = 1.35;
const ISSUE = 0.1;
const NEAR_MARGIN = 0.05;

const multiple = (value: number): string => formatValue({ value, unit: "multiple" });

const ON_PROFIT = [
  "underlyingPe",
  "midCyclePe",
  "roe",
  "roa",
  "netMargin",
  "epsGrowth",
  "cashConversion",
  "payout",
] as const;

function contradiction(
  name: Fundamental,
  cause: string,
  also: Fundamental[] = [],
  what = name === "pe" ? "it and the other ratios of that profit are" : "it is",
): Contradiction {
  const along = name === "pe" ? [...ON_PROFIT, ...also] : also;
  const reason = `${cause}, so ${what} withheld.`;
  return { name, along, gap: { topic: `fundamentals.${name}`, reason, serious: name === "pe" } };
}

function againstVendor(
  { subject }: Financials,
  measures: Measures,
  name: keyof typeof LABELS,
): Contradiction[] {
  const ours = measures[name];
  const vendor = subject.metrics.find((one) => one.ratios[name] ?? (name === "pe" && one.eps));
  if (!ours || !vendor) return [];
  // Figures for different periods may differ with neither being wrong.
  if (vendor.periodEnd && Math.abs(dayNumber(vendor.periodEnd) - ours.period.day) > SAME_PERIOD_DAYS)
    return [];
  // A vendor's EPS is in the listing's currency; its sales and book value are left in the accounts' own.
  if (name !== "pe" && vendor.currency !== subject.currency) return [];
  const said = `${LABELS[name]} comes to ${multiple(ours.value)} from its latest totals, but ${sourceName(vendor.source)} gives`;
  const stated = vendor.ratios[name];
  if (!stated) {
    const { eps = 0 } = vendor;
    return eps < 0
      ? [
          contradiction(name, `${said} a loss of ${formatMoney(-eps, subject.currency)} a share`, [
            "netIncome",
            "underlyingIncome",
            "oneOffGain",
          ]),
        ]
      : [];
  }
  const theirs = (stated * subject.close) / (vendor.price ?? subject.close);
  const scales = subject.minorUnits ? [1, 100, 0.01] : [1];
  // A vendor's EPS may leave out discontinued operations.
  const values = [ours, (name === "pe" && measures.underlyingPe) || ours].map(({ value }) => value);
  // After an issue of shares, its EPS is on the year's average count, and ours on today's.
  if (name === "pe" && (measures.shareGrowth?.value ?? 0) > ISSUE)
    values.push(subject.close / (ours.period.figures.dilutedEps ?? Number.NaN));
  if (scales.some((scale) => values.some((value) => agree(value * scale, theirs, TOLERANCE)))) return [];
  return [contradiction(name, `${said} ${multiple(theirs)}`)];
}

/** A vendor's margin can be one quarter's, and then the year's must bear it out. */
function againstYear({ current }: Financials, { operatingMargin: stated }: Measures): Contradiction[] {
  const year = latest(current, "operatingIncome", "revenue");
  if (!stated || !year || year === stated.period) return [];
  const ours = year.figures.operatingIncome / year.figures.revenue;
  if (agree(stated.value, ours, 2) || Math.abs(stated.value - ours) < NEAR_MARGIN) return [];
  const said = `${sourceName(stated.period.source)} gives an operating margin of ${formatPercent(stated.value)}`;
  return [contradiction("operatingMargin", `${said}, but the last accounts give ${formatPercent(ours)}`)];
}

/** A vendor's EBITDA can leave out income, and then falls short of its own net profit and of the year's. */
function againstEbitda({ current }: Financials, { netDebtToEbitda }: Measures): Contradiction[] {
  const period = netDebtToEbitda?.period;
  const { ebitda = 0, netIncome = 0 } = period?.figures ?? {};
  const stated = current.find((one) => !one.vendor && one.currency === period?.currency)?.figures.ebitda ?? 0;
  if (!period?.vendor || ebitda >= netIncome || ebitda >= stated / 2) return [];
  const cause = `${sourceName(period.source)} gives an EBITDA that is less than the net profit, and under half of that in the last accounts`;
  return [contradiction("netDebtToEbitda", cause, ["evToEbitda"], "the ratios to EBITDA are")];
}

/** A buyback is paid for out of equity. A count that falls at no cost is two ways of counting. */
function againstEquity({ history }: Financials, { shareGrowth }: Measures): Contradiction[] {
  if (!shareGrowth || shareGrowth.value > -0.1) return [];
  const { equity = 0, netIncome = 0 } = shareGrowth.period.figures;
  const before = yearsBefore(history, shareGrowth.period, 1, ["equity"])?.figures.equity;
  if (!before || !agree(equity - before, netIncome, 1.1)) return [];
  const cause = `The share count is given as ${formatPercent(-shareGrowth.value)} lower than a year before, but equity shows no buyback`;
  const perShare: Fundamental[] = ["epsGrowth", "bookGrowth", "dividendGrowth"];
  return [contradiction("shareGrowth", cause, perShare, "that fall and all growth a share are")];
}

const ON_FUNDS: Fundamental[] = [
  ...(["pb", "evToEbitda", "netDebt", "debtToEquity", "netDebtToEbitda", "netDebtToAssets"] as const),
  ...(["equityToAssets", "cashYears", "currentRatio", "quickRatio"] as const),
];

/** The market value counts the shares that a flotation sold, and an earlier balance sheet has none of their proceeds. */
function againstFlotation(
  { subject: { firstSession = "" } }: Financials,
  { equity }: Measures,
): Contradiction[] {
  if (!equity || equity.period.end >= firstSession) return [];
  const cause = `It was listed on ${firstSession}, and its balance sheet of ${equity.period.end} lacks any money raised then`;
  const found = contradiction(
    "equity",
    cause,
    ON_FUNDS,
    "its book value and its ratios of cash and debt are",
  );
  return [{ ...found, gap: { ...found.gap, serious: true } }];
}

/** Our ratios against the vendor's, wherever the two should agree. */
export function contradictions(financials: Financials, measures: Measures): Contradiction[] {
  return [
    ...(["pe", "pb", "ps"] as const).flatMap((name) => againstVendor(financials, measures, name)),
    ...againstYear(financials, measures),
    ...againstEbitda(financials, measures),
    ...againstEquity(financials, measures),
    ...againstFlotation(financials, measures),
  ];
}
