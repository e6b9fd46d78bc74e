import type { Analysis } from "../../domain/analysis.js";
import type { Store } from "../../domain/contracts/store.js";
import { dayOf } from "../../domain/dates.js";
import { CouncilError, isInputError } from "../../domain/errors.js";
import { type Lack, spoilsFigures, whyUnchecked } from "../../domain/lacks.js";
import type { Trigger } from "../../domain/watch/triggers.js";
import { SHARED_LIMITS } from "../funding.js";
import type { Entries, WatchNote } from "./note.js";
import { isSameStance, noticeOf, type Stance } from "./notice.js";

interface Findings {
  ticker: string;
  /** The reasons for the analysis, or the events that still wait for one. */
  triggers: Trigger[];
  /** The stops, targets and broken conditions among them of which this is the first word. */
  alerts?: Trigger[];
  analysis?: Analysis;
}

/** A listing that was checked, or is with another watcher (`busy`). */
export interface WatchVisit extends Findings {
  status: "quiet" | "analysed" | "busy";
  /** The verdict that was last delivered, when its action or intent was another. */
  changedFrom?: Stance;
}

/** A listing on which there is no verdict. It is `degraded` when an analysis was made, and lacks something. */
export interface Unchecked extends Findings {
  status: "unchecked" | "degraded";
  error: Error;
}

/** What a pass found of one listing. With an empty `ticker`, the pass's list or portfolio could not be read. */
export type WatchResult = WatchVisit | Unchecked;

export function errorOf(lacks: readonly Lack[]): CouncilError {
  if (lacks.some(spoilsFigures)) return new CouncilError("NO_PRICES", whyUnchecked(lacks));
  const code = lacks.some(({ kind }) => kind === "model") ? "SEAT_FAILED" : "SOURCE_UNAVAILABLE";
  return new CouncilError(code, whyUnchecked(lacks));
}

/** The error for an order that was withheld because the rest of the pass could not be judged. */
export async function outageBehind(
  store: Store,
  { id, decision, status }: Analysis,
): Promise<CouncilError | undefined> {
  const isWithheld = decision.overrides.some(({ field }) => field === "action" || field === "size");
  const isBarred = decision.blockedBy.some((block) => SHARED_LIMITS.has(block.id));
  if (status === "degraded" || decision.order || !isWithheld || !isBarred) return undefined;
  if (!(await store.get(id))?.mandate.otherOrders?.unjudged) return undefined;
  return new CouncilError(
    "SOURCE_UNAVAILABLE",
    "It could not be checked: room in the account is kept for listings of this pass that could not be judged.",
  );
}

export function resultOf(
  ticker: string,
  note: WatchNote | undefined,
  { analysis, error }: { analysis?: Analysis; error?: Error },
): WatchResult {
  const { alerts = [], entries } = note ?? {};
  const found = { ticker, triggers: entries?.due ?? [], ...(alerts.length > 0 && { alerts }) };
  if (analysis?.status === "degraded")
    return { ...found, status: "degraded", analysis, error: errorOf(analysis.lacks ?? []) };
  if (analysis) {
    const { told } = entries ?? {};
    const changed = told && !isSameStance(told, analysis.decision);
    const change = changed && { changedFrom: { action: told.action, intent: told.intent } };
    return { ...found, status: "analysed", analysis, ...change };
  }
  return error ? { ...found, status: "unchecked", error } : { ...found, status: note ? "quiet" : "busy" };
}

/** What a note says once a result has been delivered, with the notice that a webhook is owed. */
export function entriesAfter(result: WatchResult, entries: Entries, hasWebhook: boolean): Partial<Entries> {
  const { ticker, triggers, alerts = [], analysis } = result;
  const { told, failing, unsent } = entries;
  const firing = (events: Trigger[]): string[] => [
    ...new Set([...entries.fired, ...events.map(({ id }) => id)]),
  ];
  const noticing = (isNews: boolean, events: Trigger[], problem?: string): Entries["unsent"] => {
    // A level with no baseline is that of a purchase which another command ordered.
    const { action, intent } = told ?? { action: "BUY", intent: "open" };
    if (!hasWebhook || !(alerts.length || (told && isNews))) return unsent;
    return [...unsent, noticeOf({ ticker, from: { action, intent }, triggers: events, analysis, problem })];
  };

  if ("error" in result) {
    const today = dayOf(Date.now());
    const { since = today, noticed = false } = failing ?? {};
    // A passing fault that holds nothing up is not worth a message for each listing.
    const isNews = !noticed && (triggers.length > 0 || since < today);
    const events = triggers.filter(({ id }) => !entries.fired.includes(id));
    const owed = noticing(isNews, events, result.error.message);
    if (!told && !alerts.length && isInputError(result.error)) return {};
    return { fired: firing(alerts), failing: { since, noticed: noticed || owed !== unsent }, unsent: owed };
  }
  if (!analysis) return { failing: undefined };
  const { action, intent, order } = analysis.decision;
  return {
    told: { id: analysis.id, action, intent },
    ...(order?.side === "buy" && { purchase: analysis.id }),
    due: [],
    fired: firing(triggers),
    failing: undefined,
    unsent: noticing(result.changedFrom !== undefined, triggers),
  };
}
