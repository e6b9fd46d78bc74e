import { SCHOOL_FACTS } from "../catalogue/schools.js";
import { subjectOf } from "../company/assess.js";
import { type Financials, financialsOf } from "../company/financials.js";
import { suits } from "../company/meaningful.js";
import { has, type LineItem, type Lines, latest, type Period } from "../company/periods.js";
import { agree } from "../company/subject.js";
import { yearsOf } from "../company/years.js";
import type { Dossier } from "../dossier.js";
import { FactSheet, type Findings, numberOf } from "../facts.js";
import { spoilsFigures } from "../lacks.js";
import type { Mandate } from "../mandate.js";
import { logReturns, SESSIONS_A_YEAR, trailingReturn } from "../market/indicators.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { clamp, deviation, mean, per, quantile } from "../statistics.js";

type Id = keyof typeof SCHOOL_FACTS;
type Sheet = FactSheet<typeof SCHOOL_FACTS>;
/** A fact's number. One that is not known is NaN, which spoils what is made of it, so that it adds no fact. */
type Read = (id: string) => number;

const UNKNOWN = Number.NaN;
/** Fewer financial years are no record. */
const FEWEST_YEARS = 3;
/** Faster growth than this is a rebound, which would make any price look cheap. */
const FASTEST_GROWTH = 0.5;

const stampOf = ({ end, source, currency }: Period) => ({ asOf: end, source, ...(currency && { currency }) });

/** What one period's statements say. `value` is the market value in their currency. */
function addStatements(sheet: Sheet, { current, rates, kind }: Financials, read: Read): void {
  if (!suits(kind, "operatingMargin")) return;
  function add<Known extends LineItem>(
    id: Id,
    lines: Known[],
    formula: (figures: Lines & Record<Known, number>, value: number) => number,
  ): void {
    const period = latest(current, ...lines);
    const rate = rates.get(period?.currency);
    // An amount whose currency is in doubt is withheld.
    if (!period || (!rate && SCHOOL_FACTS[id][1] === "money")) return;
    sheet.add(
      id,
      formula(period.figures, read("fundamentals.marketValue") / (rate ?? UNKNOWN)),
      stampOf(period),
    );
  }
  add(
    "schools.spareWorkingCapital",
    ["currentAssets", "currentLiabilities", "debt"],
    (f) => f.currentAssets - f.currentLiabilities - (f.longTermDebt ?? f.debt),
  );
  add(
    "schools.netCurrentAssets",
    ["currentAssets", "assets", "equity"],
    (f, value) => (f.currentAssets - f.assets + f.equity) / value,
  );
  add("schools.ebitYield", ["operatingIncome", "debt", "cash"], (f, value) =>
    per(f.operatingIncome, value + (f.minorities ?? 0) + f.debt - f.cash),
  );
  add(
    "schools.returnOnTangibleCapital",
    ["operatingIncome", "currentAssets", "currentLiabilities", "cash", "fixedAssets"],
    (f) =>
      per(f.operatingIncome, Math.max(0, f.currentAssets - f.cash - f.currentLiabilities) + f.fixedAssets),
  );
  add("schools.roic", ["operatingIncome", "pretaxIncome", "tax", "equity", "debt"], (f) =>
    per(
      f.operatingIncome * (1 - clamp(per(f.tax, f.pretaxIncome) || 0, 0, 0.5)),
      f.equity + (f.minorities ?? 0) + f.debt,
    ),
  );
  add(
    "schools.ownerEarnings",
    ["underlyingIncome", "depreciation", "capitalSpending"],
    (f) => f.underlyingIncome + f.depreciation - f.capitalSpending,
  );
  add("schools.debtYears", ["debt", "underlyingIncome"], (f) => per(f.debt, f.underlyingIncome));
  add("schools.debtToCapital", ["debt", "equity"], (f) => per(f.debt, f.debt + Math.max(0, f.equity)));
  add("schools.netCashToValue", ["debt", "cash"], (f, value) => (f.cash - f.debt) / value);
  add("schools.spendingToSales", ["capitalSpending", "revenue"], (f) => per(f.capitalSpending, f.revenue));
  add("schools.researchToSales", ["research", "revenue"], (f) => per(f.research, f.revenue));
  add("schools.grossProfitToAssets", ["grossProfit", "assets"], (f) => per(f.grossProfit, f.assets));
  add("schools.accruals", ["netIncome", "operatingCashFlow", "assets"], (f) =>
    per(f.netIncome - f.operatingCashFlow, f.assets),
  );
}

/** As with the P/E, EPS counts only where the totals bear it out. */
function meanPe(years: readonly Period[], { rates }: Financials, read: Read): number {
  const rate = rates.get(years[0]?.currency) ?? UNKNOWN;
  const over = (price: string, of: (figures: Lines) => number): number =>
    per(read(price) / rate, mean(years.slice(0, 3).map(({ figures }) => of(figures))) ?? UNKNOWN);
  const byTotals = over("fundamentals.marketValue", (f) => f.underlyingIncome ?? UNKNOWN);
  const byShare = over(
    "market.close",
    ({ dilutedEps = 0, underlyingIncome = 0, netIncome = 0 }) => (dilutedEps * underlyingIncome) / netIncome,
  );
  return agree(byShare, byTotals, 1.1) ? byShare : byTotals;
}

