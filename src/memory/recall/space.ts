import type { Cases } from "../../domain/contracts/store.js";
import { CouncilError } from "../../domain/errors.js";
import { hashOf } from "../../domain/hash.js";
import { describeSituation, type Situation, situationVector } from "../../domain/record/situation.js";
import { unlessAborted } from "../../domain/waiting.js";
import type { Embedder } from "../../options/council.js";

/** A way to place situations, so that similar ones lie close together. */
export interface Space {
  /** Vectors can be compared only within one name. */
  name(): Promise<string>;
  vectors(situations: readonly Situation[]): Promise<Float32Array[]>;
}

export const factSpace: Space = {
  name: async () => "facts",
  vectors: async (situations) => situations.map(situationVector),
};

const EMBED_TIMEOUT_MS = 10_000;
const AT_ONCE = 8;
/** The most texts embedded in one go, so that a large store does not hold up one run, or bill it. */
const MAX_NEW_TEXTS = 64;

/** Each text is embedded once, and its vector kept in the store. */
export function embedderSpace(embedder: Embedder, cases: Cases): Space {
  async function embed(text: string): Promise<Float32Array> {
    // A client's own error may quote its key, and this one ends up in a record.
    const asked = (async () => embedder.embedQuery(text))().catch((error) => {
      throw error instanceof CouncilError ? error : new Error("the embedder failed");
    });
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(new Error("the embedder did not answer")), EMBED_TIMEOUT_MS);
    const values = await unlessAborted(asked, late.signal).finally(() => clearTimeout(timer));
    const length = Math.hypot(...values);
    if (!length || !Number.isFinite(length)) throw new Error("the embedder gave no vector");
    // At unit length, distance ranks as cosine similarity does.
    return Float32Array.from(values, (value) => value / length);
  }

  let known: Promise<string> | undefined;
  function name(): Promise<string> {
    // An embedder with no name is known by its answer to a fixed text.
    known ??= embed("A listed company").then(
      (probe) => `${embedder.name ?? `peak ${probe.indexOf(Math.max(...probe))}`}/${probe.length}`,
      (error) => {
        known = undefined;
        throw error;
      },
    );
    return known;
  }

  async function vectors(situations: readonly Situation[]): Promise<Float32Array[]> {
    const space = await name();
    const texts = situations.map(describeSituation).map((text) => [hashOf(text), text] as const);
    const distinct = new Map(texts);
    const kept = await cases.vectors(space, [...distinct.keys()]);
    const missing = [...distinct].filter(([id]) => !kept.has(id));
    for (let start = 0; start < missing.length; start += AT_ONCE) {
      if (start >= MAX_NEW_TEXTS) throw new Error("earlier analyses are still being embedded");
      await Promise.all(
        missing.slice(start, start + AT_ONCE).map(async ([id, text]) => {
          const vector = await embed(text);
          kept.set(id, vector);
          await cases.keepVector(space, id, vector);
        }),
      );
    }
    return texts.map(([id]) => kept.get(id) as Float32Array);
  }

  return { name, vectors };
}
