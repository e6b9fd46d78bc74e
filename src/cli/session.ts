import { type Council, councilOf, createCouncil, engineOf } from "../council.js";
import type { Store } from "../domain/contracts/store.js";
import { messageOf } from "../domain/errors.js";
import type { CouncilEvent } from "../domain/events.js";
import { whyUnchecked } from "../domain/lacks.js";
import { listOf } from "../domain/text.js";
import type { Engine } from "../engine.js";
import { agendaOf, modelCallsOf } from "../graph/agenda.js";
import type { AnalyzeOptions } from "../graph/run.js";
import { quotaNotice } from "../models/catalogue.js";
import type { CouncilOptions } from "../options/council.js";
import type { Flags } from "./flags.js";
import { complain, failLater, nobodyReads, notify } from "./output.js";
import { type Unsaved, unopenedStore, withRescue } from "./rescue.js";
import { foldersHosts, refuseFoldersHosts } from "./settings/hosts.js";
import { loadSettings } from "./settings/load.js";
import { councilOptions, runOptions } from "./settings/options.js";
import type { Settings } from "./settings/schema.js";
import { openOwnStore, withStore } from "./with-store.js";

/** What a command works with. */
export interface CommandSession {
  council: Council;
  /** Absent when it could not be opened, which has been reported. */
  store?: Store;
  settings: Settings;
  /** The terms of each run, with a signal that Ctrl-C or a closed stdout aborts. */
  run: AnalyzeOptions & { signal: AbortSignal };
}

/** What a command asks of its session, with the council's options that no flag or setting may change. */
interface Needs extends CouncilOptions {
  /** It may be sent holdings that no flag names, and so refuses a model's host that the working folder chose. */
  seesHoldings?: boolean;
  unsaved?: Unsaved;
}

type Work = (session: CommandSession) => Promise<void>;

/** The council with the weights that its line-up had earned by the run's day, if there are any. */
async function weighted(council: Council, asOf: string | undefined, signal: AbortSignal): Promise<Council> {
  const { weightingFor } = await import("../evaluation/score/weights.js");
  const { weights, reason } = await weightingFor(council, { asOf, signal });
  notify(reason);
  return weights ? councilOf(engineOf(council).variant({ weights })) : council;
}

/** The CLI's store if it opens, and the one that the council saves to whether it does or not. */
async function openStores(unsaved: Unsaved): Promise<{ store?: Store; councilStore: Store }> {
  try {
    const store = withRescue(await openOwnStore(), unsaved);
    return { store, councilStore: store };
  } catch (error) {
    complain(`${messageOf(error)} Nothing will be recalled, and any analysis will be kept in a file.`);
    return { councilStore: withRescue(await unopenedStore(error), unsaved) };
  }
}

/** Runs `work` with a council made from the flags and the settings. A store that cannot be opened does not stop it. */
export async function withSession(flags: Flags, needs: Needs, work: Work): Promise<void> {
  const { seesHoldings, unsaved = "report", ...fixed } = needs;
  // The demo shows the same three verdicts to everyone.
  const fictional = Array.isArray(fixed.sources) && fixed.sources.some((source) => source.fictional);
  const settings = fictional ? {} : await loadSettings(flags);
  // A command that asks no model must not need the keys of those in the settings.
  const asked = fixed.model === "rules" ? { ...flags, model: "rules" } : flags;
  const options = await councilOptions(asked, settings);
  const hosts = fictional ? [] : foldersHosts(asked, settings);
  if (seesHoldings || (flags.portfolio ?? settings.account?.portfolio)) refuseFoldersHosts(hosts);
  if (flags.documents?.length || flags.note) refuseFoldersHosts(hosts, "documents and notes");
  if (hosts.length && options.memory !== false) {
    options.memory = false;
    notify(`This folder's files chose the host for ${listOf(hosts)}, so it is shown no past analyses.`);
  }
  const run = await runOptions(flags, settings);
  const { store, councilStore } =
    "store" in fixed ? { store: fixed.store, councilStore: fixed.store } : await openStores(unsaved);
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  // Once only: a second Ctrl-C ends the process at once.
  process.once("SIGINT", stop).once("SIGTERM", stop);
  try {
    const equal = createCouncil({ ...options, ...fixed, store: councilStore });
    for (const notice of quotaNotices(engineOf(equal))) notify(notice);
    const council = flags.weighted ? await weighted(equal, flags.asOf, stopping.signal) : equal;
    const signal = AbortSignal.any([stopping.signal, nobodyReads]);
    await work({ council, store, settings, run: { ...run, signal } });
  } finally {
    process.off("SIGINT", stop).off("SIGTERM", stop);
    await councilStore?.close();
  }
}

/** For work on the stored analyses: it asks no model, and fails if the store cannot be opened. */
export const withRules = (work: Work): Promise<void> =>
  withStore((store) => withSession({}, { store, model: "rules", memory: false }, work));

/** Tells of what went wrong beside a result. An analysis that lacks something also fails the command. */
export function tellOfProblem(event: CouncilEvent, tell = notify): void {
  if (event.type === "warning") tell(event.message);
  if (event.type !== "analysis" || !event.analysis.lacks) return;
  tell(whyUnchecked(event.analysis.lacks));
  failLater(1);
}

/** What to say before a run whose models a free key would soon be refused. */
export function quotaNotices(engine: Engine): string[] {
  const { models } = engine.lineUp;
  const asked = modelCallsOf(agendaOf(engine), engine).map((seat) => models[seat] ?? "rules");
  return [...new Set(asked)].flatMap(
    (name) => quotaNotice(name, asked.filter((one) => one === name).length) ?? [],
  );
}
