import type { Document } from "../document.js";
import { cellText, filled } from "./content.js";

/** Draws a document's verdict and lists as a chat message, which the reader's screen wraps. */
export function renderMessage({ title, verdict, sections }: Document): string {
  const groups = filled(sections).map(({ title = "", blocks }) => [
    title,
    ...blocks.flatMap((block) =>
      block.type === "list" ? block.items.map((item) => `• ${cellText(item)}`) : [],
    ),
  ]);
  const head = [cellText(title), ...(verdict ? [`${verdict.word}. ${cellText(verdict.text)}`] : [])];
  return [head, ...groups].map((lines) => lines.join("\n")).join("\n\n");
}
