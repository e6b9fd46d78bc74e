import { Hono } from "hono";
import { z } from "zod";
import { counted, formatMoney } from "../../domain/format.js";
import { alteredNotice } from "../../memory/integrity.js";
import { paragraph, table, untitled } from "../../report/blocks.js";
import { type Column, right } from "../../report/document.js";
import { html } from "../../report/render/markup.js";
import { withQuery } from "../addresses.js";
import { companyText, dayText, verdictSpan } from "../cells.js";
import type { Web } from "../desk.js";
import { form, hidden, input, queryOf, select } from "../forms.js";
import { page } from "../shell.js";

const ROWS = 25;
const VERDICTS = { "": "Any", BUY: "BUY", HOLD: "HOLD", SELL: "SELL", degraded: "Not checked" };
const SORTS = { asOf: "Day", symbol: "Company", action: "Verdict", conviction: "Conviction" };

const querySchema = z.object({
  q: z.string().max(100).optional(),
  symbol: z.string().max(40).optional(),
  verdict: z.enum(["BUY", "HOLD", "SELL", "degraded"]).optional(),
  sort: z.enum(["asOf", "symbol", "action", "conviction"]).default("asOf"),
  order: z.enum(["ascending", "descending"]).optional(),
  page: z.coerce.number().int().min(1).max(1e6).default(1),
});

export const runs = new Hono<Web>().get("/runs", async (c) => {
  const { store } = c.var;
  const { page: number, ...query } = queryOf(c, querySchema);
  const { q, symbol, verdict, sort } = query;
  const { order = sort === "asOf" || sort === "conviction" ? "descending" : "ascending" } = query;
  const { total, found } = await store.runs.find({
    ...{ text: q, symbol, verdict, sort, ascending: order === "ascending" },
    ...{ offset: (number - 1) * ROWS, limit: ROWS },
  });
  const altered: string[] = [];
  const ids = found.map(({ id }) => id);
  const read = await store.history({ ids, onAltered: (id) => altered.push(id) });
  const rows = read
    .toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map((run) => [
      companyText(run),
      dayText({ ...run, book: found[ids.indexOf(run.id)]?.book }),
      verdictSpan(run),
      ...[run.conviction, run.intent].map((text) => (run.status === "complete" ? text : null)),
      formatMoney(run.close, run.currency),
    ]);

  const sortable = (key: keyof typeof SORTS): Column => {
    const reversed = key === sort ? (order === "ascending" ? "descending" : "ascending") : undefined;
    const link = withQuery("/runs", { ...query, sort: key, order: reversed });
    return { title: SORTS[key], link, sorted: reversed && order };
  };
  const columns = [
    ...(["symbol", "asOf", "action", "conviction"] as const).map(sortable),
    "Intent",
    right("Close"),
  ];
  const [empty, advice, link] =
    total || q || symbol || verdict
      ? ["No run matches. ", "Show them all", "/runs"]
      : ["No analysis is stored yet. ", "Find a company to begin with", "/search"];
  const pages = Math.ceil(total / ROWS);
  const turn = (to: number, label: string) =>
    to >= 1 &&
    to <= pages &&
    html`<a class="button" href="${withQuery("/runs", { ...query, page: to })}">${label}</a>`;
  const fields = [
    input("q", "Ticker, name or id", { type: "search", value: q, wide: true }),
    select("verdict", "Verdict", VERDICTS, verdict),
    select("sort", "Sort by", SORTS, sort),
    symbol !== undefined && hidden("symbol", symbol),
  ];
  return page(c, {
    title: symbol ? `Runs of ${symbol}` : "Runs",
    subtitle: counted(total, "run"),
    notices: altered.length ? [alteredNotice(altered)] : [],
    sections: [untitled(found.length ? table(columns, rows) : paragraph([empty, { text: advice, link }]))],
    tools: form("/runs", "Show", fields, { get: true }),
    after:
      pages > 1 &&
      html`<nav class="actions" aria-label="Pages">${turn(number - 1, "Previous")}${turn(number + 1, "Next")}<span class="muted">Page ${number} of ${pages}</span></nav>`,
  });
});
