// A London listing beside what is already held. It is quoted in pence, and every figure here is in pounds.
// npx tsx examples/london.ts [TICKER]
import { createCouncil } from "stock-council";

const { instrument, facts, decision } = await createCouncil().analyze(process.argv[2] ?? "HSBA.L", {
  currency: "GBP",
  portfolio: { holdings: [{ ticker: "HSBA.L", shares: 400, purchasePrice: 6.1 }], cash: { GBP: 45_000 } },
  policy: { thesis: { preset: "open" } },
});

console.log(`${instrument.name} closed at ${instrument.currency} ${facts["market.close"]?.value}`);
console.log(`${decision.action} (${decision.intent}), with ${decision.conviction} conviction`);
for (const { text, evidence } of decision.rationale) console.log(`- ${text} [${evidence.join(", ")}]`);
if (decision.order) console.log(decision.order);
