import { Hono } from "hono";
import { z } from "zod";
import { engineOf } from "../../council.js";
import type { Analysis } from "../../domain/analysis.js";
import { CouncilError } from "../../domain/errors.js";
import { areaOf } from "../../domain/facts.js";
import { counted, formatValue } from "../../domain/format.js";
import { diffRecords } from "../../domain/record/diff.js";
import type { AnalysisRecord } from "../../domain/record/record.js";
import { spaced } from "../../domain/spelling.js";
import { capitalised, plainText } from "../../domain/text.js";
import { ask, LONGEST_QUESTION } from "../../evaluation/ask/ask.js";
import { diffPage } from "../../report/analysis/diff.js";
import { frameOf } from "../../report/analysis/frame.js";
import { pageOf } from "../../report/analysis/page.js";
import { answerDocument } from "../../report/answer.js";
import { aside, dotted, list, section, table, untitled } from "../../report/blocks.js";
import type { Document } from "../../report/document.js";
import { keepReport, keptReports } from "../../report/kept.js";
import { html } from "../../report/render/markup.js";
import { addressOf } from "../addresses.js";
import type { Visit, Web } from "../desk.js";
import { form, input, posted, select } from "../forms.js";
import { fragment, linksTo, type Page, page } from "../shell.js";
import { costOfSeats } from "../terms.js";
import { startJob } from "./job.js";
import { reportAt } from "./reports.js";

/** The runs of a listing that are offered for comparison. */
const MOST_OFFERED = 1000;

/** By its id, or a start that only one id has. */
async function recordAt(c: Visit, id: string): Promise<AnalysisRecord> {
  const record = await c.var.store.get(id);
  if (record) return record;
  throw new CouncilError(
    "NOT_FOUND",
    `No stored analysis has the id "${plainText(id, 70)}". Look for it among the runs.`,
  );
}

/** One of the pages of a run, under the tabs that lead to the others. */
function runPage(c: Visit, { id, instrument, asOf }: Analysis, content: Page): Response {
  const at = addressOf({ analysis: id });
  const tabs = {
    [at]: "Decision",
    [`${at}/evidence`]: "Evidence",
    [`${at}/changes`]: "Changes",
    [`${at}/questions`]: "Questions",
  };
  const lead = html`<nav class="tabs" aria-label="This run"><span><a href="${addressOf({ company: instrument.symbol })}">${instrument.symbol}</a> / ${asOf}</span>${linksTo(tabs, [at, ...c.req.path.split("/").slice(3, 4)].join("/"))}</nav>`;
  return page(c, { ...content, under: "/runs", lead });
}

function evidencePage(analysis: Analysis): Document {
  const facts = Object.entries(analysis.facts);
  const areas = [...new Set(facts.map(([id]) => areaOf(id)))];
  const rowsOf = (area: string) =>
    facts
      .filter(([id]) => areaOf(id) === area)
      .map(([, fact]) => [
        fact.label,
        formatValue(fact),
        { text: `${fact.asOf} · ${fact.source}`, tone: "muted" as const },
      ]);
  return {
    ...frameOf(analysis),
    about: `The ${counted(facts.length, "fact")} of this run. A seat may cite nothing else.`,
    verdict: undefined,
    sections: areas.map((area) =>
      section(capitalised(spaced(area)), table(["Fact", "Value", "Date and source"], rowsOf(area))),
    ),
  };
}

