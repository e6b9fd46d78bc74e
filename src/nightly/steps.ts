import { counted } from "../domain/format.js";
import type { StepName } from "../domain/watch/night.js";
import { learn } from "../evaluation/score/learn.js";
import { isOutage, score } from "../evaluation/score/score.js";
import { backUp } from "../memory/backup/write.js";
import { publish } from "../publish/publish.js";
import { cycleBooks } from "./books.js";
import { stopIfTooManyFailed, type Tonight } from "./tonight.js";
import { checkData, cutUniverse } from "./universe.js";
import { runCouncil } from "./verdicts.js";

/** A step says what it did, or nothing when it is not set up. It throws to stop the night, and is safe to repeat. */
type Step = (tonight: Tonight) => Promise<string | undefined>;

async function scoreRecord(tonight: Tonight): Promise<string> {
  const { decisions, counts } = await score(tonight.council, { signal: tonight.run.signal });
  const faults = decisions.flatMap(({ outcome }) =>
    isOutage(outcome) && "reason" in outcome ? outcome.reason : [],
  );
  stopIfTooManyFailed(tonight, faults, decisions.length, "decisions could not be scored");
  return `${counts.mature} mature, ${counts.inProgress} in progress, ${counts.notEvaluable} not evaluable.`;
}

async function learnLessons({ council, run: { signal } }: Tonight): Promise<string> {
  const { complete, on } = await learn(council, { signal });
  if (!complete) return "Some prices were missing, so the lessons stay as they were.";
  return on ? "Lessons are shown to the council." : "The record bears no lesson yet.";
}

async function backUpStore({ store, settings: { backup } }: Tonight): Promise<string | undefined> {
  return backup && `${counted((await backUp(store, backup)).records, "record")}, restored as a check.`;
}

async function publishRecord({ council, settings, run, night }: Tonight): Promise<string | undefined> {
  if (!settings.publish) return undefined;
  const { folder, delayDays } = settings.publish;
  const { calls, opened, head, warnings } = await publish(council, folder, { delayDays, signal: run.signal });
  night.warnings.push(...warnings);
  return `${counted(calls, "call")}, ${opened} opened.${head && ` Head ${head}`}`;
}

/** In order. The digest follows them, however far they got. */
export const STEPS: readonly (readonly [StepName, Step])[] = [
  ["data", checkData],
  ["screen", cutUniverse],
  ["council", runCouncil],
  ["books", async (tonight) => (tonight.settings.books?.length ? cycleBooks(tonight) : undefined)],
  ["score", scoreRecord],
  ["learn", learnLessons],
  ["backup", backUpStore],
  ["publish", publishRecord],
];
