import type { AnalysisSummary } from "../domain/contracts/store.js";
import { numberOf } from "../domain/facts.js";
import type { StoredRecord } from "../domain/record/record.js";
import { type Situation, situationOf } from "../domain/record/situation.js";

const SUMMARY_COLUMNS = [
  "id",
  "createdAt",
  "asOf",
  "origin",
  "status",
  "symbol",
  "name",
  "currency",
  "action",
  "intent",
  "conviction",
  "horizonDays",
  "close",
] as const satisfies readonly (keyof AnalysisSummary)[];

/** Those columns alone. */
export function summaryIn(row: AnalysisSummary): AnalysisSummary {
  const fields = SUMMARY_COLUMNS.map((column) => [column, row[column]]);
  return Object.fromEntries(fields);
}

/** The line of history that a store keeps beside a record, so that listing them unpacks none. */
export function summaryOf(analysis: StoredRecord["analysis"]): AnalysisSummary {
  const { instrument, decision, facts, chart } = analysis;
  const { symbol, currency } = instrument;
  const { action, intent, conviction, horizonDays } = decision;
  // A database's text cannot hold a NUL or half of a surrogate pair.
  const name = instrument.name.replaceAll("\0", "").replace(/\p{Cs}/gu, "");
  const close = numberOf(facts, "market.close") ?? (chart.close.at(-1) as number);
  return summaryIn({ ...analysis, symbol, name, currency, action, intent, conviction, horizonDays, close });
}

/** Every column that a store keeps beside a record: what history, reuse and recall go by. */
type IndexColumns = AnalysisSummary & {
  key: string;
  scope: string;
  situation: Situation;
  [level: `level${number}`]: number | null;
};

export const LEVEL_COLUMNS = Array.from({ length: 12 }, (_, index) => `level${index}` as const);

export const LISTING_COLUMNS = [...SUMMARY_COLUMNS, "key", "situation", ...LEVEL_COLUMNS] as const;

export function listingOf({ analysis, key, mandate }: StoredRecord): IndexColumns {
  const situation = situationOf(analysis);
  const levels = Object.fromEntries(situation.levels.map((level, index) => [`level${index}`, level]));
  return { ...summaryOf(analysis), key, scope: mandate?.scope ?? "", situation, ...levels };
}
