import { type Council, createCouncil } from "../council.js";
import type { CouncilOptions } from "../council-options.js";
import type { Store } from "../domain/contracts/store.js";
import { messageOf } from "../domain/errors.js";
import type { AnalyzeOptions } from "../graph/run.js";
import { openStore } from "../memory/store.js";
import { storeLocation } from "./environment.js";
import type { Flags } from "./flags.js";
import { failLater, notify } from "./output.js";

/** What a command works with. */
export interface Session {
  council: Council;
  /** Absent when it could not be opened, which has been reported. */
  store?: Store;
  /** The terms of each run, with a signal that Ctrl-C aborts. */
  run: AnalyzeOptions & { signal: AbortSignal };
}

function given<Options extends object>(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;
}

function councilOptions(flags: Flags): CouncilOptions {
  const { mode, model, fallbackModel, consultant, analysts, votes, language, strict } = flags;
  return given({
    ...{ mode, model, fallbackModel, consultant, analysts, votes, language, strict },
    debateRounds: flags.rounds,
    timeoutSeconds: flags.timeout,
    budgetUsd: flags.budget,
    rateLimit: flags.rpm ? { requestsPerMinute: flags.rpm } : undefined,
  });
}

function runOptions(flags: Flags): AnalyzeOptions {
  const { capital, currency, asOf, peers, boardLot, foreignRevenue, fresh } = flags;
  return given({
    ...{ capital, currency, asOf, peers, boardLot, foreignRevenue, fresh },
    horizonDays: flags.horizon,
    policy: flags.thesis && { thesis: { preset: flags.thesis } },
  });
}

/** Runs `work` with a council made from the flags. A store that cannot be opened does not stop it. */
export async function withSession(
  flags: Flags,
  work: (session: Session) => Promise<void>,
  fixed: CouncilOptions = {},
): Promise<void> {
  const store =
    "store" in fixed
      ? fixed.store
      : await openStore(storeLocation()).catch((error: unknown) => {
          notify(`${messageOf(error)} Nothing will be saved or recalled.`);
          failLater(1);
          return undefined;
        });
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  // Once only: a second Ctrl-C ends the process at once.
  process.once("SIGINT", stop).once("SIGTERM", stop);
  try {
    const council = createCouncil({ ...councilOptions(flags), ...fixed, store });
    await work({ council, store, run: { ...runOptions(flags), signal: stopping.signal } });
  } finally {
    process.off("SIGINT", stop).off("SIGTERM", stop);
    await store?.close();
  }
}
