import { z } from "zod";
import { type Council, engineOf } from "../../council.js";
import type { Models } from "../../domain/contracts/models.js";
import { addDays, dayOf } from "../../domain/dates.js";
import { CouncilError, parseInput, refuseOption } from "../../domain/errors.js";
import { formatMoney } from "../../domain/format.js";
import { type Estimate, meanOf, sideOf } from "../../domain/outcomes/intervals.js";
import { sum } from "../../domain/statistics.js";
import { listOf, plainText } from "../../domain/text.js";
import { claimsOf, type Usage } from "../../domain/turns.js";
import { takeTurn } from "../../graph/turn.js";
import { createPrompts, readPrompt } from "../../nodes/prompts.js";
import { quote } from "../../nodes/say.js";
import { LONGEST_PROMPT } from "../../options/council.js";
import { meter } from "../backtest/models.js";
import { type BacktestOptions, backtestTermsOf } from "../backtest/options.js";
import { casesFor, type TuningCase } from "./cases.js";

const REWRITES = 3;
/** One struck claim costs as much as this many tokens, and an invalid reply as much as this many struck claims. */
const TOKENS_A_CLAIM = 1000;
const CLAIMS_A_REPLY = 3;
/** Saying nothing would win on every count, so a prompt must keep this share of the claims that stand. */
const LEAST_KEPT = 0.8;
const FAULTS_SHOWN = 12;

interface PromptOptions
  extends Partial<
    Pick<BacktestOptions, "from" | "to" | "every" | "horizonDays" | "policy" | "onProgress" | "signal">
  > {
  seat: string;
}

/** What a prompt's replies came to, over some cases. `claims` are those that stood. */
type Tally = Record<"struck" | "invalid" | "tokens" | "claims", number>;
type Trial = Tally & { faults: string[] };

export interface PromptTuning {
  tuned: "prompt";
  verdict: "better" | "noBetter";
  seat: string;
  /** The rewrite that did best in the search; null when none beat the default there. */
  prompt: string | null;
  rewrites: number;
  cases: { searched: number; unseen: number };
  /** On the cases that the search never saw. */
  default: Tally;
  chosen: Tally | null;
  /** The fall in a case's loss, in struck claims. */
  gain: Estimate | null;
  usage: Usage;
  warnings: string[];
}

const replySchema = z.strictObject({ prompt: z.string().trim().min(1).max(LONGEST_PROMPT) });

const lossOf = ({ struck, invalid, tokens }: Tally): number =>
  struck + CLAIMS_A_REPLY * invalid + tokens / TOKENS_A_CLAIM;

function tallyOf(trials: readonly Trial[]): Tally {
  const total = (field: keyof Tally): number => sum(trials.map((trial) => trial[field]));
  return {
    struck: total("struck"),
    invalid: total("invalid"),
    tokens: total("tokens"),
    claims: total("claims"),
  };
}

const saysEnough = (one: Tally, usual: Tally): boolean => one.claims >= LEAST_KEPT * usual.claims;

/** Asks the seat's own model to mend its prompt. A rewrite under half as long has dropped the brief, and is refused. */
async function rewritten(
  models: Models,
  seat: string,
  prompt: string,
  trials: readonly Trial[],
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { struck, invalid, tokens } = tallyOf(trials);
  const faults = trials.flatMap((trial) => trial.faults).slice(0, FAULTS_SHOWN);
  const answer = await models.ask<string>({
    ...{ seat, round: 1, vote: 1, fresh: true, config: { signal }, schema: replySchema },
    system: readPrompt("tune").text,
    user: [
      `## The prompt\n${prompt}`,
      `## What code adds after it\n${readPrompt("house-rules").text}`,
      `## Its record\n${trials.length} cases: ${struck} struck claims, ${invalid} invalid replies, ${tokens} tokens.`,
      ...faults.map((fault) => `- ${quote(plainText(fault, 400))}`),
    ].join("\n\n"),
    accept(reply) {
      const value = replySchema.safeParse(reply).data?.prompt ?? "";
      return value.length * 2 >= prompt.length
        ? { value }
        : { problem: "It must be the whole prompt, with all of its brief." };
    },
  });
  return "value" in answer ? answer.value : undefined;
}

/**
 * Rewrites one seat's prompt for fewer struck claims, invalid replies and tokens, on half of the cases, and tries the best
 * rewrite on the other half beside the default. The search stops in time for that within the council's `budgetUsd`.
 *
 * @example
 * const { verdict, prompt } = await tunePrompt(council, ["AAPL", "KO"], { seat: "market", from: "2024-01-01" });
 */
