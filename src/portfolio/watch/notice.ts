import type { Analysis } from "../../domain/analysis.js";
import { dayOf, daysBetween } from "../../domain/dates.js";
import type { Decision } from "../../domain/decision.js";
import { hashOf } from "../../domain/hash.js";
import { warningOf } from "../../domain/schools/warning.js";
import { plainText } from "../../domain/text.js";
import { isAlert, type Trigger } from "../../domain/watch/triggers.js";

/** Discord refuses a message of over 2,000 characters. */
const MAX_TEXT = 1800;
const MAX_TRIGGERS = 20;

export type Stance = Pick<Decision, "action" | "intent">;

/** What is posted to the webhook. */
export interface Notice {
  /** The analysis's, if there is one. A notice that is delivered twice has the same id both times. */
  id: string;
  ticker: string;
  asOf: string;
  /** Unless it is `complete` there is no verdict, and `to` is the stance of `from` with no order. */
  status: Analysis["status"] | "unchecked";
  changed: boolean;
  from: Stance;
  to: Stance & Pick<Decision, "conviction" | "order">;
  triggers: Pick<Trigger, "kind" | "reason">[];
  text: string;
}

export const isSameStance = (a: Stance, b: Stance): boolean => a.action === b.action && a.intent === b.intent;
export const stanceText = ({ action, intent }: Stance): string => `${action} (${intent})`;

/** Text with nothing that a chat tool would make a mention, a link, a command or markup of. */
export function inert(text: string): string {
  return plainText(text.normalize("NFKC"), MAX_TEXT)
    .replace(/\p{Cf}/gu, "")
    .replaceAll("&", " and ")
    .replace(/[<>[\]@#*_~`|\\]|\/{2,}|(?<![\p{L}\p{N}])\//gu, " ")
    .replace(/[.。](?=[^\s\d"')])|(?<=\d\.\d+)\.(?=\d)|:(?=\S)/gu, "$& ")
    .replace(/ +/g, " ")
    .trim();
}

interface News {
  ticker: string;
  from: Stance;
  triggers: readonly Trigger[];
  analysis?: Analysis;
  /** Why there is no verdict. */
  problem?: string;
}

export function noticeOf({ ticker, from, triggers: events, analysis, problem }: News): Notice {
  const verdict = problem === undefined ? analysis?.decision : undefined;
  const { action, intent, conviction, order } = verdict ?? { ...from, conviction: "low", order: null };
  const to = { action, intent, conviction, order };
  const changed = !isSameStance(from, to);
  const triggers = events
    .toSorted((a, b) => Number(isAlert(b)) - Number(isAlert(a)))
    .slice(0, MAX_TRIGGERS)
    .map(({ kind, reason }) => ({ kind, reason: inert(reason) }));
  // In a code span, a ticker such as SAP.DE is not taken for a web address.
  const subject = `\`${ticker}\`${analysis ? ` (${inert(analysis.instrument.name)})` : ""}`;
  const view = changed ? `went from ${stanceText(from)} to ${stanceText(to)}` : `is still ${stanceText(to)}`;
  const warning = inert((analysis && warningOf(analysis)) ?? "");
  const opening = verdict
    ? `${subject} ${view}. ${warning}`
    : `${subject}: ${inert(plainText(problem ?? "", 600))}`;
  const asOf = analysis?.asOf ?? dayOf(Date.now());
  return {
    id: analysis?.id ?? hashOf([ticker, asOf, events]).slice(0, 16),
    ticker,
    asOf,
    status: analysis?.status ?? "unchecked",
    changed,
    from,
    to,
    triggers,
    text: plainText([opening, ...new Set(triggers.map(({ reason }) => reason))].join(" "), MAX_TEXT),
  };
}

/** A notice as it may be sent today. One that was held up says so, and loses its order, whose price has passed. */
export function asOfToday(notice: Notice): Notice {
  // An exchange's day can be the one before UTC's.
  if (daysBetween(notice.asOf, dayOf(Date.now())) <= 1) return notice;
  return {
    ...notice,
    to: { ...notice.to, order: null },
    text: `Delayed from ${notice.asOf}: ${notice.text}`,
  };
}
