// One listing in both modes. With no model key, rules take the seats and both cost nothing.
// npx tsx examples/quick-vs-deep.ts [TICKER]
import { createCouncil } from "stock-council";

const ticker = process.argv[2] ?? "TCS.NS";
const rows = [];

for (const mode of ["quick", "deep"] as const) {
  const council = createCouncil({ mode, budgetUsd: 2, policy: { thesis: { preset: "open" } } });
  const { decision, turns, usage, ms } = await council.analyze(ticker);
  const { action, conviction } = decision;
  rows.push({ mode, action, conviction, turns: turns.length, calls: usage.calls, usd: usage.costUsd, ms });
}

console.table(rows);
