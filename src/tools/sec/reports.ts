import { inTurns } from "../../domain/in-turns.js";
import { sentencesOf, wordsOf } from "../../domain/reading/words.js";
import type { FiledReports, FilingTopic } from "../../domain/snapshot/reading.js";
import { linesOfHtml } from "../reading/html.js";
import { type PlacedText, searchFor, withinTokens } from "../reading/passages.js";
import { alarmsIn } from "./alarms.js";
import { inlineXbrl } from "./inline-xbrl.js";
import { revenueOf } from "./revenue.js";
import { SECTIONS, sectionsOf } from "./sections.js";
import type { ListedFiling } from "./submissions.js";

/** With the revenue tables and the seat's own prompt, that is under 6,000. */
const TOKENS = 4400;
/** A sentence is new when this share of its runs of three words is in no earlier risk factor. */
const NEW = 0.7;
const MOST_NEW = 4;
/** Characters. Less is the tail of a paragraph. */
const SHORTEST = 100;

const QUERIES = {
  business: [
    "customers sells distribution channels direct indirect",
    "competitors market share price",
    "suppliers manufacturing components single limited sources",
  ],
  risk: [
    "depends significant portion substantial majority revenue single",
    "investigation lawsuit antitrust regulation fine decision",
    "export restrictions tariffs sanctions government",
    "indebtedness covenants losses financing",
  ],
  discussion: [
    "revenue sales increased decreased due primarily",
    "expect anticipate next quarter fiscal outlook guidance",
    "gross margin operating income increased decreased due",
    "charge impairment restructuring tax decision",
  ],
};

/** All that is ever wanted of one filing, as plain JSON for the cache. */
export function parseReport(html: string, form: string) {
  const xbrl = inlineXbrl();
  const lines = linesOfHtml(html, xbrl).map(({ text }) => text);
  const { paragraphs, sections } = sectionsOf(lines);
  const revenue = revenueOf(xbrl.tagged(), form === "10-Q" ? "quarter" : "year", lines);
  return { sections, alarms: alarmsIn(paragraphs), revenue };
}

/** Undefined for a page that is no filing, such as one that says "try later". */
export function contentOfFiling(html: string, form: string): PeriodicReport["content"] {
  const content = parseReport(html, form);
  const isFiling =
    content.revenue || /\b(?:10-[KQ]|20-F)\b/i.test(html) || Object.values(content.sections).flat().length;
  return isFiling ? content : undefined;
}

/** A filing, with its content unless it could not be had. */
export type PeriodicReport = ListedFiling & { content?: ReturnType<typeof parseReport> };
type Chosen = FiledReports["passages"][number];

function runsOf(text: string): string[] {
  const words = wordsOf(text);
  return words.slice(2).map((word, index) => `${words[index]} ${words[index + 1]} ${word}`);
}

/** The sentences of the risk factors that the earlier report did not have, the longest stretches first. */
function newRisks(later: PeriodicReport | undefined, earlier: PeriodicReport | undefined): PlacedText[] {
  const known = new Set(earlier?.content?.sections.risk.flatMap(({ content }) => runsOf(content)));
  if (!known.size) return [];
  const isNew = (sentence: string): boolean => {
    const runs = runsOf(sentence);
    const fresh = runs.filter((run) => !known.has(run));
    return fresh.length > runs.length * NEW && !/no material changes?|annual report|10-K/i.test(sentence);
  };
  return (later?.content?.sections.risk ?? [])
    .map(({ content, place }) => {
      const sentences = sentencesOf(content);
      const stretch = sentences.slice(sentences.findIndex(isNew), sentences.findLastIndex(isNew) + 1);
      return { place, content: stretch.join(" "), size: stretch.filter(isNew).join(" ").length };
    })
    .filter(({ size }) => size >= SHORTEST)
    .sort((a, b) => b.size - a.size)
    .slice(0, MOST_NEW)
    .map(({ place, content }) => ({ place, content }));
}

function unreadIn({ annual, quarterly, previous }: PeriodicReports): string[] {
  const absent = (report: PeriodicReport): string =>
    `The ${report.form} of ${report.date} could not be had from SEC EDGAR`;
  const unfound = Object.entries(annual?.content?.sections ?? {}).filter(([, passages]) => !passages.length);
  return [
    !annual && "SEC EDGAR lists no 10-K or 20-F in the last two years.",
    ...[annual, quarterly].map(
      (report) => report && !report.content && `${absent(report)}, so it was not read.`,
    ),
    ...unfound.map(
      ([name]) =>
        `The section "${SECTIONS[name as keyof typeof QUERIES][0]}" was not found in the ${annual?.form}.`,
    ),
    annual?.content &&
      !previous?.content &&
      `${previous ? absent(previous) : "There is no earlier annual report"}, so what is new in the risk factors is not known.`,
    annual?.content && !annual.content.revenue && `The ${annual.form} of ${annual.date} tags no revenue.`,
  ].filter((sentence) => typeof sentence === "string");
}

/** The latest annual report, the one before it, and any quarterly report since. */
type PeriodicReports = Partial<Record<"annual" | "previous" | "quarterly", PeriodicReport>>;

/** What the filings analyst is shown: every alarm, and then each topic's best passages in turn. */
export function chooseFrom(reports: PeriodicReports): FiledReports {
  const { annual, quarterly, previous } = reports;
  const from = (report: PeriodicReport | undefined, topic: FilingTopic, passages: PlacedText[]): Chosen[] =>
    report ? passages.map((passage) => ({ form: report.form, date: report.date, topic, ...passage })) : [];
  const best = (report: PeriodicReport | undefined, name: keyof typeof QUERIES): Chosen[] => {
    const passages = (report?.content?.sections[name] ?? []).filter(
      ({ content }) => content.length >= SHORTEST,
    );
    // A company says first what it does.
    const opening = name === "business" ? passages.slice(0, 2) : [];
    return from(report, name, [...opening, ...inTurns(searchFor(passages, QUERIES[name]))]);
  };
  const alarms = [quarterly, annual]
    .flatMap((report) =>
      (report?.content?.alarms ?? []).flatMap((alarm) => from(report, alarm.topic, [alarm])),
    )
    .filter(({ topic }, index, all) => all.findIndex((other) => other.topic === topic) === index);
  const topics = [
    best(annual, "business"),
    inTurns([
      from(annual, "newRisk", newRisks(annual, previous)),
      from(quarterly, "newRisk", newRisks(quarterly, annual)),
    ]),
    best(annual?.content ? annual : quarterly, "risk"),
    best(quarterly, "discussion"),
    best(annual, "discussion"),
  ];
  const split = [annual, quarterly].find((report) => report?.content?.revenue);
  return {
    source: "sec",
    passages: withinTokens(TOKENS, [...alarms, ...inTurns(topics)]),
    revenue: split?.content?.revenue && { ...split.content.revenue, form: split.form, date: split.date },
    unread: unreadIn(reports).map((text) => ({ text })),
  };
}
