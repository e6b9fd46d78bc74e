import type { Report } from "../reports.js";

/** How a report's verdict is at odds with its own fields, as a sentence for the reader and for a repair request. */
export function contradictionIn(report: Report): string | undefined {
  if ("bestCasePercent" in report && report.bestCasePercent < report.targetPercent) {
    return "Its best case is below its target.";
  }
  if ("worstCasePercent" in report && report.worstCasePercent > report.targetPercent) {
    return "Its worst case is above its target.";
  }
  if ("action" in report && report.action === "BUY") {
    if (!report.authorised) return "The action is BUY, but it is not authorised.";
    if (report.sizePercent === 0) return "The action is BUY, but its size is zero.";
  }
  if ("agrees" in report && !report.agrees && !report.errors.length && !report.biases.length) {
    return "It disagrees, but names no error or bias that stands.";
  }
  if (!("signal" in report) || report.signal === "none") return undefined;
  if (!Object.values(report).some((field) => Array.isArray(field) && field.length)) {
    return `The signal is ${report.signal}, but no claim supports it.`;
  }
  if (!("strengths" in report)) return undefined;
  if (report.signal === "bullish" && !report.strengths.length) {
    return "The signal is bullish, but only weaknesses stand.";
  }
  if (report.signal === "bearish" && !report.weaknesses.length) {
    return "The signal is bearish, but only strengths stand.";
  }
  return undefined;
}
