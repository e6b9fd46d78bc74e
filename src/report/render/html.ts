import { createHash } from "node:crypto";
import type { Block, Cell, Document, Figure, Link, LinkTarget, Section, Span, Table } from "../document.js";
import { barChart } from "./bar-chart.js";
import { type Citation, Citations } from "./citations.js";
import { alignsRight, cellText, clean, filled, QUOTED_COMMAND, spansOf, titleOf } from "./content.js";
import { lineChart } from "./line-chart.js";
import { html, Markup } from "./markup.js";
import { STYLE } from "./style.js";

/** A table with more columns than this shows each row as a card on a phone. */
const PHONE_COLUMNS = 4;
/** Characters. A cell up to this long stays on one line. */
const SHORT_CELL = 14;

/** What a site adds to its pages. */
interface Site {
  /** The address of a subject's page, if it has one. */
  addressOf?(subject: LinkTarget): string | undefined;
  /** Its script redraws line charts, so each carries its data. */
  interactive?: boolean;
}

interface Page extends Site {
  citations: Citations;
}

/** An encoded path or query, which has no scheme and names no other host. */
const ON_SITE = /^(?!\/\/)(?![^/?#]*:)[!-[\]-~]+$/;

function hrefOf(link: Link | undefined, { addressOf }: Site): string | undefined {
  const address = typeof link === "object" ? addressOf?.(link) : link;
  return address && ON_SITE.test(address) ? address : undefined;
}

function linked(words: Markup | string, { link, hint }: Omit<Span, "text">, site: Site): Markup | string {
  const href = hrefOf(link, site);
  if (href) return html`<a href="${href}"${hint && html` title="${hint}" aria-label="${hint}"`}>${words}</a>`;
  return hint ? html`<abbr title="${hint}">${words}</abbr>` : words;
}

const TAGS = { strong: "strong", struck: "s", code: "code" };

const source = ({ number, label, value, asOf, source }: Citation) =>
  html`<span class="fact"><i>${number}</i><span>${label}: <b>${value}</b> <small>${asOf} · ${source}</small></span></span>`;

/** The card opens on hover, tap or focus; on paper the numbers lead to the list of sources. */
function marker(cited: readonly Citation[]): Markup | false {
  const numbers = cited.map(({ number }) => number).join(",");
  return (
    cited.length > 0 &&
    html`&#8288;<span class="cite" tabindex="0"><sup>${numbers}</sup><span class="card" role="note">${cited.map(source)}</span></span>`
  );
}

const withCode = (text: string): Markup =>
  html`${clean(text)
    .split(QUOTED_COMMAND)
    .map((part, at) => (at % 2 ? html`<code>${part}</code>` : part))}`;

function inline(cell: Cell, page: Page): Markup[] {
  return spansOf(cell).map(({ text, tone, style, cites, ...rest }) => {
    const words = linked(
      style ? html`<${TAGS[style]}>${withCode(text)}</${TAGS[style]}>` : withCode(text),
      rest,
      page,
    );
    return html`${tone ? html`<span class="${tone}">${words}</span>` : words}${marker(page.citations.cite(cites))}`;
  });
}

function tableOf({ columns, rows, across, cards, heat }: Table, page: Page): Markup {
  const head = columns.map((column) => {
    const { title, link, sorted } = typeof column === "string" ? { title: column } : column;
    if (!title) return html`<td></td>`;
    return html`<th scope="col"${alignsRight(column) && html` class="right"`}${sorted && html` aria-sort="${sorted}"`}>${linked(title, { link }, page)}</th>`;
  });
  const body = rows.map((row) => {
    const cells = columns.map((column, index) => {
      const kind = alignsRight(column)
        ? "right"
        : cellText(row[index]).length <= SHORT_CELL
          ? "short"
          : "long";
      return html`<td class="${kind}" data-title="${titleOf(column)}">${inline(row[index], page)}</td>`;
    });
    return html`<tr>${cells}</tr>\n`;
  });
  const kind = heat ? " heat" : across ? " across" : (cards || columns.length > PHONE_COLUMNS) && " wide";
  // Any table may scroll sideways in a narrow window, and a keyboard must then reach it.
  return html`<div class="table${kind}" tabindex="0"><table>${
    columns.some(titleOf) && html`<thead><tr>${head}</tr></thead>`
  }<tbody>\n${body}</tbody></table></div>`;
}

const figureOf = ({ label, value, note, tone }: Figure) =>
  html`<div><dt>${label}</dt><dd class="value ${tone}">${value}</dd>${note && html`<dd class="note">${note}</dd>`}</div>`;

function blockOf(block: Block, depth: number, page: Page): Markup {
  switch (block.type) {
    case "paragraph":
      return html`<p>${inline(block.text, page)}</p>`;
    case "list": {
      const items = block.items.map((item) => html`<li>${inline(item, page)}</li>`);
      return block.numbered ? html`<ol>${items}</ol>` : html`<ul>${items}</ul>`;
    }
    case "figures":
      return html`<dl class="figures">${block.figures.map(figureOf)}</dl>`;
    case "panels":
      return html`<div class="panels">${sectionsOf(block.panels, depth + 1, page)}</div>`;
    case "table":
      return tableOf(block, page);
    case "lineChart":
      return lineChart(
        { ...block, marks: block.marks?.map((mark) => ({ ...mark, link: hrefOf(mark.link, page) })) },
        page.interactive,
      );
    case "barChart":
      return barChart(block);
  }
}

function sectionsOf(sections: readonly Section[], depth: number, page: Page): Markup[] {
  return filled(sections).map(
    ({ title, tone, blocks }) =>
      html`<section${tone && html` data-tone="${tone}"`}>${title && html`<h${depth}>${title}</h${depth}>`}\n${blocks.map(
        (block) => html`${blockOf(block, depth, page)}\n`,
      )}</section>\n`,
  );
}

/** A document's parts, for a page that puts more round them. */
export function htmlParts(document: Document, site: Site = {}): Record<"header" | "body" | "footer", Markup> {
  const { title, subtitle, about, notices = [], verdict, footer = [] } = document;
  const page = { ...site, citations: new Citations(document.facts) };
  const header = html`<h1>${title}</h1>${subtitle && html`<p class="muted">${subtitle}</p>`}${about && html`<p class="about">${about}</p>`}
${notices.map((notice) => html`<p class="notice">${withCode(notice)}</p>`)}
${verdict && html`<div class="verdict"><strong class="${verdict.tone}">${verdict.word}</strong><p>${inline(verdict.text, page)}</p></div>`}`;
  const sections = sectionsOf(document.sections, 2, page);
  const smallPrint = footer.map((line) => html`<p>${inline(line, page)}</p>`);
  const sources = page.citations.all.map(source);
  return {
    header,
    body: html`${sections}${sources.length > 0 && html`<section><h2>Sources</h2><div class="sources">${sources}</div></section>`}`,
    footer: html`${smallPrint}`,
  };
}

/** Draws a document as one page that has no script and no link off its site, and whose policy forbids loading anything. */
export function renderHtml(document: Document): string {
  const { title, verdict } = document;
  const { header, body, footer } = htmlParts(document);
  const styleHash = createHash("sha256").update(STYLE).digest("base64");
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${styleHash}'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="format-detection" content="telephone=no, date=no, email=no, address=no">
<title>${verdict && `${verdict.word} · `}${title}</title>
<link rel="icon" href="data:,">
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header><p class="brand">Stock Council</p>${header}</header>
<main>
${body}
</main>
<footer>${footer}</footer>
</body>
</html>
`.source;
}
