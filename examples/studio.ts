// The graphs that langgraph.json names. Open them with: npx @langchain/langgraph-cli dev
import { createCouncil, demoSource } from "stock-council";

/** Takes { "ticker": "7203.T" }. Models sit when .env has a key. */
export const council = createCouncil().graph;

/** Takes { "ticker": "KESTREL.L" }, needs no network or key, and pauses for a review of its order. */
export const demo = createCouncil({ sources: [demoSource()], model: "rules", review: true }).graph;
