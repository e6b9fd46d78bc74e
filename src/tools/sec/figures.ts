import type { Figures } from "../../domain/snapshot/accounts.js";
import type { Line } from "./tags.js";

type Amount = number | undefined;

/** Gives one line of one statement. */
export type Read = (line: Line) => Amount;

const plus = (base: Amount, extra: Amount): Amount => (base === undefined ? undefined : base + (extra ?? 0));
const less = (base: Amount, part: Amount): Amount => plus(base, -(part ?? 0));
const both = (a: Amount, b: Amount): Amount => (b === undefined ? undefined : plus(a, b));
const outlay = (amount: Amount): Amount => (amount !== undefined && amount >= 0 ? amount : undefined);

/** Two parts of exactly the same size are one borrowing under two tags. */
function sumOfDistinct(...parts: Amount[]): Amount {
  const amounts = [...new Set(parts)].filter((part) => part !== undefined);
  return amounts.length ? amounts.reduce((sum, part) => sum + part) : undefined;
}

/** The income and cash flow statements. */
export function flowsOf(read: Read): Figures {
  const revenue =
    read("revenue") ?? both(read("noninterestIncome"), read("netInterestIncome")) ?? read("sales");
  const costOfRevenue = outlay(read("costOfRevenue"));
  const operatingIncome = read("operatingIncome");
  const pretaxIncome = read("pretaxIncome");
  const interestExpense = outlay(read("interestExpense"));
  const depreciation = outlay(
    read("depreciationAndAmortisation") ?? plus(read("depreciation"), read("amortisation")),
  );
  const ebit = operatingIncome ?? both(pretaxIncome, interestExpense);
  const workingCapitalGrowth = read("workingCapitalGrowth");
  return {
    revenue,
    costOfRevenue,
    grossProfit: read("grossProfit") ?? both(revenue, costOfRevenue && -costOfRevenue),
    operatingIncome,
    ebit,
    ebitda: both(ebit, depreciation),
    depreciation,
    interestExpense,
    pretaxIncome,
    tax: read("tax"),
    netIncome: read("netIncome"),
    operatingCashFlow: read("operatingCashFlow"),
    capitalSpending: outlay(read("capitalSpending")),
    dividendsPaid: outlay(read("dividendsPaid")),
    workingCapitalChange: workingCapitalGrowth && -workingCapitalGrowth,
  };
}

/** The balance sheet. */
export function balancesOf(read: Read): Figures {
  const assets = read("assets");
  // Other statements carry cash and equity further back than any balance sheet, but not what adjusts them.
  if (assets === undefined) return {};
  return {
    assets,
    currentAssets: read("currentAssets"),
    currentLiabilities: read("currentLiabilities"),
    inventory: read("inventory"),
    receivables: read("receivables"),
    cash: read("cashAndInvestments") ?? plus(read("cash"), read("investments")),
    debt: debtOf(read),
    equity: less(read("equity") ?? less(read("groupEquity"), read("minorities")), read("preferred")),
  };
}

/** Borrowings, without leases. With only the part due this year, the total is unknown. */
function debtOf(read: Read): Amount {
  const total = read("allDebt");
  if (total !== undefined) return total;
  const termDue = read("termDebtDue") ?? sumOfDistinct(read("convertiblesDue"), read("notesDue"));
  const due = read("allDebtDue") ?? sumOfDistinct(termDue, read("shortTermDebt"));
  const later =
    read("termDebtLater") ??
    less(read("termDebt"), termDue) ??
    sumOfDistinct(read("convertiblesLater"), read("notesLater"), read("creditLines"));
  return plus(later, due);
}
