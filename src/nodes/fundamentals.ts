import { z } from "zod";
import { type Dossier, hasCriticalFlag } from "../domain/dossier.js";
import { type Facts, numberOf, textOf } from "../domain/facts.js";
import { type Claim, claims, type Signal, signalSchema } from "../domain/reports.js";
import { valueRangeOf } from "../domain/trading/range.js";
import { midSentence, nearestFirst, priceAt } from "../domain/trading/thresholds.js";
import { repeats } from "../domain/trading/topics.js";
import { earnsHighReturn, strengthsOf, weaknessesOf } from "./business-points.js";
import { isUndervalued, notLowEnough, priceAgainst, priceFor } from "./price-points.js";
import { distinct, flagClaims, voice } from "./say.js";
import type { Seat, SeatInput } from "./seat.js";
import { yardsticks } from "./yardsticks.js";

const reply = z.strictObject({ strengths: claims(4), weaknesses: claims(4), signal: signalSchema });
export type FundamentalsReport = z.infer<typeof reply>;

/** The points from which the twin is bullish, and under which it is bearish. */
const BULLISH = 6.5;
const BEARISH = 3.5;
/**
 * How many times our bull case the price must be to make a sale, whatever the score. Our range lets high returns
 * fade, so it understates a business that keeps them.
 */
export const SALE_ABOVE = { weak: 1.15, ordinary: 1.5, strong: 3 };

/** Weak with a grave fault in its accounts, and strong with a high return and none. */
export function qualityOf(facts: Facts): keyof typeof SALE_ABOVE {
  if (weaknessesOf(facts).grave.length) return "weak";
  return earnsHighReturn(facts) ? "strong" : "ordinary";
}

/** What the price adds to the score, or takes from it. */
function tiltOf({ dossier: { facts }, mandate }: SeatInput): number {
  const range = valueRangeOf(facts);
  const pe = numberOf(facts, "fundamentals.midCyclePe") ?? numberOf(facts, "fundamentals.underlyingPe") ?? 0;
  if (!range) return pe > mandate.policy.thesis.maxPe ? -2 : 0;
  if (range.close > range.high) return range.close > SALE_ABOVE.weak * range.high ? -1.5 : -1;
  if (isUndervalued(facts)) return range.close < range.low ? 1.5 : 1;
  return textOf(facts, "valuation.signal") === "overvalued" ? -0.5 : 0;
}

/** A low score alone is no sale. It takes a price over our range or two warnings or, with no range, a warning or a grave fault. */
function hasCauseToSell(input: SeatInput): boolean {
  const { facts, validation } = input.dossier;
  const range = valueRangeOf(facts);
  if (range) return range.close > range.high || validation.flags.length > 1;
  // Without a year's statements, a charge that depresses the profit cannot be told from a dear or weak business.
  if (!facts["fundamentals.netIncomeYear1"]) return validation.flags.length > 1;
  if (validation.flags.length) return true;
  const losing = voice(facts).value("fundamentals.netIncome") < 0;
  return losing || priceAgainst(facts) !== undefined || weaknessesOf(facts).grave.length > 0;
}

/** The score, moved by the price and by half a point for each warning. It is bullish only at a price that it can defend. */
function signalOf(input: SeatInput): Signal {
  const { score, facts, validation } = input.dossier;
  if (hasCriticalFlag(input.dossier)) return "bearish";
  if (score.value === null) return "none";
  const range = valueRangeOf(facts);
  const quality = qualityOf(facts);
  if (range && range.close > SALE_ABOVE[quality] * range.high) return "bearish";
  const points = score.value + tiltOf(input) - validation.flags.length / 2;
  // The score counts the price too, so a dear price alone can sink a strong business's.
  const spared = range && quality === "strong" && validation.flags.length < 2;
  if (points < BEARISH) return !spared && hasCauseToSell(input) ? "bearish" : "neutral";
  return points >= BULLISH && priceFor(facts) ? "bullish" : "neutral";
}

