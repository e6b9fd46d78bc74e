import { bandDay } from "../domain/trading/band.js";
import { riskSeat } from "./sizing.js";

/** Argues for the size that makes a good idea count. */
export const risky = riskSeat("risky", ({ value, say }, input) => [
  value("valuation.upside") > input.mandate.policy.valuation.signalBeyond &&
    say("With our base case {valuation.upside} above the close, too small a stake wastes the idea."),
  say(
    `One outcome in ten ends above {forecast.p90.d${bandDay(input.mandate)}}, and the stop bounds the other side.`,
  ),
  say("At {market.turnover} traded a day, a larger stake can still be sold."),
]);
