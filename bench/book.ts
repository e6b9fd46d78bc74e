/** A book's cycle on the real sources with stand-ins behind `fetch`, and the reading of a long journal. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Book } from "../src/book/book.js";
import { keepView, showBook } from "../src/book/books.js";
import { sealCycle } from "../src/book/cycle.js";
import { readMarket } from "../src/book/market.js";
import { openBook } from "../src/book/open.js";
import { runBook } from "../src/book/run.js";
import { settlementOf } from "../src/book/settlement.js";
import { holdIndices, randomPicks } from "../src/book/strategies/controls.js";
import type { Strategy } from "../src/book/strategy.js";
import { createCouncil, engineOf } from "../src/council.js";
import type { Source } from "../src/domain/contracts/source.js";
import { addDays } from "../src/domain/dates.js";
import { policySchema } from "../src/domain/policy/policy.js";
import { openStore } from "../src/memory/store.js";
import { toText } from "../src/report/reports.js";
import { fictionalBars } from "../src/tools/demo.js";
import { standInNetwork } from "./stand-ins/network.js";

const [FROM, TO] = ["2020-01-01", "2025-01-01"];

/** CPU seconds for one rules-only cycle, controls included, of a book that starts with this many holdings. */
export async function benchCycle(count: number): Promise<number> {
  const store = await openStore(":memory:");
  const council = createCouncil({ fetch: standInNetwork().fetch, model: "rules", env: {}, store });
  const holdings = Array.from({ length: count }, (_, at) => ({ ticker: `CO${at}.L`, shares: 100 }));
  await openBook(council, "bench", { portfolio: { holdings, cash: { USD: 50_000 } } });
  const started = process.cpuUsage();
  const { findings } = await runBook(council, "bench");
  const { user, system } = process.cpuUsage(started);
  await store.close();
  const judged = findings.filter(({ action }) => action).length;
  if (judged !== count) throw new Error(`Only ${judged} of ${count} holdings were judged.`);
  return (user + system) / 1e6;
}

/** In the council's place, to spare 50,000 analyses: it has a verdict on each listing, and buys one a day for a month. */
function trader(symbols: readonly string[], id: string): Strategy {
  return {
    id,
    label: id,
    plan({ date, account, quoteOf, value }) {
      const symbol = symbols.find((one) => !account.lots.some((lot) => lot.symbol === one)) ?? "";
      const close = quoteOf(symbol)?.close ?? 0;
      const exits = { stop: close * 0.85, target: close * 1.2, until: addDays(date, 30) };
      const shares = Math.floor((0.02 * value.equity) / close);
      return {
        orders: close ? [{ symbol, side: "buy", shares, ...exits, reason: "A reason. ".repeat(15) }] : [],
        findings: symbols.map((one) => ({ symbol: one, action: "HOLD", analysis: "0123456789abcdef" })),
        choices: symbols.map((one) => ({ symbol: one, atr: 1 })),
      };
    },
  };
}

/** From opening a SQLite file to the finished page, for five years of daily cycles on 20 listings with three controls. */
export async function benchShow(): Promise<{
  cycles: number;
  ms: number;
  uncachedMs: number;
  cpuMs: number;
}> {
  const source: Source = {
    name: "bench",
    fictional: true,
    async prices({ symbol }) {
      const bars = fictionalBars(symbol, { price: 80, drift: 0.1, noise: 0.016, volume: 1e6 }, TO);
      return { source: "bench", currency: "USD", quotedIn: "USD", kind: "share", bars, splits: [] };
    },
  };
  const folder = mkdtempSync(join(tmpdir(), "bench-book-"));
  const file = join(folder, "council.db");
  const store = await openStore(file);
  const council = createCouncil({ sources: [source], env: {}, store });
  const tickers = Array.from({ length: 20 }, (_, at) => `CO${at}`);
  const controls = [trader(tickers, "twins"), holdIndices(tickers), randomPicks(1)];
  const strategy = { ...trader(tickers, "council"), controls };
  const policy = policySchema.parse({});
  const reading = { symbols: [...tickers, "^GSPC"], currency: "USD", policy, from: FROM, dates: [TO] };
  const whole = await readMarket(engineOf(council).data, reading);
  await openBook(council, "bench");
  const book = await Book.read(store, "bench");
  for (const date of whole.days.filter((day) => day >= FROM)) {
    const days = whole.days.filter((day) => day <= date).slice(-2);
    const barsOf = (symbol: string) =>
      whole.quoteOn(symbol, date)?.sessions.map((bar) => [bar.date, bar] as const);
    const listings = new Map(
      [...whole.listings].map(([symbol, one]) => [symbol, { ...one, bars: new Map(barsOf(symbol)) }]),
    );
    const market = { ...whole, days, listings };
    await book.write(() => [settlementOf(book.state, market, date)]);
    const sealed = await sealCycle(book.state, strategy, { market, date, policy, seconds: 60 });
    await book.write(() => [
      sealed,
      { type: "ruled", approval: { approved: true, hash: sealed.hash, by: "none" } },
      ...sealed.own.orders.map(({ id }) => ({ type: "sent" as const, order: id })),
    ]);
  }
  const cold = performance.now();
  await keepView(store, await Book.read(store, "bench"));
  const uncachedMs = performance.now() - cold;
  await store.close();

  const [started, cpu] = [performance.now(), process.cpuUsage()];
  const again = await openStore(file);
  const view = await showBook(again, "bench");
  toText(view);
  const [ms, { user, system }] = [performance.now() - started, process.cpuUsage(cpu)];
  await again.close();
  rmSync(folder, { recursive: true });
  if (view.movements.length < 1000) throw new Error(`The book traded only ${view.movements.length} times.`);
  return { cycles: view.cycles, ms, uncachedMs, cpuMs: (user + system) / 1e3 };
}
