// Node has its own, but the schemas import this file, and they run in browsers.
import stripAnsi from "strip-ansi";

/** Most text: words of printable ASCII, a space apart. */
const PLAIN = /^[!-~]+(?: [!-~]+)*$/;

/** Outside text as one bounded line, free of terminal escapes, control codes and direction marks. */
export function plainText(text: string, maxLength = 300): string {
  if (text.length <= maxLength && PLAIN.test(text)) return text;
  const line = stripAnsi(text.slice(0, maxLength * 4))
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ")
    .replace(/[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu, "")
    .replace(/\s+/g, " ")
    .trim();
  const cut = line.length > maxLength ? `${line.slice(0, maxLength - 1).trimEnd()}…` : line;
  return cut.replace(/\p{Cs}/gu, "");
}

/** "a", "a and b", "a, b and c". `Intl` takes 10 ms to start. */
export function listOf(items: readonly string[], word: "and" | "or" = "and"): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} ${word} ${items.at(-1)}` : (items[0] ?? "");
}

/** The same for up to six items, and of a longer list five and a count. */
export function someOf(items: readonly string[]): string {
  return listOf(items.length > 6 ? [...items.slice(0, 5), `${items.length - 5} more`] : items);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Undefined for a text that is not JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
