import { lstat, mkdir, writeFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { engineOf } from "../../council.js";
import { messageOf, refuseOption } from "../../domain/errors.js";
import { tunePrompt } from "../../evaluation/tune/prompt.js";
import { type ThresholdOptions, tuneThresholds } from "../../evaluation/tune/thresholds.js";
import { tuningPage } from "../../report/backtest/tuning.js";
import type { Flags } from "../flags.js";
import { status } from "../output.js";
import { expandHome } from "../paths.js";
import { present } from "../present.js";
import { withSession } from "../session.js";
import { SETTINGS_FILE } from "../settings/load.js";
import { tickersFrom } from "../tickers.js";
import { cannotWrite } from "../write-whole.js";

type Span = Partial<Pick<ThresholdOptions, "from" | "to" | "every" | "priceOnly" | "folds">>;
type TuneFlags = Flags & Span & { prompt?: string; out: string };

/** Writes a file that is not there yet. */
async function create(file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, `${text}\n`, { flag: "wx" });
  } catch (error) {
    throw cannotWrite(file, messageOf(error));
  }
}

export async function action(args: readonly string[], flags: TuneFlags): Promise<void> {
  const { prompt: seat, from, to, every, priceOnly, folds } = flags;
  const out = expandHome(flags.out);
  const promptFile = `${out.replace(/\.json$/i, "")}.md`;
  if (basename(out) === SETTINGS_FILE)
    refuseOption(`A file named ${SETTINGS_FILE} would apply by itself. Give --out another name.`);
  if (seat !== undefined && (priceOnly || folds))
    refuseOption("--price-only and --folds are for thresholds, not for a prompt.");
  for (const file of seat === undefined ? [out] : [out, promptFile])
    if (await lstat(file).catch(() => undefined))
      refuseOption(`${file} is already there. Move it, or give another --out.`);
  const tickers = await tickersFrom(args, flags);

  return withSession(flags, seat === undefined ? { model: "rules" } : {}, async ({ council, run }) => {
    const { capital, currency, horizonDays, policy, signal } = run;
    const onProgress: ThresholdOptions["onProgress"] = ({ strategy, done, total }) =>
      status(`${strategy}: ${done} of ${total}`);
    const shared = { to, every, horizonDays, policy, signal, onProgress };
    const { options, lineUp } = engineOf(council);
    const asksModel = Object.values(lineUp.models).some((model) => model !== "rules");
    if (seat !== undefined && asksModel && !options.budgetUsd)
      refuseOption("Tuning a prompt calls a model up to 100 times or so. Give --budget USD.");
    const tuning = await (seat === undefined
      ? tuneThresholds(council, tickers, {
          ...{ ...shared, capital, currency, priceOnly, folds },
          from: from ?? refuseOption("Give --from, the first day to search, or --prompt SEAT."),
        })
      : tunePrompt(council, tickers, { ...shared, seat, from })
    ).finally(status);
    const settings =
      tuning.tuned === "prompt"
        ? tuning.prompt && { prompts: { [tuning.seat]: basename(promptFile) } }
        : tuning.changes.length && { policy: tuning.policy };
    const file = settings ? out : null;
    if (tuning.tuned === "prompt" && tuning.prompt) await create(promptFile, tuning.prompt);
    if (settings) await create(out, JSON.stringify(settings, null, 2));
    await present([{ ...tuning, file }], () => tuningPage(tuning, file), flags);
  });
}
