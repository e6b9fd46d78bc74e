import type { Trade } from "../../domain/account/account.js";
import { formatMoney, formatNumber } from "../../domain/format.js";
import { spaced } from "../../domain/spelling.js";
import type { Backtest, StrategyResult } from "../../evaluation/backtest/result.js";
import { fixed } from "../analysis/wording.js";
import { list, paragraph, section, table } from "../blocks.js";
import type { Block, Document, Section } from "../document.js";
import { right } from "../document.js";
import { cardsOf, ideasSection } from "../ideas.js";

/** Points on a curve, and trades in the table. The JSON has them all. */
const MOST_POINTS = 400;
const MOST_TRADES = 40;

export const CAUSES: Readonly<Record<Trade["cause"], string>> = {
  order: "Sold on an order",
  stop: "Stopped out",
  target: "Reached the target",
  horizon: "Sold at the horizon",
  hand: "Sold by hand",
  transfer: "Taken out",
};

export const percent = (value: number | null): string | null =>
  value === null ? null : `${(value * 100).toFixed(1).replace(/^-(0\.0)$/, "$1")}%`;
const ratio = (value: number | null): string | null => value?.toFixed(2) ?? null;
const isAblation = ({ id }: StrategyResult): boolean => id.startsWith("without:");

const MEASURES: Readonly<Record<string, (strategy: StrategyResult) => string | null>> = {
  Return: (one) => percent(one.totalReturn),
  "After cutoff": (one) => percent(one.returnAfterCutoff),
  "A year": (one) => percent(one.annualReturn),
  Sharpe: (one) => ratio(one.sharpe),
  Sortino: (one) => ratio(one.sortino),
  Drawdown: (one) => percent(one.maxDrawdown),
  Turnover: (one) => ratio(one.turnover),
  Invested: (one) => percent(one.exposure),
};

/** A measure that no strategy has is left out. */
function comparison(strategies: readonly StrategyResult[]): Block {
  const known = Object.entries(MEASURES).filter(([, of]) => strategies.some((one) => of(one) !== null));
  return table(
    ["Strategy", ...known.map(([title]) => title).map(right)],
    strategies.map((one, at) => [
      !at ? { text: one.label, style: "strong" } : one.label,
      ...known.map(([, of]) => of(one)),
    ]),
  );
}

const subjectOf = ({ strategy }: Backtest): string =>
  strategy === "council" ? strategy : `${strategy} strategy`;

function againstLuck(result: Backtest): Block | undefined {
  const { luck } = result;
  if (!luck) return undefined;
  const reading =
    luck.beaten >= 0.95
      ? "Few draws did as well, in this one period and list."
      : luck.beaten <= 0.05
        ? "It did worse than nearly every draw."
        : "That cannot be told from luck.";
  return paragraph(
    `The ${subjectOf(result)} beat ${Math.round(luck.beaten * luck.draws)} of ${luck.draws} draws of random picks with the same dates and sizes. Nine in ten of them returned from ${percent(luck.low)} to ${percent(luck.high)}; the middle one is shown. ${reading}`,
  );
}

function curves({ days, strategies, currency }: Backtest): Block {
  const stride = Math.ceil(days.length / MOST_POINTS);
  const thinned = <Value>(values: readonly Value[]): Value[] =>
    values.filter((_, at) => at % stride === 0 || at === days.length - 1);
  return {
    type: "lineChart",
    title: `The account's value in ${currency}`,
    unit: currency,
    dates: thinned(days),
    series: strategies
      .filter((one) => !isAblation(one))
      .map(({ label, equity }) => ({ label, values: thinned(equity) })),
  };
}

function ablations({ strategies }: Backtest): Section {
  const bars = strategies.filter(isAblation).map(({ id, totalReturn }) => ({
    label: spaced(id.slice("without:".length)),
    value: (strategies[0]?.totalReturn ?? 0) - totalReturn,
  }));
  const title = "The return less the return with that seat's twin, in one run each";
  return section(
    "What each seat's model adds",
    bars.length > 0 && { type: "barChart", title, unit: "fraction", bars },
  );
}

