import { table } from "../blocks.js";
import {
  type Block,
  type Cell,
  type Document,
  right,
  type Section,
  type Span,
  type Table,
} from "../document.js";
import { chartBlocks } from "./chart-blocks.js";
import { Citations } from "./citations.js";
import { alignsRight, filled, QUOTED_COMMAND, spansOf, titleOf } from "./content.js";

const ADDRESS = /\/\/|@|www\.|mailto:|xmpp:|\S\.\p{L}{2}/iu;
/** A word, without the sentence's punctuation round it. */
const CORE = /[^("'),;:.!?](?:.*[^("'),;:.!?])?/;
const ENTITIES: Record<string, string> = {
  "<": "&lt;",
  ">": "&gt;",
  "&": "&amp;",
  "`": "&#96;",
  "\\": "&#92;",
};

/** Renderers link an address even when its punctuation is escaped; none does so inside a code span. */
function escaped(text: string): string {
  return text.replace(/\S+/g, (word) =>
    ADDRESS.test(word)
      ? word.replace(CORE, (core) => `\`${core.replace(/[`|\\<>]/g, encodeURIComponent)}\``)
      : word.replace(/[\\`*_[\]<>|~#&$]/g, (mark) => ENTITIES[mark] ?? `\\${mark}`),
  );
}

function styled({ text, style }: Span): string {
  if (style === "code" && /^[\w .:/-]+$/.test(text)) return `\`${text}\``;
  const mark = style === "strong" ? "**" : style === "struck" ? "~~" : "";
  const parts = text.split(QUOTED_COMMAND).map((part, at) => (at % 2 ? `\`${part}\`` : escaped(part)));
  return parts.join("").replace(/\S(?:.*\S)?/, (words) => mark + words + mark);
}

function inline(cell: Cell, citations: Citations): string {
  return spansOf(cell)
    .map((span) => {
      const numbers = citations.cite(span.cites).map(({ number }) => number);
      return styled(span) + (numbers.length ? ` \\[${numbers.join(", ")}\\]` : "");
    })
    .join("")
    .trim();
}

/** At the start of a line, these would begin a list or a rule. */
function prose(cell: Cell, citations: Citations): string {
  return inline(cell, citations)
    .replace(/^[-+](?![\d.])/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

function tableOf({ columns, rows }: Table, citations: Citations): string {
  const row = (cells: readonly Cell[]) => columns.map((_, index) => inline(cells[index], citations));
  return [
    row(columns.map(titleOf)),
    columns.map((column) => (alignsRight(column) ? "--:" : "---")),
    ...rows.map(row),
  ]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

function blockOf(block: Block, depth: number, citations: Citations): string[] {
  switch (block.type) {
    case "paragraph":
      return [prose(block.text, citations)];
    case "list":
      return [
        block.items
          .map((item, at) => `${block.numbered ? `${at + 1}.` : "-"} ${prose(item, citations)}`)
          .join("\n"),
      ];
    case "figures": {
      const items = block.figures.map(({ label, value, note }) => [
        `${label}: `,
        { text: value, style: "strong" as const },
        note ? ` (${note})` : "",
      ]);
      return blockOf({ type: "list", items }, depth, citations);
    }
    case "panels":
      return sectionsOf(block.panels, depth + 1, citations);
    case "table":
      return [tableOf(block, citations)];
    default:
      return sectionsOf([{ blocks: chartBlocks(block) }], depth, citations);
  }
}

function sectionsOf(sections: readonly Section[], depth: number, citations: Citations): string[] {
  return filled(sections).flatMap(({ title, blocks }) => [
    ...(title ? [`${"#".repeat(depth)} ${inline(title, citations)}`] : []),
    ...blocks.flatMap((block) => blockOf(block, depth, citations)),
  ]);
}

/** Draws a document as GitHub-flavoured Markdown with no HTML and no links. Charts become tables. */
export function renderMarkdown(document: Document): string {
  const { title, subtitle, about, notices = [], verdict, footer = [] } = document;
  const citations = new Citations(document.facts);
  const body = [
    `# ${inline(title, citations)}`,
    subtitle && prose(subtitle, citations),
    about && prose(about, citations),
    ...notices.map((notice) => `> ${prose(notice, citations)}`),
    verdict &&
      `${inline({ text: verdict.word, style: "strong" }, citations)} · ${inline(verdict.text, citations)}`,
    ...sectionsOf(document.sections, 2, citations),
  ];
  const smallPrint = footer.map((line) => prose(line, citations));
  const sources = table(
    [right("No."), "Fact", "Value", "Date", "Source"],
    citations.all.map(({ number, label, value, asOf, source }) => [number, label, value, asOf, source]),
  );
  const parts = [
    ...body,
    ...sectionsOf([{ title: "Sources", blocks: [sources] }], 2, citations),
    footer.length > 0 && "---",
    ...smallPrint,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
