import { clamp, mean } from "../../statistics.js";
import type { Financials } from "../financials.js";
import { insuresLives, isFinancial, type Kind } from "../kind.js";
import { has, type LineItem, latest, type PeriodWith, yearsBefore } from "../periods.js";

const LINES = ["revenue", "underlyingIncome"] as const;
type Earning = PeriodWith<(typeof LINES)[number]>;

/** Fee businesses that hold members' margin, customers' balances or premiums among their cash. */
const CUSTODIANS = /exchanges|credit services|insurance brok|healthcare plans/i;

/** Twelve months that end this long after others have little in common with them. */
const APART_DAYS = 300;

/** Twelve months' figures. */
export interface Year {
  revenue: number;
  earnings: number;
  /** As reported, with any one-off gains. */
  netIncome: number;
  operatingIncome: number | undefined;
  /** On the mean of opening and closing equity. Absent without positive equity. */
  returnOnEquity: number | undefined;
}

/** All that a value may rest on, in the statements' currency. It has no price, so no model can read one. */
export interface Business {
  kind: Kind;
  industry: string;
  insuresLives: boolean;
  source: string;
  currency: string;
  /** The latest twelve months. */
  now: Year;
  /** Up to four years that do not overlap, newest first. */
  years: Year[];
  equity: number;
  /** The shareholders' part of the group's equity. The rest is minorities'. */
  owned: number;
  goodwill: number;
  depreciation: number;
  /** The latest capital spending, as a multiple of that period's profit and depreciation. */
  building: number | undefined;
  /** Cash less debt and leases, and the same with financial investments: the shareholders' part, and never below 0. */
  netCash: number;
  netInvestments: number;
}

/** Writing off what was paid for other companies costs no cash, and replaces nothing. */
function acquiredAmortisation({ figures }: Earning): number {
  const { goodwill = 0, equity = 0, depreciation = 0, capitalSpending, freeCashFlow } = figures;
  if (capitalSpending === undefined || freeCashFlow === undefined || goodwill <= Math.max(equity, 0) / 2)
    return 0;
  return Math.max(Math.min(depreciation - capitalSpending, freeCashFlow - figures.underlyingIncome), 0);
}

/** The business as its statements show it, if they have a recent revenue, profit and balance sheet. */
export function businessOf(financials: Financials): Business | undefined {
  const { kind, current, history, subject } = financials;
  const newest = latest(current, ...LINES);
  const recent = current.filter((period) => period.currency === newest?.currency);
  const equity = latest(recent, "equity")?.figures.equity;
  if (!newest?.currency || equity === undefined) return undefined;
  const line = (name: LineItem): number => latest(recent, name)?.figures[name] ?? 0;

  const stated = history.filter(
    (period): period is Earning => period.year && period.currency === newest.currency && has(period, LINES),
  );
  const [lastYear] = stated;
  const periods = stated.filter((period) => period.source === lastYear?.source);
  if (newest.day - (lastYear?.day ?? newest.day) > APART_DAYS) periods.unshift(newest);
  const yearOf = (period: Earning): Year => {
    const { figures } = period;
    // A vendor's totals have no cash flow lines to tell amortisation by.
    const detailed = figures.capitalSpending === undefined && period === newest ? lastYear : period;
    const added = detailed && !isFinancial(kind) && kind !== "property" ? acquiredAmortisation(detailed) : 0;
    const earnings = figures.underlyingIncome + added;
    const closing = figures.equity ?? (period === newest ? equity : 0);
    const opening = yearsBefore(history, period, 1, ["equity"])?.figures.equity ?? 0;
    const book = closing > 0 ? mean([opening, closing].filter((one) => one > 0)) : undefined;
    const { revenue, netIncome = earnings, operatingIncome } = figures;
    return { revenue, earnings, netIncome, operatingIncome, returnOnEquity: book && earnings / book };
  };

  // A bank's cash is its depositors', an insurer's its policyholders' and a broker's its clients'.
  const industry = subject.profile?.industry ?? "";
  const balance =
    isFinancial(kind) || CUSTODIANS.test(industry)
      ? undefined
      : (latest(recent, "cash", "debt") ?? latest(recent, "cash"));
  const cash = balance ? balance.figures.cash - line("debt") : Number.NEGATIVE_INFINITY;
  // A vendor's cash may hold the investments that the statements show apart, so the two come from one period.
  const invested = balance && latest(recent, "cash", "investments")?.figures;
  const spent = latest(recent, "capitalSpending", "depreciation", "underlyingIncome")?.figures;
  const owned = equity > 0 ? equity / (equity + Math.max(line("minorities"), 0)) : 1;
  // Cash beyond the equity is owed to someone, as customers' advances are.
  const own = (amount: number): number => clamp(amount * owned, 0, Math.max(equity, 0));
  return {
    kind,
    industry,
    insuresLives: insuresLives(financials),
    source: newest.source,
    currency: newest.currency,
    now: yearOf(newest),
    years: periods
      .slice(0, 4)
      .filter(({ figures }) => figures.revenue > 0 || kind === "holding")
      .map(yearOf),
    equity,
    owned,
    goodwill: line("goodwill"),
    depreciation: line("depreciation"),
    building: spent && spent.capitalSpending / (Math.max(spent.underlyingIncome, 0) + spent.depreciation),
    netCash: own(cash),
    netInvestments: own(
      Math.max(cash, invested ? invested.cash + invested.investments - line("debt") : cash),
    ),
  };
}

/** After a year this far under an earlier one, a rise is first of all a recovery. */
const SLUMP = 0.8;

/** The latest growth, of which a recovery counts only for what it adds to the revenue before the slump. */
export function beyondRecovery({ now, years }: Business, growth: number | undefined): number | undefined {
  const [, before, ...earlier] = years.map(({ revenue }) => revenue);
  const peak = Math.max(...earlier);
  if (growth === undefined || before === undefined || before >= SLUMP * peak) return growth;
  return Math.min(growth, Math.max(now.revenue / peak - 1, 0));
}
