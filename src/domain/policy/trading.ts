import { z } from "zod";
import {
  amount,
  days,
  fieldsOf,
  fraction,
  group,
  positive,
  positiveFraction,
  properFraction,
  range,
} from "./fields.js";

const concerns = fieldsOf(z.int().min(1));
const highRsi = fieldsOf(z.number().min(50).max(100));
const ratio = fieldsOf(z.number().positive().max(20));

export const sizingPolicy = group("Limits on a position, as fractions of capital.", {
  maxPosition: fraction(0.15, "The most in one company, with what is already held."),
  maxLossAtStop: fraction(0.02, "The most that may be lost at the stop."),
  maxTurnoverShare: fraction(0.05, "The largest order, as a share of a median day's turnover."),
  maxSector: fraction(0.35, "The most in one sector."),
  maxCountry: fraction(0.6, "The most in one country."),
  fullSizeVolatility: positive(0.4, "Above this annual volatility the size shrinks in proportion."),
  fullSizeCorrelation: fraction(0.5, "Above this correlation with the holdings the size shrinks."),
  correlationCut: fraction(0.5, "How much the size shrinks at a correlation of 1."),
  concernsForMedium: concerns(1, "How many warnings and areas with a serious gap hold conviction to medium."),
  concernsForLow: concerns(3, "How many of them hold conviction to low."),
  risky: range(0.08, 0.15, 1, "What the risky seat may propose, which caps a BUY of high conviction."),
  neutral: range(0.04, 0.08, 1, "What the neutral seat may propose, which caps a BUY of medium conviction."),
  safe: range(0.02, 0.05, 1, "What the safe seat may propose, which caps a BUY of low conviction."),
});

export const stopsPolicy = group("The trader's bounds.", {
  atrs: range(4, 8, 50, "The stop's distance in ATRs at 90 days, scaled by the square root of the horizon."),
  rewardToRisk: range(1, 3, 20, "The target's distance, as a multiple of the stop's."),
  reach: properFraction(0.8, "How far from the close to the top of the horizon's band a target may lie."),
  tightest: positiveFraction(0.5, "The part of atrs.min to which a stop may be drawn in for a near target."),
});

export const brakesPolicy = group("What a book or a backtest does not order, in fractions of its value.", {
  maxOrder: fraction(0.2, "The largest purchase."),
  maxCycle: fraction(0.5, "The most that one cycle buys."),
  maxDailyLoss: fraction(0.04, "After such a loss in the last session, nothing is bought."),
  maxDrawdown: fraction(0.2, "This far below the peak, nothing is bought."),
  haltDrawdown: fraction(0.25, "This far below the peak, the book is halted."),
  maxPriceAgeDays: days(5, "No order is given on an older close."),
  maxChase: positive(0.15, "Nothing is bought after a greater rise in five sessions."),
  minAddDays: days(20, "Nothing is added to shares that were bought with a stop fewer days ago."),
  minOrder: fraction(0.005, "The smallest order, unless it closes a position."),
  minRewardToRisk: amount(0.75, "The least gain at the target over the loss at the stop, both after costs."),
});

export const twinsPolicy = group("How the rules twins judge. No model is held to these.", {
  decisiveLean: fraction(0.35, "How far the analysts must lean, from 0 to 1, for a BUY or a SELL."),
  overboughtRsi: highRsi(70, "Above this RSI the market analyst is not bullish."),
  /** At the default, about one outcome in four ends there. */
  aim: positiveFraction(0.55, "How far from the close towards the top of the price band the trader aims."),
  rewardToRisk: ratio(1.5, "The reward to risk for which the trader gives up a stop under support."),
});

export const costsPolicy = group("Trading costs, as fractions of an order's value.", {
  commission: fraction(0.001, "The broker's charge on each trade."),
  slippage: fraction(0.0005, "How much worse than the quote a trade is taken to fill."),
  assumedSpread: fraction(0.002, "Used when no spread was quoted."),
  purchaseTax: z.number().min(0).max(1).optional().describe("Replaces the exchange's own tax on purchases."),
});
