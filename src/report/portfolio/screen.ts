import { counted, formatNumber } from "../../domain/format.js";
import { spaced } from "../../domain/spelling.js";
import type { Screening, ScreenRow } from "../../portfolio/screen.js";
import type { Verdict } from "../../portfolio/verdict.js";
import { NO_OPINIONS, signalSpan } from "../analysis/schools.js";
import { aside, cards, dotted, list, section, table, tickerLink } from "../blocks.js";
import { type Cell, type Document, right } from "../document.js";
import { figureCell, noticesOf, ranked, reasonFor, SMALL_PRINT, sizedFor } from "./cells.js";
import { csvOf, failureRow, VERDICT_TITLES, verdictRow, verdictTable } from "./verdicts.js";

const whyOut = (fellOut: ScreenRow["fellOut"]): string =>
  fellOut.map(({ criterion, reason }) => `${criterion}: ${reason}`).join(" ");

const passedRow = (row: ScreenRow, index: number): Cell[] => [
  ranked(index + 1, row),
  figureCell(row.score, "number"),
  figureCell(row.upside, "fraction"),
  figureCell(row.underlyingPe, "multiple"),
  figureCell(row.roe, "fraction"),
  figureCell(row.revenueGrowth, "fraction"),
  figureCell(row.marketValueUsd, "USD"),
];

const standingRow = ({ standing, passed, ...row }: ScreenRow, index: number): Cell[] => [
  ranked(index + 1, row),
  standing && signalSpan(standing.signal),
  figureCell(standing?.fit, "number"),
  passed ? "passes" : "falls out",
  standing?.detail,
];

/** The ranking, why each of the others fell out, and the council's `verdicts` on the best. */
export function screeningDocument(
  { by, rows, failures }: Screening,
  verdicts: readonly Verdict[] = [],
): Document {
  const passed = rows.filter((row) => row.passed);
  const fellOut = rows
    .filter((row) => !row.passed)
    .map((row) => [tickerLink(row.symbol), figureCell(row.score, "number"), whyOut(row.fellOut)]);
  const figures = ["Score", "Upside", "Underlying P/E", "ROE", "Revenue growth", "Market value"].map(right);
  const standings = table(
    ["Listing", "Signal", right("Fit"), "Thesis", "Why"],
    by ? rows.map(standingRow) : [],
  );
  const byThesis = [
    section("Passed", table(["Listing", ...figures], passed.map(passedRow))),
    section("Fell out", cards(["Ticker", right("Score"), "Why"], fellOut)),
  ];
  return {
    title: `Screen of ${counted(rows.length + failures.length, "listing")}${by ? `, ranked by ${spaced(by)}` : ""}`,
    subtitle: dotted(
      `${formatNumber(passed.length)} passed the thesis`,
      `${formatNumber(fellOut.length)} fell out`,
      failures.length && `${formatNumber(failures.length)} not screened`,
      rows[0]?.asOf,
    ),
    notices: noticesOf(rows, verdicts),
    sections: [
      ...(by ? [section("Ranking", standings, aside(NO_OPINIONS))] : byThesis),
      section("Not screened", list(failures.map(reasonFor))),
      section("The council on the best", verdictTable(verdicts)),
    ],
    footer: [...sizedFor(verdicts), SMALL_PRINT],
  };
}

const LISTING_TITLES = ["rank", "symbol", "name", "country", "sector", "asOf", "passed", "score"];
const FIGURE_TITLES = [
  "pe",
  "roe",
  "revenueGrowth",
  "marketValueUsd",
  "turnoverUsd",
  "underlyingPe",
  "upside",
];

export function screeningCsv({ by, rows, failures }: Screening, verdicts: readonly Verdict[] = []): string {
  const judged = new Map(verdicts.map((verdict) => [verdict.instrument.symbol, verdictRow(verdict)]));
  const screened = rows.map(({ fellOut, standing, ...row }, index) => ({
    ...judged.get(row.symbol),
    ...row,
    rank: index + 1,
    reason: whyOut(fellOut),
    signal: standing?.signal,
    fit: standing?.fit,
  }));
  const extra = [...(by ? ["signal", "fit"] : []), ...(verdicts.length ? VERDICT_TITLES : [])];
  const titles = [...LISTING_TITLES, ...FIGURE_TITLES, "reason", ...extra];
  return csvOf(titles, [...screened, ...failures.map(failureRow)], verdicts);
}
