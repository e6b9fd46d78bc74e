import type { Block, Section, Span, Table, Text } from "./document.js";

export const section = (title: string, ...blocks: Section["blocks"]): Section => ({ title, blocks });

export const untitled = (...blocks: Section["blocks"]): Section => ({ blocks });

export const paragraph = (text: Text): Block => ({ type: "paragraph", text });

/** A paragraph in grey. */
export const aside = (text: string): Block => paragraph({ text, tone: "muted" });

export function list(items: readonly Text[], { numbered = false } = {}): Block {
  return { type: "list", items, numbered };
}

export const panels = (panels: readonly Section[]): Block => ({ type: "panels", panels });

export function table(columns: Table["columns"], rows: Table["rows"]): Table {
  return { type: "table", columns, rows };
}

/** A table of a few figures side by side, which is read across and so never becomes cards. */
export const grid = (columns: Table["columns"], rows: Table["rows"]): Table => ({
  ...table(columns, rows),
  across: true,
});

/** A table whose cells are sentences, which a phone has no room to set side by side. */
export const cards = (columns: Table["columns"], rows: Table["rows"]): Table => ({
  ...table(columns, rows),
  cards: true,
});

/** The parts that there are, on one line. */
export const dotted = (...parts: (string | 0 | false | null | undefined)[]): string =>
  parts.filter(Boolean).join(" · ");

/** It leads to the analysis behind it, or else to the company. */
export const tickerLink = (text: string, analysis?: string): Span => ({
  text,
  link: analysis ? { analysis } : { company: text },
});
