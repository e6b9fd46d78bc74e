import type { Claim } from "../../domain/reports.js";

/** Remembers the sentences of one report, so that none is printed twice. */
export class Said {
  readonly #sentences = new Set<string>();

  /** What is new in this text, which from now on counts as said. */
  once(text: string): string {
    const fresh = text.split(/(?<=[.!?])\s+(?=[A-Z])/).filter((sentence) => {
      const key = sentence.trim().toLowerCase();
      // A sentence is often quoted after a lead-in, as in "Liquid: turnover is ample."
      const quoted = key.slice(key.indexOf(": ") + 1).trim();
      const isNew = !this.#sentences.has(key) && !this.#sentences.has(quoted);
      this.#sentences.add(key);
      if (quoted.split(" ").length > 4) this.#sentences.add(quoted);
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
