import type { Analyst } from "../../domain/contracts/analyst.js";
import { shortInterestFacts } from "../../domain/extras/short-interest.js";
import { type Finding, twinOf } from "./findings.js";

const OF_FLOAT = { notable: 0.05, heavy: 0.1 };
/** A month's change that is more than hedgers' ebb and flow. */
const SHARP_CHANGE = 0.15;
const CROWDED_DAYS = 7;

const level: Finding = ({ value, say }) => {
  const share = value("shortInterest.shareOfFloat");
  const tilt = share >= OF_FLOAT.heavy ? -1 : share >= OF_FLOAT.notable ? -0.5 : 0;
  const weight = tilt === -1 ? "a heavy" : tilt < 0 ? "a notable" : "no great";
  return [
    say(`{shortInterest.shareOfFloat} of the free float is sold short, ${weight} bet against the company.`) ??
      say("{shortInterest.shares} shares are sold short, out of an unknown float."),
    tilt,
  ];
};

const trend: Finding = ({ value, say }) => {
  const change = value("shortInterest.change");
  return [
    say(`The short position ${change < 0 ? "shrank" : "grew"} by {+shortInterest.change} in a month.`),
    Math.abs(change) >= SHARP_CHANGE ? -0.5 * Math.sign(change) : 0,
  ];
};

const crowding: Finding = ({ value, say }) => {
  const crowded = value("shortInterest.daysToCover") >= CROWDED_DAYS;
  const risk = crowded ? "good news could force a squeeze" : "a squeeze is unlikely";
  return [
    say(`Buying back the shorts would take {shortInterest.daysToCover} of normal trading, so ${risk}.`),
    0,
  ];
};

/** Reads the bets against the company. Few short sellers are no reason to buy, so its twin is never bullish. */
export const shortInterest: Analyst = {
  name: "shortInterest",
  needs: ["shortInterest"],
  facts: ({ snapshot }) => shortInterestFacts(snapshot),
  rules: twinOf(level, trend, crowding),
};
