import type { Claim, Rebuttal } from "../domain/reports.js";
import { claimsOf, turnsAs } from "../domain/turns.js";
import { opposingClaims } from "./debate.js";
import { first, type Voice, voice } from "./say.js";
import type { SeatInput } from "./seat.js";

/** Claims that rest first on a fact that matches `to`, and what can be said against them, the best first. */
interface Retort {
  to: RegExp;
  answers: (Claim | undefined | false)[];
}

const PRICE = /\.(pe|underlyingPe|midCyclePe|pb|ps|peg|fcfYield)$/;
const GROWTH = /^fundamentals\.(revenue|eps|profit)(Growth|Trend)$/;
const TREND = /^market\./;

function bullRetorts({ value, say }: Voice): Retort[] {
  const expected =
    value("fundamentals.expectedEpsGrowth") >= 0.1 &&
    say("Analysts look ahead to earnings a share {fundamentals.expectedEpsGrowth} higher next year.");
  return [
    {
      to: /^valuation\./,
      answers: [
        value("fundamentals.epsGrowth") > value("valuation.growth") + 0.03 &&
          say(
            "Our base case assumes early growth of {valuation.growth}, while earnings a share last grew {fundamentals.epsGrowth}.",
          ),
      ],
    },
    {
      to: PRICE,
      answers: [
        value("fundamentals.peg") <= 1.5 && say("Growth pays for that price: the PEG is {fundamentals.peg}."),
        expected,
      ],
    },
    { to: GROWTH, answers: [expected] },
    {
      to: /[dD]ebt|currentRatio$/,
      answers: [
        value("fundamentals.interestCover") >= 5 &&
          say("It can carry that: profit covers the interest {fundamentals.interestCover} times."),
        value("fundamentals.fcfYield") >= 0.04 &&
          say("It has {fundamentals.freeCashFlow} of free cash flow a year to meet that."),
      ],
    },
    {
      to: TREND,
      answers: [
        value("market.excess12m") > 0.05 &&
          say("Over a year the shares are still {market.excess12m} ahead of their index."),
        value("market.rsi14") < 30 && say("With the RSI at {market.rsi14}, the selling looks stretched."),
      ],
    },
  ];
}

function bearRetorts({ value, say }: Voice): Retort[] {
  const cuts =
    value("fundamentals.estimateRevision") <= -0.02 &&
    say(
      "That may not last: analysts have cut their estimates by {+fundamentals.estimateRevision} in 90 days.",
    );
  const shrinking = value("fundamentals.profitTrend") < -0.02;
  return [
    {
      to: new RegExp(`^valuation\\.|${PRICE.source}`),
      answers: [
        shrinking && say("That may not last: profit has shrunk {+fundamentals.profitTrend} a year."),
        cuts,
      ],
    },
    {
      to: GROWTH,
      answers: [
        shrinking && say("Profit has shrunk {+fundamentals.profitTrend} a year."),
        cuts,
        value("fundamentals.peg") > 2 &&
          say("The price already pays for that growth: the PEG is {fundamentals.peg}."),
      ],
    },
    {
      to: /\.roe$|Margin$/,
      answers: [
        value("fundamentals.cashConversion") < 0.8 &&
          say("That profit is not all cash: operating cash flow is {fundamentals.cashConversion} times it."),
        value("fundamentals.pb") > 8 &&
          say("A buyer pays {fundamentals.pb} times book value for those returns."),
      ],
    },
    {
      to: TREND,
      answers: [
        value("market.rsi14") > 70 && say("With the RSI at {market.rsi14}, the rise looks stretched."),
        value("market.excess3m") < -0.05 &&
          say("Over three months the shares are {+market.excess3m} behind their index."),
      ],
    },
  ];
}

/**
 * A twin's answers to the other side. Each brings a fact that is in neither the claim that it answers nor the
 * twin's `own` case or earlier turns; where the facts hold no such answer, the point is left standing.
 */
export function rebut(
  self: "bull" | "bear",
  { dossier, turns }: SeatInput,
  own: readonly Claim[],
): Rebuttal[] {
  const retorts = (self === "bull" ? bullRetorts : bearRetorts)(voice(dossier.facts));
  const earlier = turnsAs(turns, self).flatMap(claimsOf);
  const used = new Set([...own, ...earlier].flatMap(({ evidence }) => evidence));
  const rebuttals: Rebuttal[] = [];
  for (const { ref, field, evidence } of opposingClaims(self, turns)) {
    const retort = field === "rebuttals" ? undefined : retorts.find(({ to }) => to.test(evidence[0] ?? ""));
    const answer = first(3, ...(retort?.answers ?? [])).find((claim) =>
      claim.evidence.some((id) => !used.has(id) && !evidence.includes(id)),
    );
    if (!answer) continue;
    for (const id of answer.evidence) used.add(id);
    rebuttals.push({ answers: ref, ...answer });
  }
  return rebuttals.slice(0, 2);
}
