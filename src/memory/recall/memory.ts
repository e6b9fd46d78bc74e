import { MEMORY } from "../../domain/catalogue/memory.js";
import type { Case, CaseFilter, Memory, Store } from "../../domain/contracts/store.js";
import { messageOf } from "../../domain/errors.js";
import { FactSheet } from "../../domain/facts.js";
import type { AnalysisRecord } from "../../domain/record/record.js";
import { situationOf } from "../../domain/record/situation.js";
import type { Origin } from "../../domain/snapshot/snapshot.js";
import { plainText } from "../../domain/text.js";
import { unlessAborted } from "../../domain/waiting.js";
import type { MemoryOptions } from "../../options/council.js";
import { alteredNotice, unlessDamaged } from "../integrity.js";
import { listingOf, summaryOf } from "../summary.js";
import { type ChromaAccess, chromaIndex, parseChromaUrl } from "./chroma.js";
import { describeLesson, lessonsFor } from "./lessons.js";
import { describeCase, describePrevious, outcomeBy } from "./recollection.js";
import { CANDIDATES, passes, type Search, vectorSearch } from "./search.js";
import { embedderSpace, factSpace } from "./space.js";

const SIMILAR_CASES = 2;
/** So that a store full of altered records does not hold up a run. */
const MOST_PASSED_OVER = 20;

/** The records that a run of each origin may recall. */
const RECALLS: Record<Origin, readonly Origin[]> = {
  live: ["live", "asOf"],
  asOf: ["live", "asOf"],
  backtest: ["backtest"],
  demo: ["demo"],
};

type Offer = Pick<Case, "id" | "symbol">;

/**
 * The first records that `find` offers, one for each company. An index can be wrong, so each is held against the
 * filter again. The ids of those that cannot be read are added to `altered`.
 */
async function firstRecords(
  store: Store,
  find: (filter: CaseFilter) => Promise<Offer[]>,
  { count, altered, ...given }: CaseFilter & { count: number; altered: string[] },
): Promise<AnalysisRecord[]> {
  const filter = { ...given, except: [...given.except], exceptIds: [] as string[] };
  const isLeft = ({ id, symbol }: Offer) => !filter.except.includes(symbol) && !filter.exceptIds.includes(id);
  const records: AnalysisRecord[] = [];
  let offers: Offer[] = [];
  while (records.length < count && filter.exceptIds.length < MOST_PASSED_OVER) {
    if (!offers.some(isLeft)) offers = await find(filter);
    const next = offers.find(isLeft);
    if (!next) break;
    const record = await unlessDamaged(store, store.get(next.id));
    if (!record) altered.push(next.id);
    if (record && passes(summaryOf(record.analysis), filter)) {
      records.push(record);
      filter.except.push(record.analysis.instrument.symbol);
    } else filter.exceptIds.push(next.id);
  }
  return records;
}

/** Recall over a store's analyses. */
export function createMemory(store: Store, options: MemoryOptions & ChromaAccess = {}): Memory {
  const { cases, cache } = store;
  const { chromaUrl, embedder } = options;
  const space = embedder ? embedderSpace(embedder, cases) : factSpace;
  const byFacts: Search = (situation, filter) => cases.nearest(situation, filter, CANDIDATES);
  const exact = embedder ? vectorSearch(cases, space) : byFacts;
  const chroma = chromaUrl ? chromaIndex(cases, space, parseChromaUrl(chromaUrl), options) : undefined;

  const nearest: Search = async (situation, filter) => {
    const found = await chroma?.search(situation, filter);
    // Chroma's search is approximate, and a crowd of equal vectors can hide the others from it.
    return found?.length ? found : exact(situation, filter);
  };

  async function recallInto(sheet: FactSheet<typeof MEMORY>, dossier: Parameters<Memory["recall"]>[0]) {
    const { asOf, instrument, splits = [] } = dossier;
    const altered: string[] = [];
    const wanted = { before: asOf, origins: RECALLS[dossier.origin], altered };
    const today = situationOf(dossier);

    const findOwn = (filter: CaseFilter) => cases.previous(instrument.symbol, filter);
    for (const record of await firstRecords(store, findOwn, { ...wanted, except: [], count: 1 })) {
      const past = record.analysis;
      const outcome = await outcomeBy(cache, past.id, asOf);
      sheet.add("memory.previous", plainText(describePrevious(record, outcome, splits)), {
        asOf: past.asOf,
        label: plainText(`This company on an earlier day (${past.asOf})`),
      });
    }

    const others = { ...wanted, except: [instrument.symbol], count: SIMILAR_CASES };
    const similarBy = (search: Search) => firstRecords(store, (filter) => search(today, filter), others);
    const similar = await similarBy(nearest).catch(async (error) => {
      const instead = await similarBy(byFacts);
      const cause = plainText(messageOf(error), 120).replace(/\.$/, "");
      sheet.gap("memory", `Similar cases were sought in the store alone, by their facts: ${cause}.`);
      return instead;
    });
    for (const [index, past] of similar.map(listingOf).entries()) {
      sheet.add("memory.caseN", plainText(describeCase(past, await outcomeBy(cache, past.id, asOf), today)), {
        number: index + 1,
        asOf: past.asOf,
        label: plainText(`Another company on an earlier day (${past.symbol}, ${past.asOf})`),
      });
    }

    const lessons = dossier.lessons ? await lessonsFor(cache, dossier.lessons, dossier) : [];
    for (const [index, one] of lessons.entries())
      sheet.add("memory.lessonN", plainText(describeLesson(one)), { number: index + 1, asOf: one.knownOn });
    if (altered.length) sheet.gap("memory", alteredNotice([...new Set(altered)]));
  }

  return {
    async recall(dossier, signal) {
      const { asOf, instrument } = dossier;
      const sheet = new FactSheet(MEMORY, { asOf, source: "memory", currency: instrument.currency });
      try {
        // On an abort the work itself goes on, because other runs may share its catching up.
        signal?.throwIfAborted();
        await unlessAborted(recallInto(sheet, dossier), signal);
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
