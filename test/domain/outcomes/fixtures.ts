import { addDays } from "../../../src/domain/dates.js";
import { callOf } from "../../../src/domain/outcomes/calls.js";
import { seededRandom } from "../../../src/domain/statistics.js";

export const ANALYSTS = ["market", "sentiment", "news", "fundamentals"];

export const aLineUp = (model = "openai:small", more = {}) => ({
  mode: "quick",
  debateRounds: 1,
  sizingRounds: 1,
  analysts: ANALYSTS,
  consultant: false,
  votes: 1,
  language: null,
  models: Object.fromEntries(
    [...ANALYSTS, "researchManager", "portfolioManager"].map((seat) => [seat, model]),
  ),
  ...more,
});

/** A 30-day outcome with no costs, which begins `day` days into 2020. */
export const matured = (excess: number, day = 0) => ({
  status: "mature",
  entry: { date: addDays("2020-01-01", day), close: 100 },
  exit: { date: addDays("2020-01-31", day), close: 100 * (1 + excess) },
  return: excess,
  indexReturn: 0,
  excessReturn: excess,
  net: { BUY: excess, SELL: -excess },
});

/** A live decision with its outcome. `seats` gives each seat's action. */
export function aScored({
  symbol = "AAA",
  day = 0,
  excess = 0.1,
  action = "BUY",
  twins = "HOLD",
  seats = {},
  ...more
} = {}) {
  const calls = Object.fromEntries(Object.entries(seats).map(([seat, said]) => [seat, callOf(said)]));
  return {
    id: `${symbol}-${day}`,
    symbol,
    currency: "USD",
    benchmark: "^GSPC",
    asOf: addDays("2019-12-31", day),
    origin: "live",
    engineVersion: "1.0.0",
    lineUp: aLineUp(),
    versions: { market: { model: "small-01", prompt: "1.1" } },
    action,
    conviction: "medium",
    horizonDays: 30,
    calls: { council: callOf(action, "medium"), twins: callOf(twins, "low"), seats: calls, seatTwins: calls },
    outcome: matured(excess, day),
    ...more,
  };
}

/** `listings` decisions in each of `periods` months. `make` is given the excess return, and a coin's call. */
export function aHistory(listings: number, periods: number, make, seed = 7) {
  const random = seededRandom(seed);
  return Array.from({ length: listings * periods }, (_, at) => {
    const excess = (random() - 0.5) / 5;
    const guess = () => (random() < 0.5 ? "BUY" : "SELL");
    const [right, wrong] = excess > 0 ? ["BUY", "SELL"] : ["SELL", "BUY"];
    const day = Math.floor(at / listings) * 30;
    return aScored({ symbol: `S${at % listings}`, day, excess, ...make({ right, wrong, guess }) });
  });
}
