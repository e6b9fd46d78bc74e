import { LRUCache } from "lru-cache";
import type { Analysis } from "../domain/analysis.js";
import type { AnalysisSummary, Store } from "../domain/contracts/store.js";
import { addDays, compareDays, dayOf } from "../domain/dates.js";
import { textOf } from "../domain/facts.js";
import type { Signal } from "../domain/reports.js";
import { spaced } from "../domain/spelling.js";
import { capitalised } from "../domain/text.js";
import { signalsOf } from "../domain/turns.js";
import { alertsOf, type Trigger } from "../domain/watch/triggers.js";
import { summaryOf } from "../memory/summary.js";
import { verdictOf } from "../portfolio/verdict.js";

/** A company that has not been before the council for this long is no longer followed. */
const FOLLOWED_DAYS = 180;
const MOST_KEPT = 50_000;
/** Ids in one query. */
const PAGE = 500;

/** One view of a company, of those that the heat map offers. */
export interface Opinion {
  group: string;
  title: string;
  signal: Signal;
  /** For a member, its school's id; for a school, empty. */
  partOf?: string;
}

/** As much of an analysis as the pages of many need. */
export interface Glance extends AnalysisSummary {
  book?: string;
  reason: string;
  score: number | null;
  upside: number | null;
  nextResults?: string;
  /** Exits reached and conditions broken. Absent when the run knew of no position. */
  alerts?: Trigger[];
  /** By an id such as `analyst.market`. */
  voices: Record<string, Opinion>;
}

const named = (name: string): string => capitalised(spaced(name));

function voicesOf({ turns, schools = [] }: Analysis): Glance["voices"] {
  return Object.fromEntries([
    ...Object.entries(signalsOf(turns)).map(([seat, signal]) => [
      `analyst.${seat}`,
      { group: "Analysts", title: named(seat), signal },
    ]),
    ...schools.map(({ name, stance }) => [
      `school.${name}`,
      { group: "Schools", title: named(name), signal: stance, partOf: "" },
    ]),
    ...schools.flatMap(({ name: school, members }) =>
      members.map(({ name, signal }) => [
        `member.${name}`,
        { group: `${named(school)} school`, title: named(name), signal, partOf: `school.${school}` },
      ]),
    ),
  ]);
}

function glanceOf(analysis: Analysis): Glance {
  const { reason, score, upside } = verdictOf(analysis);
  return {
    ...summaryOf(analysis),
    ...{ reason, score, upside, book: analysis.book },
    nextResults: textOf(analysis.facts, "news.nextResults"),
    alerts: analysis.position && alertsOf(analysis.position, analysis.instrument.currency),
    voices: voicesOf(analysis),
  };
}

/** Records never change, so each is unpacked once. */
export class Glances {
  readonly #known = new LRUCache<string, Glance>({ max: MOST_KEPT });

  constructor(private readonly store: Store) {}

  /** In the order given, without any that is altered. */
  async of(runs: readonly { id: string }[]): Promise<Glance[]> {
    const unread = runs.map(({ id }) => id).filter((id) => !this.#known.has(id));
    while (unread.length) {
      for await (const analysis of this.store.analyses({ ids: unread.splice(0, PAGE) }))
        this.#known.set(analysis.id, glanceOf(analysis));
    }
    return runs.flatMap(({ id }) => this.#known.get(id) ?? []);
  }

  /** The latest of each company that is followed, the latest day first. */
  async followed(): Promise<Glance[]> {
    const since = addDays(dayOf(Date.now()), -FOLLOWED_DAYS);
    const latest = (await this.store.runs.latest()).filter(({ asOf }) => asOf >= since);
    return this.of(latest.toSorted((a, b) => compareDays(b.asOf, a.asOf)));
  }
}
