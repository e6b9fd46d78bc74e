import { Hono } from "hono";
import { addDays, dayOf } from "../../domain/dates.js";
import { formatNumber } from "../../domain/format.js";
import { readNight } from "../../memory/nights.js";
import { aside, cards, list, paragraph, section } from "../../report/blocks.js";
import type { Cell, Document, Section, Tone } from "../../report/document.js";
import { nightSection } from "../../report/night.js";
import { html } from "../../report/render/markup.js";
import { addressOf, withQuery } from "../addresses.js";
import { type Alert, bookAlerts, companyAlerts, unreadableAlert } from "../attention.js";
import { companyText, dayText, verdictSpan } from "../cells.js";
import type { Visit, Web } from "../desk.js";
import { checkHoldings, type HoldingsCheck, lastCheck, tickersIn } from "../holdings.js";
import { page } from "../shell.js";
import { termsOf } from "../terms.js";
import { companiesTable } from "./company.js";
import { startJob } from "./job.js";

const CHANGE_DAYS = 30;
const MOST_CHANGES = 8;
const MOST_COMPANIES = 40;
const URGENCY: readonly Tone[] = ["bad", "good", "warn", "muted"];

/** How the last nightly run went. It stands under what needs attention. */
async function lastNight(c: Visit): Promise<Section> {
  const night = await readNight(c.var.store.notes);
  return night ? nightSection(night) : section("Last night");
}

function attentionSection(alerts: readonly Alert[]): Section {
  const rows = alerts
    .toSorted((a, b) => URGENCY.indexOf(a.tone) - URGENCY.indexOf(b.tone))
    .map(({ what, tone, link, about, detail }): Cell[] => [
      { text: what, tone, link, style: "strong" },
      about,
      detail,
    ]);
  return section(
    "Needs attention",
    rows.length
      ? cards(["", "", ""], rows)
      : aside(
          "Nothing. In the latest runs no exit is reached, no condition is broken and no results are near, and no order is waiting.",
        ),
  );
}

async function changesSection({ var: { store, glances } }: Visit, today: string): Promise<Section> {
  const changes = await store.runs.changes(addDays(today, -CHANGE_DAYS), MOST_CHANGES);
  const rows: Cell[][] = [];
  for (const { id, previous } of changes) {
    const [after, before] = await glances.of([{ id }, { id: previous }]);
    if (!before || !after) continue;
    const link = withQuery(`${addressOf({ analysis: id })}/changes`, { from: previous });
    rows.push([
      companyText(after),
      [verdictSpan(before), " → ", verdictSpan(after)],
      dayText(after),
      [`${after.reason} `, { text: "Differences", link }],
    ]);
  }
  return section(
    "Changes of verdict",
    rows.length
      ? cards(["Company", "Verdict", "As of", "Why"], rows)
      : aside(`None in the last ${CHANGE_DAYS} days.`),
  );
}

const FIRST_STEPS = section(
  "Begin here",
  paragraph(
    "No company has been before the council lately. Once one has, this page says what changed and what needs you.",
  ),
  list(
    [
      [{ text: "Find a company", link: "/search" }, ", and run the council on it."],
      [{ text: "Import your portfolio", link: "/portfolio" }, ", so that orders are sized for it."],
      ["To look round first, run ", { text: "stock-council serve --demo", style: "code" }, "."],
    ],
    { numbered: true },
  ),
);

async function homePage(c: Visit, check?: HoldingsCheck): Promise<Document> {
  const today = dayOf(Date.now());
  const followed = await c.var.glances.followed();
  const books = await c.var.books.all();
  const alerts: Alert[] = [
    ...companyAlerts(followed, check, today),
    ...books.sound.flatMap((book) => bookAlerts(book, new Date().toISOString())),
    ...books.broken.map(unreadableAlert),
  ];
  const frame = {
    title: "Today",
    notices: c.var.demo && ["A demo: every company and figure is made up, and nothing is kept."],
    subtitle: new Date(today).toUTCString().slice(0, 16).replace(", 0", ", "),
  };
  if (!followed.length && !alerts.length) return { ...frame, sections: [FIRST_STEPS, await lastNight(c)] };
  const verdicts = (action: string): string =>
    formatNumber(followed.filter((run) => run.status === "complete" && run.action === action).length);
  const figures = [
    { label: "Need attention", value: formatNumber(alerts.length) },
    ...["BUY", "HOLD", "SELL"].map((action) => ({ label: `At ${action}`, value: verdicts(action) })),
  ];
  return {
    ...frame,
    sections: [
      { blocks: [{ type: "figures", figures }] },
      attentionSection(alerts),
      await lastNight(c),
      await changesSection(c, today),
      section(
        "Your companies",
        companiesTable(followed.slice(0, MOST_COMPANIES)),
        followed.length > MOST_COMPANIES && paragraph({ text: "Search all of them", link: "/search" }),
      ),
    ],
  };
}

export const home = new Hono<Web>()
  .get("/", async (c) => {
    const [check, { portfolio }] = [await lastCheck(c.var), await termsOf(c.var)];
    const when = check
      ? `Last checked on ${check.asOf}.`
      : "Their exits and conditions, on the latest prices.";
    const tools =
      portfolio &&
      html`<form class="actions" method="post" action="/check"><button>Check my holdings</button><small>${when} It calls no model.</small></form>`;
    return page(c, { ...(await homePage(c, check)), tools });
  })
  .post("/check", async (c) => {
    const { portfolio = {} } = await termsOf(c.var);
    return startJob(c, "Checking the holdings", "/", async (job) => {
      const { signal, onDone } = job.batch(tickersIn(portfolio).length);
      await checkHoldings(c.var, portfolio, { signal, onDone });
      return "/";
    });
  });
