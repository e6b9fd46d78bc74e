import type { Fact, Facts } from "../../domain/facts.js";
import { formatValue } from "../../domain/format.js";

export interface Citation extends Omit<Fact, "value" | "unit"> {
  number: number;
  value: string;
}

/** Numbers facts in the order in which a page first cites them. */
export class Citations {
  readonly #cited = new Map<string, Citation>();

  constructor(private readonly facts: Facts = {}) {}

  /** An id that names no fact is left out. */
  cite(ids: readonly string[] = []): Citation[] {
    return [...new Set(ids)]
      .flatMap((id) => {
        const fact = Object.hasOwn(this.facts, id) ? this.facts[id] : undefined;
        if (!fact) return [];
        const citation = this.#cited.get(id) ?? {
          ...fact,
          number: this.#cited.size + 1,
          value: formatValue(fact),
        };
        this.#cited.set(id, citation);
        return [citation];
      })
      .sort((a, b) => a.number - b.number);
  }

  get all(): Citation[] {
    return [...this.#cited.values()];
  }
}
