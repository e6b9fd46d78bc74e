import { counted, formatNumber } from "../../domain/format.js";
import type { Screening, ScreenRow } from "../../portfolio/screen.js";
import type { Verdict } from "../../portfolio/verdict.js";
import { toCsv } from "../csv.js";
import type { Document } from "../document.js";
import { right } from "../document.js";
import { figure, listing, noticesOf, ranked, reasonFor, SMALL_PRINT, sizedFor } from "./cells.js";
import { VERDICT_FIELDS, verdictFields, verdictTable } from "./verdicts.js";

const whyOut = ({ fellOut }: ScreenRow): string =>
  fellOut.map(({ criterion, reason }) => `${criterion}: ${reason}`).join(" ");

/** The ranking, why each of the others fell out, and the council's `verdicts` on the best. */
export function screeningDocument(
  { rows, failures }: Screening,
  verdicts: readonly Verdict[] = [],
): Document {
  const passed = rows.filter((row) => row.passed);
  const figures = ["Score", "P/E", "ROE", "Revenue growth", "Market value"].map(right);
  return {
    title: `Screen of ${counted(rows.length + failures.length, "listing")}`,
    subtitle: [
      `${formatNumber(passed.length)} passed the thesis`,
      `${formatNumber(rows.length - passed.length)} fell out`,
      failures.length && `${formatNumber(failures.length)} not screened`,
      rows[0]?.asOf,
    ]
      .filter(Boolean)
      .join(" · "),
    notices: noticesOf(rows, verdicts),
    sections: [
      {
        title: "Passed",
        blocks: [
          {
            type: "table",
            columns: ["Listing", ...figures],
            rows: passed.map((row, index) => [
              ...[ranked(index + 1, row), figure(row.score, "number"), figure(row.pe, "multiple")],
              ...[
                figure(row.roe, "fraction"),
                figure(row.revenueGrowth, "fraction"),
                figure(row.marketValueUsd, "USD"),
              ],
            ]),
          },
        ],
      },
      {
        title: "Fell out",
        blocks: [
          {
            type: "table",
            columns: ["Ticker", right("Score"), "Why"],
            rows: rows
              .filter((row) => !row.passed)
              .map((row) => [row.symbol, figure(row.score, "number"), whyOut(row)]),
          },
        ],
      },
      listing("Not screened", failures.map(reasonFor)),
      { title: "The council on the best", blocks: [verdictTable(verdicts)] },
    ],
    footer: [...sizedFor(verdicts), SMALL_PRINT],
  };
}

const FIELDS = [
  "symbol",
  "name",
  "country",
  "sector",
  "asOf",
  "passed",
  "score",
  "pe",
  "roe",
  "revenueGrowth",
  "marketValueUsd",
  "turnoverUsd",
] as const;

export function screeningCsv({ rows, failures }: Screening, verdicts: readonly Verdict[] = []): string {
  const bySymbol = new Map(verdicts.map((verdict) => [verdict.instrument.symbol, verdict]));
  return toCsv(
    ["rank", ...FIELDS, "reason", ...(verdicts.length ? Object.keys(VERDICT_FIELDS) : [])],
    [
      ...rows.map((row, index) => [
        index + 1,
        ...FIELDS.map((field) => row[field]),
        whyOut(row),
        ...verdictFields(bySymbol.get(row.symbol)),
      ]),
      ...failures.map(({ ticker, reason }) => [
        null,
        ...FIELDS.map((field) => (field === "symbol" ? ticker : null)),
        reason,
      ]),
    ],
  );
}
