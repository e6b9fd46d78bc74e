import type { BookView, CycleView } from "../book/view.js";
import type { Analysis } from "../domain/analysis.js";
import type { Scorecard } from "../domain/outcomes/scorecard.js";
import type { Answer } from "../domain/record/answer.js";
import { upgrade } from "../domain/record/upgrade.js";
import type { Backtest } from "../evaluation/backtest/result.js";
import type { Learning } from "../evaluation/score/learn.js";
import type { Comparison } from "../portfolio/compare.js";
import type { Rebalancing } from "../portfolio/rebalance.js";
import type { Screening } from "../portfolio/screen.js";
import { briefOf } from "./analysis/brief.js";
import { pageOf } from "./analysis/page.js";
import { answerDocument } from "./answer.js";
import { backtestPage } from "./backtest/page.js";
import { cyclePage } from "./book/cycle.js";
import { bookPage } from "./book/page.js";
import type { Document } from "./document.js";
import { comparisonDocument } from "./portfolio/compare.js";
import { rebalancingDocument } from "./portfolio/rebalance.js";
import { screeningDocument } from "./portfolio/screen.js";
import { renderHtml } from "./render/html.js";
import { renderMarkdown } from "./render/markdown.js";
import { renderText } from "./render/text.js";
import { learningPage } from "./scorecard/learning.js";
import { scorecardPage } from "./scorecard/page.js";

/** Any result that has a report. */
type Reportable =
  | Analysis
  | Answer
  | Screening
  | Comparison
  | Rebalancing
  | Scorecard
  | Learning
  | Backtest
  | BookView
  | CycleView;

function documentOf(result: Reportable, medium: "text" | "markdown" | "html", verbose = false): Document {
  const onScreen = medium === "text";
  if ("decision" in result)
    return onScreen
      ? briefOf(upgrade(result), verbose)
      : pageOf(upgrade(result), { drawn: medium === "html" });
  if ("question" in result) return answerDocument(result, onScreen ? { brief: !verbose } : undefined);
  if ("strategies" in result) return backtestPage(result, { brief: onScreen && !verbose });
  if ("councils" in result) return learningPage(result, { brief: onScreen && !verbose });
  if ("seal" in result) return cyclePage(result);
  if ("comparison" in result) return bookPage(result, { brief: onScreen && !verbose });
  if ("groups" in result) return scorecardPage(result, { verbose, drawn: medium === "html" });
  if ("orders" in result) return rebalancingDocument(result);
  return "performance" in result ? comparisonDocument(result) : screeningDocument(result);
}

/**
 * A result for a terminal, with no final newline. `verbose` adds the detail, such as an analysis's every seat.
 * It has no colour and is 100 columns wide unless told otherwise.
 */
export function toText(
  result: Reportable,
  options: { verbose?: boolean; colour?: boolean; width?: number } = {},
): string {
  return renderText(documentOf(result, "text", options.verbose), options);
}

/** A result as Markdown, in which no outside text can become a link or markup. */
export function toMarkdown(result: Reportable): string {
  return renderMarkdown(documentOf(result, "markdown"));
}

/** A result as one self-contained page, which loads nothing and runs no script. */
export function toHtml(result: Reportable): string {
  return renderHtml(documentOf(result, "html"));
}
