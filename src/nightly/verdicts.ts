import { engineOf } from "../council.js";
import type { Analysis } from "../domain/analysis.js";
import { hasCode } from "../domain/errors.js";
import { formatPercent } from "../domain/format.js";
import { hashOf } from "../domain/hash.js";
import { spoilsFigures, whyUnchecked } from "../domain/lacks.js";
import { parseTicker } from "../domain/listing/symbols.js";
import type { NightVerdict } from "../domain/watch/night.js";
import { alertsOf } from "../domain/watch/triggers.js";
import { nightBefore } from "../memory/nights.js";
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

/** What the verdicts depend on. Funds and coins are never judged, so their sessions do not count. */
async function basisOf({ council, night, run: { signal, ...terms } }: Tonight): Promise<string> {
  const { data, lineUp, policy } = engineOf(council);
  const sessionOf = async (ticker: string): Promise<string | undefined> => {
    const { kind, bars } = await data.prices(parseTicker(ticker), { signal });
    return kind === "share" ? bars.at(-1)?.date : kind;
  };
  // The council names what cannot be read.
  const sessions = await Promise.all(night.shortlist.map((ticker) => sessionOf(ticker).catch(() => "")));
  return hashOf(JSON.stringify([night.shortlist, sessions, terms, policy, lineUp]));
}

/** Purchases are sized beside each other, so a second run asks for the whole list, and the store answers what was paid for. */
export async function runCouncil(tonight: Tonight): Promise<string> {
  const { store, settings, run, night } = tonight;
  const council = councilWithin(tonight, settings.books?.length ? 1 - BOOKS_SHARE : 1);
  const [before, basis] = [await nightBefore(store.notes, night.night), await basisOf(tonight)];
  if (before?.basis === basis) {
    night.verdicts = before.verdicts.map((one) => ({ ...one, was: one.action }));
    Object.assign(night, { basis, isQuiet: true });
    return `No session has closed since the night of ${before.night}, so its verdicts stand.`;
  }
  const verdicts: NightVerdict[] = [];
  const faults: string[] = [];
  let isCutShort = false;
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
      verdicts.push(verdictOf(result.analysis, before?.verdicts ?? []));
    }
  } catch (error) {
    // The budget is the user's own word on where the list ends.
    if (!(hasCode(error, "BUDGET_SPENT") && verdicts.length)) throw error;
    const left = night.shortlist.filter((ticker) => !verdicts.some(({ symbol }) => symbol === ticker));
    night.warnings.push(`The budget ran out before ${named(left)}.`);
    isCutShort = true;
  }
  night.verdicts = verdicts;
  night.basis = faults.length || isCutShort ? undefined : basis;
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
