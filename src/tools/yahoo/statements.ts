import { z } from "zod";
import type { Query } from "../../domain/contracts/source.js";
import { addDays, compareDays, HOUR_MS } from "../../domain/dates.js";
import type { Figures, Statement } from "../../domain/snapshot/accounts.js";
import { parseShape } from "../fields.js";
import { getJson, QUERY_1, remembered, source, today } from "./client.js";

type Line = keyof Figures;

/** Yahoo's names for each line, best first. */
const FLOWS = {
  revenue: ["TotalRevenue"],
  costOfRevenue: ["CostOfRevenue"],
  grossProfit: ["GrossProfit"],
  operatingIncome: ["OperatingIncome"],
  research: ["ResearchAndDevelopment"],
  ebit: ["EBIT"],
  ebitda: ["EBITDA"],
  depreciation: ["DepreciationAndAmortization", "ReconciledDepreciation"],
  interestExpense: ["InterestExpense"],
  interestIncome: ["InterestIncome"],
  pretaxIncome: ["PretaxIncome"],
  tax: ["TaxProvision"],
  netIncome: ["NetIncomeCommonStockholders", "NetIncome"],
  unusualItems: ["TotalUnusualItems"],
  discontinuedIncome: ["NetIncomeDiscontinuousOperations"],
  dilutedEps: ["DilutedEPS"],
  dilutedShares: ["DilutedAverageShares"],
  operatingCashFlow: ["OperatingCashFlow"],
  capitalSpending: ["CapitalExpenditure"],
  dividendsPaid: ["CommonStockDividendPaid", "CashDividendsPaid"],
  financingInterest: ["InterestPaidCFF", "InterestPaidCff"],
  workingCapitalChange: ["ChangeInWorkingCapital"],
} satisfies Partial<Record<Line, string[]>>;

const BALANCES = {
  assets: ["TotalAssets"],
  currentAssets: ["CurrentAssets"],
  currentLiabilities: ["CurrentLiabilities"],
  inventory: ["Inventory"],
  cash: ["CashCashEquivalentsAndShortTermInvestments", "CashAndCashEquivalents"],
  cashEquivalents: ["CashAndCashEquivalents"],
  fixedAssets: ["NetPPE"],
  debt: ["TotalDebt"],
  longTermDebt: ["LongTermDebtAndCapitalLeaseObligation"],
  leases: ["CapitalLeaseObligations"],
  leasesDue: ["CurrentCapitalLeaseObligation"],
  investments: ["InvestmentinFinancialAssets"],
  associates: ["LongTermEquityInvestment"],
  goodwill: ["GoodwillAndOtherIntangibleAssets"],
  minorities: ["MinorityInterest"],
  equity: ["CommonStockEquity", "StockholdersEquity"],
  sharesOutstanding: ["OrdinarySharesNumber"],
} satisfies Partial<Record<Line, string[]>>;

const LINES = Object.entries({ ...FLOWS, ...BALANCES }) as [Line, string[]][];
const SPANS = { annual: "year", quarterly: "quarter", trailing: "trailing" } as const;
const OUTFLOWS = new Set<Line>(["interestExpense", "capitalSpending", "dividendsPaid", "financingInterest"]);
const COUNTS = new Set<Line>(["dilutedShares", "sharesOutstanding"]);
/** In any other line, a zero is Yahoo's filler. */
const MAY_BE_ZERO = new Set<Line>([
  "debt",
  "inventory",
  "dividendsPaid",
  "workingCapitalChange",
  "unusualItems",
  "discontinuedIncome",
]);

const typesOf = (lines: Record<string, string[]>, spans: string[]): string[] =>
  Object.values(lines).flatMap((names) => names.flatMap((name) => spans.map((span) => span + name)));
const [SPECIAL, PLANT_SOLD] = ["SpecialIncomeCharges", "GainLossOnSaleOfPPE"];
const TYPES = [
  ...typesOf({ ...FLOWS, parts: [SPECIAL, PLANT_SOLD] }, Object.keys(SPANS)),
  ...new Set(typesOf(BALANCES, ["annual", "quarterly"])),
].join(",");

