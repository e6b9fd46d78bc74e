import type { Figures } from "../../domain/snapshot/accounts.js";
import { sum } from "../../domain/statistics.js";
import type { FiledFacts, FiledValue, FiscalPeriod } from "./company-facts.js";
import { TAGS, type TaggedItem } from "./tags.js";

/** These filers count ordinary shares, and do not tag how many of them one listed receipt stands for. */
const FOREIGN_REPORT = /^(20-F|6-K)/;

/** Average counts further apart than this may lie on either side of a split. */
const SAME_BASIS = 0.05;

/** Under this, an EPS rounded to cents says too little about the count behind it. */
const PRECISE_EPS = 0.25;

/** A cover page with less than this part of the diluted count shows one class of several. */
const ALL_CLASSES = 0.75;

/** Share figures that all come from the filing of one day, so that no split lies between them. */
export interface FiledShares extends Pick<Figures, "dilutedEps" | "dilutedShares" | "sharesOutstanding"> {
  filed: string;
  /** The count that `dilutedEps` was worked out on. With several classes of share it is often not tagged. */
  averageCount?: number;
}

/** A period's share figures from the last filing that has them. The `latest` takes its cover page's count. */
export function filedSharesOf(
  facts: FiledFacts,
  period: FiscalPeriod,
  latest = false,
): FiledShares | undefined {
  const copies = (line: TaggedItem, unit: string, of = period) =>
    TAGS[line].flatMap((tag) => facts.copies(tag, of, unit));
  const eps = copies("dilutedEps", `${facts.currency}/shares`);
  const counts = copies("dilutedShares", "shares");
  const filing = lastFiled([...eps, ...counts]) ?? lastFiled(copies("netIncome", facts.currency));
  if (!filing || FOREIGN_REPORT.test(filing.form)) return undefined;

  const { filed } = filing;
  const valueIn = (entries: FiledValue[]) => entries.find((entry) => entry.filed === filed)?.value;
  const dilutedShares = valueIn(counts) || undefined;
  const dilutedEps = valueIn(eps);
  const profit = valueIn(copies("netIncome", facts.currency));
  const implied =
    profit && dilutedEps && Math.abs(dilutedEps) >= PRECISE_EPS ? Math.abs(profit / dilutedEps) : undefined;
  const averageCount = dilutedShares ?? implied;
  const classes = new Set(latest ? facts.coverShares(filed).map(({ value }) => value) : []);
  const cover = sum([...classes]);
  const onBalanceSheet =
    valueIn(copies("balanceSheetShares", "shares", { end: period.end, quarters: 0 })) ?? 0;
  const sharesOutstanding = [cover, onBalanceSheet].find(
    (count) => count > ALL_CLASSES * (averageCount ?? 0),
  );
  return { filed, dilutedEps, dilutedShares, sharesOutstanding, averageCount };
}

/**
 * Twelve months' earnings a share, on the basis of the year-to-date filing: the sum of the filed figures
 * where their share counts agree, and otherwise the twelve months' profit over that filing's count.
 */
export function trailingEps(
  toDate: FiledShares,
  year: FiledShares | undefined,
  before: FiledShares | undefined,
  netIncome: number | undefined,
): number | undefined {
  if (year && before && sameBasis(year, before) && (sameBasis(toDate, before) || sameBasis(toDate, year))) {
    const [base, now, then] = [year.dilutedEps, toDate.dilutedEps, before.dilutedEps];
    if (base !== undefined && now !== undefined && then !== undefined)
      return Number((base + now - then).toFixed(6));
  }
  const count = toDate.averageCount ?? toDate.sharesOutstanding;
  return netIncome !== undefined && count ? netIncome / count : undefined;
}

function sameBasis(a: FiledShares, b: FiledShares): boolean {
  if (a.filed === b.filed) return true;
  return Boolean(
    a.averageCount && b.averageCount && Math.abs(a.averageCount / b.averageCount - 1) <= SAME_BASIS,
  );
}

function lastFiled(entries: FiledValue[]): FiledValue | undefined {
  return entries.toSorted((a, b) => Date.parse(b.filed) - Date.parse(a.filed))[0];
}