export async function tunePrompt(
  council: Council,
  tickers: readonly string[],
  options: PromptOptions,
): Promise<PromptTuning> {
  const engine = engineOf(council);
  const { lineUp } = engine;
  const { prompts, budgetUsd = Number.POSITIVE_INFINITY } = engine.options;
  const { seat: given, from, ...rest } = options;
  const name = parseInput(z.string(), given, "seat");
  const asked = Object.keys(lineUp.models).filter((one) => lineUp.models[one] !== "rules");
  if (!engine.models || !asked.includes(name)) {
    const others = asked.length
      ? `Those that have one are ${listOf(asked)}.`
      : "Set a model's key to tune a prompt.";
    refuseOption(`No model sits as "${plainText(name, 40)}". ${others}`);
  }
  const start = from ?? addDays(dayOf(Date.now()), -2);
  const terms = backtestTermsOf(tickers, { ...rest, from: start }, engine.policy);
  const { signal, onProgress } = terms;
  const cases = await casesFor(engine, name, terms, from ? terms.dates : [undefined]);
  const [searched, unseen] = [cases.slice(0, cases.length >> 1), cases.slice(cases.length >> 1)];
  // A cached reply has no tokens, and no trace of the invalid one before it.
  const models = meter(engine.models, true);

  async function trialsOf(prompt: string, some: readonly TuningCase[]): Promise<Trial[]> {
    const promptOf = createPrompts({ [name]: prompt }, lineUp.language);
    const seating = { ...engine, models, promptOf, strict: false, lineUp: { ...lineUp, votes: 1 } };
    const trials: Trial[] = [];
    for (const { seat, input } of some) {
      const { turn, replies } = await takeTurn(seat, input, seating, { fresh: true, config: { signal } });
      const [reply] = replies;
      if (!reply?.texts.length)
        throw new CouncilError(
          "SEAT_FAILED",
          `${turn.failure} An outage says nothing of a prompt, so run it again.`,
        );
      const invalid = reply.texts.length - Number(reply.accepted);
      trials.push({
        struck: turn.struck.length,
        invalid,
        tokens: turn.usage.inputTokens + turn.usage.outputTokens,
        claims: reply.accepted ? claimsOf(turn).length : 0,
        faults: [
          ...turn.struck.map(({ text, reason }) => `Struck: ${text} (${reason})`),
          ...(turn.failure ? [turn.failure] : []),
        ],
      });
      onProgress?.({ strategy: "Cases", done: trials.length, total: some.length });
    }
    return trials;
  }

  const [{ seat }] = cases as [TuningCase];
  const current = prompts?.[name] ?? seat.prompt ?? readPrompt(seat.like ?? name).text;
  const usual = await trialsOf(current, unseen);
  const passUsd = models.usage.costUsd ?? 0;
  // Passes over half of the cases, with one to spare for a rewrite and for longer replies.
  const affords = (passes: number): boolean =>
    (models.usage.costUsd ?? 0) + (passes + 1) * passUsd <= budgetUsd;
  if (!affords(3)) {
    const least = formatMoney(Number((5.5 * passUsd).toPrecision(2)), "USD");
    throw new CouncilError(
      "BUDGET_SPENT",
      `To try one rewrite on these cases takes a budget of about ${least}. Raise it, or give fewer cases.`,
    );
  }
  const first = await trialsOf(current, searched);
  let best = { prompt: current, trials: first };
  const warnings = new Set<string>();
  let rewrites = 0;
  for (; rewrites < REWRITES && affords(2); rewrites++) {
    const prompt = await rewritten(models, name, best.prompt, best.trials, signal);
    if (!prompt) warnings.add("The model was asked for a rewrite, and gave none that could be used.");
    if (!prompt || prompt === best.prompt) continue;
    const trials = await trialsOf(prompt, searched);
    const tally = tallyOf(trials);
    if (lossOf(tally) < lossOf(tallyOf(best.trials)) && saysEnough(tally, tallyOf(first)))
      best = { prompt, trials };
  }
  if (rewrites < REWRITES) warnings.add(`The budget allowed ${rewrites} of ${REWRITES} rewrites.`);

  const prompt = best.prompt === current ? null : best.prompt;
  const tried = prompt === null ? [] : await trialsOf(prompt, unseen);
  const gain = meanOf(
    tried.map((trial, at) => ({ period: at, value: lossOf(usual[at] as Trial) - lossOf(trial) })),
  );
  const verdict =
    sideOf(gain) === "above" && saysEnough(tallyOf(tried), tallyOf(usual)) ? "better" : "noBetter";
  return {
    ...{ tuned: "prompt", verdict, seat: name, prompt, rewrites, gain },
    cases: { searched: searched.length, unseen: unseen.length },
    default: tallyOf(usual),
    chosen: prompt === null ? null : tallyOf(tried),
    usage: models.usage,
    warnings: [...warnings],
  };
}