function activity({ strategy, decisions, trades, strategies, currency }: Backtest): Block {
  const isCouncil = strategy === "council";
  const verdicts = (action: string): number => decisions.filter((one) => one.action === action).length;
  const sales = trades.filter(({ side }) => side === "sell");
  const ordered = decisions.filter(({ order }) => order?.side === "buy").length;
  const endings = Object.entries(CAUSES).flatMap(([cause, label]) => {
    const count = sales.filter((sale) => sale.cause === cause).length;
    return count ? `${formatNumber(count)} ${label.toLowerCase()}` : [];
  });
  const note = ["BUY", "HOLD", "SELL"]
    .map((action) => `${formatNumber(verdicts(action))} ${action}`)
    .join(", ");
  return {
    type: "figures",
    figures: [
      ...(isCouncil ? [{ label: "Decisions", value: formatNumber(decisions.length), note }] : []),
      {
        label: "Purchases",
        value: formatNumber(trades.length - sales.length),
        note: isCouncil ? `of ${formatNumber(ordered)} ordered` : undefined,
      },
      { label: "Sales", value: formatNumber(sales.length), note: endings.join(", ") || undefined },
      { label: "Costs", value: formatMoney(strategies[0]?.costs ?? 0, currency) },
    ],
  };
}

function details({ trades, coverage, members, currency }: Backtest): Section[] {
  const rows = trades
    .slice(-MOST_TRADES)
    .map(({ date, symbol, side, cause, shares, price, value }) => [
      date,
      symbol,
      side === "buy" ? "Bought" : CAUSES[cause],
      formatNumber(shares),
      fixed(price, price < 10 ? 4 : 2),
      formatNumber(value, 0),
    ]);
  const unpriced = members?.unpriced ?? [];
  const skipped = coverage.skipped.map(({ symbol, dates, reason }) => [symbol, dates, reason]);
  return [
    section(
      trades.length > MOST_TRADES ? `The last ${MOST_TRADES} trades` : "Trades",
      table(["Date", "Ticker", "Trade", ...["Shares", "Local price", currency].map(right)], rows),
    ),
    section(
      "Members with no price, and on how many dates",
      unpriced.length > 0 &&
        paragraph(unpriced.map(({ symbol, dates }) => `${symbol} (${dates})`).join(", ")),
    ),
    section("Skipped", table(["Ticker", right("Dates"), "First reason"], skipped)),
  ];
}

/** A backtest as a report. A `brief` one leaves out the curves, the trades and the reasons for skipped dates. */
export function backtestPage(result: Backtest, { brief = false } = {}): Document {
  const { symbols, from, to, every, capital, currency, horizonDays, thesis, models, strategies, usage } =
    result;
  const [council] = strategies;
  const others = strategies.filter(({ id }) => ["twins", "index", "buyAndHold"].includes(id));
  const rhythm = typeof every === "string" ? every : every === 1 ? "day" : `${every} days`;
  const basis = thesis === "liquid" ? "prices alone" : `the ${thesis} thesis`;
  const terms = result.strategy === "council" ? `${horizonDays}-day horizon · ${basis}` : subjectOf(result);
  const cost = usage.costUsd === null ? "an unknown cost" : formatMoney(usage.costUsd, "USD");
  const { ideas = [] } = result;
  const cards = cardsOf(brief ? [] : ideas.slice(-MOST_TRADES));
  return {
    title: `Backtest of ${symbols.length > 4 ? `${symbols.length} listings` : symbols.join(", ")}`,
    subtitle: `${from} to ${to} · every ${rhythm} · ${formatMoney(capital, currency)} · ${terms}`,
    notices: result.warnings,
    sections: [
      section("Read this first", list(result.caveats)),
      section(
        "Results, net of costs",
        paragraph([
          {
            text: `The ${subjectOf(result)} returned ${percent(council?.totalReturn ?? 0)}`,
            style: "strong",
          },
          `, with ${percent(council?.exposure ?? 0)} of the account invested on average. `,
          others.map(({ label, totalReturn }) => `${label}: ${percent(totalReturn)}.`).join(" "),
        ]),
        !brief && curves(result),
        comparison(strategies),
        againstLuck(result),
      ),
      ablations(result),
      section(`What the ${subjectOf(result)} did`, activity(result)),
      ideasSection(ideas, brief ? 0 : MOST_TRADES),
      ...(brief ? [] : details(result)),
      ...cards.sections,
    ],
    facts: cards.facts,
    footer: [
      ...(models.length ? [`${models.join(", ")}: ${formatNumber(usage.calls)} calls, at ${cost}.`] : []),
      "A simulation of the past, not a forecast of returns.",
    ],
  };
}
