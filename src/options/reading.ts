import type { DocumentInput } from "../domain/contracts/document.js";
import { refuseOption } from "../domain/errors.js";
import type { Value } from "./option.js";

const MOST_DOCUMENTS = 10;
export const LONGEST_NOTE = 2000;

export const documents: Value<DocumentInput[]> = {
  schema({ z, day }) {
    const [name, date] = [z.string().min(1), day.optional()];
    const bytes = z.custom((value) => value instanceof Uint8Array);
    const forms = [
      name,
      z.strictObject({ path: name, date }),
      z.strictObject({ name, bytes, date }),
      z.strictObject({ name, text: z.string(), date }),
    ];
    return z
      .array(z.union(forms, "expected a path, { path }, { name, bytes } or { name, text }"))
      .max(MOST_DOCUMENTS);
  },
  read: (path, earlier = []) => [...earlier, path],
};

export const note: Value<string> = {
  schema: ({ z }) =>
    z
      .string()
      .trim()
      .min(1, "it is empty")
      .max(LONGEST_NOTE, `it is over ${LONGEST_NOTE} characters, so give it as a document`),
  read: (text, earlier) => (earlier ? `${earlier} ${text}` : text),
};

/** For work on a list, where one company's report would be read as every company's. */
export function refuseReading(options: object): void {
  const given = options as { documents?: unknown[]; note?: string };
  if (!given.documents?.length && given.note === undefined) return;
  refuseOption(
    `A ${given.documents?.length ? "document" : "note"} belongs to one listing. Give it with one ticker to analyze, or leave it out.`,
  );
}
