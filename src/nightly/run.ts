import { connectionOf, refuseIfKilled, storeOf } from "../book/connections.js";
import { pause } from "../book/pause.js";
import { type Council, engineOf } from "../council.js";
import { CouncilError, type ErrorCode, messageOf } from "../domain/errors.js";
import { counted } from "../domain/format.js";
import { hashOf } from "../domain/hash.js";
import { plainText } from "../domain/text.js";
import { type Night, newNight, type StepName } from "../domain/watch/night.js";
import { learn } from "../evaluation/score/learn.js";
import { isOutage, score } from "../evaluation/score/score.js";
import type { AnalyzeOptions } from "../graph/run.js";
import { backUp } from "../memory/backup/write.js";
import { type Lease, takeLease } from "../memory/lease.js";
import { keepNight, readNight } from "../memory/nights.js";
import type { NightlySettings } from "../options/nightly.js";
import { publish } from "../publish/publish.js";
import { cycleBooks } from "./books.js";
import { MESSENGERS, type Messenger } from "./messengers.js";
import { checkData, cutUniverse, runCouncil, universeOf } from "./shortlist.js";
import { stopIfTooManyFailed, type Tonight } from "./tonight.js";

/** A step says what it did, or nothing when it is not set up. It throws to stop the night, and is safe to repeat. */
type Step = (tonight: Tonight) => Promise<string | undefined>;

async function scoreRecord(tonight: Tonight): Promise<string> {
  const { decisions, counts } = await score(tonight.council, { signal: tonight.run.signal });
  if (decisions.length && decisions.every(({ origin }) => origin === "demo"))
    return "Fictional companies are left out.";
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
const STEPS: readonly (readonly [StepName, Step])[] = [
  ["data", checkData],
  ["screen", cutUniverse],
  ["council", runCouncil],
  ["books", async (tonight) => (tonight.settings.books?.length ? cycleBooks(tonight) : undefined)],
  ["score", scoreRecord],
  ["learn", learnLessons],
  ["backup", backUpStore],
  ["publish", publishRecord],
];

interface NightOptions {
  run?: AnalyzeOptions;
  /** Called once this process has the night to itself. */
  onStart?(): Promise<void>;
  /** Told of what goes wrong without stopping the night. */
  warn?(message: string): void;
}

/** The messages of these name amounts, or speak of flags. */
const REASONS: Partial<Record<ErrorCode, string>> = {
  BUDGET_SPENT: 'The budget is spent. Raise "nightly.budgetUsd", or lower "nightly.top".',
};

const busy = (): CouncilError =>
  new CouncilError("BUSY", "Another process is running the night, so this one does nothing.");

function stop(night: Night, step: StepName, error: unknown): void {
  const reason = (error instanceof CouncilError && REASONS[error.code]) || plainText(messageOf(error), 500);
  Object.assign(night, { status: "stopped", stop: { step, reason } });
}

async function takeSteps(
  tonight: Tonight,
  lease: Lease,
  env: Parameters<typeof refuseIfKilled>[0],
): Promise<void> {
  const { night, run, save } = tonight;
  for (const [name, step] of STEPS) {
    if (night.steps[name]) continue;
    if (!(await lease.keep())) throw busy();
    const warnings = [...night.warnings];
    try {
      refuseIfKilled(env);
      await pause(run.signal);
      const did = await step(tonight);
      if (did) night.steps[name] = did;
      await save();
    } catch (error) {
      // A step that is taken again gives its warnings again.
      if (!night.steps[name]) night.warnings = warnings;
      return stop(night, name, error);
    }
  }
  night.status = "done";
}

/** A night's end is told once, and so is each reason for which it stopped. */
async function tell(night: Night, send: Messenger, warn: NightOptions["warn"]): Promise<void> {
  const news = night.stop && hashOf(night.stop);
  if (news ? night.told === news : night.steps.digest) return;
  try {
    await send(night);
    if (news) night.told = news;
    else night.steps.digest = "Sent.";
  } catch (error) {
    if (news) warn?.(messageOf(error));
    else stop(night, "digest", error);
  }
}

/**
 * Takes those of tonight's steps that are still missing, and sends the digest. A step that fails gives a stopped night.
 *
 * @throws `BUSY` while another process has the night, and any fault in the digest's set-up or in the store.
 */
export async function runNight(
  council: Council,
  settings: NightlySettings,
  { run = {}, onStart, warn = () => undefined }: NightOptions = {},
): Promise<Night> {
  const engine = engineOf(council);
  const store = storeOf(engine);
  const outside = connectionOf(engine, store);
  const send = settings.digest && MESSENGERS[settings.digest](outside);
  const lease = await takeLease(store.notes, "nightly lease");
  if (!lease) throw busy();
  try {
    const begun = newNight(Date.now());
    await onStart?.();
    const night: Night = {
      ...((await readNight(store.notes, begun.night)) ?? begun),
      status: "running",
      stop: undefined,
    };
    const save = await keepNight(store.notes, night);
    let listings: Promise<string[]> | undefined;
    const universe = (): Promise<string[]> => {
      listings ??= universeOf(council, settings.universe, { signal: run.signal, warn });
      return listings;
    };
    await takeSteps({ council, store, settings, run, night, save, universe }, lease, outside.env);
    if (send) await tell(night, send, warn);
    await save();
    return night;
  } finally {
    await lease.release();
  }
}
