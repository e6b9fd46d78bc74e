import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import { streamSSE } from "hono/streaming";
import { counted, formatMoney, formatNumber } from "../../domain/format.js";
import { claimsOf, type Turn } from "../../domain/turns.js";
import type { CostEstimate } from "../../evaluation/backtest/estimate.js";
import { costText, durationOf } from "../../report/analysis/wording.js";
import { aside, cards, dotted, paragraph, untitled } from "../../report/blocks.js";
import type { Cell, Section, Span } from "../../report/document.js";
import { html, type Markup } from "../../report/render/markup.js";
import type { Visit, Web } from "../desk.js";
import type { Job, Seats, Work } from "../jobs.js";
import { causeText, fragment, page } from "../shell.js";

const FRAME_MS = 150;

/** Starts a job, and sends the browser to watch it. */
export function startJob(c: Visit, title: string, form: string, work: Work): Response {
  return c.redirect(c.var.jobs.start(title, form, work).address, 303);
}

function turnText(turn: Turn): Cell {
  if (turn.failure !== undefined) return { text: `Failed: ${turn.failure}`, tone: "warn" };
  const paid = turn.by === "model" && (turn.cached ? "cached" : costText(turn.usage.costUsd));
  return [
    `${claimsOf(turn)[0]?.text ?? "No view."} `,
    { text: dotted(durationOf(turn.ms), paid), tone: "muted" },
  ];
}

function seatRows(seats: Seats): Cell[][] {
  return [...seats].map(([title, seat]): Cell[] => {
    if (seat === "due") return [title, "Waiting"].map((text) => ({ text, tone: "muted" }));
    if (seat === "sitting") return [{ text: title, style: "strong" }, "Thinking…"];
    const mark: Span =
      seat.failure === undefined ? { text: "✓ ", tone: "good" } : { text: "✗ ", tone: "warn" };
    return [[mark, title], turnText(seat)];
  });
}

const sittingIn = (seats: Seats): string[] =>
  [...seats.keys()].filter((title) => seats.get(title) === "sitting");

/** One run shows every seat, and a batch who is sitting for each listing. */
function progressOf({ progress, seats }: Job): Markup {
  const [own] = seats.values();
  const count =
    progress ??
    (own && {
      done: [...own.values()].filter((seat) => typeof seat === "object").length,
      total: own.size,
      what: "seats",
    });
  const rows = progress
    ? [...seats].map(([ticker, some]) => [ticker, sittingIn(some).join(", ")])
    : seatRows(own ?? new Map());
  return html`<progress aria-label="Progress"${count && html` value="${count.done}" max="${count.total}"`}></progress>
<p class="muted">${count ? `${count.done} of ${count.total} ${count.what}` : "Gathering the facts…"}</p>${fragment({ blocks: [cards(["", ""], rows)] })}`;
}

function costSection({ calls, costUsd }: CostEstimate): Section {
  const cost = costUsd === null ? "Not known" : `About ${formatMoney(Number(costUsd.toPrecision(2)), "USD")}`;
  const figures = [
    { label: "Likely cost", value: cost },
    { label: "Model calls", value: formatNumber(calls) },
  ];
  const basis = `No model has been called yet. This is for ${counted(calls, "call")} of the usual length, at list prices. A seat that is skipped and a reply from the cache are free; a reply that needs repair costs more.`;
  return untitled({ type: "figures", figures }, aside(basis));
}

const post = (action: string, label: string, kind = ""): Markup =>
  html`<form method="post" action="${action}" data-in-place><button class="${kind}">${label}</button></form>`;

function jobPage(c: Visit, job: Job): Response {
  const { title, state, address, form } = job;
  const show = (subtitle: string, section: Section, after: Markup): Response =>
    page(c, { title, subtitle, sections: [section], after });
  const cancel = post(`${address}/cancel`, "Cancel");
  const again = html`<p class="actions"><a class="button primary" href="${form}#again">Try again</a><a class="button" href="/search">Search</a></p>`;
  switch (state.is) {
    case "done":
      return c.redirect(state.result, 303);
    case "running": {
      const live = html`<div class="actions">${cancel}</div><div class="live" data-events="${address}/events">${progressOf(job)}</div>`;
      return show("Under way. It goes on if you leave this page.", untitled(), live);
    }
    case "waiting": {
      const choice = html`<div class="actions">${post(`${address}/accept`, "Go on", "primary")}${cancel}</div>`;
      return show(
        "This asks a model. Here is what it is likely to cost.",
        costSection(state.estimate),
        choice,
      );
    }
    case "cancelled": {
      const kept = paragraph("Any replies that were paid for are kept, so a rerun is not charged for them.");
      return show("Cancelled", untitled(kept), again);
    }
    case "failed": {
      const cause = paragraph(causeText(c, state.error));
      return show("It could not be finished", { tone: "bad", blocks: [cause] }, again);
    }
  }
}

export const job = new Hono<Web>()
  .basePath("/jobs/:id")
  .get("/", (c) => jobPage(c, c.var.jobs.get(c.req.param("id"))))
  .get("/events", (c) => {
    const job = c.var.jobs.get(c.req.param("id"));
    return streamSSE(c, async (stream) => {
      for (let sent = ""; job.state.is === "running" && !stream.aborted; await sleep(FRAME_MS)) {
        const data = progressOf(job).source;
        if (data !== sent) await stream.writeSSE({ event: "progress", data });
        sent = data;
      }
      await stream.writeSSE({ event: "state", data: job.state.is });
    });
  })
  .post("/accept", (c) => {
    const { state, address } = c.var.jobs.get(c.req.param("id"));
    if (state.is === "waiting") state.accept();
    return c.redirect(address, 303);
  })
  .post("/cancel", (c) => {
    const job = c.var.jobs.get(c.req.param("id"));
    job.cancel();
    return c.redirect(job.address, 303);
  });
