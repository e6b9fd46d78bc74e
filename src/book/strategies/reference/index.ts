import { sharesOf } from "../../../domain/account/account.js";
import type { Dropped, Proposal, Quote, Refusal } from "../../../domain/account/brakes.js";
import { roundToLots } from "../../../domain/account/ticks.js";
import { daysBetween } from "../../../domain/dates.js";
import { CouncilError } from "../../../domain/errors.js";
import { formatPercent } from "../../../domain/format.js";
import { mandateSchema } from "../../../domain/mandate.js";
import type { Allocation } from "../../../domain/policy/strategies.js";
import { sum } from "../../../domain/statistics.js";
import { type Day, policyOf, type Setting, type Strategy, type StrategyPlan } from "../../strategy.js";
import { holdIndices, spending } from "../controls.js";
import { referenceLinesOf, type Weighed, weighLines } from "./lines.js";
import { manager, type Tilter, tilted } from "./tilts.js";

const TURNOVER_DAYS = 30;
/** Coins are bought in parts this small. */
const COIN_LOT = 1e-6;

/** The day on which each line first stood at its weight. Until then, buying it is not turnover. */
export type Reached = Record<string, string>;

/**
 * The orders that take the day's lots to these weights of a `share` of the account. A lot that is no line's is
 * sold, so a caller with lots of its own leaves them out of the day.
 */
export function ordersTowards(
  setting: Setting,
  lines: readonly Weighed[],
  { date, account: { lots }, value, waiting, quoteOf, state = {} }: Day<Reached>,
  share = 1,
): Required<Pick<StrategyPlan<Reached>, "orders" | "dropped" | "weights" | "state">> {
  const { reference: rules, brakes } = policyOf(setting);
  const { horizonDays } = mandateSchema.parse({ horizonDays: setting.options.horizonDays });
  const money = value.equity * share;
  const reached = { ...state };
  const orders: Proposal[] = [];
  const dropped: Dropped[] = [];
  const recent = lots.filter(
    ({ symbol, bought }) =>
      bought && bought > (reached[symbol] ?? date) && daysBetween(bought, date) < TURNOVER_DAYS,
  );
  let budget =
    rules.maxTurnover * money -
    sum(recent.map(({ symbol, shares, paid }) => shares * paid * (quoteOf(symbol)?.rate ?? 0)));

  function objection(
    symbol: string,
    side: Proposal["side"],
    { costs }: Quote,
    line?: Weighed,
  ): Refusal | undefined {
    if (side === "buy" && line?.event) return { brake: "event", reason: line.event };
    const young = lots.findLast(
      (lot) => lot.symbol === symbol && lot.bought && daysBetween(lot.bought, date) < rules.minHoldDays,
    );
    if (side === "sell" && young)
      return {
        brake: "minHoldDays",
        reason: `It was bought on ${young.bought}, and is held for ${rules.minHoldDays} days.`,
      };
    if (!line?.figures || !reached[symbol]) return undefined;
    const [move, cost] = [line.figures.volatility * Math.sqrt(horizonDays / 365), costs.buy + costs.sell];
    if (move >= rules.minMoveToCost * cost) return undefined;
    const reason = `Its usual move of ${formatPercent(move)} in ${horizonDays} days is too small for costs of ${formatPercent(cost)}.`;
    return { brake: "minMoveToCost", reason };
  }

  const gaps = [...new Set([...lines, ...lots].map(({ symbol }) => symbol))].flatMap((symbol) => {
    const [line, quote] = [lines.find((one) => one.symbol === symbol), quoteOf(symbol)];
    if (!quote || line?.trend === null || waiting.some((order) => order.symbol === symbol)) return [];
    const held = sharesOf(lots, symbol) * quote.close * quote.rate;
    return { symbol, line, quote, held, gap: (line?.final ?? 0) * money - held };
  });
  for (const { symbol, line, quote, held, gap } of gaps.sort((a, b) => b.gap - a.gap)) {
    const sharesFor = (amount: number): number =>
      roundToLots(amount / (quote.close * quote.rate), quote.boardLot || COIN_LOT);
    const band = Math.min(rules.deadband, rules.deadbandShare * (line?.base ?? 0)) * money;
    const closes = !(line?.final && money);
    const wanted = closes ? sharesOf(lots, symbol) : sharesFor(Math.abs(gap));
    const isNear = !wanted || (!closes && Math.abs(gap) < Math.max(band, brakes.minOrder * value.equity));
    if (line && (isNear || gap < 0)) reached[symbol] ??= date;
    if (isNear && !held && !closes) {
      const reason = `Its weight of ${formatPercent(gap / value.equity)} is under the deadband, or buys no board lot.`;
      dropped.push({ symbol, side: "buy", shares: wanted, brake: "deadband", reason });
    }
    if (isNear) continue;
    const side = gap > 0 ? "buy" : "sell";
    const isTurnover = side === "buy" && symbol in reached;
    const shares = isTurnover ? Math.min(wanted, sharesFor(budget)) : wanted;
    const spent = `The turnover budget is ${formatPercent(rules.maxTurnover)} in ${TURNOVER_DAYS} days.`;
    const refusal =
      objection(symbol, side, quote, line) ?? (!shares && { brake: "maxTurnover", reason: spent });
    if (refusal) {
      dropped.push({ symbol, side, shares: wanted, ...refusal });
      continue;
    }
    if (isTurnover) budget -= shares * quote.close * quote.rate;
    const why = line
      ? `It is ${formatPercent(held / value.equity)} of the account, and its weight is ${formatPercent(line.final * share)}.`
      : "It is not a line of the reference.";
    orders.push({
      symbol,
      side,
      shares,
      fund: line?.fund,
      reason: shares < wanted ? `${why} ${spent}` : why,
    });
  }
  const weights = lines.map(({ fund, cap, figures, event, ...weight }) => weight);
  return { orders, dropped, weights, state: reached };
}

