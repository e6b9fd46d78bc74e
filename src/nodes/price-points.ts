import { type Facts, textOf } from "../domain/facts.js";
import type { Claim } from "../domain/reports.js";
import { valueRangeOf } from "../domain/trading/range.js";
import { bookIn, first, voice } from "./say.js";
import { yardsticks } from "./yardsticks.js";

/** Two rates, or two prices as a share, that are nearer than this are not set against each other. */
const APART = 0.03;
/** Up to this multiple, no kind of company is called dear for it alone. */
const FULL = 15;
/** Past this multiple, meeting expectations is not enough. */
const FAR_AHEAD = 100;
/** Both come from one model, so they are on one basis. */
const RETURNS =
  "a return on equity that starts at {valuation.impliedReturn}, where ours starts at {valuation.return}";

/** Whether our base case is above the price by the policy's margin. */
export const isUndervalued = (facts: Facts): boolean => textOf(facts, "valuation.signal") === "undervalued";

/** "12 times earnings", which says so when one-off gains were taken out. */
function multipleIn(facts: Facts): string {
  return `{fundamentals.underlyingPe} times ${facts["fundamentals.oneOffGain"] ? "underlying " : ""}earnings`;
}

/** What the price has in its favour: why it is under our value or, with no range, a low multiple of sound earnings. */
export function priceFor(facts: Facts): Claim | undefined {
  const { value, say } = voice(facts);
  const { low, collapsed } = yardsticks(facts);
  const range = valueRangeOf(facts);
  const multiple = multipleIn(facts);
  if (collapsed) return undefined;
  if (!range) {
    const lasting = !low("epsGrowth") && !low("profitTrend");
    return first(
      1,
      low("midCyclePe") &&
        say("At its mean margin the shares cost a modest {fundamentals.midCyclePe} times earnings."),
      low("underlyingPe") && lasting && say(`The shares cost a modest ${multiple}.`),
    )[0];
  }
  if (!isUndervalued(facts)) return undefined;
  const worth =
    range.close < range.low
      ? "at {market.close} the shares are under even our bear case of {valuation.low}"
      : "our base case of {valuation.value} a share is {valuation.upside} above the close";
  return first(
    1,
    value("valuation.impliedReturn") < value("valuation.return") - APART &&
      say(`The price assumes ${RETURNS}: ${worth}.`),
    expectedGrowth(facts) < value("fundamentals.revenueTrend") - APART &&
      value("fundamentals.revenueTrend") > 0 &&
      say(
        `Revenue has grown {fundamentals.revenueTrend} a year, and the price assumes {valuation.impliedGrowth}: ${worth}.`,
      ),
    facts["valuation.discount"] && say(`It trades at ${bookIn(facts)}, and ${worth}.`),
    say(`It costs {fundamentals.midCyclePe} times earnings at its mean margin, and ${worth}.`),
    say(`It costs ${multiple}, and ${worth}.`),
    say(`On {valuation.model}, ${worth}.`),
  )[0];
}

/** With no range, only a low multiple makes the case for a purchase. A holding company's says nothing. */
export function notLowEnough(facts: Facts): Claim | undefined {
  const { low } = yardsticks(facts);
  const cyclical = "fundamentals.midCyclePe" in facts;
  if (textOf(facts, "company.kind") === "holding") return undefined;
  if (valueRangeOf(facts) || low(cyclical ? "midCyclePe" : "underlyingPe")) return undefined;
  const multiple = cyclical
    ? "{fundamentals.midCyclePe} times earnings at its mean margin"
    : multipleIn(facts);
  return voice(facts).say(`We have no value for it, and ${multiple} is not low enough to buy without one.`);
}

