import { z } from "zod";
import { lenient } from "../../domain/lenient.js";
import type { Figures, Statement } from "../../domain/snapshot/accounts.js";
import { currencySchema } from "../../domain/snapshot/prices.js";
import { dayField, known, latestOf, type Numbers, numbersField, parseShape, sectionOf } from "../fields.js";

/** Enough for a backtest of ten years to see five years back. */
const KEPT = { year: 15, quarter: 48 };

const periods = z.record(z.string(), z.unknown()).catch({});
const table = sectionOf({ currency_symbol: lenient(currencySchema), yearly: periods, quarterly: periods });
const replySchema = z.object({
  General: sectionOf({ UpdatedAt: dayField }),
  Financials: sectionOf({ Income_Statement: table, Balance_Sheet: table, Cash_Flow: table }),
});

const headingSchema = sectionOf({ filing_date: dayField, currency_symbol: lenient(currencySchema) });

/** The years and quarters in a fundamentals reply, newest first. One with no stated currency is left out. */
export function readStatements(reply: unknown): Statement[] {
  const { General, Financials } = parseShape(replySchema, reply);
  const sharesAsOf = General.UpdatedAt;
  const tables = [Financials.Income_Statement, Financials.Balance_Sheet, Financials.Cash_Flow];

  return (["year", "quarter"] as const).flatMap((span) => {
    const column = span === "year" ? "yearly" : "quarterly";
    return Object.keys(Financials.Income_Statement[column])
      .filter((end) => dayField.parse(end) === end)
      .sort()
      .reverse()
      .slice(0, KEPT[span])
      .flatMap<Statement>((periodEnd) => {
        const pages = tables.map((from) => {
          const row = from[column][periodEnd];
          const { filing_date: filed, currency_symbol: currency = from.currency_symbol } =
            headingSchema.parse(row);
          return { filed, currency, lines: numbersField.parse(row) };
        });
        const currency = pages[0]?.currency;
        const [income = {}, balance = {}, cashFlow = {}] = pages.map((page) =>
          page.currency === currency ? page.lines : {},
        );
        const figures = known({ ...incomeOf(income, cashFlow), ...balanceOf(balance) });
        if (!currency || !Object.keys(figures).length) return [];
        // Where it does not know the filing date, EODHD repeats the period's end.
        const filedOn = latestOf(pages.flatMap(({ filed }) => (filed && filed > periodEnd ? filed : [])));
        return known({ source: "eodhd", periodEnd, span, currency, filedOn, sharesAsOf, figures });
      });
  });
}

/** Costs come with either sign, and as 0 when they are not known. */
const cost = (amount: number | undefined) => (amount ? Math.abs(amount) : undefined);

function incomeOf(income: Numbers, cashFlow: Numbers): Figures {
  const costOfRevenue = cost(income.costOfRevenue);
  const ebit = income.ebit || income.operatingIncome || undefined;
  const depreciation = cost(income.depreciationAndAmortization) ?? cost(cashFlow.depreciation);
  return {
    revenue: income.totalRevenue || undefined,
    costOfRevenue,
    grossProfit: costOfRevenue && income.grossProfit,
    operatingIncome: income.operatingIncome || undefined,
    research: cost(income.researchDevelopment),
    ebit,
    ebitda: income.ebitda || (ebit && depreciation && ebit + depreciation),
    depreciation,
    interestExpense: cost(income.interestExpense),
    pretaxIncome: income.incomeBeforeTax || undefined,
    tax: income.incomeTaxExpense,
    netIncome: income.netIncomeApplicableToCommonShares || income.netIncome || undefined,
    discontinuedIncome: income.discontinuedOperations || undefined,
    operatingCashFlow: cashFlow.totalCashFromOperatingActivities || undefined,
    capitalSpending: cost(cashFlow.capitalExpenditures),
    dividendsPaid: cost(cashFlow.dividendsPaid),
    workingCapitalChange: cashFlow.changeInWorkingCapital,
  };
}

function balanceOf(balance: Numbers): Figures {
  const longTerm = balance.longTermDebtTotal ?? balance.longTermDebt;
  const shortTerm = balance.shortTermDebt ?? balance.shortLongTermDebt ?? 0;
  const equity = balance.totalStockholderEquity || undefined;
  return {
    assets: balance.totalAssets || undefined,
    currentAssets: balance.totalCurrentAssets || undefined,
    currentLiabilities: balance.totalCurrentLiabilities || undefined,
    inventory: balance.inventory,
    receivables: balance.netReceivables,
    cash:
      balance.cashAndShortTermInvestments ||
      (balance.cash ? balance.cash + (balance.shortTermInvestments ?? 0) : undefined),
    debt: balance.shortLongTermDebtTotal ?? (longTerm === undefined ? undefined : longTerm + shortTerm),
    longTermDebt: longTerm,
    fixedAssets: balance.propertyPlantAndEquipmentNet || undefined,
    investments: balance.longTermInvestments || undefined,
    minorities: balance.noncontrollingInterestInConsolidatedEntity || undefined,
    equity: equity && equity - (balance.preferredStockTotalEquity ?? 0),
    sharesOutstanding: balance.commonStockSharesOutstanding || undefined,
  };
}
