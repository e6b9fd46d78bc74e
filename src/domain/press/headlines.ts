import { PRESS_DAYS } from "../catalogue/press.js";
import { addDays, compareDays } from "../dates.js";
import type { Headline, Post } from "../snapshot/press.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { type Company, type Mention, mentionsOf, nameTokensOf } from "./names.js";

/** Two texts with this share of their words in common tell one story. */
const SAME_STORY = 0.8;
/** A text is judged by its opening, however long it is. */
const OPENING = 500;

const openingOf = (item: Headline | Post): string =>
  ("title" in item ? item.title : item.text).slice(0, OPENING);
const momentOf = (item: Headline | Post): string => ("time" in item && item.time) || item.date;

function isInAnotherScript(text: string): boolean {
  const letters = text.match(/\p{L}/gu) ?? [];
  return letters.filter((letter) => !/\p{sc=Latin}/u.test(letter)).length > letters.length / 2;
}

function isAbout(item: Headline | Post, symbol: string, mentionIn: (text: string) => Mention): boolean {
  const text = openingOf(item);
  if (!("title" in item)) return !item.fromSearch || mentionIn(text) === "certain";
  const mention = mentionIn(text);
  if (mention === "certain") return true;
  if (mention === "possible") return Boolean(item.foundByName || item.symbols?.includes(symbol));
  // The company's name in Japanese or Korean is not known here, so the search that found it is trusted.
  return Boolean(item.foundByName) && isInAnotherScript(text);
}

function isSameStory(one: ReadonlySet<string>, other: ReadonlySet<string>): boolean {
  let shared = 0;
  for (const word of one) if (other.has(word)) shared++;
  return shared / (one.size + other.size - shared) >= SAME_STORY;
}

/**
 * The items that are about this company, newest first, with each story once. A headline must name the company:
 * a source's tag only settles a doubtful word, such as "Apple". A post from the symbol's own stream always counts.
 */
export function aboutCompany<T extends Headline | Post>(items: readonly T[], company: Company): T[] {
  if (items.length === 0) return [];
  const mentionIn = mentionsOf(company);
  const told: Set<string>[] = [];
  return items
    .filter((item) => isAbout(item, company.symbol, mentionIn))
    .sort((a, b) => Date.parse(momentOf(b)) - Date.parse(momentOf(a)))
    .filter((item) => {
      const story = new Set(nameTokensOf(openingOf(item).toLowerCase()));
      // Many people post the same few words, and each is a voice of its own.
      const isRemark = !("title" in item) && story.size < 5;
      if (!isRemark && told.some((earlier) => isSameStory(story, earlier))) return false;
      told.push(story);
      return true;
    });
}

/** The most characters of a headline, filing or post that a fact carries. */
export const EXCERPT_LENGTH = 160;

/** The first of the days that the press is read for. */
export const firstPressDay = (asOf: string): string => addDays(asOf, 1 - PRESS_DAYS);

/** The items of the 30 days that end on `asOf`, newest first. */
export function recent<T extends { date: string }>(items: readonly T[], asOf: string): T[] {
  const first = firstPressDay(asOf);
  return items
    .filter(({ date }) => date >= first && date <= asOf)
    .sort((a, b) => compareDays(b.date, a.date));
}

/** "yahoo, tavily": every source behind a count. */
export function sourcesOf(items: readonly { source: string }[]): string {
  return [...new Set(items.map((item) => item.source))].sort().join(", ") || "all sources";
}

export function companyOf({ symbol, profile, prices }: Snapshot): Company {
  return { symbol, name: profile?.name ?? prices.name ?? symbol };
}
