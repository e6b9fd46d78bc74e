import { exact } from "../../domain/account/ticks.js";
import { numberOf } from "../../domain/facts.js";
import { formatNumber, formatValue } from "../../domain/format.js";
import { listOf } from "../../domain/text.js";
import { COMPARED, type Comparison, type ComparisonRow } from "../../portfolio/compare.js";
import { dotted, list, section, table } from "../blocks.js";
import { type Cell, type Document, right, type Table } from "../document.js";
import {
  actionOf,
  figureCell,
  noticesOf,
  orderOf,
  ranked,
  reasonFor,
  SMALL_PRINT,
  sizedFor,
} from "./cells.js";
import { csvOf, failureRow, VERDICT_TITLES, verdictRow } from "./verdicts.js";

/** More than this many side by side do not fit a terminal or a page. */
const ACROSS = 4;

function returnOf({ instrument }: ComparisonRow, { performance }: Comparison): number | undefined {
  const last = performance.series.find(({ symbol }) => symbol === instrument.symbol)?.values.at(-1);
  return last === undefined ? undefined : exact(last / 100 - 1);
}

const SCALES = [
  [1e9, " billion"],
  [1e6, " million"],
] as const;

/** The unit goes in the label, so that amounts compare at a glance and three listings fit a phone. */
function amountRow(label: string, amounts: readonly (number | null | undefined)[]): Cell[] {
  const least = Math.min(...amounts.map((amount) => Math.abs(amount || Infinity)));
  const [scale, word] = SCALES.find(([size]) => least >= size && least < Infinity) ?? [1, ""];
  const shown = (amount: number): string => formatNumber(amount, Math.abs(amount) < 1 ? 4 : 2);
  const cells = amounts.map((amount) => (typeof amount === "number" ? shown(amount / scale) : null));
  return [label + word, ...cells];
}

function sideBySide(rows: readonly ComparisonRow[], comparison: Comparison): Table {
  const facts = COMPARED.flatMap((id) => {
    const known = rows.map((row) => row.facts[id]);
    const first = known.find(Boolean);
    if (!first) return [];
    if (first.unit !== comparison.currency)
      return [[first.label, ...known.map((fact) => fact && formatValue(fact))]];
    const amounts = rows.map((row) => numberOf(row.facts, id));
    return [amountRow(`${first.label}, ${first.unit}`, amounts)];
  });
  const [start] = comparison.performance.dates;
  const returns = rows.map((row) => figureCell(returnOf(row, comparison), "fraction"));
  return table(
    ["", ...rows.map(({ instrument }) => right(instrument.symbol))],
    start ? [...facts, [`Price return in ${comparison.currency} since ${start}`, ...returns]] : facts,
  );
}

export function comparisonDocument(comparison: Comparison): Document {
  const { currency, rows, performance, gaps, failures } = comparison;
  const groups = Array.from({ length: Math.ceil(rows.length / ACROSS) }, (_, at) =>
    rows.slice(at * ACROSS, (at + 1) * ACROSS),
  );
  const symbols = rows.map(({ instrument }) => instrument.symbol);
  return {
    title: rows.length ? `${listOf(symbols)} compared` : "Nothing to compare",
    subtitle: dotted(`Amounts in ${currency}`, rows[0]?.asOf),
    notices: noticesOf(rows, rows),
    sections: [
      section(
        "Ranking",
        table(
          ["Listing", "Action", "Merits", "Conviction", right("Score"), right("Upside"), "Order"],
          rows.map((row) => [
            ...[ranked(row.rank, row.instrument), actionOf(row)],
            ...[row.merits, row.conviction, figureCell(row.score, "number")],
            ...[figureCell(row.upside, "fraction"), orderOf(row)],
          ]),
        ),
        list(
          rows.map(({ instrument, reason }) => [{ text: `${instrument.symbol}: `, style: "strong" }, reason]),
        ),
      ),
      section("Side by side", ...groups.map((group) => sideBySide(group, comparison))),
      section("Prices", {
        type: "lineChart",
        title: `What ${currency} 100 became, without dividends`,
        unit: "number",
        dates: performance.dates,
        series: performance.series.map(({ symbol, values }) => ({ label: symbol, values })),
      }),
      section("Left out", list([...failures.map(reasonFor), ...gaps])),
    ],
    footer: [...sizedFor(rows), SMALL_PRINT],
  };
}

export function comparisonCsv(comparison: Comparison): string {
  const { currency, rows, failures } = comparison;
  const lead = ["rank", "symbol", "reason", "name", "asOf", "score"];
  const judged = rows.map((row) => ({
    ...verdictRow(row),
    ...Object.fromEntries(COMPARED.map((id) => [id, numberOf(row.facts, id)])),
    rank: row.rank,
    currency,
    priceReturn: returnOf(row, comparison),
  }));
  const titles = [...lead, ...VERDICT_TITLES, "currency", ...COMPARED, "priceReturn"];
  return csvOf(titles, [...judged, ...failures.map(failureRow)], rows);
}
