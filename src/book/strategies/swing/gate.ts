import type { Quote } from "../../../domain/account/brakes.js";
import { lossPerShare } from "../../../domain/account/costs.js";
import type { Valuation } from "../../../domain/account/ledger.js";
import { exact, roundToLots, roundToTick } from "../../../domain/account/ticks.js";
import { addDays } from "../../../domain/dates.js";
import { formatMoney, formatNumber, formatPercent } from "../../../domain/format.js";
import type { Policy } from "../../../domain/policy/policy.js";
import { sum } from "../../../domain/statistics.js";
import type { IdeaStep } from "../../ideas.js";
import type { Day } from "../../strategy.js";
import { type Candidate, candidateFigure } from "./screen.js";

const QUARTER_DAYS = 91;

/** What the scout chooses. */
export interface Shape {
  stopAtrs: number;
  targetAtrs: number;
  sessions: number;
}

/** The same in prices and days. `limit` is the most that can be paid with the least reward to risk still met. */
export interface Levels {
  limit: number;
  stop: number;
  target: number;
  until: string;
  /** At the close, after costs. */
  rewardToRisk: number;
}

function addWeekdays(day: string, count: number): string {
  const next = addDays(day, 1);
  return count > 0 ? addWeekdays(next, new Date(next).getUTCDay() % 6 ? count - 1 : count) : day;
}

export function tradeLevelsOf(
  candidate: Candidate,
  shape: Shape,
  date: string,
  { costs }: Quote,
  { swing }: Policy,
): Levels {
  const { symbol, close, atr, snapshot } = candidate;
  const onTick = (price: number): number =>
    roundToTick(price, { symbol, quotedIn: snapshot.prices.quotedIn }, "down");
  const [stop, target] = [onTick(close - shape.stopAtrs * atr), onTick(close + shape.targetAtrs * atr)];
  const [paid, lost, won] = [close * (1 + costs.buy), stop * (1 - costs.sell), target * (1 - costs.sell)];
  const least = swing.minRewardToRisk;
  const limit = onTick((won + least * lost) / (1 + least) / (1 + costs.buy));
  // A day, and no count of sessions: a holiday must not carry the hold past what the gate checks for results.
  const until = addWeekdays(date, shape.sessions);
  return { limit, stop, target, until, rewardToRisk: (won - paid) / (paid - lost) };
}

/** The first day on which results may come: the calendar's, or else near a quarter after the last were filed. */
function resultsFrom(
  { snapshot: { calendar, filings, asOf } }: Candidate,
  { swing }: Policy,
): string | undefined {
  if (calendar?.nextResults && calendar.nextResults >= asOf) return calendar.nextResults;
  const last = filings?.find(({ results }) => results);
  return last && addDays(last.date, QUARTER_DAYS - swing.resultsSlackDays);
}

/** Code's checks of a pitch. A step that died names every check that it failed. */
export function gateTrade(
  candidate: Candidate,
  { stop, until, rewardToRisk }: Levels,
  policy: Policy,
): IdeaStep {
  const { maxChase, minTurnoverUsd, minRewardToRisk, unknownResultsSize } = policy.swing;
  const run = candidateFigure(candidate, "swing.run");
  const turnover = candidateFigure(candidate, "market.turnoverUsd");
  const results = resultsFrom(candidate, policy);
  const reward = `After costs its reward is ${formatNumber(rewardToRisk)} times its risk`;
  const faults = [
    run > maxChase &&
      `It rose ${formatPercent(run)} in five sessions, and more than ${formatPercent(maxChase)} is not chased.`,
    !(turnover >= minTurnoverUsd) &&
      `Its market is thin: a usual day is not known to trade ${formatMoney(minTurnoverUsd, "USD")}.`,
    results && results <= until && `Results may come from ${results}, and it would be held until ${until}.`,
    !results && !unknownResultsSize && "The date of its results is not known.",
    !stop && "Its daily range leaves no room for a stop.",
    !(rewardToRisk >= minRewardToRisk) && `${reward}, under the least of ${formatNumber(minRewardToRisk)}.`,
  ].filter(Boolean);
  if (faults.length) return { stage: "gate", outcome: "died", text: faults.join(" ") };
  const due = results
    ? `No results are expected before ${results}.`
    : "The date of its results is not known.";
  return { stage: "gate", outcome: "passed", text: `${reward}. ${due}` };
}

