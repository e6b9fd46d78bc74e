import type { Analysis } from "../domain/analysis.js";
import type { AnalysisSummary } from "../domain/contracts/store.js";
import { numberOf } from "../domain/facts.js";

export const SUMMARY_COLUMNS = [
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

/** The line of history that a store keeps beside a record, so that listing them unpacks none. */
export function summaryOf(analysis: Analysis): AnalysisSummary {
  const { id, createdAt, asOf, origin, status, instrument, decision, facts, chart } = analysis;
  const { symbol, currency } = instrument;
  const { action, intent, conviction, horizonDays } = decision;
  // A database's text cannot hold a NUL or half of a surrogate pair.
  const name = instrument.name.replaceAll("\0", "").replace(/\p{Cs}/gu, "");
  const close = numberOf(facts, "market.close") ?? (chart.close.at(-1) as number);
  return {
    id,
    createdAt,
    asOf,
    origin,
    status,
    symbol,
    name,
    currency,
    action,
    intent,
    conviction,
    horizonDays,
    close,
  };
}
