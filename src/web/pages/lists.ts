import { Hono } from "hono";
import { z } from "zod";
import { addDays, dayOf } from "../../domain/dates.js";
import { refuseOption } from "../../domain/errors.js";
import { daySchema } from "../../domain/snapshot/prices.js";
import { backtest } from "../../evaluation/backtest/backtest.js";
import { comparable, compare } from "../../portfolio/compare.js";
import { distinctTickers, readTickers } from "../../portfolio/read-tickers.js";
import { screen } from "../../portfolio/screen.js";
import { backtestPage } from "../../report/backtest/page.js";
import { list, section } from "../../report/blocks.js";
import { comparisonDocument } from "../../report/portfolio/compare.js";
import { screeningDocument } from "../../report/portfolio/screen.js";
import type { Markup } from "../../report/render/markup.js";
import type { Visit, Web } from "../desk.js";
import { checkbox, form, input, posted, select, ticked, typedTickers, upload } from "../forms.js";
import { page } from "../shell.js";
import { costOfRuns, THESIS_FIELD, termsOf, thesisChoice } from "../terms.js";
import { startJob } from "./job.js";
import { earlier, keepPage } from "./reports.js";

/** The demo's is filled in, since nobody can know its tickers. */
export function tickersField(c: Visit, label: string, { required = false } = {}): Markup {
  const value = c.var.demo?.tickers.slice(0, 4).join(" ");
  return input("tickers", label, { value, example: "HSBA.L BNP.PA 7203.T", wide: true, required });
}

export const EXCHANGE_FIELD = input("exchange", "Exchange, if the file has none", { example: "L, NS or US" });

export const listForm = z.object({
  tickers: typedTickers,
  thesis: thesisChoice,
  file: upload.optional(),
  exchange: z.string().optional(),
});

const backtestForm = z.object({
  tickers: typedTickers,
  from: daySchema,
  to: daySchema.optional(),
  every: z.enum(["week", "month", "quarter"]).optional(),
  priceOnly: ticked,
  ablate: ticked,
});

/** Work on a list of tickers: a form, the job that it starts, and the reports that earlier ones made. */
export const lists = new Hono<Web>()
  .get("/screen", async (c) => {
    const subtitle = "Rank many listings by the thesis, the score and value. No model is called.";
    const fields = [
      tickersField(c, "Tickers"),
      THESIS_FIELD,
      input("file", "Or a file of them", { type: "file", wide: true }),
      EXCHANGE_FIELD,
    ];
    const sections = [await earlier(c.var, "screen")];
    return page(c, { title: "Screen", subtitle, sections, tools: form("/screen", "Screen", fields) });
  })
  .post(async (c) => {
    const { council } = c.var;
    const { tickers: typed, thesis, file, exchange } = await posted(c, listForm);
    if (!typed.length && !file) refuseOption("Type some tickers, or choose a file of them.");
    const { policy, fresh } = await termsOf(c.var, thesis);
    return startJob(c, "Screening", "/screen", async (job) => {
      const doubts: string[] = [];
      const warn = (doubt: string): void => void doubts.push(doubt);
      const read = file ? await readTickers(file, { council, exchange, signal: job.signal, warn }) : [];
      const tickers = distinctTickers([...typed, ...read]);
      const { signal, onDone } = job.batch(tickers.length);
      const result = await screen(council, tickers, { policy, fresh, signal, onDone });
      const document = screeningDocument(result);
      const sections = [...document.sections, section("Left out of the file", list(doubts))];
      return keepPage(c.var, { kind: "screen", document: { ...document, sections }, result });
    });
  })

  .get("/compare", async (c) => {
    const subtitle = "Put a few listings before the council, and rank them side by side in one currency.";
    const tools = form("/compare", "Compare", [
      tickersField(c, "2 to 20 tickers", { required: true }),
      THESIS_FIELD,
    ]);
    return page(c, { title: "Compare", subtitle, sections: [await earlier(c.var, "comparison")], tools });
  })
  .post(async (c) => {
    const { tickers, thesis } = await posted(c, listForm);
    const terms = await termsOf(c.var, thesis);
    const { length } = comparable(tickers);
    return startJob(c, "Comparing", "/compare", async (job) => {
      await job.confirm(costOfRuns(c.var, length));
      const result = await compare(c.var.council, tickers, { ...terms, ...job.batch(length) });
      return keepPage(c.var, { kind: "comparison", document: comparisonDocument(result), result });
    });
  })

  .get("/backtests", async (c) => {
    const today = dayOf(Date.now());
    const tools = form("/backtests", "Run the backtest", [
      tickersField(c, "Tickers", { required: true }),
      input("from", "From", { type: "date", value: addDays(today, -365), required: true }),
      input("to", "To", { type: "date", value: addDays(today, -1) }),
      select("every", "Decide every", { month: "Month", week: "Week", quarter: "Quarter" }),
      checkbox("priceOnly", "On prices alone"),
      costOfRuns(c.var, 1).calls > 0 &&
        checkbox("ablate", "Ablate: run again with each seat's twin in its place"),
    ]);
    const subtitle = "Trade the council's past decisions in a simulated account, beside simple baselines.";
    return page(c, { title: "Backtests", subtitle, sections: [await earlier(c.var, "backtest")], tools });
  })
  .post(async (c) => {
    const { tickers, ...span } = await posted(c, backtestForm);
    const { capital, currency, horizonDays, policy, fresh } = c.var.run;
    return startJob(c, "Backtesting", "/backtests", async (job) => {
      const result = await backtest(c.var.council, tickers, {
        ...{ ...span, capital, currency, horizonDays, policy, fresh },
        signal: job.signal,
        confirm: (estimate) => job.confirm(estimate),
        onProgress({ strategy, ...count }) {
          job.progress = { ...count, what: `dates: ${strategy}` };
        },
      });
      return keepPage(c.var, { kind: "backtest", document: backtestPage(result), result });
    });
  });
