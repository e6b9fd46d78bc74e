import { z } from "zod";
import {
  type AnalysisSummary,
  type Cache,
  type MatureOutcome,
  outcomeKey,
} from "../domain/contracts/store.js";
import { formatMoney, formatPercent } from "../domain/format.js";
import { type Situation, traitsOf } from "../domain/situation.js";
import { listOf } from "../domain/text.js";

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
function caveats({ origin, status }: AnalysisSummary): string {
  const hindsight = origin === "asOf" ? "Made in hindsight. " : "";
  return `${hindsight}${status === "degraded" ? "Rules stood in for a model. " : ""}`;
}

/** "BUY at GBP 7.835, medium conviction. It then rose 4.1% in 90 days, 1.2% ahead of its index." */
export function describePrevious(past: AnalysisSummary, outcome: MatureOutcome | undefined): string {
  const price = formatMoney(past.close, past.currency);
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