export const decision = new Hono<Web>()
  .basePath("/runs/:id")
  .get("/", async (c) => {
    const { analysis } = await recordAt(c, c.req.param("id"));
    const document = pageOf(analysis, { drawn: true });
    const reused = c.req.query("reused")
      ? ["The facts and settings had not changed, so this is the stored analysis."]
      : [];
    return runPage(c, analysis, { ...document, notices: [...reused, ...(document.notices ?? [])] });
  })

  .get("/evidence", async (c) => {
    const { analysis } = await recordAt(c, c.req.param("id"));
    return runPage(c, analysis, evidencePage(analysis));
  })

  .get("/changes", async (c) => {
    const after = await recordAt(c, c.req.param("id"));
    const { id, instrument, asOf, book = "" } = after.analysis;
    const { found } = await c.var.store.runs.find({ symbol: instrument.symbol, limit: MOST_OFFERED });
    const at = found.findIndex((run) => run.id === id);
    const earlier = at < 0 ? [] : found.slice(at + 1);
    const from =
      c.req.query("from") ||
      (earlier.find((run) => run.book === book) ?? earlier.find((run) => run.asOf < asOf))?.id;
    const others = found
      .filter((run) => run.id !== id)
      .map((run) => [run.id, `${run.asOf} (${dotted(run.book && `book ${run.book}`, run.id.slice(0, 6))})`]);
    const choice = select("from", "Since the run of", Object.fromEntries(others), from);
    const tools = others.length
      ? form(`${addressOf({ analysis: id })}/changes`, "Compare", [choice], { get: true })
      : undefined;
    const title = `What changed at ${instrument.name}`;
    if (!from) {
      const first = aside(
        "There is no earlier run to set it beside. Run the council again on a later day to see what moves.",
      );
      return runPage(c, after.analysis, { title, sections: [untitled(first)], tools });
    }
    const before = await recordAt(c, from);
    const changes = diffPage(before.analysis, after.analysis, diffRecords(before, after));
    const subtitle = `From ${before.analysis.instrument.symbol} on ${before.analysis.asOf} to ${asOf}`;
    return runPage(c, after.analysis, { ...changes, title, subtitle, tools });
  });

/** A question's prompt holds every fact and turn. */
const WHOLE_RECORD_TOKENS = 10_000;

const questionForm = z.object({ question: z.string().trim().min(1).max(LONGEST_QUESTION) });

const questionsOf = (id: string): string => `${addressOf({ analysis: id })}/questions`;

/** An answer, or the invitation to ask, above the run's other questions. */
async function questionsPage(c: Visit, run: string, answer?: Document): Promise<Response> {
  const { analysis } = await recordAt(c, run);
  const at = questionsOf(analysis.id);
  const asked = await keptReports(c.var.store.notes, `answer:${analysis.id}`);
  const links = asked.map(({ id, title }) => ({ text: title, link: `${at}/${id}` }));
  const document = answer ?? {
    title: `Ask about ${analysis.instrument.name}`,
    subtitle:
      "The answer comes from this run's facts, passages and turns alone, and says so when they do not know.",
  };
  const earlier = section(
    "Asked of this run",
    links.length ? list(links) : aside("Nothing yet. Each answer is kept here."),
  );
  const field = input("question", answer ? "Another question" : "Question", {
    example: "Is the dividend safe?",
    wide: true,
    required: true,
  });
  return runPage(c, analysis, { ...document, after: html`${form(at, "Ask", [field])}${fragment(earlier)}` });
}

export const questions = new Hono<Web>()
  .get("/runs/:id/questions/:answer", async (c) =>
    questionsPage(c, c.req.param("id"), (await reportAt(c, c.req.param("answer"))).document),
  )
  .get("/runs/:id/questions", (c) => questionsPage(c, c.req.param("id")))
  .post(async (c) => {
    const { council, store } = c.var;
    const { id } = (await recordAt(c, c.req.param("id"))).analysis;
    const { question } = await posted(c, questionForm);
    const { lineUp, models } = engineOf(council);
    const seat = Object.keys(lineUp.models)
      .filter((name) => models?.nameFor(name))
      .slice(-1);
    return startJob(c, "Answering a question", questionsOf(id), async (job) => {
      await job.confirm(costOfSeats(c.var, seat, { inputTokens: WHOLE_RECORD_TOKENS }));
      const result = await ask(council, id, question, { signal: job.signal });
      const report = { kind: `answer:${id}` as const, document: answerDocument(result), result };
      return `${questionsOf(id)}/${await keepReport(store.notes, report)}`;
    });
  });
