import { sentencesOf, wordsOf } from "../../domain/reading/words.js";
import { PASSAGE_LENGTH } from "../../domain/snapshot/reading.js";
import { sum } from "../../domain/statistics.js";
import { plainText } from "../../domain/text.js";

/** A paragraph or a passage, with its section or page. */
export interface PlacedText {
  content: string;
  place: string;
}

/** A passage ends with its paragraph once it is this long. */
const ENOUGH = PASSAGE_LENGTH / 2;
/** As many whole words as fit, or for a script without spaces, as many letters. */
const PIECE = new RegExp(`\\S.{0,${PASSAGE_LENGTH - 1}}(?= |$)|\\S{1,${PASSAGE_LENGTH}}`, "gu");

/** Raised digits stay raised, so that 412.5 with footnote 2 is not read as 412.52. */
export const raised = (text: string): string =>
  text.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(Number(digit)));

/** Paragraphs as passages of whole sentences. No passage spans two places, and none comes twice. */
export function cutIntoPassages(paragraphs: readonly PlacedText[]): PlacedText[] {
  const passages: PlacedText[] = [];
  let open: PlacedText | undefined;
  for (const { content, place } of paragraphs) {
    if (open && (open.place !== place || open.content.length >= ENOUGH)) open = undefined;
    const sentences = sentencesOf(
      content
        .normalize("NFC")
        .replaceAll("\u00ad", "")
        .replace(/\s{2,}|[^\S ]/g, " "),
    );
    for (const words of sentences.flatMap((sentence) => sentence.match(PIECE) ?? [])) {
      const piece = plainText(words, PASSAGE_LENGTH);
      if (open && open.content.length + piece.length < PASSAGE_LENGTH) open.content += ` ${piece}`;
      else {
        open = { content: piece, place };
        passages.push(open);
      }
    }
  }
  const seen = new Set<string>();
  return passages.filter(({ content }) => /\p{L}/u.test(content) && !seen.has(content) && seen.add(content));
}

import MiniSearch from "minisearch";

/** A passage's id, label, date and marks in a prompt. */
const HEADING_TOKENS = 25;
const BEST_MATCHES = 3;

/** Four bytes make a token, which also holds for scripts whose letters take three. */
const tokensOf = ({ content }: PlacedText): number => Buffer.byteLength(content) / 4 + HEADING_TOKENS;

/** Enough of a word for "regulators" to find "regulation". */
const stemOf = (word: string): string => word.replace(/(?:ies|ing|ed|es|[esy])$/, "").slice(0, 7);

/** The best matches of each query. Only the queries' words are indexed, so a long document takes little memory. */
export function searchFor<One extends PlacedText>(
  passages: readonly One[],
  queries: readonly string[],
): One[][] {
  const wanted = new Set(queries.flatMap(wordsOf).map(stemOf));
  const index = new MiniSearch({
    fields: ["content"],
    tokenize: (text) => wordsOf(text).map(stemOf),
    processTerm: (stem) => wanted.has(stem) && stem,
  });
  index.addAll(passages.map(({ content }, id) => ({ id, content })));
  return queries.map((query) =>
    index
      .search(query)
      .slice(0, BEST_MATCHES)
      .flatMap(({ id }) => passages[id] ?? []),
  );
}

/** Those with most words that the others lack come first. It needs no query, and so works in any language. */
export function leastAlike<One extends PlacedText>(passages: readonly One[]): One[] {
  const counts = new Map<string, number>();
  const distinct = ({ content }: PlacedText): string[] => [...new Set(wordsOf(content))];
  for (const passage of passages)
    for (const word of distinct(passage)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return passages
    .map((passage) => ({
      passage,
      rarity: sum(distinct(passage).map((word) => 1 / (counts.get(word) ?? 1))),
    }))
    .sort((a, b) => b.rarity - a.rarity)
    .map(({ passage }) => passage);
}

/** The first passages that fit in so many tokens, with no text twice. */
export function withinTokens<One extends PlacedText>(tokens: number, candidates: readonly One[]): One[] {
  const chosen = new Map<string, One>();
  let left = tokens;
  for (const passage of candidates) {
    if (chosen.has(passage.content)) continue;
    left -= tokensOf(passage);
    if (left < 0) break;
    chosen.set(passage.content, passage);
  }
  return [...chosen.values()];
}
