import { z } from "zod";
import {
  type AnalysisSummary,
  type Cache,
  type MatureOutcome,
  outcomeKey,
} from "../../domain/contracts/store.js";
import { formatMoney, formatPercent } from "../../domain/format.js";
import type { AnalysisRecord } from "../../domain/record/record.js";
import { type Situation, traitsOf } from "../../domain/record/situation.js";
import type { Split } from "../../domain/snapshot/prices.js";
import { listOf } from "../../domain/text.js";
import { summaryOf } from "../summary.js";

const outcomeSchema = z.object({
  maturedOn: z.iso.date(),
  return: z.number(),
  excessReturn: z.number().nullable(),
});

/** What followed a decision, if scoring has left it in the cache and it was known on `day`. */
export async function outcomeBy(cache: Cache, id: string, day: string): Promise<MatureOutcome | undefined> {
  try {
    const outcome = outcomeSchema.parse(JSON.parse((await cache.get(outcomeKey(id))) ?? "null"));
    return outcome.maturedOn <= day ? outcome : undefined;
  } catch {
    return undefined;
  }
}

function whatFollowed({ horizonDays }: AnalysisSummary, outcome: MatureOutcome | undefined): string {
  if (!outcome) return "Outcome not known.";
  const { return: change, excessReturn: excess } = outcome;
  const move = `It then ${change < 0 ? "fell" : "rose"} ${formatPercent(Math.abs(change))} in ${horizonDays} days`;
  if (excess === null) return `${move}.`;
  return `${move}, ${formatPercent(Math.abs(excess))} ${excess < 0 ? "behind" : "ahead of"} its index.`;
}

/** Such a decision is not the council's call of that day, and must not be taken for it. */
function caveats({ origin }: AnalysisSummary): string {
  return origin === "asOf" ? "Made in hindsight. " : "";
}

/** Today's shares for each one at the record's last close. A split that it knew of is in its prices already. */
function splitSince({ snapshot: { prices }, analysis }: AnalysisRecord, splits: readonly Split[]): number {
  const priced = prices.bars.at(-1)?.date ?? analysis.asOf;
  return splits
    .filter(({ date }) => date > priced && !prices.splits.some((known) => known.date === date))
    .reduce((product, { ratio }) => product * ratio, 1);
}

/**
 * "BUY at GBP 7.835, medium conviction. It then rose 4.1% in 90 days, 1.2% ahead of its index."
 * It goes into prompts, so it says nothing of the order's size or the account.
 */
export function describePrevious(
  record: AnalysisRecord,
  outcome: MatureOutcome | undefined,
  splits: readonly Split[],
): string {
  const past = summaryOf(record.analysis);
  const ratio = splitSince(record, splits);
  const price =
    formatMoney(past.close / ratio, past.currency) + (ratio === 1 ? "" : " (adjusted for a split)");
  return `${past.action} at ${price}, ${past.conviction} conviction. ${caveats(past)}${whatFollowed(past, outcome)}`;
}

/** Another company's price is left out, so that no seat can take it for this one's. */
export function describeCase(
  past: AnalysisSummary & { situation: Situation },
  outcome: MatureOutcome | undefined,
  today: Situation,
): string {
  const theirs = traitsOf(past.situation);
  const shared = traitsOf(today).filter((trait) => theirs.includes(trait));
  const likeness = shared.length ? `Alike in ${listOf(shared.slice(0, 2))}` : "No marked likeness";
  return `${likeness}. ${past.action}, ${past.conviction} conviction. ${caveats(past)}${whatFollowed(past, outcome)}`;
}
