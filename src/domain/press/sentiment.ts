import { SENTIMENT } from "../catalogue/press.js";
import { addDays, DAY_MS, daysBetween } from "../dates.js";
import { FactSheet, type Findings } from "../facts.js";
import { formatMoney } from "../format.js";
import { inTurns } from "../in-turns.js";
import type { Post } from "../snapshot/press.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { mean, sum } from "../statistics.js";
import { plainText } from "../text.js";
import { aboutCompany, companyOf, EXCERPT_LENGTH, recent, sourcesOf } from "./headlines.js";

type Sheet = FactSheet<typeof SENTIMENT>;

const POSTS_SHOWN = 5;
/** A target further than this multiple from the close is in another unit, or from before a split. */
const TARGET_RANGE = 8;
/** Below this many views a day, a change is noise. */
const MIN_VIEWS = 10;

function addCoverage(sheet: Sheet, { coverage, ownership, prices }: Snapshot): void {
  sheet.add("sentiment.institutions", ownership?.institutions, { source: ownership?.source });
  if (!coverage) return;
  const { source, analysts, ratings, meanTarget, lowTarget = 0, highTarget = 0 } = coverage;
  sheet.add("sentiment.analysts", analysts, { source });
  if (ratings && ratings.buy + ratings.hold + ratings.sell > 0) {
    sheet.add("sentiment.buyRatings", ratings.buy, { source });
    sheet.add("sentiment.holdRatings", ratings.hold, { source });
    sheet.add("sentiment.sellRatings", ratings.sell, { source });
  }
  const close = prices.bars.at(-1)?.close;
  if (!meanTarget || !close) return;
  if (meanTarget < close * TARGET_RANGE && meanTarget > close / TARGET_RANGE) {
    sheet.add("sentiment.targetMean", meanTarget, { source });
    // One broker's target from before a split would stretch the span.
    const sound = lowTarget * 3 > meanTarget && highTarget < meanTarget * 3;
    if (sound && lowTarget < meanTarget && meanTarget < highTarget) {
      sheet.add("sentiment.targetLow", lowTarget, { source });
      sheet.add("sentiment.targetHigh", highTarget, { source });
    }
    sheet.add("sentiment.targetUpside", meanTarget / close - 1, { source });
    return;
  }
  const [target, price] = [meanTarget, close].map((amount) => formatMoney(amount, prices.currency));
  sheet.gap(
    "sentiment.targetUpside",
    `The brokers' mean target of ${target} is withheld: it is too far from the close of ${price} to be in the same unit.`,
  );
}

/** A venue gives only its latest page, so the rate is measured over the time that the page covers. */
function dailyRate(posts: readonly Post[], asOf: string): number {
  const [newest, oldest] = [posts[0], posts.at(-1)];
  if (!newest || !oldest) return 0;
  const spanned =
    newest.time && oldest.time
      ? (Date.parse(newest.time) - Date.parse(oldest.time)) / DAY_MS
      : daysBetween(oldest.date, newest.date) + 1;
  return posts.length / Math.max(spanned + daysBetween(newest.date, asOf), 1);
}

function addPosts(sheet: Sheet, snapshot: Snapshot): void {
  const { asOf } = snapshot;
  if (!snapshot.posts) {
    const reason = "No source gave social posts, so the mood among private investors is unknown.";
    sheet.gap("sentiment.posts", reason);
    return;
  }
  const posts = aboutCompany(recent(snapshot.posts, asOf), companyOf(snapshot));
  const source = sourcesOf(posts);
  sheet.add("sentiment.posts", posts.length, { source });
  if (posts.length === 0) return;
  const venues = [...new Set(posts.map((post) => post.venue))];
  const byVenue = venues.map((venue) => posts.filter((post) => post.venue === venue));
  sheet.add("sentiment.postsPerDay", sum(byVenue.map((page) => dailyRate(page, asOf))), { source });
  const marked = posts.filter((post) => post.stance);
  if (marked.length > 0) {
    const bullish = marked.filter((post) => post.stance === "bullish").length;
    sheet.add("sentiment.bullishPosts", bullish, { source: sourcesOf(marked) });
    sheet.add("sentiment.bearishPosts", marked.length - bullish, { source: sourcesOf(marked) });
  }
  for (const [index, post] of inTurns(byVenue).slice(0, POSTS_SHOWN).entries())
    sheet.add("sentiment.postN", plainText(post.text, EXCERPT_LENGTH), {
      number: index + 1,
      label: `Post on ${plainText(post.venue, 20)}${post.stance ? `, marked ${post.stance}` : ""}`,
      asOf: post.date,
      source: post.source,
    });
}

function addAttention(sheet: Sheet, { pageViews = [], asOf }: Snapshot): void {
  const days = recent(pageViews, asOf);
  const [latest] = days;
  if (!latest || days.length < 21 || latest.date < addDays(asOf, -3)) return;
  const views = days.map((day) => day.views);
  const [week = 0, before = 0] = [mean(views.slice(0, 7)), mean(views.slice(7))];
  if (before >= MIN_VIEWS)
    sheet.add("sentiment.attentionTrend", week / before - 1, { asOf: latest.date, source: latest.source });
}

/** Who follows the company and what they think: brokers, institutions, private investors and readers. */
export function sentimentFacts(snapshot: Snapshot): Findings {
  const { asOf, prices } = snapshot;
  const sheet = new FactSheet(SENTIMENT, { asOf, source: prices.source, currency: prices.currency });
  for (const add of [addCoverage, addPosts, addAttention]) add(sheet, snapshot);
  return sheet;
}
