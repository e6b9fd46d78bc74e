import { z } from "zod";
import { sum } from "../statistics.js";
import { amount, days, fieldsOf, fraction, group, positive, range } from "./fields.js";

const multiple = fieldsOf(z.number().min(1));
const few = fieldsOf(z.int().min(1).max(20));
const upToHalf = fieldsOf(z.number().min(0).max(0.5));
const upToYear = fieldsOf(z.int().min(1).max(365));

const lineSchema = z.strictObject({
  ticker: z.string().min(1).describe("Such as SPY, HSBA.L or BTC-USD."),
  weight: z.number().gt(0).max(1).describe("Its weight in an upward trend."),
  /** Sources call some funds shares, such as investment trusts. */
  fund: z.boolean().optional().describe("A fund whatever its source says: no cap on one company binds it."),
});
/** A fund, a share or a coin, with its base weight. */
export type Allocation = z.infer<typeof lineSchema>;

export const referencePolicy = group("The reference strategy. Weights are fractions of its money.", {
  lines: z
    .array(lineSchema)
    .min(1)
    .max(100)
    .refine((lines) => sum(lines.map(({ weight }) => weight)) < 1 + 1e-9, "the weights add up to more than 1")
    .optional()
    .describe("Funds, shares or coins, each with a ticker and a base weight. The rest is cash."),
  mixed: fraction(0.75, "The part of its base weight that a line keeps in a mixed trend."),
  down: fraction(0.25, "The same, in a downward trend."),
  maxVolatility: multiple(1.5, "Above this multiple of its usual volatility a line is cut in proportion."),
  maxTilt: fraction(0.05, "The furthest that a model may move a weight."),
  maxTiltShare: fraction(0.5, "The same, as a part of the line's base weight, where that is less."),
  maxDisagreement: fraction(0.5, "The attempts' mean distance from the medoid: 0 the same, 1 wholly other."),
  deadband: fraction(0.02, "A line this near its weight is not traded."),
  deadbandShare: fraction(0.2, "The same, as a part of its base weight, where that is nearer."),
  minHoldDays: days(10, "A line is not sold this soon after a purchase."),
  maxTurnover: amount(0.3, "The most that is bought in 30 days, once the lines have reached their weights."),
  minMoveToCost: amount(2, "One standard deviation over the horizon must pay for this many round trips."),
  events: z
    .array(z.iso.date("expected a day, such as 2025-06-18"))
    .max(1000)
    .default([])
    .describe("Days, such as those of rate decisions, around which nothing is added."),
  /** The days of past results are not known. */
  eventDays: days(3, "How many days on each side of an event, or before results, that holds for."),
});

export const swingPolicy = group("The swing strategy. Sizes and losses are fractions of the book's value.", {
  minMove: positive(1.5, "A session's move of this many ATRs passes the screen."),
  minVolume: positive(2, "So does this multiple of the median volume."),
  freshSessions: few(2, "So does a filing within this many sessions."),
  shortlist: few(8, "How many listings the scout is shown."),
  pitches: few(3, "How many it may pitch in a cycle."),
  stopAtrs: range(1, 3, 20, "Where the scout may put the stop, in ATRs. Its twin takes the middle."),
  targetAtrs: range(1, 6, 50, "The same, for the target."),
  sessions: range(3, 15, 60, "The same, for how many sessions it holds.").refine(
    ({ min, max }) => (min % 1) + (max % 1) === 0,
    "expected whole sessions",
  ),
  maxChase: positive(0.1, "A greater rise in five sessions is not chased."),
  minTurnoverUsd: amount(5e6, "A market with less turnover on a median day is thin."),
  minRewardToRisk: amount(1.2, "The least gain at the target over the loss at the stop, both after costs."),
  resultsSlackDays: days(10, "How early results may come that are expected a quarter after the last."),
  unknownResultsSize: fraction(0.5, "What is left of a size if the results' date is unknown; 0 drops it."),
  maxLossAtStop: fraction(0.005, "The most that one trade loses at its stop."),
  maxTrade: fraction(0.1, "The largest trade."),
  budget: upToHalf(0.5, "All swing trades together."),
  rest: z.enum(["cash", "reference"]).default("cash").describe("Where the money outside the budget is kept."),
  maxLoss: fraction(0.05, "Such a loss stops new entries until the book is resumed."),
  lossDays: upToYear(30, "The days over which that loss is measured."),
  halvingDrawdown: fraction(0.1, "From this far below the peak, sizes are halved."),
});
