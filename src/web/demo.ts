import { openBook } from "../book/open.js";
import { runBook } from "../book/run.js";
import { councilOf, engineOf } from "../council.js";
import type { Source } from "../domain/contracts/source.js";
import type { Store } from "../domain/contracts/store.js";
import { addDays, DAY_MS, dayOf } from "../domain/dates.js";
import { type Forecast, forecastOf } from "../domain/outcomes/forecast.js";
import { scorecardOf } from "../domain/outcomes/scorecard.js";
import { backtest } from "../evaluation/backtest/backtest.js";
import { withOutcomes } from "../evaluation/score/outcomes.js";
import type { score } from "../evaluation/score/score.js";
import { openStore } from "../memory/store.js";
import { runNight } from "../nightly/run.js";
import type { CouncilOptions } from "../options/council.js";
import { backtestPage } from "../report/backtest/page.js";
import { fictionalSource } from "../tools/demo.js";
import { DEMO_COMPANIES, type FictionalCompany, KESTREL } from "../tools/demo-companies.js";
import type { Desk } from "./desk.js";
import { checkHoldings, importPortfolio } from "./holdings.js";
import { keepPage } from "./pages/reports.js";
import { scoreAgain } from "./pages/scorecard.js";

/** Every record holds its prices, so a short history fills the store much sooner. */
const SESSIONS = 650;

// biome-ignore format: a table
const OTHERS = [
  // Ticker, name, sector, industry, business, price, its trend, growth, margin
  ["TARN.L", "Tarn Foods plc", "Consumer Defensive", "Packaged Foods", "baker of oat biscuits", 3.35, 0.14, 0.09, 0.14],
  ["BRACKEN.L", "Bracken Labs plc", "Healthcare", "Diagnostics & Research", "tester of soil and water", 5.1, 0.3, 0.15, 0.19],
  ["WREN.L", "Wren Signals plc", "Technology", "Communication Equipment", "maker of railway radios", 4.4, -0.1, 0.1, 0.17],
] as const;

const COMPANIES: readonly FictionalCompany[] = [
  ...DEMO_COMPANIES,
  ...OTHERS.map(([symbol, name, sector, industry, business, price, drift, growth, margin]) => ({
    ...{ ...KESTREL, symbol, name, sector, industry, price, drift, growth, margin },
    description: `A fictional ${business}.`,
    headlines: [],
    peers: {},
  })),
];

/** The fictional companies, which can be searched for, and whose results fall on different days. */
function demoMarket(): Source {
  const source = fictionalSource(COMPANIES);
  return {
    ...source,
    async prices(query) {
      const history = await source.prices?.(query);
      return history && { ...history, bars: history.bars.slice(-SESSIONS) };
    },
    async calendar({ symbol }) {
      const days = symbol === "LUMENWERK.DE" ? 6 : 47;
      return { source: "demo", nextResults: addDays(dayOf(Date.now()), days) };
    },
    search: async (text) =>
      COMPANIES.filter(({ symbol, name }) =>
        `${symbol} ${name}`.toLowerCase().includes(text.toLowerCase()),
      ).map(({ symbol, name, country }) => ({ symbol, name, exchange: country, kind: "share" })),
  };
}

const CYCLES = 7;
const DAYS_APART = 14;
const HORIZON_DAYS = 60;
const BACKTEST_DAYS = 270;

const TICKERS = COMPANIES.map(({ symbol }) => symbol);
const POSITIONS = `ticker,shares,purchase price,stop,currency
KESTREL.L,900,3.40,,GBP
HALCYON.AX,2500,2.45,2.10,AUD
CASH,90000,,,USD
`;

/** A council with no key, on fictional companies, whose store is in memory and so goes with the process. */
export async function demoOptions(): Promise<CouncilOptions & { store: Store }> {
  return {
    sources: [demoMarket()],
    store: await openStore(":memory:"),
    model: "rules",
    schools: "all",
    memory: false,
    env: {},
  };
}

/** `score` refuses to judge fiction. Here the prices are as made up as the calls, so it can. */
const scoreFiction: typeof score = async (council, { signal } = {}) => {
  const { store, data } = engineOf(council);
  const forecasts: Forecast[] = [];
  for await (const analysis of store?.analyses() ?? [])
    forecasts.push(forecastOf({ ...analysis, origin: "asOf" }));
  const today = dayOf(Date.now());
  const scorecard = scorecardOf(await withOutcomes(forecasts, data, today, { signal }), today);
  return { ...scorecard, warnings: ["Fictional companies: every figure is made up."] };
};

/** Runs a book's first cycle as far as its approval, which nobody gives. */
async function leaveWaiting({ council, run: { signal } }: Desk, name: string): Promise<void> {
  await openBook(council, name, { capital: 25_000, currency: "GBP" });
  await new Promise((asked, failed) => {
    const approval = { ask: () => new Promise<never>(() => asked(undefined)) };
    const terms = { horizonDays: HORIZON_DAYS, approvalTimeout: DAY_MS / 1000, signal };
    runBook(council, name, { tickers: ["KESTREL.L"], approval, ...terms }).then(asked, failed);
  });
}

/** Lives through a few months with the real council, and gives what the app must know of the demo. */
export async function fillDemo(desk: Desk): Promise<Desk> {
  const { council, run } = desk;
  const { signal } = run;
  const terms = { horizonDays: HORIZON_DAYS, signal };
  const today = dayOf(Date.now());
  const filled = { ...desk, demo: { tickers: TICKERS, score: scoreFiction } };
  const portfolio = await importPortfolio(desk, new File([POSITIONS], "positions.csv"), { signal });
  await openBook(council, "flagship");
  for (let ago = CYCLES - 1; ago >= 0; ago--) {
    const asOf = addDays(today, -ago * DAYS_APART);
    if (!ago) await runNight(council, { universe: { tickers: TICKERS } }, { run: { ...terms, portfolio } });
    await runBook(council, "flagship", { ...terms, tickers: TICKERS, asOf });
  }
  await leaveWaiting(desk, "income");
  await checkHoldings(desk, portfolio, { signal });

  const span = { from: addDays(today, -BACKTEST_DAYS), signal };
  const withoutSchools = councilOf(engineOf(council).variant({ schools: [] }));
  const result = await backtest(withoutSchools, ["KESTREL.L", "BRACKEN.L"], span);
  await keepPage(desk, { kind: "backtest", document: backtestPage(result), result });
  await scoreAgain(filled, signal);
  return filled;
}