function addYears(sheet: Sheet, financials: Financials, read: Read): void {
  const years = yearsOf(financials).filter((year) => has(year, ["netIncome"]));
  const [last, before] = years;
  if (!last || !before || years.length < FEWEST_YEARS || !financials.current.includes(last)) return;
  const stamp = stampOf(last);
  const over = (count: number) => ({ ...stamp, caveat: `over ${count} years` });
  sheet.add(
    "schools.lossYears",
    years.filter(({ figures }) => figures.netIncome < 0).length,
    over(years.length),
  );
  const returns = [1, 2, 3, 4].map((year) => read(`fundamentals.roeYear${year}`)).filter(Number.isFinite);
  if (returns.length >= FEWEST_YEARS)
    sheet.add("schools.lowestRoe", Math.min(...returns), over(returns.length));
  // A source leaves out the line of a company that pays nothing.
  const paid = years.flatMap(({ figures }) =>
    figures.operatingCashFlow === undefined ? [] : Number(Boolean(figures.dividendsPaid)),
  );
  if (paid.length >= FEWEST_YEARS) sheet.add("schools.dividendYears", mean(paid), over(paid.length));
  // A profit that another source contradicts has no P/E.
  if (financials.lossMaker || read("fundamentals.underlyingPe")) {
    const pe = meanPe(years, financials, read);
    sheet.add("schools.meanPe", pe, stamp);
    sheet.add("schools.peTimesPb", pe * read("fundamentals.pb"), stamp);
  }
  const growth = (line: LineItem): number => per(last.figures[line] ?? UNKNOWN, before.figures[line] ?? 0);
  if (
    suits(financials.kind, "inventoryTurnover") &&
    per(last.figures.inventory ?? 0, last.figures.revenue ?? 0) > 0.02
  )
    sheet.add("schools.inventoryBuildUp", growth("inventory") - growth("revenue"), stamp);
}

function addEarnings(sheet: Sheet, { current: [newest], lossMaker }: Financials, read: Read): void {
  if (!newest) return;
  const stamp = { source: newest.source };
  const pe = read("fundamentals.underlyingPe");
  const loss = read("fundamentals.underlyingIncome") || read("fundamentals.netIncome");
  sheet.add("schools.earningsYield", lossMaker ? loss / read("fundamentals.marketValue") : 1 / pe, stamp);
  const growth = Math.min(read("fundamentals.profitTrend"), FASTEST_GROWTH);
  sheet.add("schools.peg", per(pe, growth * 100), stamp);
  sheet.add(
    "schools.growthAndYieldToPe",
    ((growth + (read("fundamentals.dividendYield") || 0)) * 100) / pe,
    stamp,
  );
}

function addPrices(sheet: Sheet, { prices: { bars } }: Snapshot, read: Read): void {
  const close = read("market.close");
  const average = read("market.sma20");
  sheet.add("schools.return6m", trailingReturn(bars, 182));
  sheet.add("schools.momentum", (1 + read("market.return12m")) / (1 + read("market.return1m")) - 1);
  sheet.add("schools.zScore", per(close - average, (read("market.bollingerUpper") - average) / 2));
  if (bars.length < SESSIONS_A_YEAR) return;
  const year = bars.slice(-SESSIONS_A_YEAR).map((bar) => bar.close);
  const returns = logReturns(year);
  const [centre = 0, spread = 0] = [mean(returns), deviation(returns)];
  sheet.add("schools.fromLow", close / Math.min(...year) - 1);
  sheet.add("schools.skew", mean(returns.map((one) => ((one - centre) / spread) ** 3)));
  sheet.add("schools.tailRatio", per(quantile(returns, 0.95) ?? 0, -(quantile(returns, 0.05) ?? 0)));
}

function addOpinions(sheet: Sheet, { facts }: Dossier, read: Read): void {
  const [buy = 0, hold = 0, sell = 0] = ["buy", "hold", "sell"].map((one) => read(`sentiment.${one}Ratings`));
  if (buy + hold + sell >= 3)
    sheet.add("schools.buyShare", buy / (buy + hold + sell), {
      source: facts["sentiment.buyRatings"]?.source,
    });
  const [up = 0, down = 0] = [read("news.upgrades"), read("news.downgrades")];
  if (up + down > 0) sheet.add("schools.netUpgrades", up - down, { source: facts["news.upgrades"]?.source });
}

/** The facts that only the members' tests read. There are none where an event or bad prices spoil the figures. */
export function schoolFacts(snapshot: Snapshot, { policy }: Mandate, dossier: Dossier): Findings {
  const { source, currency, bars } = snapshot.prices;
  const sheet = new FactSheet(SCHOOL_FACTS, { asOf: bars.at(-1)?.date ?? snapshot.asOf, source, currency });
  if (dossier.lacks?.some(spoilsFigures)) return sheet;
  const read: Read = (id) => numberOf(dossier.facts, id) ?? UNKNOWN;
  const financials = financialsOf(subjectOf(snapshot), policy.statements);
  for (const add of [addStatements, addYears, addEarnings]) add(sheet, financials, read);
  addPrices(sheet, snapshot, read);
  addOpinions(sheet, dossier, read);
  return sheet;
}

/** A snapshot without the statement lines that only these facts read, for the record of a run with no schools. */
export function withoutSchoolLines(snapshot: Snapshot): Snapshot {
  const statements = snapshot.statements.map((statement) => {
    const { fixedAssets: _fixed, longTermDebt: _debt, research: _research, ...figures } = statement.figures;
    return { ...statement, figures };
  });
  return { ...snapshot, statements };
}