/** The item that a low score misses by most, for when no figure is bad enough for a word. A small dividend is no fault. */
function missedMark({ score }: Dossier): Claim | undefined {
  const worst = nearestFirst(score.items, "fail").findLast(({ id }) => id !== "dividendYield");
  if (!worst || score.value === null) return undefined;
  const failed = score.items.filter(({ status }) => status === "fail").length;
  const known = score.items.filter(({ status }) => status !== "unknown").length;
  const text = `It fails ${failed} of our ${known} checks, such as this: ${midSentence(worst.detail)}`;
  return { text, evidence: [...worst.evidence, "fundamentals.score"] };
}

/** A steady share count is no merit, and nor is cash flow that is many times a depressed profit. */
const NO_MERIT = ["shareGrowth", "cashConversion"];

/** The items of the business that pass by most, for when no figure is good enough for a word. */
function metMarks(dossier: Dossier, weaknesses: readonly Claim[]): Claim[] {
  const met = nearestFirst(dossier.score.items, "pass")
    .filter((item) => !NO_MERIT.includes(item.id) && priceAt(item, dossier) === undefined)
    .map(({ detail, evidence }) => ({ text: detail, evidence }))
    .filter((claim) => !repeats(claim, weaknesses));
  return distinct(2, met.reverse());
}

/** The price leads when it costs points, or is all that stands between a sound company and a purchase. */
function againstOf(input: SeatInput): Claim[] {
  const { dossier } = input;
  const { facts, score } = dossier;
  const { value, say } = voice(facts);
  const { low, collapsed } = yardsticks(facts);
  const sound = (score.value ?? 0) >= BULLISH;
  const { grave, lesser } = weaknessesOf(facts);
  const [gravest, ...others] = [...grave, ...flagClaims(dossier, "warning")];
  const price = priceAgainst(facts) ?? ((sound || !gravest) && notLowEnough(facts));
  const leads = sound || tiltOf(input) < 0;
  return distinct(
    4,
    flagClaims(dossier, "critical"),
    value("fundamentals.netIncome") < 0 &&
      say("It lost {+fundamentals.netIncome} in the latest twelve months reported."),
    value("fundamentals.underlyingIncome") < 0 &&
      say("Without one-off gains of {fundamentals.oneOffGain}, it lost {+fundamentals.underlyingIncome}."),
    collapsed &&
      (low("underlyingPe")
        ? say(
            "After a fall of {+market.return12m} in a year, {fundamentals.underlyingPe} times earnings says that the market doubts those earnings.",
          )
        : say("The shares have lost {+market.return12m} in a year.")),
    leads && price,
    gravest,
    price,
    others,
    !sound && !gravest && !price && missedMark(dossier),
    lesser,
  );
}

/** The analyst of the accounts and the price paid for them. */
export const fundamentals: Seat<"analyst", FundamentalsReport> = {
  name: "fundamentals",
  role: "analyst",
  hears: [],
  hasData: ({ dossier }) =>
    ["revenue", "netIncome", "equity"].some((line) => dossier.facts[`fundamentals.${line}`]),
  show: (brief) =>
    brief
      .facts("The data block", ["market.close", "market.return12m", "fundamentals"])
      .facts("Peers", ["peers"])
      .facts("Our range of values, from code's assumptions", ["valuation"])
      .reading("fundamentals")
      .flags()
      .gaps(["company.kind", "fundamentals", "peers", "valuation"]),
  reply: () => reply,
  contradiction({ signal, strengths, weaknesses }) {
    if (signal === "bullish" && !strengths.length) return "The signal is bullish, but only weaknesses stand.";
    if (signal === "bearish" && !weaknesses.length) return "The signal is bearish, but only strengths stand.";
    return undefined;
  },
  rules(input) {
    const { dossier } = input;
    const strengths = distinct(4, priceFor(dossier.facts), strengthsOf(dossier.facts));
    const weaknesses = againstOf(input);
    return {
      strengths: strengths.length ? strengths : metMarks(dossier, weaknesses),
      weaknesses,
      signal: signalOf(input),
    };
  },
};
