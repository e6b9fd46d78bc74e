import { Hono } from "hono";
import { Book } from "../../book/book.js";
import { showIdea } from "../../book/books.js";
import { bookSummaryOf, cycleViewOf, viewOf } from "../../book/view.js";
import { messageOf } from "../../domain/errors.js";
import { counted } from "../../domain/format.js";
import { amountOf } from "../../report/analysis/wording.js";
import { paragraph, section, table } from "../../report/blocks.js";
import { cyclePage } from "../../report/book/cycle.js";
import { bookPage, booksPage } from "../../report/book/page.js";
import { right, type Text } from "../../report/document.js";
import { ideaPage } from "../../report/ideas.js";
import { html } from "../../report/render/markup.js";
import { addressOf } from "../addresses.js";
import type { Web } from "../desk.js";
import { linksTo, page } from "../shell.js";

/** Each cycle's page leads to the one before. */
const MOST_CYCLES = 30;

const HOW: Text = [
  "Books are opened, run and approved in a terminal, and only read here. Begin with ",
  { text: "stock-council book open NAME", style: "code" },
  ".",
];

export const books = new Hono<Web>()
  .get("/books", async (c) => {
    const { sound, broken } = await c.var.books.all();
    const { title, sections } = booksPage(sound.map(bookSummaryOf));
    return page(c, {
      title,
      subtitle: "Paper accounts, each beside controls that began with the same money.",
      notices: broken.map(({ error }) => messageOf(error)),
      sections: [...(sound.length ? sections : []), { blocks: [paragraph(HOW)] }],
    });
  })

  .get("/books/:name", async (c) => {
    const { state } = await Book.read(c.var.store, c.req.param("name"));
    const document = bookPage(viewOf(state));
    const rows = state.cycles
      .slice(-MOST_CYCLES)
      .map(({ number, sealed, value }) => [
        { text: `Cycle ${number}`, link: { book: state.name, cycle: number } },
        sealed.date,
        counted(sealed.own.orders.length, "order"),
        amountOf(value.equity, state.opened.currency),
      ]);
    const cycles = section("Cycles", table(["Cycle", "Day", "Orders", right("Value")], rows.reverse()));
    return page(c, { ...document, sections: [...document.sections, cycles], under: "/books" });
  })

  .get("/books/:name/ideas/:id", async (c) => {
    const { name, id } = c.req.param();
    return page(c, { ...ideaPage(await showIdea(c.var.store, name, id), name), under: "/books" });
  })

  .get("/books/:name/cycles/:cycle{[0-9]+}", async (c) => {
    const { state } = await Book.read(c.var.store, c.req.param("name"));
    const [book, cycle] = [state.name, Number(c.req.param("cycle"))];
    const beside = [cycle - 1, cycle, cycle + 1].filter((one) => state.cycles[one - 1]);
    const tabs = Object.fromEntries(beside.map((one) => [addressOf({ book, cycle: one }), `Cycle ${one}`]));
    const lead = html`<nav class="tabs" aria-label="Cycles"><span><a href="${addressOf({ book })}">Book ${book}</a></span>${linksTo(tabs, c.req.path)}</nav>`;
    return page(c, { ...cyclePage(cycleViewOf(state, cycle)), under: "/books", lead });
  });
