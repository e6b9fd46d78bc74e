import type { Analyst } from "../../domain/contracts/analyst.js";
import { macroFacts } from "../../domain/extras/macro.js";
import { type Finding, twinOf } from "./findings.js";

/** The index must be this far from its long average to be in a trend. */
const TREND = 0.02;
const VOLATILITY_POINTS = { calm: 16, stressed: 25 };
/** A move in yields of half a point within three months changes what shares are worth. */
const RATE_SHIFT = 0.005;

const index: Finding = ({ value, say }) => {
  const trend = value("macro.indexVsSma200");
  const tilt = Math.abs(trend) >= TREND ? Math.sign(trend) : 0;
  const move = `has ${value("macro.indexReturn3m") < 0 ? "lost" : "gained"} {+macro.indexReturn3m} in three months`;
  const position = `The local index is {+macro.indexVsSma200} ${trend < 0 ? "below" : "above"} its 200-day average`;
  const effect = `so the market ${tilt === 0 ? "gives no lead" : tilt > 0 ? "is a tailwind" : "is a headwind"}`;
  return [
    say(`${position} and ${move}, ${effect}.`) ??
      say(`${position}, ${effect}.`) ??
      say(`The local index ${move}.`),
    tilt,
  ];
};

const volatility: Finding = ({ value, say }) => {
  const level = value("macro.volatility");
  const tilt = level >= VOLATILITY_POINTS.stressed ? -1 : level <= VOLATILITY_POINTS.calm ? 0.5 : 0;
  const mood = tilt < 0 ? "under stress" : tilt > 0 ? "calm" : "neither calm nor under stress";
  const state = `US markets are ${mood}: their volatility index is at {macro.volatility}`;
  return [
    say(`${state}, higher than on {macro.volatilityRank} of the past year's sessions.`) ?? say(`${state}.`),
    tilt,
  ];
};

const rates: Finding = ({ value, say }) => {
  const change = value("macro.rateChange3m");
  const tilt = Math.abs(change) >= RATE_SHIFT ? -0.5 * Math.sign(change) : 0;
  const effect = tilt === 0 ? "" : `, which ${tilt < 0 ? "weighs on" : "supports"} share prices`;
  const level = "US ten-year bonds yield {macro.rate}";
  const move = `${change < 0 ? "down" : "up"} {+macro.rateChange3m} in three months`;
  return [say(`${level}, ${move}${effect}.`) ?? say(`${level}.`), tilt];
};

/** A weaker currency helps an exporter and hurts a foreign holder, so it tilts neither way. */
const currency: Finding = ({ value, say }) => {
  const move = `${value("macro.currencyChange3m") < 0 ? "fallen" : "risen"} {+macro.currencyChange3m}`;
  return [say(`The listing's currency has ${move} against the US dollar in three months.`), 0];
};

/** Reads the market around the company: the index's regime, volatility, rates and the currency. */
export const macro: Analyst = {
  name: "macro",
  needs: ["macro"],
  facts: ({ snapshot, facts }) => macroFacts(snapshot, facts),
  rules: twinOf(index, volatility, rates, currency),
};
