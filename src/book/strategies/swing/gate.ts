import type { Quote } from "../../../domain/account/brakes.js";
import { roundToTick } from "../../../domain/account/ticks.js";
import { addDays } from "../../../domain/dates.js";
import { formatMoney, formatNumber, formatPercent } from "../../../domain/format.js";
import type { Policy } from "../../../domain/policy/policy.js";
import type { IdeaStep } from "../../ideas.js";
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
  return {
    limit,
    stop,
    target,
    // A day, and no count of sessions: a holiday must not carry the hold past what the gate checks for results.
    until: addWeekdays(date, shape.sessions),
    rewardToRisk: (won - paid) / (paid - lost),
  };
}

/** The first day on which results may come: the calendar's, or else near a quarter after the last were filed. */
export function resultsFrom(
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
  const [run, turnover] = [
    candidateFigure(candidate, "swing.run"),
    candidateFigure(candidate, "market.turnoverUsd"),
  ];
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
