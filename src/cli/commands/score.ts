import { learn } from "../../evaluation/score/learn.js";
import { score } from "../../evaluation/score/score.js";
import { learningPage } from "../../report/scorecard/learning.js";
import { scorecardPage } from "../../report/scorecard/page.js";
import type { Flags } from "../flags.js";
import { complain, failLater, notify } from "../output.js";
import { type Presentation, present, writePages } from "../present.js";
import { withRules } from "../session.js";

export async function action(ticker: string | undefined, flags: Flags): Promise<void> {
  const { verbose } = flags;
  await withRules(async ({ council, run: { signal } }) => {
    const scorecard = await score(council, { ticker, signal });
    const { decisions, symbol, warnings } = scorecard;
    const pageOf = ({ drawn }: Presentation) => scorecardPage(scorecard, { verbose, drawn });
    const none = `No analysis${symbol ? ` of ${symbol}` : ""} is stored yet, so there is nothing to score.`;
    if (!decisions.length) notify(warnings[0] ?? none);
    await (decisions.length || flags.json ? present([scorecard], pageOf, flags) : writePages(pageOf, flags));
    const [outage] = decisions.flatMap(({ outcome }) =>
      outcome.status === "notEvaluable" && outcome.cause === "unavailable" ? outcome.reason : [],
    );
    if (outage) complain(outage);
  });
}

export async function learnLessons(flags: Flags): Promise<void> {
  await withRules(async ({ council, run: { signal } }) => {
    const learning = await learn(council, { signal });
    if (!learning.complete) failLater(1);
    await present([learning], (view) => learningPage(learning, view), flags);
  });
}
