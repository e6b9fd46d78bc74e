import type { Cell, Column } from "./document.js";
import { cellText, titleOf } from "./render/content.js";

/** What a spreadsheet would run, in ASCII or full width; also after a semicolon, where some locales split. */
const FORMULA = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

function field(cell: Cell | boolean): string {
  if (cell === null || cell === undefined) return "";
  if (typeof cell === "boolean") return String(cell);
  if (typeof cell === "number") return Number.isFinite(cell) ? String(cell) : "";
  const text = cellText(cell).trim().replace(FORMULA, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * CSV with a header, each row ending in a newline. Pass figures as numbers: they are written in full, while text
 * that a spreadsheet would take for a formula gets a leading apostrophe. An unknown is an empty field.
 */
export function toCsv(columns: readonly Column[], rows: readonly (readonly (Cell | boolean)[])[]): string {
  return [columns.map(titleOf), ...rows]
    .map((row) => `${columns.map((_, index) => field(row[index])).join(",")}\n`)
    .join("");
}