const replySchema = z.object({ timeseries: z.object({ result: z.array(z.unknown()) }) });
const pointSchema = z.object({
  asOfDate: z.iso.date(),
  periodType: z.string().optional(),
  currencyCode: z.string().optional().catch(undefined),
  reportedValue: z.object({ raw: z.number() }),
});
type Point = z.infer<typeof pointSchema>;

interface Column {
  span: Statement["span"];
  periodEnd: string;
  points: Map<string, Point>;
}

function columnsOf(results: readonly unknown[]): Column[] {
  const columns = new Map<string, Column>();
  for (const [type, points] of results.flatMap((result) => Object.entries(result ?? {}))) {
    const [, prefix, name] = /^(annual|quarterly|trailing)(\w+)$/.exec(type) ?? [];
    if (!name || !Array.isArray(points)) continue;
    const span = SPANS[prefix as keyof typeof SPANS];
    for (const raw of points) {
      const point = pointSchema.safeParse(raw).data;
      // A half-year listed among the quarters would be summed as if it were one.
      if (!point || (span === "quarter" && (point.periodType ?? "3M") !== "3M")) continue;
      const key = `${point.asOfDate} ${span}`;
      const column = columns.get(key) ?? { span, periodEnd: point.asOfDate, points: new Map() };
      columns.set(key, column);
      column.points.set(name, point);
    }
  }
  return [...columns.values()].sort((a, b) => compareDays(a.periodEnd, b.periodEnd));
}

function statementOf({ span, periodEnd, points }: Column, sharesAsOf: string): Statement[] {
  const found = LINES.flatMap(([line, names]) => {
    const point = names
      .map((name) => points.get(name))
      .find((one) => one && (one.reportedValue.raw !== 0 || MAY_BE_ZERO.has(line)));
    return point ? [{ line, code: point.currencyCode, value: point.reportedValue.raw }] : [];
  });
  // An ADR's share counts and EPS carry the listing's currency, whatever they are in, so totals decide.
  const currency = found.find(({ line, code }) => code && !COUNTS.has(line) && line !== "dilutedEps")?.code;
  if (!currency || !/^[A-Z]{3}$/.test(currency)) return [];
  const figures: Figures = {};
  for (const { line, code, value } of found) {
    if (code === currency || COUNTS.has(line)) figures[line] = OUTFLOWS.has(line) ? Math.abs(value) : value;
  }
  const raw = (name: string): number => points.get(name)?.reportedValue.raw ?? 0;
  // A gain on plant is among Yahoo's special items in some years, and left out of its total in others.
  const plant = Math.max(-raw(PLANT_SOLD), 0);
  if (!figures.unusualItems && plant) figures.unusualItems = plant;
  const other = (figures.unusualItems ?? 0) - Math.max(raw(SPECIAL), plant);
  if (other > 0) figures.otherGains = other;
  return [{ source, periodEnd, span, currency, sharesAsOf, figures }];
}

/** The statements in a reply, oldest first. An odd point is skipped; a wrong reply throws. */
export function parseStatements(reply: unknown, day: string): Statement[] {
  return columnsOf(parseShape(replySchema, reply).timeseries.result)
    .filter((column) => column.periodEnd <= day)
    .flatMap((column) => statementOf(column, day));
}

/** One request for the yearly, quarterly and trailing statements. */
export const fetchStatements = ({ symbol, http }: Query): Promise<Statement[] | undefined> =>
  remembered(http, `statements ${symbol}`, 6 * HOUR_MS, async (shared) => {
    const inDays = (days: number): string => `${Date.parse(addDays(today(), days)) / 1000}`;
    const url = `${QUERY_1}/ws/fundamentals-timeseries/v1/finance/timeseries/${encodeURIComponent(symbol)}`;
    const reply = await getJson(shared, url, {
      symbol,
      type: TYPES,
      period1: inDays(-3653),
      period2: inDays(1),
    });
    return reply === undefined ? undefined : parseStatements(reply, today());
  });
