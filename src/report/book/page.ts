import { type Entrant, MIN_MONTHS } from "../../book/comparison.js";
import type { BookSummary, BookView } from "../../book/view.js";
import { counted, formatMoney, formatNumber } from "../../domain/format.js";
import { sideOf } from "../../domain/outcomes/intervals.js";
import { MIN_CASES } from "../../domain/outcomes/sample.js";
import { percent } from "../backtest/page.js";
import { aside, dotted, list, paragraph, section, table, tickerLink, untitled } from "../blocks.js";
import { type Document, right, type Section } from "../document.js";
import { ideasSection } from "../ideas.js";
import { FOOTER, haltNotice, movementsTable, ordersTable, pauseNotice, price } from "./tables.js";

/** Orders and movements on a page, and in brief. The JSON has them all. */
const MOST_ROWS = 50;
const BRIEF_ROWS = 10;

function reading({ label, lead }: Entrant): string[] {
  if (!lead?.interval) return [];
  const side = sideOf(lead);
  const word = side === "above" ? "Ahead of" : side === "below" ? "Behind" : "Cannot be told apart from";
  return [
    `${word} ${label}: ${percent(lead.value)} a month, from ${percent(lead.interval.low)} to ${percent(lead.interval.high)} at 95%.`,
  ];
}

function controls({ comparison, days, currency }: BookView, brief: boolean): Section {
  const [own, ...others] = comparison;
  if (!own || !others.length)
    return section("Beside its controls", aside("The controls start with the first cycle."));
  const readings = others.flatMap(reading);
  return section(
    "Beside its controls",
    !brief &&
      days.length > 1 && {
        type: "lineChart",
        title: `Value in ${currency}`,
        unit: currency,
        dates: days,
        series: comparison,
      },
    table(
      ["", ...["Value", "Return", "Drawdown", "Mean invested", "Trades"].map(right)],
      comparison.map((one) => [
        one === own ? { text: `Book ${one.label}`, style: "strong" } : one.label,
        formatNumber(one.finalValue, 0),
        ...[one.totalReturn, one.maxDrawdown, one.exposure].map(percent),
        formatNumber(one.trades),
      ]),
    ),
    readings.length
      ? list(readings)
      : paragraph(
          `This sample is too small to tell anything: ${counted(days.length - 1, "session")} and ${counted(own.trades, "trade")}, where a difference needs ${MIN_MONTHS} months and ${MIN_CASES} trades.`,
        ),
    aside(
      `Returns are after costs, with ${formatMoney(own.dividends, currency)} of dividends in the book's. A price index has neither.`,
    ),
  );
}

/** A book beside its controls. A `brief` page leaves out the curves and the older rows. */
export function bookPage(book: BookView, { brief = false } = {}): Document {
  const { name, currency, asOf, positions, orders, movements, haltReason, cycles } = book;
  const most = brief ? BRIEF_ROWS : MOST_ROWS;
  const titled = (noun: string, { length }: readonly unknown[]): string =>
    length > most ? `${noun}: the last ${most}` : noun;
  const earlier = positions.filter(({ pricedOn }) => asOf && pricedOn < asOf);
  const stale = [...new Set(earlier.map(({ ticker, pricedOn }) => `${ticker} (${pricedOn})`))];
  const last = { text: `The last cycle is number ${cycles}.`, link: { book: name, cycle: cycles } };
  const figures = [
    { label: "Value", value: formatMoney(book.equity, currency) },
    { label: "Cash", value: formatMoney(book.cash, currency) },
    { label: "Return", value: percent(book.totalReturn) ?? "" },
    { label: "Below its peak", value: percent(book.drawdown) ?? "" },
  ];
  return {
    title: `Book ${name}`,
    subtitle: dotted(
      `${book.strategy} strategy`,
      `${book.broker} broker`,
      counted(cycles, "cycle"),
      asOf && `valued on ${asOf}`,
    ),
    notices: [
      haltReason !== null && haltNotice(name, haltReason, book.proposal),
      book.paused !== null && pauseNotice(name, book.paused),
      book.sellOnly && `It only sells, until \`book resume ${name}\`.`,
      book.skipNext && "Its next cycle is skipped.",
    ].filter((notice) => notice !== false),
    sections: [
      { blocks: [{ type: "figures", figures }] },
      section(
        "Positions",
        table(
          ["Ticker", ...["Shares", "Paid", "Close", "Stop", "Target"].map(right), "Until", right(currency)],
          positions.map((one) => [
            tickerLink(one.ticker, one.analysis),
            formatNumber(one.shares),
            ...[one.paid, one.close, one.stop, one.target].map(price),
            one.until,
            formatNumber(one.value, 0),
          ]),
        ),
        stale.length > 0 && aside(`At an earlier close: ${stale.join(", ")}.`),
      ),
      controls(book, brief),
      ideasSection(book.ideas, most, name),
      section(titled("Orders", orders), ordersTable(orders.slice(-most), name)),
      section(titled("Movements", movements), movementsTable(movements.slice(-most), currency)),
    ],
    footer: cycles ? [last, FOOTER] : [FOOTER],
  };
}

/** Every book, a line each. */
export function booksPage(books: readonly BookSummary[]): Document {
  const rows = books.map((one) => [
    { text: one.name, link: { book: one.name } },
    one.strategy,
    one.broker,
    one.asOf,
    formatMoney(one.equity, one.currency),
    percent(one.totalReturn),
    one.cycles,
    {
      text: one.halted ? "halted" : one.sellOnly ? "sell only" : one.paused ? "no new entries" : "running",
      tone: one.halted ? ("bad" as const) : undefined,
    },
  ]);
  const figures = ["Value", "Return", "Cycles"].map(right);
  const columns = ["Name", "Strategy", "Broker", "Valued on", ...figures, "State"];
  const body = rows.length
    ? table(columns, rows)
    : paragraph("There is none yet. `book open NAME` starts one.");
  return { title: "Books", sections: [untitled(body)] };
}
