import { Hono } from "hono";
import { score } from "../../evaluation/score/score.js";
import { aside, untitled } from "../../report/blocks.js";
import type { Document } from "../../report/document.js";
import { html } from "../../report/render/markup.js";
import { scorecardPage } from "../../report/scorecard/page.js";
import type { Desk, Web } from "../desk.js";
import { page } from "../shell.js";
import { startJob } from "./job.js";

const CACHE_KEY = "web:scorecard";
/** With more decisions than this, the page does not list them. */
const MOST_LISTED = 300;

/** Scoring reads every record and today's prices, so it is a job, and the page shows its last result. */
export async function scoreAgain({ council, store, demo }: Desk, signal: AbortSignal): Promise<void> {
  const scorecard = await (demo?.score ?? score)(council, { signal });
  const verbose = scorecard.decisions.length <= MOST_LISTED;
  const document = scorecardPage(scorecard, { drawn: true, verbose });
  await store.cache.set(CACHE_KEY, JSON.stringify(document));
}

const UNSCORED: Document = {
  title: "Scorecard",
  subtitle: "Each stored decision, judged at its horizon against its index and after costs.",
  sections: [
    untitled(aside("Nothing has been scored here yet. Scoring fetches today's prices, and calls no model.")),
  ],
};

export const scorecard = new Hono<Web>()
  .get("/scorecard", async (c) => {
    const last = await c.var.store.cache.get(CACHE_KEY);
    const tools = html`<form class="actions" method="post" action="/scorecard"><button class="primary">${last ? "Score again" : "Score now"}</button></form>`;
    return page(c, { ...(last ? JSON.parse(last) : UNSCORED), tools });
  })
  .post((c) =>
    startJob(c, "Scoring", "/scorecard", async ({ signal }) => {
      await scoreAgain(c.var, signal);
      return "/scorecard";
    }),
  );
