import { z } from "zod";
import { STRATEGY_NAMES } from "../../domain/book/names.js";
import { addDays, dayOf } from "../../domain/dates.js";
import { parseInput, refuseOption } from "../../domain/errors.js";
import { formatNumber } from "../../domain/format.js";
import { type Members, membersOn } from "../../domain/listing/members.js";
import { parseTicker } from "../../domain/listing/symbols.js";
import { DEFAULT_CAPITAL } from "../../domain/mandate.js";
import { mergePolicies, type PolicyInput, policySchema } from "../../domain/policy/policy.js";
import { type Interval, scheduleOf } from "../../domain/simulation/schedule.js";
import { daySchema } from "../../domain/snapshot/prices.js";
import { sum } from "../../domain/statistics.js";
import { aFunction } from "../../graph/analysts.js";
import { runOptionsSchema } from "../../options/schemas.js";
import type { CostEstimate } from "./estimate.js";

const MAX_TICKERS = 500;
const MAX_MEMBERS = 5000;
const MAX_DECISIONS = 200_000;
const EARLIEST = "1970-01-01";

const spellSchema = z.object({ ticker: z.string(), from: daySchema, until: daySchema.optional() });
const membersSchema = z.object({ from: daySchema, to: daySchema, spells: z.array(spellSchema) });
const intervalSchema = z.union(
  [z.enum(["week", "month", "quarter"]), z.int().min(1).max(3650)],
  "expected week, month, quarter or a number of days",
);
const callback = <Call>() => (aFunction as z.ZodType<Call, Call>).optional();

const optionsSchema = runOptionsSchema
  .pick({ currency: true, horizonDays: true, policy: true, fresh: true })
  .extend({
    capital: z.number().min(1).max(1e13).default(DEFAULT_CAPITAL),
    /** The day of the first decisions. */
    from: daySchema,
    /** The day of the last valuation: yesterday by default. */
    to: daySchema.optional(),
    /** `month` by default, and 1 for `swing`. */
    every: intervalSchema.optional(),
    /** `council` by default. */
    strategy: z.enum(STRATEGY_NAMES).default("council"),
    /** From `readMembers`. On each date only its members are candidates: all of them, or those among the tickers. */
    members: (membersSchema as z.ZodType<Members, Members>).optional(),
    /** Trade on the market analyst and the liquidity check alone. */
    priceOnly: z.boolean().default(false),
    /** Run again for each seat that a model takes, with its twin in its place. */
    ablate: z.boolean().default(false),
    /** The last day that the models can know of, in place of what `probe` found. */
    cutoff: daySchema.optional(),
    /** For the random picks. */
    seed: z.int().min(0).max(1e9).default(1),
    /** Asked before the first model call. Unless it gives true, the backtest ends with `ABORTED`. */
    confirm: callback<(estimate: CostEstimate) => boolean | Promise<boolean>>(),
    /** Told of each date that a strategy has been through. */
    onProgress: callback<(progress: { strategy: string; done: number; total: number }) => void>(),
    signal: z.instanceof(AbortSignal).optional(),
  });

/** What to test, and on what terms. The account starts as cash. */
export interface BacktestOptions extends z.input<typeof optionsSchema> {}

/** The options with every default settled. */
export interface BacktestTerms extends z.output<typeof optionsSchema> {
  to: string;
  every: Interval;
  policy: PolicyInput;
  /** Sorted, so that the order in which they were typed changes nothing. */
  symbols: string[];
  dates: string[];
  /** With `members`: those of each date. */
  candidates?: Map<string, Set<string>>;
}

/** Checks all that can be checked without a request. The thesis is `open` unless a policy names another. */
export function backtestTermsOf(
  tickers: readonly string[],
  options: BacktestOptions,
  house?: PolicyInput,
): BacktestTerms {
  const given = parseInput(optionsSchema, options ?? {}, "option");
  const typed = parseInput(z.array(z.string()), tickers, "list of tickers", "BAD_TICKER");
  const { members } = given;
  if (!(typed.length || members || given.strategy === "reference") || typed.length > MAX_TICKERS)
    refuseOption(`A backtest takes 1 to ${MAX_TICKERS} tickers, not ${formatNumber(typed.length)}.`);
  const named = [...new Set(typed.map((ticker) => parseTicker(ticker)))].sort();
  const today = dayOf(Date.now());
  const { from, to = addDays(today, -1) } = given;
  if (to > today) refuseOption(`The backtest would end on ${to}, in the future. Give ${today} or earlier.`);
  if (from >= to) refuseOption(`The backtest must start before it ends on ${to}, and ${from} does not.`);
  if (from < EARLIEST) refuseOption(`A backtest starts on ${EARLIEST} or later, not on ${from}.`);
  const { every = given.strategy === "swing" ? 1 : "month" } = given;
  const dates = scheduleOf(from, to, every);
  const candidates =
    members && new Map(dates.map((date) => [date, new Set(membersOn(members, date, named))]));
  const each = [...(candidates?.values() ?? [])];
  const symbols = candidates ? [...new Set(each.flatMap((listed) => [...listed]))].sort() : named;
  if (members && !symbols.length)
    refuseOption(`None of the tickers is a member on any date from ${from} to ${to}.`);
  if (symbols.length > MAX_MEMBERS)
    refuseOption(`A backtest takes at most ${formatNumber(MAX_MEMBERS)} members.`);
  if ((candidates ? sum(each.map(({ size }) => size)) : dates.length * symbols.length) > MAX_DECISIONS) {
    refuseOption(
      `${symbols.length} tickers on ${formatNumber(dates.length)} dates pass the limit of ${formatNumber(MAX_DECISIONS)} decisions. Give fewer tickers or a longer interval.`,
    );
  }
  const policy = mergePolicies({ thesis: { preset: "open" } }, house, given.policy);
  parseInput(policySchema, policy, "policy");
  return { ...given, to, every, policy, symbols, dates, candidates };
}
