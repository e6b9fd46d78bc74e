import { Hono } from "hono";
import { z } from "zod";
import { engineOf } from "../../council.js";
import type { Analysis } from "../../domain/analysis.js";
import { counted, formatMoney } from "../../domain/format.js";
import { parseTicker } from "../../domain/listing/symbols.js";
import { frameOf } from "../../report/analysis/frame.js";
import { levelsOf } from "../../report/analysis/price.js";
import { paragraph, section, table, untitled } from "../../report/blocks.js";
import { type Cell, type Document, type LineChart, right, type Table } from "../../report/document.js";
import { figureCell } from "../../report/portfolio/cells.js";
import { addressOf, withQuery } from "../addresses.js";
import { companyText, dayText, verdictSpan } from "../cells.js";
import type { Web } from "../desk.js";
import { checkbox, form, posted, ticked } from "../forms.js";
import type { Glance } from "../glances.js";
import { page } from "../shell.js";
import { costOfRuns, THESIS_FIELD, termsOf, thesisChoice } from "../terms.js";
import { startJob } from "./job.js";

/** About a year of daily runs, which is what the chart spans. */
const MOST_RUNS = 260;
const MOST_ROWS = 20;
/** With more verdicts than this, the chart marks only those that changed. */
const MOST_MARKS = 40;

const FIGURES = ["Close", "Score", "Upside"].map(right);

const figuresOf = ({ close, currency, score, upside }: Glance): Cell[] => [
  formatMoney(close, currency),
  figureCell(score, "number"),
  figureCell(upside, "fraction"),
];

/** A line for each company's latest run. */
export const companiesTable = (latest: readonly Glance[]): Table =>
  table(
    ["Company", "Verdict", "As of", ...FIGURES],
    latest.map((run) => [companyText(run), verdictSpan(run), dayText(run), ...figuresOf(run)]),
  );

/** A book's runs speak for a company only until the user has one. */
function standing(runs: readonly Glance[]): Glance[] {
  const first = runs.findLast(({ book }) => !book);
  return runs.filter(({ book, asOf }) => !book || !first || asOf < first.asOf);
}

function chartOf(analysis: Analysis, runs: readonly Glance[]): LineChart {
  const { chart, instrument } = analysis;
  const verdicts = standing(runs).filter(({ status }) => status === "complete");
  const marked = verdicts.filter(
    ({ action }, at) => verdicts.length <= MOST_MARKS || action !== verdicts[at + 1]?.action,
  );
  return {
    type: "lineChart",
    title: `Daily close in ${instrument.currency}, with ${marked.length < verdicts.length ? "each change of verdict" : "each verdict"}`,
    unit: instrument.currency,
    dates: chart.date,
    series: [
      { label: "Close", values: chart.close },
      { label: "200-day average", values: chart.sma200 },
    ],
    levels: levelsOf(analysis),
    marks: marked.map((run) => ({ ...verdictSpan(run), date: run.asOf, label: run.action })),
  };
}

function companyPage(analysis: Analysis, runs: readonly Glance[], total: number): Document {
  const { footer: _, ...frame } = frameOf(analysis);
  const rows = runs
    .slice(0, MOST_ROWS)
    .map((run, at) => [
      dayText(run),
      verdictSpan(run),
      run.status === "complete" ? run.conviction : null,
      ...figuresOf(run),
      at + 1 < total ? { text: "What changed", link: `${addressOf({ analysis: run.id })}/changes` } : "",
    ]);
  const all = withQuery("/runs", { symbol: analysis.instrument.symbol });
  const whole = { text: "Read the whole decision", link: { analysis: analysis.id } };
  return {
    ...frame,
    sections: [
      untitled(paragraph([`${standing(runs)[0]?.reason} `, whole]), chartOf(analysis, runs)),
      section(
        "Verdicts",
        table(["As of", "Verdict", "Conviction", ...FIGURES, ""], rows),
        total > MOST_ROWS && paragraph({ text: `All ${counted(total, "run")}`, link: all }),
      ),
    ],
  };
}

const runForm = z.object({ thesis: thesisChoice, fresh: ticked });

export const company = new Hono<Web>()
  .get("/companies/:ticker", async (c) => {
    const { store, glances } = c.var;
    const symbol = parseTicker(c.req.param("ticker"));
    const { total, found } = await store.runs.find({ symbol, limit: MOST_RUNS });
    const runs = await glances.of(found);
    const [last] = standing(runs);
    const latest = last && (await store.get(last.id));
    const fields = [THESIS_FIELD, latest && checkbox("fresh", "Ask afresh, even if nothing has changed")];
    const tools = form(addressOf({ company: symbol }), "Run the council", fields);
    if (latest) return page(c, { ...companyPage(latest.analysis, runs, total), under: "/search", tools });
    const subtitle = "This listing has not been before the council. Run it for a first verdict.";
    return page(c, { title: symbol, subtitle, under: "/search", tools });
  })

  .post(async (c) => {
    const symbol = parseTicker(c.req.param("ticker"));
    const { thesis, fresh } = await posted(c, runForm);
    const terms = await termsOf(c.var, thesis);
    return startJob(c, `The council on ${symbol}`, addressOf({ company: symbol }), async (job) => {
      await job.confirm(costOfRuns(c.var, 1));
      const { analysis, reused } = await engineOf(c.var.council).run({
        ticker: symbol,
        options: { ...terms, fresh: fresh || terms.fresh, signal: job.signal },
        onEvent: (event) => job.hear(symbol, event),
      });
      return withQuery(addressOf({ analysis: analysis.id }), { reused: Number(reused) });
    });
  });
