import { riskSeat } from "./sizing.js";

/** Argues for the size that fits the rest of the account. */
export const neutral = riskSeat("neutral", ({ value, say }) => [
  value("portfolio.held") > 0 && say("The account already has {portfolio.held} in this company."),
  value("portfolio.sector") > 0 && say("The account already has {portfolio.sector} in this sector."),
  say("A middling stake suits volatility of {market.volatility} and a beta of {market.beta}.") ??
    say("A middling stake suits volatility of {market.volatility}."),
]);
