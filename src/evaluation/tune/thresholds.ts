import { z } from "zod";
import { type Council, councilOf, engineOf } from "../../council.js";
import { addDays, daysBetween } from "../../domain/dates.js";
import { CouncilError, parseInput, refuseOption } from "../../domain/errors.js";
import { type Estimate, meanOf, sideOf } from "../../domain/outcomes/intervals.js";
import { mergePolicies, type PolicyInput, policySchema } from "../../domain/policy/policy.js";
import { mean } from "../../domain/statistics.js";
import { type BacktestOptions, backtest } from "../backtest/backtest.js";
import { backtestTermsOf } from "../backtest/options.js";

/** What is searched, and the step tried either side of its value. No cap on size or loss, and no flag, is among them. */
const ON_PRICES = {
  "twins.overboughtRsi": 8,
  "twins.aim": 0.2,
  "twins.rewardToRisk": 0.5,
  "stops.atrs.min": 1.5,
};
/** These change nothing in a test on prices alone. */
const ON_ACCOUNTS = { "twins.decisiveLean": 0.2, "score.maxPe": 5, "score.minRoe": 0.04 };

/** Thresholds by their dotted paths in the policy. */
type Changes = Record<string, number>;
type Span = { from: string; to: string };

export interface ThresholdOptions extends Omit<BacktestOptions, "ablate" | "cutoff" | "confirm" | "fresh"> {
  /** How many equal stretches the dates are cut into: 4 by default. The first is only searched. */
  folds?: number;
}

/** How a stretch went. With no trade, the Sharpe ratio is 0. */
interface Result {
  sharpe: number;
  totalReturn: number;
  /** Each day's return, scaled so that their mean is the Sharpe ratio. */
  days: { date: string; value: number }[];
}

export interface ThresholdTuning {
  tuned: "thresholds";
  verdict: "better" | "noBetter";
  /** Each stretch after the first, traded with the thresholds that the earlier ones chose, and with the default. */
  folds: (Span & { changes: Changes } & Record<"default" | "chosen", Omit<Result, "days">>)[];
  /** The chosen thresholds' Sharpe ratio less the default's, over those stretches. */
  gain: Estimate | null;
  /** The last stretch's choice. */
  changes: { path: string; from: number; to: number }[];
  /** The same, as a policy. */
  policy: PolicyInput;
  warnings: string[];
}

const policyOf = (changes: Changes): PolicyInput =>
  mergePolicies(
    ...Object.entries(changes).map(
      ([path, value]) =>
        path.split(".").reduceRight<unknown>((inner, key) => ({ [key]: inner }), value) as PolicyInput,
    ),
  );

function spansOf({ from, to, horizonDays }: Span & { horizonDays: number }, folds: number): Span[] {
  const length = daysBetween(from, to) / folds;
  if (length < 2 * horizonDays)
    refuseOption(
      `${folds} stretches of two horizons each need ${folds * 2 * horizonDays} days, and ${from} to ${to} has ${daysBetween(from, to)}. Start earlier, or give fewer folds or a shorter horizon.`,
    );
  const day = (fold: number): string => addDays(from, Math.round(fold * length));
  return Array.from({ length: folds }, (_, fold) => ({
    from: addDays(day(fold), fold && 1),
    to: day(fold + 1),
  }));
}

/**
 * Searches the twins' thresholds walk-forward: each stretch of dates is traded with what did best in the stretches
 * before it, beside the default. It calls no model, and changes nothing.
 *
 * @example
 * const { verdict, policy } = await tuneThresholds(council, ["AAPL", "KO"], { from: "2020-01-01", priceOnly: true });
 */
export async function tuneThresholds(
  council: Council,
  tickers: readonly string[],
  { folds: count = 4, onProgress, ...options }: ThresholdOptions,
): Promise<ThresholdTuning> {
  const engine = engineOf(council);
  const twins = councilOf(engine.variant({ model: "rules", seats: undefined, fallbackModel: undefined }));
  const terms = backtestTermsOf(tickers, options, engine.policy);
  const spans = spansOf(terms, parseInput(z.int().min(2).max(12), count, "number of folds"));
  const current = (path: string): number =>
    path.split(".").reduce((table, key) => Object(table)[key], Object(policySchema.parse(terms.policy)));
  const steps = Object.entries(terms.priceOnly ? ON_PRICES : { ...ON_PRICES, ...ON_ACCOUNTS });
  const candidates = steps
    .flatMap(([path, step]) =>
      [-step, step].map((by) => ({ path, value: Number((current(path) + by).toFixed(4)), gain: 0 })),
    )
    .filter(
      ({ path, value }) =>
        policySchema.safeParse(mergePolicies(terms.policy, policyOf({ [path]: value }))).success,
    );

  const warnings = new Set<string>();
  const total = (spans.length - 1) * (candidates.length + 2) + 1;
  let done = 0;
  async function run(span: Span, changes: Changes): Promise<Result> {
    const policy = mergePolicies(options.policy, policyOf(changes));
    const tested = await backtest(twins, tickers, { ...options, ...span, policy });
    onProgress?.({ strategy: "Thresholds", done: ++done, total });
    const { sharpe, totalReturn, equity, degraded } = tested.strategies[0] as (typeof tested.strategies)[0];
    if (degraded)
      throw new CouncilError(
        "SOURCE_UNAVAILABLE",
        "A source failed during a backtest, so the thresholds cannot be compared. Run it again.",
      );
    for (const warning of tested.warnings) warnings.add(warning);
    for (const { symbol } of tested.coverage.skipped)
      warnings.add(`${symbol} had no usable prices on some dates.`);
    for (const { symbol } of tested.coverage.withoutStatements)
      warnings.add(`${symbol} had no statements on some dates, and could not be bought then.`);
    const returns = equity.slice(1).map((value, at) => value / (equity[at] as number) - 1);
    const unit = (mean(returns) ?? 0) / (sharpe || Number.POSITIVE_INFINITY) || 1;
    const days = returns.map((value, at) => ({ date: tested.days[at + 1] as string, value: value / unit }));
    return { sharpe: sharpe ?? 0, totalReturn, days };
  }

  const folds: ThresholdTuning["folds"] = [];
  const gains: { period: number; value: number }[] = [];
  for (const [at, span] of spans.entries()) {
    const usual = await run(span, {});
    if (at) {
      // In rising order, so that of a threshold's two steps the better one is kept.
      const winners = candidates.filter(({ gain }) => gain > 0).sort((a, b) => a.gain - b.gain);
      const changes = Object.fromEntries(winners.map(({ path, value }) => [path, value]));
      const { days, ...chosen } = await run(span, changes);
      const { sharpe, totalReturn } = usual;
      folds.push({ ...span, changes, chosen, default: { sharpe, totalReturn } });
      for (const [day, { date, value }] of days.entries()) {
        const period = Math.floor(daysBetween(terms.from, date) / terms.horizonDays);
        gains.push({ period, value: value - (usual.days[day]?.value ?? 0) });
      }
    }
    for (const candidate of at < spans.length - 1 ? candidates : [])
      candidate.gain += (await run(span, { [candidate.path]: candidate.value })).sharpe - usual.sharpe;
  }
  const gain = meanOf(gains);
  const last = folds.at(-1)?.changes ?? {};
  const changes = Object.entries(last).map(([path, to]) => ({ path, from: current(path), to }));
  const verdict = changes.length && sideOf(gain) === "above" ? "better" : "noBetter";
  const policy = policyOf(last);
  return { tuned: "thresholds", verdict, folds, gain, changes, policy, warnings: [...warnings] };
}
