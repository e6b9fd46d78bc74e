import { Hono } from "hono";
import { z } from "zod";
import { engineOf } from "../../council.js";
import { validTicker } from "../../domain/listing/symbols.js";
import { aside, paragraph, section, table, untitled } from "../../report/blocks.js";
import type { Block } from "../../report/document.js";
import { html } from "../../report/render/markup.js";
import { addressOf, MENU, withQuery } from "../addresses.js";
import { companyText } from "../cells.js";
import type { Visit, Web } from "../desk.js";
import { form, input, queryOf } from "../forms.js";
import { causeText, fragment, page } from "../shell.js";
import { companiesTable } from "./company.js";

const MOST_FOUND = 50;
const MOST_CHOICES = 8;

const words = z.object({ q: z.string().trim().max(100).default("") });

async function listingsOf(c: Visit, q: string): Promise<Block> {
  const signal = AbortSignal.any([c.req.raw.signal, c.var.run.signal]);
  const matches = await engineOf(c.var.council).data.search(q, { signal });
  if (!matches.length) return aside("No listing matches. Try fewer words, the English name or the ISIN.");
  const rows = matches.map((one) => [companyText(one), one.exchange, one.kind]);
  return table(["Listing", "Exchange", "Kind"], rows);
}

export const search = new Hono<Web>()
  .get("/search", async (c) => {
    const { q } = queryOf(c, words);
    const latest = await c.var.store.runs.latest(q);
    const found = await c.var.glances.of(latest.slice(0, MOST_FOUND));
    const symbol = validTicker(q);
    const example = "Toyota, or HSBA.L";
    const field = input("q", "Name, ticker or ISIN", { type: "search", value: q, example, wide: true });
    const none = q
      ? "None of them matches."
      : "None yet. Search for a company, and put it before the council.";
    const sections = [
      section(
        "Your companies",
        found.length ? companiesTable(found) : aside(none),
        latest.length > MOST_FOUND &&
          aside(`The first ${MOST_FOUND} of ${latest.length}. Search to narrow them.`),
      ),
    ];
    // The exchanges are asked apart, so that the page never waits for them.
    const listings = html`<section><h2>On the exchanges</h2><div data-load="${withQuery("/search/listings", { q })}" aria-live="polite"><p class="muted">Searching…</p></div>${
      symbol && html`<p><a href="${addressOf({ company: symbol })}">Take ${symbol} as a ticker</a></p>`
    }</section>`;
    const subtitle = "Find a company on any exchange, and put it before the council.";
    const tools = form("/search", "Search", [field], { get: true });
    return page(c, { title: "Search", subtitle, sections, tools, after: q !== "" && listings });
  })

  .get("/search/listings", async (c) => {
    const { q } = queryOf(c, words);
    const block = await listingsOf(c, q).catch((error: unknown) => paragraph(causeText(c, error)));
    return c.html(fragment(untitled(block)).source);
  })

  .get("/palette", async (c) => {
    const { q } = queryOf(c, words);
    const pages = Object.values(MENU)
      .flatMap((group) => Object.entries(group))
      .filter(([, label]) => label.toLowerCase().includes(q.toLowerCase()));
    const companies = q ? (await c.var.store.runs.latest(q)).slice(0, MOST_CHOICES) : [];
    const books = q
      ? (await c.var.books.all()).sound.filter(({ name }) => name.toLowerCase().includes(q.toLowerCase()))
      : [];
    const choices = [
      ...pages.map(([address, label]) => [address, label, "Page"]),
      ...books.map(({ name }) => [addressOf({ book: name }), name, "Book"]),
      ...companies.map(({ symbol, name }) => [addressOf({ company: symbol }), name, symbol]),
      ...(q ? [[withQuery("/search", { q }), `Search the exchanges for “${q}”`, "Search"]] : []),
    ].map(
      ([address, label, kind], at) =>
        html`<a id="choice${at}" role="option" tabindex="-1" href="${address}"><span>${label}</span><small>${kind}</small></a>`,
    );
    return c.html(html`${choices}`.source);
  });
