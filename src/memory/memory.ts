import { MEMORY } from "../domain/catalogue/memory.js";
import type { Memory, Store } from "../domain/contracts/store.js";
import type { Dossier } from "../domain/dossier.js";
import { messageOf } from "../domain/errors.js";
import { FactSheet, type Findings } from "../domain/facts.js";
import { situationOf } from "../domain/situation.js";
import type { Origin } from "../domain/snapshot/snapshot.js";
import { plainText } from "../domain/text.js";
import { unlessAborted } from "../domain/waiting.js";
import { parseChromaUrl } from "./chroma-client.js";
import { chromaIndex } from "./chroma-index.js";
import { passes, type Search, storeSearch } from "./neighbours.js";
import { describeCase, describePrevious, outcomeBy } from "./recollection.js";
import { type Embedder, embedderSpace, factSpace } from "./space.js";
import { vectorSearch } from "./vector-search.js";

export type { Embedder };

/** How similar past situations are found. With neither option, in the store and from the facts alone. */
export interface MemoryOptions {
  /** A Chroma server to use as the index, such as `http://localhost:8000`. */
  chromaUrl?: string;
  /** Compares situations by this embedder's vectors of their descriptions. */
  embedder?: Embedder;
}

const SIMILAR_CASES = 2;

/** The records that a run of each origin may recall. */
const RECALLS: Record<Origin, readonly Origin[]> = {
  live: ["live", "asOf"],
  asOf: ["live", "asOf"],
  backtest: ["backtest"],
  demo: ["demo"],
};

/** Recall over a store's analyses. */
export function createMemory(store: Store, options: MemoryOptions & { fetch?: typeof fetch } = {}): Memory {
  const { cases, cache } = store;
  const { chromaUrl, embedder } = options;
  const send: typeof fetch = (input, init) => (options.fetch ?? fetch)(input, init);
  const space = embedder ? embedderSpace(embedder, cases) : factSpace;
  const byFacts = storeSearch(cases);
  const exact = embedder ? vectorSearch(cases, space) : byFacts;
  const chroma = chromaUrl ? chromaIndex(cases, space, parseChromaUrl(chromaUrl), send) : undefined;

  const nearest: Search = async (situation, filter, count) => {
    const found = await chroma?.search(situation, filter, count);
    // Chroma's search is approximate, and a crowd of equal vectors can hide the others from it.
    return found?.length === count ? found : exact(situation, filter, count);
  };

  async function recallInto(dossier: Dossier, sheet: FactSheet<typeof MEMORY>): Promise<void> {
    const { asOf, instrument } = dossier;
    const origins = RECALLS[dossier.origin];
    const previous = await cases.previous(instrument.symbol, asOf, origins);
    if (previous) {
      sheet.add(
        "memory.previous",
        plainText(describePrevious(previous, await outcomeBy(cache, previous.id, asOf))),
        {
          asOf: previous.asOf,
          label: plainText(`This company on an earlier day (${previous.asOf})`),
        },
      );
    }

    const today = situationOf(dossier);
    const filter = { before: asOf, origins, except: [instrument.symbol] };
    const found = await nearest(today, filter, SIMILAR_CASES).catch(async (error) => {
      const instead = await byFacts(today, filter, SIMILAR_CASES);
      const cause = plainText(messageOf(error), 120).replace(/\.$/, "");
      sheet.gap("memory", `Similar cases were sought in the store alone, by their facts: ${cause}.`);
      return instead;
    });
    for (const [index, { id }] of found.entries()) {
      const past = await cases.get(id);
      // An outside index may be wrong about a case's day or origin, and the store is the source of truth.
      if (!past || !passes(past, filter)) continue;
      sheet.add("memory.caseN", plainText(describeCase(past, await outcomeBy(cache, id, asOf), today)), {
        number: index + 1,
        asOf: past.asOf,
        label: plainText(`Another company on an earlier day (${past.symbol}, ${past.asOf})`),
      });
    }
  }

  return {
    async recall(dossier, signal): Promise<Findings> {
      const sheet = new FactSheet(MEMORY, {
        asOf: dossier.asOf,
        source: "memory",
        currency: dossier.instrument.currency,
      });
      try {
        // On an abort the work itself goes on, because other runs may share its catching up.
        signal?.throwIfAborted();
        await unlessAborted(recallInto(dossier, sheet), signal);
      } catch (error) {
        sheet.gap("memory", `Past analyses could not be recalled. ${plainText(messageOf(error))}`);
      }
      return { facts: { ...sheet.facts }, gaps: [...sheet.gaps] };
    },

    async remember() {
      // What is not indexed now is indexed by the next recall that reaches Chroma.
      await chroma?.catchUp().catch(() => {});
    },
  };
}
