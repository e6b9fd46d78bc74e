import MiniSearch, { type SearchResult } from "minisearch";
import type { Analysis } from "../../domain/analysis.js";
import { explainGap, type Facts } from "../../domain/facts.js";
import type { Answer } from "../../domain/record/answer.js";
import { spaced } from "../../domain/spelling.js";
import { sum } from "../../domain/statistics.js";
import { listOf } from "../../domain/text.js";
import { type RecordClaim, recordClaimsOf } from "./record.js";
import { stemOf, wordsFor, wordsIn } from "./words.js";

const MOST = { facts: 8, passages: 3, claims: 4, gaps: 2 };
/** A match is shown when it has this share of the best one's score. */
const NEAR_BEST = 0.6;
/** What a word of the question counts for, by where it is found. */
const WEIGHTS: Readonly<Record<string, number>> = { words: 3, label: 2, text: 1 };
/** A word that only prose has, such as "tariffs", is the very thing that is asked about. */
const PARTICULAR = 3;
/** A word this long may be one letter off. */
const MAY_BE_MISSPELT = 7;

interface Entry {
  words: string;
  label?: string;
  text?: string;
  fact?: string;
  claim?: RecordClaim;
  gap?: string;
}

function entriesOf(analysis: Analysis, facts: Facts): Entry[] {
  return [
    ...Object.entries(facts).map(([fact, { label, value, passage }]) => ({
      fact,
      words: wordsFor(fact),
      // Many passages share a heading, so it counts for no more than their text.
      ...(passage
        ? { text: `${label} ${value}` }
        : {
            label: `${label} ${spaced(fact.replace(/^\w+\./, ""))}`,
            text: typeof value === "string" ? value : "",
          }),
    })),
    ...recordClaimsOf(analysis).map((claim) => ({ claim, words: wordsFor(claim.topic), text: claim.text })),
    ...analysis.gaps.map((gap) => ({
      gap: explainGap(gap),
      words: `missing unknown gap data ${wordsFor(gap.topic === "peers" ? "peers.names" : gap.topic)}`,
      label: `${spaced(gap.topic)} ${gap.reason}`,
    })),
  ];
}

const fieldsOf = ({ match }: SearchResult): string[] => Object.values(match).flat();

/** The facts, sentences and gaps of a record that match a question. `matched` has the facts' ids, best first. */
export function match(
  analysis: Analysis,
  facts: Facts,
  question: string,
): Pick<Answer, "known" | "claims" | "gaps"> & { matched: string[] } {
  const entries = entriesOf(analysis, facts);
  const index = new MiniSearch({ fields: Object.keys(WEIGHTS), tokenize: wordsIn, processTerm: stemOf });
  index.addAll(entries.map((entry, id) => ({ ...entry, id })));
  // Everything in the record is about the company, so its name tells nothing apart.
  const own = wordsIn(`${analysis.instrument.name} ${analysis.instrument.symbol}`);
  const words = [...new Set(wordsIn(question))].filter((word) => !own.includes(word));

  // Each word counts once for an entry. In so few entries, its rarity says little of its weight.
  const scores = new Map<Entry, number[]>();
  const unmatched: string[] = [];
  for (const word of words) {
    const exact = index.search(word);
    const hits = exact.length || word.length < MAY_BE_MISSPELT ? exact : index.search(word, { fuzzy: 1 });
    if (!hits.length) unmatched.push(`"${word}"`);
    const isParticular = hits.flatMap(fieldsOf).every((field) => field === "text");
    for (const hit of hits) {
      const [entry, fields] = [entries[hit.id] as Entry, fieldsOf(hit)];
      const weight = isParticular
        ? PARTICULAR
        : Math.max(...fields.map((field) => WEIGHTS[field] ?? 0)) + (fields.length - 1) / 4;
      scores.set(entry, [...(scores.get(entry) ?? []), weight]);
    }
  }
  const scoreOf = (entry: Entry): number => sum(scores.get(entry) ?? []);
  const least = Math.max(...entries.map(scoreOf), 1) * NEAR_BEST;
  const best = entries.filter((entry) => scoreOf(entry) > least).sort((a, b) => scoreOf(b) - scoreOf(a));

  const ids = best.flatMap(({ fact }) => fact ?? []);
  const surplus = ids.filter((id) => facts[id]?.passage).slice(MOST.passages);
  const matched = ids.filter((id) => !surplus.includes(id)).slice(0, MOST.facts);
  const claims = best
    .flatMap(({ claim }) => claim ?? [])
    .filter(({ text }, at, all) => all.findIndex((other) => other.text === text) === at)
    .slice(0, MOST.claims)
    .map(({ topic: _topic, ...claim }) => claim);
  const gaps = best.flatMap(({ gap }) => gap ?? []).slice(0, MOST.gaps);
  if (unmatched.length) gaps.unshift(`Nothing in the record matches ${listOf(unmatched.slice(0, 5), "or")}.`);
  const isWhole =
    !unmatched.length && best.some((entry) => (scores.get(entry)?.length ?? 0) > words.length / 2);
  const known = !matched.length && !claims.length ? "no" : isWhole ? "yes" : "partly";
  return { known, matched, claims, gaps };
}
