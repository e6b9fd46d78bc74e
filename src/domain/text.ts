import { stripVTControlCharacters } from "node:util";

/** Outside text as one bounded line, free of terminal escapes, control codes and direction marks. */
export function plainText(text: string, maxLength = 300): string {
  const line = stripVTControlCharacters(text.slice(0, maxLength * 4))
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ")
    .replace(/[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu, "")
    .replace(/\s+/g, " ")
    .trim();
  const cut = line.length > maxLength ? `${line.slice(0, maxLength - 1).trimEnd()}…` : line;
  return cut.replace(/\p{Cs}/gu, "");
}

/** "a", "a and b", "a, b and c". */
export function listOf(items: readonly string[], word: "and" | "or" = "and"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${word} ${items.at(-1)}`;
}

/** A file's text as people save it: PowerShell's `>` writes UTF-16, and Excel's plain "CSV" is Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0))
    return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second))
    return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Some versions of Node decode the euro sign as a control code.
    return new TextDecoder("windows-1252").decode(bytes).replaceAll("\x80", "€");
  }
}
