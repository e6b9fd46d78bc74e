import { z } from "zod";
import { areaOf } from "../domain/facts.js";
import { formatValue } from "../domain/format.js";
import { claims, signalSchema } from "../domain/reports.js";
import { first, SIGNAL_OF, voice } from "./say.js";
import type { Seat } from "./seat.js";

const reply = z.strictObject({
  themes: claims(3),
  mood: z.enum(["positive", "mixed", "negative", "unknown"]),
  volume: z.enum(["high", "normal", "low", "unknown"]),
  momentum: z.enum(["increasing", "steady", "declining", "unknown"]),
  discovery: z.enum(["undiscovered", "emerging", "well known", "unknown"]),
  signal: signalSchema,
});
export type SentimentReport = z.infer<typeof reply>;

/** Fewer marked posts than this say nothing about the mood. */
const ENOUGH_POSTS = 8;
/** Ratings to buy are stale once the price is this near the brokers' own target. */
const ROOM = 0.05;

function known<Word extends string>(figure: number, word: Word): Word | "unknown" {
  return Number.isNaN(figure) ? "unknown" : word;
}

/** The analyst of what others think: brokers, institutions and the crowd. */
export const sentiment: Seat<"analyst", SentimentReport> = {
  name: "sentiment",
  role: "analyst",
  hears: [],
  hasData: ({ dossier }) => Object.keys(dossier.facts).some((id) => areaOf(id) === "sentiment"),
  show: (brief, { mandate }) =>
    brief
      .facts("Coverage and attention", ["sentiment", "fundamentals.marketValueUsd", "market.return3m"])
      .section("Yardstick", [
        `The investor counts a company as undiscovered with fewer than ${mandate.policy.thesis.analystLimit} analysts, a market value under ${formatValue({ value: mandate.policy.thesis.maxMarketValueUsd, unit: "USD" })} and no social hype.`,
      ])
      .gaps(["sentiment"]),
  reply: () => reply,
  rules({ dossier, mandate }) {
    const { value, say } = voice(dossier.facts);
    const { analystLimit, hypePostsPerDay, maxMarketValueUsd } = mandate.policy.thesis;
    const buy = value("sentiment.buyRatings");
    const sell = value("sentiment.sellRatings");
    const rated = buy + sell + value("sentiment.holdRatings");
    const bulls = value("sentiment.bullishPosts");
    const bears = value("sentiment.bearishPosts");
    const crowd = bulls + bears >= ENOUGH_POSTS ? (bulls - bears) / (bulls + bears) : Number.NaN;
    // Brokers and posters both lean to buy, so it takes a clear majority to count as positive.
    const lean = rated > 0 ? (buy - sell) / rated : crowd;
    const hopeful = lean >= 0.5 && !(value("sentiment.targetUpside") < ROOM);
    const mood = known(lean, hopeful ? "positive" : lean < 0 ? "negative" : "mixed");
    const analysts = value("sentiment.analysts");
    const posts = value("sentiment.postsPerDay");
    const attention = value("sentiment.attentionTrend");
    const target = `their mean target is {+sentiment.targetUpside} ${value("sentiment.targetUpside") < 0 ? "below" : "above"} the close`;
    const ratings =
      "Brokers' ratings are {sentiment.buyRatings} buy, {sentiment.holdRatings} hold and {sentiment.sellRatings} sell";
    const following =
      analysts >= analystLimit
        ? "widely followed,"
        : analysts < analystLimit / 3 && !(value("fundamentals.marketValueUsd") >= maxMarketValueUsd)
          ? "lightly followed,"
          : "followed";
    const wellKnown =
      analysts >= analystLimit ||
      posts >= hypePostsPerDay ||
      value("fundamentals.marketValueUsd") >= maxMarketValueUsd;
    return {
      themes: first(
        3,
        rated > 0 && (say(`${ratings}, and ${target}.`) ?? say(`${ratings}.`)),
        !Number.isNaN(crowd) &&
          say(
            "Authors marked {sentiment.bullishPosts} recent posts bullish and {sentiment.bearishPosts} bearish.",
          ),
        say(`It is ${following} by {sentiment.analysts} ${analysts === 1 ? "analyst" : "analysts"}.`),
        Math.abs(attention) > 0.25 &&
          say(
            `Public attention is ${attention > 0 ? "up" : "down"} {+sentiment.attentionTrend} on the weeks before.`,
          ),
        say("Institutions hold {sentiment.institutions} of the shares."),
      ),
      mood,
      volume: known(posts, posts >= hypePostsPerDay ? "high" : posts < 1 ? "low" : "normal"),
      momentum: known(
        attention,
        attention > 0.25 ? "increasing" : attention < -0.25 ? "declining" : "steady",
      ),
      discovery: wellKnown
        ? "well known"
        : known(analysts, analysts < analystLimit / 2 ? "undiscovered" : "emerging"),
      // Posts come from sources that a run can do without, so their silence must not be able to move the vote.
      signal: SIGNAL_OF[rated > 0 ? mood : "unknown"],
    };
  },
};
