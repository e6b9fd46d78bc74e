import { z } from "zod";
import { parseInput, refuseOption } from "../domain/errors.js";
import { html, type Markup } from "../report/render/markup.js";
import type { Visit } from "./desk.js";

type Field = Markup | false | undefined;

/** A form that starts work; or, with `get`, one that only chooses what a page shows. */
export function form(action: string, button: string, fields: readonly Field[], { get = false } = {}): Markup {
  const how = get ? html`class="filters"` : html`class="form" method="post" enctype="multipart/form-data"`;
  return html`<form action="${action}" ${how}>${fields}<button${!get && html` class="primary"`}>${button}</button></form>`;
}

interface Input {
  type?: "date" | "file" | "search";
  value?: string;
  example?: string;
  required?: boolean;
  /** It takes the room that the others leave. */
  wide?: boolean;
}

export function input(
  name: string,
  label: string,
  { type, value, example, required, wide }: Input = {},
): Markup {
  return html`<label${wide && html` class="grow"`}>${label}<input name="${name}" type="${type ?? "text"}"${
    value && html` value="${value}"`
  }${example && html` placeholder="${example}"`}${required && html` required`}></label>`;
}

/** Each value's label. */
type Choices = Readonly<Record<string, string>>;

export const optionTags = (choices: Choices, chosen = ""): Markup[] =>
  Object.entries(choices).map(
    ([value, text]) => html`<option value="${value}"${value === chosen && html` selected`}>${text}</option>`,
  );

export const select = (name: string, label: string, choices: Choices, chosen?: string): Markup =>
  html`<label>${label}<select name="${name}">${optionTags(choices, chosen)}</select></label>`;

export const checkbox = (name: string, label: string, checked = false): Markup =>
  html`<label class="check"><input type="checkbox" name="${name}"${checked && html` checked`}>${label}</label>`;

export const hidden = (name: string, value: string): Markup =>
  html`<input type="hidden" name="${name}" value="${value}">`;

export const ticked = z.string().optional().transform(Boolean);

/** Only the bytes that the browser sent: text in its place is never taken for a path. */
export const upload = z.instanceof(File, { error: "choose a file to upload" });

export const typedTickers = z
  .string()
  .max(20_000)
  .default("")
  .transform((text) => text.split(/[\s,;]+/).filter(Boolean));

/** A field that was left empty counts as absent. */
function parseFields<Schema extends z.ZodType>(schema: Schema, fields: object): z.output<Schema> {
  const filled = Object.entries(fields).filter(([, value]) => (value instanceof File ? value.name : value));
  return parseInput(schema, Object.fromEntries(filled), "entry for");
}

export const queryOf = <Schema extends z.ZodType>(c: Visit, schema: Schema): z.output<Schema> =>
  parseFields(schema, c.req.query());

export async function posted<Schema extends z.ZodType>(c: Visit, schema: Schema): Promise<z.output<Schema>> {
  const fields = await c.req.parseBody().catch(() => {
    refuseOption("The form could not be read. Send it again.");
  });
  return parseFields(schema, fields);
}