export type High = Pick<Valuation, "date" | "worth">;

/** The book's recent values that no later one has passed, the highest first, and why entries stop now, if they do. */
export function lossStop(
  before: readonly High[],
  { value, date, paused }: Day,
  { swing }: Policy,
): { highs: High[]; pause?: string } {
  const today = { date, worth: value.worth };
  const since = addDays(date, -swing.lossDays);
  // After a long gap between cycles, the last one stands for the start of the period.
  const recent = before.filter((high, at) => high.date >= since || at === before.length - 1);
  const highs = [...recent.filter(({ worth }) => worth > today.worth), today];
  const [top = today] = highs;
  const loss = exact(1 - today.worth / top.worth);
  // A stop starts the count again, so that the loss which a person has accepted does not stop it twice.
  if (paused) return { highs: [today] };
  if (!loss || loss < swing.maxLoss) return { highs };
  const pause = `It lost ${formatPercent(loss)} from ${top.date} to ${date}, and the limit is ${formatPercent(swing.maxLoss)} in ${swing.lossDays} days.`;
  return { highs: [today], pause };
}

/** What the budget leaves after all that is held or ordered, but for the `others`. A holding with no price leaves none. */
export function roomIn(
  { account, waiting, value, quoteOf }: Day,
  others: readonly string[],
  { swing }: Policy,
): number {
  const purchases = waiting.filter(({ side }) => side === "buy");
  const taken = [
    ...account.lots,
    ...purchases.map((order) => ({ ...order, close: order.limit ?? order.price })),
  ]
    .filter(({ symbol }) => !others.includes(symbol))
    .map(({ symbol, shares, close }) => shares * close * (quoteOf(symbol)?.rate ?? Number.POSITIVE_INFINITY));
  return swing.budget * value.equity - sum(taken);
}

/** Sized at its limit, so that no fill passes a cap. `room` and `cost` are in the book's currency. */
export function size(
  candidate: Candidate,
  { limit, stop, target, until }: Levels,
  { value: { equity }, drawdown, quoteOf }: Day,
  room: number,
  policy: Policy,
): { shares: number; cost: number; step: IdeaStep } {
  const { swing, sizing } = policy;
  const { rate, costs, boardLot } = quoteOf(candidate.symbol) as Quote;
  const loss = lossPerShare({ entry: limit, stop }, { ...costs, purchaseTax: 0 }) * rate;
  const each = limit * rate * (1 + costs.buy);
  const whole = Math.min(
    (Math.min(swing.maxLossAtStop, sizing.maxLossAtStop) * equity) / loss,
    (swing.maxTrade * equity) / each,
    (sizing.maxTurnoverShare * candidateFigure(candidate, "market.turnover")) / limit,
  );
  const [isDown, isBlind] = [exact(drawdown) >= swing.halvingDrawdown, !resultsFrom(candidate, policy)];
  const wanted = whole * (isDown ? 0.5 : 1) * (isBlind ? swing.unknownResultsSize : 1);
  const shares = roundToLots(Math.min(wanted, room / each), boardLot);
  const text = [
    shares
      ? `${formatNumber(shares)} shares at up to ${limit}, with a stop at ${stop} and a target of ${target}, until ${until}.`
      : "Not one board lot fits.",
    isDown && `The size is halved, since the book is ${formatPercent(drawdown)} below its peak.`,
    isBlind &&
      `With the date of its results unknown, it gets ${formatPercent(swing.unknownResultsSize)} of the size.`,
    wanted > room / each &&
      `Swing trades may take ${formatPercent(swing.budget)} of the book, and no more is left.`,
  ];
  const outcome = shares ? "passed" : "died";
  return {
    shares,
    cost: shares * each,
    step: { stage: "size", outcome, text: text.filter(Boolean).join(" ") },
  };
}
