import type { Analysis } from "../analysis.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { smaSeries } from "./indicators.js";

const SESSIONS = 250;

const short = (price: number): number => Number(price.toPrecision(6));

/** The last year of sessions as columns, with the 50-day and 200-day averages. */
export function chartOf({ prices }: Pick<Snapshot, "prices">): Analysis["chart"] {
  const closes = prices.bars.slice(-SESSIONS - 200).map((bar) => bar.close);
  const shown = prices.bars.slice(-SESSIONS);
  const average = (period: number): (number | null)[] =>
    smaSeries(closes, period)
      .slice(-SESSIONS)
      .map((value) => (value === undefined ? null : short(value)));
  return {
    date: shown.map((bar) => bar.date),
    close: shown.map((bar) => short(bar.close)),
    volume: shown.map((bar) => Math.round(bar.volume)),
    sma50: average(50),
    sma200: average(200),
  };
}
