import type { Analyst } from "../../domain/contracts/analyst.js";
import { optionsFacts } from "../../domain/extras/options.js";
import { type Finding, twinOf } from "./findings.js";

/** A single company's options usually trade about 0.7 puts for each call. */
const PUTS_PER_CALL = { eager: 0.5, defensive: 1.2 };
/** Puts normally cost a little more than calls, so only a steep or an inverted skew says anything. */
const SKEW = { inverted: -0.02, steep: 0.06 };

const volatility: Finding = ({ say }) => {
  const priced =
    "Options price a move of {options.impliedMove} either way by expiry: a volatility of {options.impliedVolatility}";
  return [
    say(`${priced}, {options.impliedToRealised} times what the shares have shown.`) ?? say(`${priced}.`),
    0,
  ];
};

const positioning: Finding = ({ value, say }) => {
  const [id, puts] =
    value("options.putCallOpenInterest") >= 0
      ? ["options.putCallOpenInterest", "open"]
      : ["options.putCallVolume", "traded"];
  const tilt = value(id) >= PUTS_PER_CALL.defensive ? -0.5 : value(id) <= PUTS_PER_CALL.eager ? 0.5 : 0;
  const lean = tilt < 0 ? "leans to protection" : tilt > 0 ? "leans to a rise" : "is ordinary";
  return [say(`Positioning ${lean}, with {${id}} puts ${puts} for each call.`), tilt];
};

const skew: Finding = ({ value, say }) => {
  const gap = value("options.skew");
  const tilt = gap >= SKEW.steep ? -0.5 : gap <= SKEW.inverted ? 0.5 : 0;
  const paying = `traders are paying up ${tilt < 0 ? "to insure against a fall" : "for a rise"}`;
  const against = `{+options.skew} ${gap < 0 ? "below" : "above"} that of calls`;
  return [say(`Puts' implied volatility is ${against}: ${tilt ? paying : "an ordinary skew"}.`), tilt];
};

/** Reads the option market. Its twin leans only when positioning and skew agree. */
export const optionMarket: Analyst = {
  name: "options",
  needs: ["options"],
  facts: ({ snapshot, facts }) => optionsFacts(snapshot, facts),
  rules: twinOf(volatility, positioning, skew),
};
