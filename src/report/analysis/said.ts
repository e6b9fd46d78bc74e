import type { Claim } from "../../domain/reports.js";

const sentencesOf = (text: string) => text.split(/(?<=[.!?])\s+(?=[A-Z])/);
const keyOf = (sentence: string) => sentence.trim().toLowerCase();

/** Remembers the sentences of one report, so that none is printed twice. */
export class Said {
  readonly #sentences = new Set<string>();

  has(text: string): boolean {
    return sentencesOf(text).every((sentence) => this.#sentences.has(keyOf(sentence)));
  }

  /** What is new in this text, which from now on counts as said. */
  once(text: string): string {
    const fresh = sentencesOf(text).filter((sentence) => {
      const isNew = !this.has(sentence);
      this.#sentences.add(keyOf(sentence));
      return isNew;
    });
    return fresh.join(" ").trim();
  }

  /** The first `limit` claims that say something new. Those after them stay unsaid. */
  claims<One extends Claim>(claims: readonly (One | undefined)[], limit = Number.POSITIVE_INFINITY): One[] {
    const kept: One[] = [];
    for (const claim of claims) {
      const text = claim && kept.length < limit && this.once(claim.text);
      if (claim && text) kept.push({ ...claim, text });
    }
    return kept;
  }
}
