import type { AnalysisSummary } from "../domain/contracts/store.js";
import { ACTION_TONES } from "../report/analysis/wording.js";
import { dotted, tickerLink } from "../report/blocks.js";
import type { Span, Text, Tone } from "../report/document.js";

/** A run's verdict, which leads to its decision. An outage is not a verdict. */
export function verdictSpan({ id, action, status }: AnalysisSummary): Span & { tone: Tone } {
  const link = { analysis: id };
  if (status === "degraded") return { text: "Not checked", tone: "muted", link };
  return { text: action, tone: ACTION_TONES[action], style: "strong", link };
}

export const companyText = ({ symbol, name }: { symbol: string; name: string }): Text => [
  { ...tickerLink(symbol), style: "strong" },
  { text: name === symbol ? "" : ` ${name}`, tone: "muted" },
];

/** A day that was not today's when the council sat is marked, since its verdict was never a forward call. So is a book's run. */
export function dayText({ asOf, origin, book }: AnalysisSummary & { book?: string }): Text {
  const marks = dotted(origin === "asOf" && "hindsight", book && `book ${book}`);
  return marks ? [asOf, { text: ` (${marks})`, tone: "muted" }] : asOf;
}

/** "3 Mar". */
export const shortDay = (day: string): string => new Date(day).toUTCString().slice(5, 11).replace(/^0/, "");
