import type { ContentfulStatusCode } from "hono/utils/http-status";
import { engineOf } from "../../council.js";
import { CouncilError, messageOf } from "../../domain/errors.js";
import { paragraph } from "../../report/blocks.js";
import { html } from "../../report/render/markup.js";
import type { Visit } from "../desk.js";
import { page } from "../shell.js";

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
  return page(
    c,
    { title, sections: [{ tone: "warn", blocks: [paragraph(causeText(c, error))] }] },
    {
      after: html`<p class="actions"><a class="button primary" href="/" data-back>Go back</a><a class="button" href="/search">Search</a></p>`,
    },
  );
}
