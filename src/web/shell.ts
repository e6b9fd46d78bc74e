import type { ContentfulStatusCode } from "hono/utils/http-status";
import { engineOf } from "../council.js";
import { CouncilError, messageOf } from "../domain/errors.js";
import { paragraph } from "../report/blocks.js";
import type { Document, Section } from "../report/document.js";
import { htmlParts } from "../report/render/html.js";
import { html, type Markup } from "../report/render/markup.js";
import { addressOf, MENU } from "./addresses.js";
import type { Visit } from "./desk.js";

/** A document, with what the app puts round it. */
export interface Page extends Omit<Document, "sections"> {
  sections?: Document["sections"];
  /** The menu's entry that the page belongs under, when that is not its own address. */
  under?: string;
  /** Stands above the title. */
  lead?: Markup;
  /** Forms and actions, between the title and the sections. */
  tools?: Markup | false;
  after?: Markup | false;
}

const SITE = { addressOf, interactive: true };

/** Sections alone, for the part of a page that the script fills in. */
export const fragment = (...sections: Section[]): Markup => htmlParts({ title: "", sections }, SITE).body;

/** Links by their addresses, with the one that is open marked. */
export function linksTo(pages: Readonly<Record<string, string>>, open: string): Markup[] {
  return Object.entries(pages).map(
    ([address, label]) =>
      html`<a href="${address}"${address === open && html` aria-current="page"`}>${label}</a>`,
  );
}

function menu(c: Visit, open: string): Markup {
  const working = c.var.jobs.underWay.map(({ address, title }) => [address, title]);
  const groups = Object.entries({
    ...MENU,
    ...(working.length > 0 && { "Under way": Object.fromEntries(working) }),
  });
  return html`<nav id="menu" popover aria-label="Main">${groups.map(
    ([group, pages]) => html`${group && html`<p>${group}</p>`}${linksTo(pages, open)}`,
  )}${c.var.demo && html`<small>Demo: all of it is made up.</small>`}</nav>`;
}

const PALETTE = html`<dialog id="palette" aria-label="Command palette"><form action="/search">
<input name="q" placeholder="A company, a ticker or a page" aria-label="Go to" autocomplete="off" maxlength="100" role="combobox" aria-expanded="true" aria-controls="choices">
</form><div id="choices" role="listbox" aria-label="Matches"></div><small>↑ ↓ to choose · Enter to open · Esc to close</small></dialog>`;

/** A document as a page of the app. */
export function page(c: Visit, { under, lead, tools, after, ...document }: Page): Response {
  const { header, body, footer } = htmlParts({ sections: [], ...document }, SITE);
  return c.html(
    html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="format-detection" content="telephone=no, date=no, email=no, address=no">
<title>${document.title} · Stock Council</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/app.css">
<script type="module" src="/app.js"></script>
</head>
<body>
<a class="skip" href="#page">Skip to the page</a>
<header class="side"><a class="name" href="/"><img src="/icon.svg" alt="" width="24" height="24">Stock Council</a>
<a class="find" href="/search" data-palette aria-keyshortcuts="Control+K /">Go to… <kbd>Ctrl K</kbd></a>
<button popovertarget="menu">Menu</button>${menu(c, under ?? c.req.path)}</header>
<main id="page">${lead}<header>${header}</header>${tools}
${body}${after}<footer>${footer}</footer></main>
${PALETTE}
</body>
</html>
`.source,
  );
}

/** What went wrong. An error that was not foreseen may quote a request, so it is cleared of keys. */
export function causeText(c: Visit, error: unknown): string {
  if (error instanceof CouncilError) return error.message;
  const { secrets } = engineOf(c.var.council);
  const cause = secrets.reduce((text, secret) => text.replaceAll(secret, "***"), messageOf(error));
  return `An unexpected fault: ${cause}. Try again, and if it stays, run stock-council doctor.`;
}

export function failurePage(c: Visit, error: unknown, status: ContentfulStatusCode): Response {
  c.status(status);
  const title = status === 404 ? "Nothing here" : "That did not work";
  const after = html`<p class="actions"><a class="button primary" href="/" data-back>Go back</a><a class="button" href="/search">Search</a></p>`;
  return page(c, { title, sections: [{ tone: "warn", blocks: [paragraph(causeText(c, error))] }], after });
}