interface State {
  reached: Reached;
  /** The lines that were last named, for a cycle that names none. */
  named?: Allocation[];
}

/** Each line at its base weight of the first day's cash, bought once it has a price and never traded again. */
function baseWeights(lines: readonly Allocation[]): Strategy<{ money: number; bought: string[] }> {
  const symbols = lines.map(({ ticker }) => ticker);
  return {
    ...{ id: "buyAndHold", label: "Base weights, held", symbols, unbraked: true },
    plan({ cash, quoteOf, state: { money, bought } = { money: cash, bought: [] } }) {
      const due = lines.filter(({ ticker }) => quoteOf(ticker) && !bought.includes(ticker));
      return {
        orders: due.map(({ ticker, weight }) => spending(money * weight, ticker, "Its base weight.")),
        state: { money, bought: [...bought, ...due.map(({ ticker }) => ticker)] },
      };
    },
  };
}

/** Base weights scaled by trend and tilted by a model, beside the same untilted, tilted by one prompt, and held. */
export function reference(setting: Setting): Strategy {
  const { engine, named: tickers, state } = setting;
  const equal = tickers?.map((ticker) => ({ ticker, weight: 1 / tickers.length }));
  const named = equal ?? (state as State | undefined)?.named;
  const lines = equal ?? referenceLinesOf(policyOf(setting), named);
  const symbols = lines.map(({ ticker }) => ticker);
  const tiltedBy = (tilter: Tilter, id: string, label: string): Strategy<State> => ({
    id,
    label,
    symbols,
    async plan(day) {
      const weighed = await tilted(setting, await weighLines(setting, lines, day), day.date, tilter);
      for (const { symbol: ticker, trend, note = "" } of tilter === "debate" ? weighed.lines : [])
        if (!trend) setting.onJudged?.({ ticker, error: new CouncilError("NO_PRICES", note) }, day.date);
      const plan = ordersTowards(setting, weighed.lines, { ...day, state: day.state?.reached });
      return { ...plan, notes: weighed.notes, state: { reached: plan.state, named } };
    },
  });
  const byRules = !engine.models?.nameFor(manager.like);
  // By rules these two are the reference itself. A book keeps them, since its next cycle may have a model.
  const rivals =
    byRules && engine.backtest
      ? []
      : [tiltedBy("nobody", "twins", "Untilted reference"), tiltedBy("single", "control", "Single agent")];
  return {
    ...tiltedBy("debate", "reference", byRules ? "Reference (rules)" : "Reference"),
    controls: [...rivals, holdIndices(symbols), baseWeights(lines)],
  };
}
