/**
 * The calibration of the path odds, walking forward: each order sees only the bars and the index up to its own day.
 * Beside the odds that ship are those by regime, those with the listing's drift left in, and one set for all orders.
 *
 *   npx tsx bench/odds.ts FOLDER
 *
 * FOLDER is as for bands.ts, with `open`, `high` and `low` columns too.
 */
import { exitIn, exitsOf } from "../src/domain/account/exits.js";
import { addDays, DAY_MS } from "../src/domain/dates.js";
import { regimesOn } from "../src/domain/market/forecast.js";
import { atr } from "../src/domain/market/indicators.js";
import { meanOf } from "../src/domain/outcomes/intervals.js";
import type { Bar } from "../src/domain/snapshot/prices.js";
import { mean, median, sum } from "../src/domain/statistics.js";
import { oddsOf, type Path, pathsOf, windowsIn, withoutDrift } from "../src/domain/trading/odds.js";
import { HISTORY_DAYS, listingsIn } from "./bars.js";

const HORIZON_DAYS = 90;
const SESSIONS_APART = 21;
/** Stops in ATRs, and targets as multiples of them, across the policy's ranges. They are taken in turn. */
const ORDERS = [4, 6, 8].flatMap((atrs) => [1, 1.5, 2].map((reward) => ({ atrs, reward })));
const ENDS = ["target", "stop", "up", "down"] as const;
const FREE = { buy: 0, sell: 0 };

interface Trial {
  symbol: string;
  /** Listings move together, so intervals draw whole years. */
  period: number;
  end: Path["end"];
  result: number;
  expected: number;
  margin: number;
  thin: boolean;
  ms: number;
  odds: Record<string, number[]>;
}

const sharesOf = (paths: readonly Pick<Path, "end">[]): number[] =>
  ENDS.map((end) => paths.filter((path) => path.end === end).length / (paths.length || 1));

function trialOn(symbol: string, history: Bar[], index: Bar[], at: number): Trial[] {
  const { date: today, close: entry } = history[at] as Bar;
  const from = addDays(today, -HISTORY_DAYS);
  const known = (bars: Bar[]): Bar[] => bars.filter(({ date }) => date >= from && date <= today);
  const bars = known(history);
  const { atrs, reward } = ORDERS[(at / SESSIONS_APART) % ORDERS.length] as (typeof ORDERS)[number];
  const risk = atrs * (atr(bars) ?? 0);
  const levels = { entry, stop: entry - risk, target: entry + reward * risk };
  const exits = exitsOf(levels, today, HORIZON_DAYS);
  if (levels.stop <= 0 || (history.at(-1) as Bar).date < exits.until) return [];
  const started = performance.now();
  const odds = oddsOf(bars, levels, HORIZON_DAYS, FREE);
  const ms = performance.now() - started;
  const regimes = regimesOn(bars, known(index));
  const last = history.slice(at + 1).find((bar) => exitIn(exits, bar));
  const exit = last && exitIn(exits, last);
  if (!odds || !exit || !regimes.at(-1)) return [];

  const shipped = ENDS.map((end) => odds[end]);
  const alike = pathsOf(withoutDrift(bars).bars, levels, HORIZON_DAYS).filter(
    (path) => regimes[path.from] === regimes.at(-1),
  );
  const byRegime = (shrinkage: number): number[] => {
    const weight = windowsIn(alike) / (windowsIn(alike) + shrinkage);
    return sharesOf(alike).map((share, end) => weight * share + (1 - weight) * (shipped[end] as number));
  };
  return [
    {
      ...{
        symbol,
        ms,
        expected: odds.expected,
        margin: odds.margin,
        thin: odds.thin,
        result: exit.price / entry - 1,
      },
      period: Math.floor(Date.parse(today) / DAY_MS / 365),
      end: exit.cause !== "horizon" ? exit.cause : exit.price > entry ? "up" : "down",
      odds: {
        "All regimes (shipped)": shipped,
        "By regime, n / (n + 80)": byRegime(80),
        "By regime, n / (n + 20)": byRegime(20),
        "All regimes, drift left in": sharesOf(pathsOf(bars, levels, HORIZON_DAYS)),
      },
    },
  ];
}

const trials = listingsIn(process.argv[2]).flatMap(({ symbol, bars, index }) =>
  bars.flatMap((_, at) => (at && at % SESSIONS_APART === 0 ? trialOn(symbol, bars, index, at) : [])),
);
const happened = sharesOf(trials);
for (const trial of trials) trial.odds["The same for every order, with hindsight"] = happened;

const [SHIPPED = "", ...OTHERS] = Object.keys(trials[0]?.odds ?? {});
const percent = (fraction = 0): string => `${(fraction * 100).toFixed(1)}%`;
const row = (...cells: unknown[]): void => console.log(`| ${cells.join(" | ")} |`);
const said = (trial: Trial, end: number, name = SHIPPED): number => trial.odds[name]?.[end] ?? 0;
const brier = (trial: Trial, name = SHIPPED): number =>
  sum(ENDS.map((end, at) => (said(trial, at, name) - Number(trial.end === end)) ** 2));

console.log(`${trials.length} orders on ${new Set(trials.map(({ symbol }) => symbol)).size} listings\n`);
row("Odds", "Target", "Stop", "Up", "Down", "Brier score", "Less the shipped (95% interval)");
row(...Array(7).fill("---"));
for (const name of [SHIPPED, ...OTHERS]) {
  const gap = meanOf(trials.map((one) => ({ period: one.period, value: brier(one, name) - brier(one) })));
  const [value, low, high] = [gap?.value, gap?.interval?.low, gap?.interval?.high].map((one) =>
    one?.toFixed(4),
  );
  const shares = ENDS.map((_, at) => percent(mean(trials.map((one) => said(one, at, name)))));
  const score = mean(trials.map((one) => brier(one, name)))?.toFixed(4);
  row(name, ...shares, score, name === SHIPPED ? "" : `${value} (${low} to ${high})`);
}
console.log();
row("Odds given", "Target: orders", "Said", "Happened", "Stop: orders", "Said", "Happened");
row(...Array(7).fill("---"));
for (const [low, high] of [
  [0, 0.15],
  [0.15, 0.3],
  [0.3, 0.45],
  [0.45, 1],
] as const) {
  const cells = [0, 1].flatMap((end) => {
    const own = trials.filter((one) => said(one, end) >= low && said(one, end) < high);
    return [own.length, percent(mean(own.map((one) => said(one, end)))), percent(sharesOf(own)[end])];
  });
  row(`${low * 100}% to ${high * 100}%`, ...cells);
}
const meanOver = (pick: (trial: Trial) => number): string => percent(mean(trials.map(pick)));
console.log(
  `\nBefore costs: expected ${meanOver((one) => one.expected)}, made ${meanOver((one) => one.result)}`,
);
console.log(
  `Expected a gain beyond its margin in ${meanOver((one) => Number(one.expected > one.margin))} of orders`,
);
const full = trials.filter(({ thin }) => !thin).map(({ ms }) => ms);
console.log(
  `Thin: ${meanOver((one) => Number(one.thin))}. Otherwise a median of ${median(full)?.toFixed(2)} ms an order`,
);
