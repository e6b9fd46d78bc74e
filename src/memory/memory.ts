import { MEMORY } from "../domain/catalogue/memory.js";
import type { CaseFilter, Memory, Store } from "../domain/contracts/store.js";
import { messageOf } from "../domain/errors.js";
import { FactSheet, type Findings } from "../domain/facts.js";
import type { AnalysisRecord } from "../domain/record/record.js";
import { situationOf } from "../domain/record/situation.js";
import type { Origin } from "../domain/snapshot/snapshot.js";
import { plainText } from "../domain/text.js";
import { unlessAborted } from "../domain/waiting.js";
import type { Embedder, MemoryOptions } from "../options/council.js";
import { type ChromaAccess, parseChromaUrl } from "./chroma-client.js";
import { chromaIndex } from "./chroma-index.js";
import { alteredNotice, unlessDamaged } from "./integrity.js";
import { describeLesson, lessonsFor } from "./lessons.js";
import { passes, type Search, storeSearch } from "./neighbours.js";
import { describeCase, describePrevious, outcomeBy } from "./recollection.js";
import { embedderSpace, factSpace } from "./space.js";
import { listingOf, summaryOf } from "./summary.js";
import { vectorSearch } from "./vector-search.js";

export type { Embedder };

const SIMILAR_CASES = 2;
/** So that a store full of altered records does not hold up a run. */
const MOST_TRIES = 20;

/** The records that a run of each origin may recall. */
const RECALLS: Record<Origin, readonly Origin[]> = {
  live: ["live", "asOf"],
  asOf: ["live", "asOf"],
  backtest: ["backtest"],
  demo: ["demo"],
};

/** Recall over a store's analyses. */
export function createMemory(store: Store, options: MemoryOptions & ChromaAccess = {}): Memory {
  const { cases, cache } = store;
  const { chromaUrl, embedder } = options;
  const space = embedder ? embedderSpace(embedder, cases) : factSpace;
  const byFacts = storeSearch(cases);
  const exact = embedder ? vectorSearch(cases, space) : byFacts;
  const chroma = chromaUrl ? chromaIndex(cases, space, parseChromaUrl(chromaUrl), options) : undefined;

  const nearest: Search = async (situation, filter, count) => {
    const found = await chroma?.search(situation, filter, count);
    // Chroma's search is approximate, and a crowd of equal vectors can hide the others from it.
    return found?.length === count ? found : exact(situation, filter, count);
  };

  async function recallInto(
    dossier: Parameters<Memory["recall"]>[0],
    sheet: FactSheet<typeof MEMORY>,
  ): Promise<void> {
    const { asOf, instrument, splits = [] } = dossier;
    const exceptIds: string[] = [];
    const altered: string[] = [];
    const filter = { before: asOf, origins: RECALLS[dossier.origin], except: [], exceptIds };
    const others = { ...filter, except: [instrument.symbol] };
    const today = situationOf(dossier);
    let search = nearest;

    /** The records that `find` picks, asked again without any that it should not have: an index can be wrong. */
    async function recordsFrom(find: () => Promise<string[]>, wanted: CaseFilter): Promise<AnalysisRecord[]> {
      for (let tries = 1; ; tries++) {
        const ids = await find();
        const records: AnalysisRecord[] = [];
        for (const id of ids) {
          const record = await unlessDamaged(store, store.get(id));
          if (record && passes(summaryOf(record.analysis), wanted)) records.push(record);
          else exceptIds.push(id);
          if (!record) altered.push(id);
        }
        if (records.length === ids.length || tries === MOST_TRIES) return records;
      }
    }

    async function findPrevious(): Promise<string[]> {
      const id = await cases.previous(instrument.symbol, filter);
      return id === undefined ? [] : [id];
    }

    async function findSimilar(): Promise<string[]> {
      const found = await search(today, others, SIMILAR_CASES).catch(async (error) => {
        search = byFacts;
        const instead = await byFacts(today, others, SIMILAR_CASES);
        const cause = plainText(messageOf(error), 120).replace(/\.$/, "");
        sheet.gap("memory", `Similar cases were sought in the store alone, by their facts: ${cause}.`);
        return instead;
      });
      return found.map(({ id }) => id);
    }

    for (const record of await recordsFrom(findPrevious, filter)) {
      const past = record.analysis;
      const outcome = await outcomeBy(cache, past.id, asOf);
      sheet.add("memory.previous", plainText(describePrevious(record, outcome, splits)), {
        asOf: past.asOf,
        label: plainText(`This company on an earlier day (${past.asOf})`),
      });
    }
    for (const [index, record] of (await recordsFrom(findSimilar, others)).entries()) {
      const past = listingOf(record);
      sheet.add("memory.caseN", plainText(describeCase(past, await outcomeBy(cache, past.id, asOf), today)), {
        number: index + 1,
        asOf: past.asOf,
        label: plainText(`Another company on an earlier day (${past.symbol}, ${past.asOf})`),
      });
    }
    const lessons = dossier.lessons ? await lessonsFor(cache, dossier.lessons, dossier) : [];
    for (const [index, lesson] of lessons.entries())
      sheet.add("memory.lessonN", plainText(describeLesson(lesson)), {
        number: index + 1,
        asOf: lesson.knownOn,
      });
    if (altered.length) sheet.gap("memory", alteredNotice(altered));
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
