import type { Analysis } from "../domain/analysis.js";
import { hasCode } from "../domain/errors.js";
import { formatPercent } from "../domain/format.js";
import { spoilsFigures, whyUnchecked } from "../domain/lacks.js";
import type { NightVerdict } from "../domain/watch/night.js";
import { alertsOf } from "../domain/watch/triggers.js";
import { verdictsBefore } from "../memory/nights.js";
import { analyzeMany } from "../portfolio/batch.js";
import { mayPass } from "../portfolio/funding.js";
import { budgetOf, councilWithin, stopIfTooManyFailed, type Tonight } from "./tonight.js";
import { named } from "./universe.js";

/** The books ask the council again, each for its own account, so this much of the budget is kept for them. */
const BOOKS_SHARE = 0.5;

function verdictOf(analysis: Analysis, before: readonly NightVerdict[]): NightVerdict {
  const { id, status, decision, position, instrument } = analysis;
  const { symbol, currency } = instrument;
  const alerts = [...new Set(position && alertsOf(position, currency).map(({ kind }) => kind))];
  if (status === "degraded") return { symbol, analysis: id, alerts };
  // The store's last analysis may be a book's, for another account.
  const was = before.find((one) => one.symbol === symbol)?.action;
  return { symbol, analysis: id, action: decision.action, was, alerts };
}

/** Purchases are sized beside each other, so a second run asks for the whole list, and the store answers what was paid for. */
export async function runCouncil(tonight: Tonight): Promise<string> {
  const { store, settings, run, night } = tonight;
  const council = councilWithin(tonight, settings.books?.length ? 1 - BOOKS_SHARE : 1);
  const before = await verdictsBefore(store.notes, night.night);
  const verdicts: NightVerdict[] = [];
  const faults: string[] = [];
  try {
    for await (const result of analyzeMany(council, night.shortlist, run)) {
      if ("error" in result) {
        if (mayPass(result)) faults.push(result.error.message);
        // A fund among the holdings is valued, and never judged.
        if (Object(result.error).code !== "NOT_A_SHARE") verdicts.push({ symbol: result.ticker, alerts: [] });
        continue;
      }
      const { status, lacks = [] } = result.analysis;
      if (status === "degraded" && !lacks.some(spoilsFigures))
        faults.push(`${result.ticker}: ${whyUnchecked(lacks)}`);
      verdicts.push(verdictOf(result.analysis, before));
    }
  } catch (error) {
    // The budget is the user's own word on where the list ends.
    if (!(hasCode(error, "BUDGET_SPENT") && verdicts.length)) throw error;
    const left = night.shortlist.filter((ticker) => !verdicts.some(({ symbol }) => symbol === ticker));
    night.warnings.push(`The budget ran out before ${named(left)}.`);
  }
  night.verdicts = verdicts;
  stopIfTooManyFailed(tonight, faults, verdicts.length, "listings got no verdict");
  const counts = (["BUY", "HOLD", "SELL", undefined] as const).flatMap((action) => {
    const count = verdicts.filter((one) => one.action === action).length;
    return count ? `${count} ${action ?? "with no verdict"}` : [];
  });
  const spent = night.spentUsd
    ? `, for ${formatPercent(night.spentUsd / budgetOf(tonight))} of the budget`
    : "";
  return `${counts.join(", ") || "Nothing to judge"}${spent}.`;
}
