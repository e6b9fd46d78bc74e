/** Decisions a second in a rules-only, price-only backtest of made-up listings: `npx tsx bench/backtest.ts`. */
import { pathToFileURL } from "node:url";
import { createCouncil } from "../src/council.js";
import type { Source } from "../src/domain/contracts/source.js";
import { backtest } from "../src/evaluation/backtest/backtest.js";
import { fictionalBars } from "../src/tools/demo.js";

const [FROM, TO] = ["2020-01-01", "2025-01-01"];

export interface BacktestSpeed {
  listings: number;
  decisions: number;
  trades: number;
  /** Histories asked of the source: one for each listing, and the index. */
  fetches: number;
  seconds: number;
  /** Of all the process's threads, the garbage collector's included. */
  cpuSeconds: number;
}

async function measure(listings: number, from = FROM): Promise<BacktestSpeed> {
  let fetches = 0;
  const source: Source = {
    name: "bench",
    fictional: true,
    async prices({ symbol }) {
      fetches++;
      const bars = fictionalBars(symbol, { price: 80, drift: 0.1, noise: 0.016, volume: 1e6 }, TO);
      const kind = symbol.startsWith("^") ? "index" : "share";
      return { source: "bench", currency: "USD", quotedIn: "USD", kind, bars, splits: [] };
    },
  };
  const tickers = Array.from({ length: listings }, (_, at) => `CO${at}`);
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  const council = createCouncil({ sources: [source], env: {} });
  const { decisions, trades } = await backtest(council, tickers, { from, to: TO, priceOnly: true });
  const { user, system } = process.cpuUsage(cpu);
  const [seconds, cpuSeconds] = [(performance.now() - started) / 1e3, (user + system) / 1e6];
  return { listings, decisions: decisions.length, trades: trades.length, fetches, seconds, cpuSeconds };
}

/** Monthly over five years at each size, baselines included, after a short run to warm the compiler. */
export async function benchBacktest(sizes: readonly number[] = [20, 40]): Promise<BacktestSpeed[]> {
  await measure(5, "2024-01-01");
  const speeds: BacktestSpeed[] = [];
  for (const size of sizes) speeds.push(await measure(size));
  return speeds;
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) {
  const sizes = process.argv.slice(2).map(Number);
  console.log("| Listings | Decisions | Trades | Fetches | Seconds | CPU seconds | Decisions a CPU second |");
  console.log("|---|---|---|---|---|---|---|");
  for (const speed of await benchBacktest(sizes.length ? sizes : undefined)) {
    const { listings, decisions, trades, fetches, seconds, cpuSeconds } = speed;
    const times = [seconds.toFixed(1), cpuSeconds.toFixed(1), Math.round(decisions / cpuSeconds)];
    console.log(`| ${[listings, decisions, trades, fetches, ...times].join(" | ")} |`);
  }
}
