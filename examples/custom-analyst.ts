// Your own source and your own analyst, on a fictional company. It needs no network.
// npx tsx examples/custom-analyst.ts
import { createCouncil, defineAnalyst, demoSource, type Source } from "stock-council";

// A source has a method for each kind of data that it can give.
const newsDesk: Source = {
  name: "news desk",
  headlines: async ({ symbol, asOf }) =>
    symbol === "KESTREL.L"
      ? [{ source: "news desk", date: asOf, title: "Kestrel Valves opens a second factory" }]
      : undefined,
};

const MONTHS_OF_ORDERS: Record<string, number> = { "KESTREL.L": 14 };

// An analyst brings facts, a prompt for a model to judge them by, and rules for when there is no model.
const backlog = defineAnalyst({
  name: "backlog",
  prompt:
    "You judge the order book. A year or more of sales on order is a strength; under a quarter, a risk.",
  facts({ snapshot: { symbol, asOf } }) {
    const value = MONTHS_OF_ORDERS[symbol];
    if (value === undefined) return {};
    const fact = { label: "Months of sales on order", value, unit: "number", asOf, source: "our survey" };
    return { facts: { "backlog.months": fact } };
  },
  rules(facts) {
    const months = Number(facts["backlog.months"]?.value);
    return {
      signal: months >= 12 ? "bullish" : months < 3 ? "bearish" : "neutral",
      findings: [{ text: `Orders cover ${months} months of sales.`, evidence: ["backlog.months"] }],
    };
  },
});

// For real listings: sources: (defaults) => [...defaults, newsDesk]
const council = createCouncil({ sources: [demoSource(), newsDesk], analysts: [backlog], model: "rules" });
const { facts, turns, decision } = await council.analyze("KESTREL.L");

console.log(Object.values(facts).find(({ source }) => source === "news desk"));
console.log(JSON.stringify(turns.find(({ seat }) => seat === "backlog")?.report, null, 2));
console.log(decision.action);
