import { Hono } from "hono";
import { z } from "zod";
import type { Listed } from "../../domain/contracts/store.js";
import type { Signal } from "../../domain/reports.js";
import { NO_OPINIONS } from "../../report/analysis/schools.js";
import { aside, panels, paragraph, section, table, tickerLink } from "../../report/blocks.js";
import type { Cell, Document, Span, Table } from "../../report/document.js";
import { html } from "../../report/render/markup.js";
import { shortDay, verdictSpan } from "../cells.js";
import type { Web } from "../desk.js";
import { form, input, optionTags, queryOf } from "../forms.js";
import type { Glance, Opinion } from "../glances.js";
import { page } from "../shell.js";

const DAYS = 16;
const MOST_TICKERS = 40;
const VERDICT = "The council";

/** A sign as well as a colour, which not every reader can tell apart. */
const SIGNS: Record<Signal, Span> = {
  bullish: { text: "▲", tone: "good" },
  neutral: { text: "●", tone: "warn" },
  bearish: { text: "▼", tone: "bad" },
  none: { text: "–", tone: "muted" },
};
const LEGEND = ["BUY or bullish", "HOLD or neutral", "SELL or bearish", "no view"].flatMap(
  (meaning, at): Span[] => [
    Object.values(SIGNS)[at] as Span,
    { text: ` ${meaning}${at < 3 ? " · " : ""}`, tone: "muted" },
  ],
);
const AS_SIGNAL = { BUY: "bullish", HOLD: "neutral", SELL: "bearish" } as const;

function cellOf(run: Glance | undefined, voice: string): Cell {
  if (!run) return "";
  const verdict = run.status === "complete" ? AS_SIGNAL[run.action] : "none";
  const signal = voice ? run.voices[voice]?.signal : verdict;
  if (!signal) return "";
  const said = voice ? signal.replace("none", "no view") : verdictSpan(run).text;
  return { ...SIGNS[signal], link: { analysis: run.id }, hint: `${run.symbol} on ${run.asOf}: ${said}` };
}

const keyOf = ({ symbol, asOf }: Pick<Listed, "symbol" | "asOf">): string => `${symbol} ${asOf}`;

/** Under the verdict stands each school's map, and under a school each member's. */
function mapsOf(
  runs: readonly Glance[],
  voices: ReadonlyMap<string, Opinion>,
  chosen: string,
): Document["sections"] {
  const byKey = new Map(runs.map((run) => [keyOf(run), run]));
  const days = [...new Set(runs.map(({ asOf }) => asOf))].sort();
  const symbols = [...new Set(runs.map(({ symbol }) => symbol))].sort();
  const mapOf = (voice: string): Table => ({
    heat: true,
    ...table(
      ["Ticker", ...days.map(shortDay)],
      symbols.map((symbol) => [
        tickerLink(symbol),
        ...days.map((asOf) => cellOf(byKey.get(keyOf({ symbol, asOf })), voice)),
      ]),
    ),
  });
  const parts = [...voices]
    .filter(([, { partOf }]) => partOf === chosen)
    .map(([id, { title }]) => section(title, mapOf(id)));
  return [
    section(voices.get(chosen)?.title ?? VERDICT, mapOf(chosen), paragraph(LEGEND)),
    // Two short maps fit side by side.
    section(
      chosen ? "Its members" : "The schools",
      ...(days.length > DAYS / 2 ? parts.map((one) => panels([one])) : [panels(parts)]),
    ),
  ];
}

const querySchema = z.object({ voice: z.string().default(""), q: z.string().trim().max(100).default("") });

export const panel = new Hono<Web>().get("/panel", async (c) => {
  const { voice, q } = queryOf(c, querySchema);
  const recent = (await c.var.store.runs.recent(DAYS)).filter(({ symbol, name }) =>
    `${symbol} ${name}`.toLowerCase().includes(q.toLowerCase()),
  );
  const all = [...new Set(recent.map(({ symbol }) => symbol).reverse())];
  const shown = new Set(all.slice(0, MOST_TICKERS));
  // Of a day's runs, the last stands.
  const wanted = new Map(recent.filter(({ symbol }) => shown.has(symbol)).map((run) => [keyOf(run), run]));
  const runs = await c.var.glances.of([...wanted.values()]);
  const voices = new Map(runs.flatMap((run) => Object.entries(run.voices)));
  const chosen = voices.has(voice) ? voice : "";

  const groups = [...new Set([...voices.values()].map(({ group }) => group))].map((group) => {
    const choices = [...voices].flatMap(([id, one]) => (one.group === group ? [[id, one.title]] : []));
    return html`<optgroup label="${group}">${optionTags(Object.fromEntries(choices), chosen)}</optgroup>`;
  });
  const fields = [
    html`<label>Whose view<select name="voice">${optionTags({ "": VERDICT })}${groups}</select></label>`,
    input("q", "Ticker or name", { type: "search", value: q }),
  ];
  const blocks = [
    !runs.length &&
      paragraph([
        "There is nothing to map. ",
        { text: "Find a company, and run the council", link: "/search" },
      ]),
    all.length > MOST_TICKERS &&
      aside(`These are the ${MOST_TICKERS} most recent of ${all.length} companies. Search to see others.`),
  ];
  const hasSchools = [...voices.values()].some(({ partOf }) => partOf !== undefined);
  return page(c, {
    title: "Heat map",
    subtitle: "Who thought what of each company, day by day. A square opens its decision.",
    sections: [{ blocks }, ...(runs.length ? mapsOf(runs, voices, chosen) : [])],
    footer: [hasSchools ? NO_OPINIONS : "Runs that are made with --schools also map each school and member."],
    tools: form("/panel", "Show", fields, { get: true }),
  });
});
