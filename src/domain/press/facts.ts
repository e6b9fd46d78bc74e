import { COMPANY, NEWS, PRESS_DAYS } from "../catalogue/press.js";
import { daysBetween } from "../dates.js";
import { FactSheet, type Findings, mergeFindings } from "../facts.js";
import { exchangeOf } from "../listing/exchanges.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { plainText } from "../text.js";
import { aboutCompany, companyOf, EXCERPT_LENGTH, recent, sourcesOf } from "./headlines.js";
import { sentimentFacts } from "./sentiment.js";

type Sheet = FactSheet<typeof NEWS>;

const SHOWN = { headlines: 8, filings: 3, ratings: 3 };
const RATING_VERBS = { up: "upgrades it to", down: "downgrades it to", new: "starts coverage at" };

const excerpt = (text: string): string => plainText(text, EXCERPT_LENGTH);

function addHeadlines(sheet: Sheet, snapshot: Snapshot): void {
  const headlines = aboutCompany(recent(snapshot.headlines ?? [], snapshot.asOf), companyOf(snapshot));
  if (snapshot.headlines) sheet.add("news.headlines", headlines.length, { source: sourcesOf(headlines) });
  sheet.addEach("news.headlineN", headlines.slice(0, SHOWN.headlines), ({ title }) => excerpt(title));
  if (headlines.length > 0) return;
  const cause = snapshot.headlines
    ? `No headline of the last ${PRESS_DAYS} days is about this company`
    : "No source gave headlines";
  sheet.gap("news", `${cause}, so its news is unavailable, not neutral.`, true);
}

function addFilings(sheet: Sheet, { filings = [], asOf }: Snapshot): void {
  sheet.addEach("news.filingN", recent(filings, asOf).slice(0, SHOWN.filings), ({ form, title }) =>
    excerpt(title && title !== form ? `${form}: ${title}` : form),
  );
}

function addRatingChanges(sheet: Sheet, { ratingChanges = [], asOf }: Snapshot): void {
  const changes = recent(ratingChanges, asOf);
  // Vendors follow few brokers outside the US, so an empty list does not show that nothing changed.
  if (changes.length === 0) return;
  const source = sourcesOf(changes);
  sheet.add("news.upgrades", changes.filter((change) => change.direction === "up").length, { source });
  sheet.add("news.downgrades", changes.filter((change) => change.direction === "down").length, { source });
  sheet.addEach("news.ratingN", changes.slice(0, SHOWN.ratings), ({ firm, direction, grade }) =>
    excerpt(`${firm} ${RATING_VERBS[direction]} ${grade}`),
  );
}

function addComingDates(sheet: Sheet, { calendar, asOf }: Snapshot): void {
  const { source, nextResults, exDividend } = calendar ?? {};
  if (nextResults && nextResults >= asOf) {
    sheet.add("news.nextResults", nextResults, { source });
    sheet.add("news.daysToResults", daysBetween(asOf, nextResults), { source });
  } else sheet.gap("news.nextResults", "The date of the next results is not known.");
  if (exDividend && exDividend > asOf) sheet.add("news.exDividend", exDividend, { source });
}

/** The last 30 days' headlines, filings and rating changes, and the dates that are still ahead. */
export function newsFacts(snapshot: Snapshot): Findings {
  const { asOf, prices } = snapshot;
  const sheet = new FactSheet(NEWS, { asOf, source: prices.source, currency: prices.currency });
  for (const add of [addHeadlines, addFilings, addRatingChanges, addComingDates]) add(sheet, snapshot);
  return sheet;
}

const BUSINESS_LENGTH = 200;

/** The opening of a description, cut after a sentence or else after a word. */
function opening(description: string): string {
  const text = plainText(description, BUSINESS_LENGTH * 2);
  if (text.length <= BUSINESS_LENGTH) return text;
  // Four small letters before the stop keep "Inc." and "S.A." from passing for a sentence's end.
  const sentences = /^.{60,}\p{Ll}{4}\.(?= \p{Lu})/u.exec(text.slice(0, BUSINESS_LENGTH + 2))?.[0];
  const words = text.slice(0, BUSINESS_LENGTH).replace(/[\s,;:]+\S*$/, "");
  return sentences ?? plainText(`${words}…`, BUSINESS_LENGTH);
}

function companyFacts({ symbol, asOf, origin, profile, prices }: Snapshot): Findings {
  const source = profile?.source ?? prices.source;
  const sheet = new FactSheet(COMPANY, { asOf, source, currency: prices.currency });
  const isPast = origin === "asOf" || origin === "backtest";
  const add = (id: keyof typeof COMPANY, text: string | undefined): void => {
    if (text) sheet.add(id, text, isPast ? { label: `${COMPANY[id][0]} (today's profile)` } : {});
  };
  add("company.business", opening(profile?.description ?? ""));
  add("company.country", plainText(profile?.country ?? "", 60));
  add("company.sector", plainText([profile?.sector, profile?.industry].filter(Boolean).join(": "), 100));
  sheet.add("company.venue", exchangeOf(symbol)?.name, { source: prices.source });
  return sheet;
}

/** The `company`, `sentiment` and `news` facts: what the company is, and what is said about it. */
export function pressFacts(snapshot: Snapshot): Findings {
  return mergeFindings(companyFacts(snapshot), sentimentFacts(snapshot), newsFacts(snapshot));
}
