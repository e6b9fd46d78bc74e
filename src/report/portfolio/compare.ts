import { numberOf } from "../../domain/facts.js";
import { formatValue } from "../../domain/format.js";
import { listOf } from "../../domain/text.js";
import { exact } from "../../domain/trading/ticks.js";
import { COMPARED, type Comparison, type ComparisonRow } from "../../portfolio/compare.js";
import { toCsv } from "../csv.js";
import type { Document, Table } from "../document.js";
import { actionOf, figure, listing, noticesOf, orderOf, reasonFor, right, SMALL_PRINT } from "./cells.js";
import { VERDICT_FIELDS, verdictFields } from "./verdicts.js";

/** More than this many side by side do not fit a terminal or a page. */
const ACROSS = 4;

function returnOf({ instrument }: ComparisonRow, { performance }: Comparison): number | undefined {
  const last = performance.series.find(({ symbol }) => symbol === instrument.symbol)?.values.at(-1);
  return last === undefined ? undefined : exact(last / 100 - 1);
}

function sideBySide(rows: readonly ComparisonRow[], comparison: Comparison): Table {
  const facts = COMPARED.flatMap((id) => {
    const known = rows.map((row) => row.facts[id]);
    const label = known.find(Boolean)?.label;
    return label ? [[label, ...known.map((fact) => fact && formatValue(fact))]] : [];
  });
  const [start] = comparison.performance.dates;
  const returns = rows.map((row) => figure(returnOf(row, comparison), "fraction"));
  return {
    type: "table",
    columns: ["", ...rows.map(({ instrument }) => right(instrument.symbol))],
    rows: start ? [...facts, [`Price return in ${comparison.currency} since ${start}`, ...returns]] : facts,
  };
}

export function comparisonDocument(comparison: Comparison): Document {
  const { currency, rows, performance, gaps, failures } = comparison;
  const groups = Array.from({ length: Math.ceil(rows.length / ACROSS) }, (_, at) =>
    rows.slice(at * ACROSS, (at + 1) * ACROSS),
  );
  return {
    title: rows.length
      ? `${listOf(rows.map(({ instrument }) => instrument.symbol))} compared`
      : "Nothing to compare",
    subtitle: [`Amounts in ${currency}`, rows[0]?.asOf].filter(Boolean).join(" · "),
    notices: noticesOf(rows, rows),
    sections: [
      {
        title: "Ranking",
        blocks: [
          {
            type: "table",
            columns: [
              right("#"),
              "Ticker",
              "Name",
              "Action",
              "Merits",
              "Conviction",
              right("Score"),
              "Order",
            ],
            rows: rows.map((row) => [
              ...[row.rank, row.instrument.symbol, row.instrument.name, actionOf(row)],
              ...[row.merits, row.conviction, figure(row.score, "number"), orderOf(row)],
            ]),
          },
          {
            type: "list",
            items: rows.map(({ instrument, reason }) => [
              { text: `${instrument.symbol}: `, style: "strong" },
              reason,
            ]),
          },
        ],
      },
      { title: "Side by side", blocks: groups.map((group) => sideBySide(group, comparison)) },
      {
        title: "Prices",
        blocks: [
          {
            type: "lineChart",
            title: `What ${currency} 100 became, without dividends`,
            unit: "number",
            dates: performance.dates,
            series: performance.series.map(({ symbol, values }) => ({ label: symbol, values })),
          },
        ],
      },
      listing("Left out", [...failures.map(reasonFor), ...gaps]),
    ],
    footer: ["Each order is sized as if it were the only one.", SMALL_PRINT],
  };
}

export function comparisonCsv(comparison: Comparison): string {
  const { currency, rows, failures } = comparison;
  return toCsv(
    [
      "rank",
      "symbol",
      "reason",
      "name",
      "asOf",
      "score",
      ...Object.keys(VERDICT_FIELDS),
      "currency",
      ...COMPARED,
      "priceReturn",
    ],
    [
      ...rows.map((row) => [
        ...[row.rank, row.instrument.symbol, row.reason, row.instrument.name, row.asOf, row.score],
        ...[
          ...verdictFields(row),
          currency,
          ...COMPARED.map((id) => numberOf(row.facts, id)),
          returnOf(row, comparison),
        ],
      ]),
      ...failures.map(({ ticker, reason }) => [null, ticker, reason]),
    ],
  );
}
