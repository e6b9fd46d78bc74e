import { type Council, councilOf, engineOf } from "../council.js";
import type { Store } from "../domain/contracts/store.js";
import { DAY_MS } from "../domain/dates.js";
import { CouncilError } from "../domain/errors.js";
import type { Night } from "../domain/watch/night.js";
import { withModels } from "../engine.js";
import type { AnalyzeOptions } from "../graph/run.js";
import { NIGHTLY_DEFAULTS, type NightlySettings } from "../options/nightly.js";

/** What each step works with. */
export interface Tonight {
  council: Council;
  store: Store;
  settings: NightlySettings;
  /** The terms of each analysis. */
  run: AnalyzeOptions;
  night: Night;
  /** Stores `night` as it stands. */
  save(): Promise<void>;
  /** Read once, by the first step that needs it. */
  universe(): Promise<string[]>;
}

/** Stops the night when too much of a step's work failed. `faults` say why, one for each listing. */
export function stopIfTooManyFailed(
  { settings }: Tonight,
  faults: readonly string[],
  total: number,
  what: string,
): void {
  const { maxUnchecked } = settings;
  // One suspended holding in a short list must not keep the books and the backup waiting, night after night.
  const usual = Math.max(NIGHTLY_DEFAULTS.maxUnchecked * total, total > 2 ? 1 : 0);
  if (faults.length <= (maxUnchecked === undefined ? usual : maxUnchecked * total)) return;
  throw new CouncilError(
    "SOURCE_UNAVAILABLE",
    `${faults.length} of ${total} ${what}. The first: ${faults[0]}`,
  );
}

export function budgetOf({ council, settings }: Tonight): number {
  const councils = engineOf(council).options.budgetUsd;
  return Math.min(settings.budgetUsd ?? councils ?? NIGHTLY_DEFAULTS.budgetUsd, councils ?? Infinity);
}

/** The council, until the night has spent this share of its budget. What it spends is stored call by call. */
export function councilWithin(tonight: Tonight, share: number): Council {
  const { night, save } = tonight;
  const budgetUsd = Math.max(0, budgetOf(tonight) * share - night.spentUsd);
  const engine = engineOf(tonight.council).variant({ budgetUsd });
  const { models } = engine;
  return councilOf(
    withModels(
      { ...engine, resumableMs: DAY_MS / 2 },
      models && {
        ...models,
        async ask(call) {
          const answer = await models.ask(call);
          night.spentUsd += answer.usage.costUsd ?? 0;
          if (answer.usage.costUsd) await save();
          return answer;
        },
      },
    ),
  );
}