/** Ways to open a sentence with the figure that puts the price above our value, the most telling first. */
function causesOfDearness(facts: Facts): (string | false)[] {
  const { value } = voice(facts);
  const { low, high } = yardsticks(facts);
  const multiple = multipleIn(facts);
  const book = bookIn(facts);
  const outrunsReturn = value("valuation.impliedReturn") > value("valuation.return");
  const [implied, record] = [expectedGrowth(facts), value("fundamentals.revenueTrend")];
  const slowRecord = `Revenue has ${record < 0 ? "shrunk" : "grown only"} {+fundamentals.revenueTrend} a year`;
  const full = value("fundamentals.underlyingPe") > FULL;
  const outrunsRecord = implied > record + APART;
  return [
    "valuation.discount" in facts &&
      `It trades at ${book}, and our base case is {valuation.discount} below its book value, net cash aside`,
    low("roe") &&
      value("fundamentals.roe") > 0 &&
      value("fundamentals.pb") > 1 &&
      `It earns only {fundamentals.roe} on equity, yet costs ${book}`,
    outrunsReturn && `At ${book} the price assumes ${RETURNS}`,
    high("midCyclePe") && "At its mean margin it costs {fundamentals.midCyclePe} times earnings",
    low("epsGrowth") && full && `Earnings a share fell {+fundamentals.epsGrowth}, yet it costs ${multiple}`,
    outrunsRecord &&
      low("revenueTrend") &&
      `${slowRecord}, yet the price assumes growth of {valuation.impliedGrowth}`,
    high("revenueTrend") &&
      high("underlyingPe") &&
      outrunsRecord &&
      implied <= 2 * record &&
      `Even revenue growth of {fundamentals.revenueTrend} a year does not pay for ${multiple}`,
    outrunsRecord &&
      "The price assumes growth of {valuation.impliedGrowth} a year, against revenue growth of {fundamentals.revenueTrend} a year",
    low("revenueTrend") && full && `${slowRecord}, yet it costs ${multiple}`,
    // Growth adds little where the return on it is ordinary, so a modest multiple can still be too much.
    !high("roe") &&
      !high("underlyingPe") &&
      value("fundamentals.roe") > 0 &&
      value("fundamentals.pb") > 1 &&
      `A return on equity of {fundamentals.roe} is too little for ${book}`,
    // The return is on closing equity. On average equity it is up to a point higher.
    value("fundamentals.roe") > 0 &&
      value("fundamentals.roe") + 0.01 < value("valuation.discountRate") &&
      !(value("valuation.lasting") >= value("valuation.discountRate")) &&
      "It earns {fundamentals.roe} on equity, short of the {valuation.discountRate} that its risk calls for",
    full && `It costs ${multiple}`,
    implied > value("valuation.growth") &&
      "The price assumes growth of {valuation.impliedGrowth} a year, where we expect {valuation.growth}",
    "Our model ({valuation.model}) leaves no margin of safety",
  ];
}

/** What is against the price: the figure that puts it at or over our value or, with no range, a high multiple. */
export function priceAgainst(facts: Facts): Claim | undefined {
  const { value, say } = voice(facts);
  const { high } = yardsticks(facts);
  const range = valueRangeOf(facts);
  if (!range) {
    const multiple = multipleIn(facts);
    if (textOf(facts, "company.kind") === "insurer" && high("underlyingPe"))
      return say(`Its statements do not show what it is worth, and ${multiple} is too much to pay on trust.`);
    if (high("midCyclePe"))
      return say(
        "At its mean margin it costs {fundamentals.midCyclePe} times earnings, which leaves little room for a miss.",
      );
    // Under its book value, a high multiple shows a depressed profit and not a dear price.
    if (value("fundamentals.pb") < 1) return undefined;
    const dear =
      value("fundamentals.underlyingPe") > FAR_AHEAD
        ? "the price counts on many times today's profit"
        : "the price leaves little room for a miss";
    return first(
      1,
      high("underlyingPe") &&
        value("fundamentals.underlyingPe") > value("peers.pe") &&
        say(`At ${multiple}, against {peers.pe} for its peers, ${dear}.`),
      high("underlyingPe") && say(`At ${multiple}, ${dear}.`),
      high("pb") &&
        !facts["fundamentals.underlyingPe"] &&
        say(`At {fundamentals.pb} times book value, ${dear}.`),
    )[0];
  }
  if (isUndervalued(facts)) return undefined;
  const above = range.close > range.high;
  if (!above && range.close < range.base * (1 + APART)) {
    return say(
      "Our base case of {valuation.value} a share is too near the close of {market.close} to leave a margin of safety.",
    );
  }
  const worth = above
    ? "our range of {valuation.low} to {valuation.high}"
    : "our base case of {valuation.value}";
  const sentences = causesOfDearness(facts).map(
    (cause) => cause !== false && say(`${cause}: at {market.close} the shares are above ${worth}.`),
  );
  return first(1, ...sentences)[0];
}

/** The growth that the price assumes. Not a number where growth barely moves the value, and so says nothing. */
function expectedGrowth(facts: Facts): number {
  return facts["valuation.impliedGrowth"]?.caveat
    ? Number.NaN
    : voice(facts).value("valuation.impliedGrowth");
}
