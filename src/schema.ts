/** `stock-council/schema`: the types and schemas of an analysis. It imports only zod, and is safe in a browser. */

export type { Analysis } from "./domain/analysis.js";
export { type Decision, decisionSchema, type Order, orderSchema } from "./domain/decision.js";
export type { CouncilEvent } from "./domain/events.js";
export { type Fact, type Facts, factSchema, type Gap, gapSchema } from "./domain/facts.js";
export { analysisSchema } from "./domain/record/upgrade.js";
export { type Claim, claimSchema } from "./domain/reports.js";
export { type Review, reviewSchema } from "./domain/review.js";
export { type Turn, turnSchema } from "./domain/turns.js";
