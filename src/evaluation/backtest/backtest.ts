import { ideasOf } from "../../book/ideas.js";
import { type Market, readMarket } from "../../book/market.js";
import { advisedBy, twinsAlone } from "../../book/strategies/council.js";
import { STRATEGIES } from "../../book/strategies/index.js";
import { type Setting, type Strategy, symbolsOf } from "../../book/strategy.js";
import { type Council, engineOf } from "../../council.js";
import { tradesIn } from "../../domain/account/account.js";
import type { Models } from "../../domain/contracts/models.js";
import { CouncilError, refuseOption } from "../../domain/errors.js";
import { refuseHindsight } from "../../domain/outcomes/hindsight.js";
import { policySchema } from "../../domain/policy/policy.js";
import { totalUsage } from "../../domain/turns.js";
import { ENGINE_VERSION } from "../../domain/version.js";
import { type Engine, withModels } from "../../engine.js";
import { portfolioManager } from "../../nodes/portfolio-manager.js";
import { rememberedCutoff } from "../probe.js";
import { caveatsOf } from "./caveats.js";
import { Coverage, countsOf } from "./coverage.js";
import { type CostEstimate, estimateOf, refuseCostly, rehearsed } from "./estimate.js";
import { amongMembers, membersSeen } from "./members.js";
import { controlAdviser, meter, withoutSeat } from "./models.js";
import { type BacktestOptions, type BacktestTerms, backtestTermsOf } from "./options.js";
import type { Backtest } from "./result.js";
import { baselinesOf, measured, type Walk, walk } from "./walk.js";

export type { Backtest, BacktestOptions };

type Run = Walk & { coverage: Coverage };
type Maker = (setting: Setting) => Strategy;

function settingOf(
  engine: Engine,
  { symbols, currency, horizonDays, policy, signal, seed }: BacktestTerms,
): Setting {
  const named = symbols.length ? symbols : undefined;
  return { engine, tickers: symbols, named, seed, options: { currency, horizonDays, policy, signal } };
}

/** Only the reference's tickers may be funds. Throws when none of them has any prices. */
async function marketOf(engine: Engine, terms: BacktestTerms): Promise<Market> {
  const { symbols, from, to, dates, currency, signal, fresh } = terms;
  const strategy = STRATEGIES[terms.strategy](settingOf(engine, terms));
  const market = await readMarket(engine.data, {
    ...{ from, currency, signal, fresh },
    symbols: [...symbols, ...symbolsOf(strategy)],
    dates: [...dates, to],
    policy: policySchema.parse(terms.policy),
  });
  for (const symbol of symbols.filter(
    (one) => market.listings.get(one)?.fund && !strategy.symbols?.includes(one),
  )) {
    const message = `${symbol} is not a company's share. Give a company's ticker, such as AAPL or HSBA.L.`;
    market.missing.set(symbol, new CouncilError("NOT_A_SHARE", message));
  }
  const wanted = symbols.length ? symbols : (strategy.symbols ?? []);
  if (wanted.every((symbol) => market.missing.has(symbol))) throw market.missing.get(wanted[0] as string);
  return market;
}

async function run(make: Maker, engine: Engine, market: Market, terms: BacktestTerms): Promise<Run> {
  const coverage = new Coverage();
  const tickers = terms.symbols.filter((symbol) => !market.missing.has(symbol));
  const setting = {
    ...settingOf(engine, terms),
    tickers,
    onJudged: coverage.note,
    onAsked: coverage.noteSeat,
  };
  return { ...(await walk(amongMembers(make, setting, terms), market, terms)), coverage };
}

/** Refuses a council that has nothing to judge, before any model is paid. */
function judging(walked: Run, { strategy }: BacktestTerms): Run {
  const [skipped] = walked.coverage.summary().skipped;
  if (strategy === "council" && skipped && !walked.coverage.decisions.length)
    throw new CouncilError("NO_PRICES", `No ticker can be judged on any date. ${skipped.reason}`);
  return walked;
}

