import { decimalsOf } from "../../domain/account/account.js";
import { counted, formatNumber } from "../../domain/format.js";
import { spaced } from "../../domain/spelling.js";
import type { RebalanceOrder } from "../../portfolio/rebalance/orders.js";
import type { Rebalancing } from "../../portfolio/rebalance.js";
import type { Unjudged, Verdict } from "../../portfolio/verdict.js";
import { fixed, spendOf, ticketPrice } from "../analysis/wording.js";
import { dotted, list, section, table, tickerLink } from "../blocks.js";
import { type Cell, type Document, right, type Table } from "../document.js";
import { actionOf, boardLotCell, figureCell, noticesOf, reasonFor, SMALL_PRINT } from "./cells.js";
import { csvOf } from "./verdicts.js";

/** Every digit, so that a column adds up as it is shown. */
const amountsIn =
  (currency: string) =>
  (amount: number): string =>
    fixed(amount, decimalsOf(currency));

const PRICES = [
  ["Price", "entry"],
  ["Stop", "stop"],
  ["Target", "target"],
] as const;

function orderTable({ orders, currency }: Rebalancing): Table {
  const amount = amountsIn(currency);
  const prices = PRICES.filter(([, field]) => orders.some((order) => order[field]));
  const row = (order: RebalanceOrder): Cell[] => [
    [actionOf({ action: order.side === "buy" ? "BUY" : "SELL" }), " ", tickerLink(order.instrument.symbol)],
    ...[formatNumber(order.shares, 6), order.type],
    ...prices
      .map(([, field]) => order[field])
      .map((price) => price && ticketPrice(price, order.instrument).value),
    ...[amount(order.value), amount(order.costs), spaced(order.limitedBy)],
  ];
  const figures = [...prices.map(([title]) => title), `Value, ${currency}`, `Costs, ${currency}`].map(right);
  return table(["Order", right("Shares"), "Type", ...figures, "Limited by"], orders.map(row));
}

function accountTable({ positions, before, after, costs, currency, verdicts }: Rebalancing): Table {
  const amount = amountsIn(currency);
  const values = (from: number, to: number): Cell[] => [
    ...[amount(from), before.total > 0 ? figureCell(from / before.total, "fraction") : null],
    ...[amount(to), after.total > 0 ? figureCell(to / after.total, "fraction") : null],
  ];
  const bySymbol = new Map(verdicts.map((verdict) => [verdict.instrument.symbol, verdict]));
  return table(
    ["", "Verdict", ...["Shares", "Value before", "Weight before", "Value after", "Weight after"].map(right)],
    [
      ...positions.map(({ symbol, sharesBefore, sharesAfter, valueBefore, valueAfter }): Cell[] => {
        const verdict = bySymbol.get(symbol);
        const shares = [...new Set([sharesBefore, sharesAfter])].map((count) => formatNumber(count, 6));
        return [
          tickerLink(symbol),
          verdict ? actionOf(verdict) : "kept",
          shares.join(" → "),
          ...values(valueBefore, valueAfter),
        ];
      }),
      ["Cash", "", "", ...values(before.cash, after.cash)],
      [{ text: "Total", style: "strong" }, "", "", amount(before.total), "", amount(after.total), ""],
      ...(costs ? [[{ text: "Costs paid", tone: "muted" } as const, "", "", "", "", amount(costs), ""]] : []),
    ],
  );
}

const leftOutText = ({ symbol, side, reason }: Rebalancing["leftOut"][number]): string =>
  `The ${side === "buy" ? "purchase" : "sale"} of ${symbol}. ${reason}`;

const verdictText = ({ instrument, action, account, reason }: Verdict): string =>
  `${instrument.symbol}${account.heldShares ? "" : " (not held)"}, ${action}: ${reason}`;

const keptText = (kept: Unjudged): string =>
  kept.code === "NOT_A_SHARE" ? `${kept.ticker} is not a company's share.` : reasonFor(kept);

const unroundedText = ({ instrument }: RebalanceOrder): string =>
  `The board lot of ${instrument.symbol} is not known: round its order down to whole lots.`;

export function rebalancingDocument(result: Rebalancing): Document {
  const { currency, orders, leftOut, overCap, verdicts, unreviewed, unpriced, failures, gaps, usage } =
    result;
  const sales = orders.filter(({ side }) => side === "sell").length;
  const counts = Object.entries({ sale: sales, purchase: orders.length - sales }).filter(
    ([, count]) => count,
  );

  return {
    title: "Rebalance",
    subtitle: dotted(
      counts.map(([noun, count]) => counted(count, noun)).join(" and ") || "No orders",
      `amounts in ${currency}`,
      verdicts[0]?.asOf,
    ),
    notices: [
      ...noticesOf(verdicts, verdicts),
      ...(unpriced.length
        ? [`The totals leave out ${counted(unpriced.length, "holding")} with no price, so nothing is bought.`]
        : []),
    ],
    sections: [
      section("Orders", orderTable(result)),
      section("Left out", list([...leftOut.map(leftOutText), ...failures.map(reasonFor)])),
      section("The account", accountTable(result)),
      section("Why", list(verdicts.map(verdictText))),
      section("Above a cap already, so not added to", list(overCap)),
      section("Kept without a review", list(unreviewed.map(keptText))),
      section("Not priced", list(unpriced.map(reasonFor))),
      section("Notes", list([...gaps, ...orders.filter(({ unrounded }) => unrounded).map(unroundedText)])),
    ],
    footer: [dotted(usage.calls && spendOf(usage), SMALL_PRINT)],
  };
}

const ORDER_TITLES = [
  "symbol",
  "name",
  "side",
  "shares",
  "type",
  "entry",
  "stop",
  "target",
  "value",
  "costs",
];
const NOTE_TITLES = ["lossAtStop", "limitedBy", "analysis", "priceCurrency", "currency", "boardLot"];

/** The orders, and then each listing that could not be checked, with no side. Prices are in `priceCurrency`, and amounts in `currency`. */
export function rebalancingCsv(result: Rebalancing): string {
  const { orders, currency, verdicts, unreviewed, unpriced, failures } = result;
  const ordered = orders.map(({ instrument, ...order }) => ({
    ...order,
    symbol: instrument.symbol,
    name: instrument.name,
    priceCurrency: instrument.currency,
    currency,
    boardLot: boardLotCell(instrument),
  }));
  const unchecked = [
    ...verdicts.flatMap(({ instrument, lacks, reason }) =>
      lacks ? { ticker: instrument.symbol, reason } : [],
    ),
    ...unreviewed.filter(({ code }) => code !== "NOT_A_SHARE"),
    ...unpriced,
    ...failures,
  ].map(({ ticker, reason }) => ({ symbol: ticker, notChecked: reason }));
  return csvOf([...ORDER_TITLES, ...NOTE_TITLES, "notChecked"], [...ordered, ...unchecked], verdicts);
}