/** Once its cost is confirmed: the strategy with its models, the council's twins and one-prompt control, and any ablations. */
async function runModels(
  engine: Engine,
  models: Models,
  market: Market,
  terms: BacktestTerms,
): Promise<[Run, ...Run[]]> {
  const make = STRATEGIES[terms.strategy];
  const runOf = (maker: Maker, seated = engine): Promise<Run> => run(maker, seated, market, terms);
  const twins = terms.strategy === "council" ? judging(await runOf(twinsAlone), terms) : undefined;
  async function estimate(): Promise<CostEstimate> {
    if (twins) return estimateOf({ ...engine, models }, twins.coverage, terms);
    return rehearsed(models, terms, async (rehearse) => {
      const main = await runOf((setting) => make({ ...setting, rehearse }), { ...engine, models });
      for (const control of main.strategy.controls ?? []) await walk(control, market, terms, main);
    });
  }
  const confirm = terms.confirm ?? (engine.options.budgetUsd ? undefined : refuseCostly);
  if (confirm && !(await confirm(await estimate())))
    throw new CouncilError("ABORTED", "The backtest was not confirmed, and no model was called.");

  const main = await runOf(make, withModels(engine, models));
  const others = twins ? [twins] : [];
  if (twins && models.nameFor(portfolioManager.name)) {
    const adviser = controlAdviser({ ...engine, models });
    others.push(await runOf((setting) => advisedBy(adviser, "control", "One prompt", setting)));
  }
  for (const seat of terms.ablate ? main.coverage.asked : []) {
    const ablated: Maker = (setting) => ({
      ...make(setting),
      id: `without:${seat}`,
      label: `Twin as ${seat}`,
    });
    others.push(await runOf(ablated, withModels(engine, withoutSeat(seat, models))));
  }
  return [main, ...others];
}

/**
 * Puts the listings before the council on past dates, with what was public on each, and trades its orders in a
 * simulated account beside the baselines. It stores no analysis and recalls none. Models' replies go to the
 * cache of the council's store, so a backtest that was stopped resumes when it is run again.
 *
 * @example
 * const result = await backtest(council, ["AAPL", "HSBA.L"], { from: "2020-01-01", priceOnly: true });
 */
export async function backtest(
  council: Council,
  tickers: readonly string[],
  options: BacktestOptions,
): Promise<Backtest> {
  const live = engineOf(council);
  const terms = backtestTermsOf(tickers, options, live.policy);
  const { symbols, from, to, every, capital, currency, horizonDays, seed, dates, priceOnly } = terms;
  refuseHindsight(live.lineUp.weights, from);
  const seated = live.variant({ store: undefined }, { priceOnly });
  const names = [...new Set(Object.values(seated.lineUp.models))].filter((name) => name !== "rules");
  // The council's own models serve every run, so that its budget and its cache cover them all.
  const models = names.length && live.models ? meter(live.models, terms.fresh) : undefined;
  if (terms.ablate && !models)
    refuseOption(
      "An ablation replaces a model by its twin, and no model has a seat. Choose a model, or drop the ablation.",
    );

  const market = await marketOf(seated, terms);
  const walked: [Run, ...Run[]] = models
    ? await runModels(seated, models, market, terms)
    : [judging(await run(STRATEGIES[terms.strategy], seated, market, terms), terms)];
  const [main] = walked;
  for (const symbol of terms.members || terms.strategy === "reference" ? [] : symbols) {
    const problem = market.missing.get(symbol);
    if (problem) for (const _ of dates) main.coverage.skip(symbol, problem.message);
  }
  const cutoff = models
    ? (terms.cutoff ?? (await rememberedCutoff(live.store, names, models.versions)))
    : null;
  const clean = cutoff ? dates.find((date) => date > cutoff) : undefined;
  const { baselines, luck } = await baselinesOf(main, walked, market, terms);
  const { halted = null, paused, waiting } = main.ledger;
  const plans = [...main.plans.values()];
  const dropped = countsOf(plans.flatMap((plan) => plan.dropped.map(({ brake }) => brake)));
  const whyUnfilled = (order: string) =>
    waiting.some(({ id }) => id === order) ? undefined : "Its order ended unfilled.";
  const result: Omit<Backtest, "warnings" | "caveats"> = {
    formatVersion: 1,
    engineVersion: ENGINE_VERSION,
    strategy: terms.strategy,
    symbols: symbols.length ? symbols : [...(main.strategy.symbols ?? [])],
    ...{ from, to, every, capital, currency, horizonDays, seed },
    thesis: priceOnly ? "liquid" : (terms.policy.thesis?.preset ?? "open"),
    models: names,
    cutoff,
    strategies: [...walked, ...baselines].map((entrant) => measured(entrant, clean)),
    luck,
    coverage: main.coverage.summary(),
    members: membersSeen(terms, market),
    brakes: { dropped: Object.fromEntries(dropped), halted, ...(paused && { paused }) },
    ...(terms.strategy === "swing" && { ideas: ideasOf(plans, main.movements, whyUnfilled) }),
    dates,
    days: main.values.map(({ date }) => date),
    decisions: main.coverage.decisions.map((decision) => ({
      ...decision,
      contaminated: Boolean(models) && !(clean && decision.date >= clean),
    })),
    trades: tradesIn(main.movements).map(({ order: _order, lot: _lot, ...trade }) => trade),
    usage: models?.usage ?? totalUsage([]),
  };
  const { schools, analysts } = priceOnly || terms.strategy !== "council" ? live.options : {};
  const unseated = [schools ? "the schools" : [], analysts?.length ? "the added analysts" : []].flat();
  return {
    ...result,
    ...caveatsOf(result, market, main.coverage.fictional, unseated, main.strategy.symbols),
  };
}
